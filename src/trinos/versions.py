"""A workspace that a newer Trinos has opened is refused, before anything in it is written."""

from contextlib import suppress

import duckdb
from filelock import FileLock

from trinos.database import Connection, connect
from trinos.errors import TrinosError
from trinos.sql import list_sql
from trinos.workspace import Workspace


def refuse_newer(workspace: Workspace) -> None:
    """For the start of a command or a flow. It neither waits long nor reports other trouble.

    A warehouse that is busy or damaged must not stop a query, and is checked whenever it is opened.
    """
    with suppress(OSError, duckdb.Error):
        if workspace.warehouse.exists():
            with (
                FileLock(workspace.lock("warehouse"), timeout=0.5),
                connect(workspace.warehouse, read_only=True) as db,
            ):
                applied_migrations(db, workspace)


def applied_migrations(warehouse: Connection, workspace: Workspace) -> set[str]:
    """Raises if this version does not know one of them."""
    applied = {name for (name,) in warehouse.execute("select name from migrations").fetchall()}
    if not applied <= set(list_sql("migrations")):
        # Closing would otherwise fold a log that the newer version left into the file.
        warehouse.execute("pragma disable_checkpoint_on_shutdown")
        raise TrinosError(f"{workspace.home} was written by a newer Trinos. Upgrade Trinos to open it.")
    return applied
