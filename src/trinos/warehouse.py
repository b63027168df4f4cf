"""Opening warehouse.duckdb: our own lock, then the migrations that are due."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock

from trinos.database import Connection, connect, transaction
from trinos.errors import TrinosError
from trinos.file_faults import cause, explain_file_faults, is_busy, is_damaged
from trinos.sql import list_sql, read_sql
from trinos.versions import applied_migrations
from trinos.workspace import Workspace

# Long enough to outlast another program's one-off query, short enough not to look like a hang.
PATIENCE_SECONDS = 5


@contextmanager
def open_warehouse(workspace: Workspace) -> Iterator[Connection]:
    """The warehouse, created or upgraded as needed.

    DuckDB admits one writing process, so everything else that needs the warehouse waits for this
    block: hold it briefly, never during a fit, and never nest it.
    """
    workspace.create()
    with explain_file_faults(), FileLock(workspace.lock("warehouse")):
        if not workspace.warehouse.exists():
            _create(workspace.warehouse)
        with _connect_when_free(workspace.warehouse) as db:
            _migrate(db, workspace)
            yield db


def _create(path: Path) -> None:
    """Under another name first: DuckDB never opens a file whose first write was cut short."""
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    connect(draft).close()
    Path(f"{path}.wal").unlink(missing_ok=True)  # That of a warehouse that was deleted.
    draft.replace(path)


def _connect_when_free(path: Path) -> Connection:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return connect(path)
        except duckdb.Error as error:
            if not is_busy(error):
                advice = " It is damaged: restore it from a backup." if is_damaged(error) else ""
                raise TrinosError(f"{path} cannot be opened ({cause(error)}).{advice}") from error
            if time.monotonic() > deadline:
                raise TrinosError(
                    f"{path} is open in another program. Close it there; "
                    "results.duckdb is the file to query, and holding that one blocks nothing."
                ) from error
            time.sleep(0.2)


def _migrate(db: Connection, workspace: Workspace) -> None:
    db.execute("create table if not exists migrations (name varchar not null)")
    applied = applied_migrations(db, workspace)
    for name in list_sql("migrations"):
        if name not in applied:
            with transaction(db):
                db.execute(read_sql(name))
                db.execute("insert into migrations values (?)", [name])
