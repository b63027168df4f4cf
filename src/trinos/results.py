"""Opening results.duckdb to read it."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from trinos.database import Connection, connect
from trinos.errors import TrinosError
from trinos.file_faults import cause, is_busy, is_damaged
from trinos.workspace import Workspace


@contextmanager
def open_results(workspace: Workspace) -> Iterator[Connection]:
    """The current release, read-only, showing times in the zone that its months were cut in."""
    if not workspace.results.exists():
        raise TrinosError(
            f"{workspace.home} has no results yet. Make them with `trinos run FILE`, "
            "or name another workspace with --home."
        )
    db = None
    try:
        with ExitStack() as stack:
            db = _connect(workspace.results.resolve(), stack)
            yield db
    except duckdb.Error as error:
        if db is None or is_damaged(error):
            raise TrinosError(
                f"{workspace.results} cannot be read ({cause(error)}). `trinos run` makes it anew."
            ) from error
        raise


def _connect(path: Path, stack: ExitStack) -> Connection:
    try:
        db = stack.enter_context(connect(path, read_only=True))
    except duckdb.Error as error:
        if not is_busy(error) and not isinstance(error, duckdb.ConnectionException):
            raise
        # An analyst who opens it read-write, which is DuckDB's default, locks other readers out.
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        db = stack.enter_context(connect(Path(shutil.copy(path, scratch)), read_only=True))
    [(zone,)] = db.execute("select arg_max(settings, run_id) ->> 'timezone' from runs").fetchall()
    db.execute("set timezone = ?", [zone])
    return db
