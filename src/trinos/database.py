"""The one way that Trinos opens DuckDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect(path: Path | None = None, *, read_only: bool = False) -> Connection:
    """A connection, in memory without a path, that downloads nothing and ignores the machine's zone."""
    db = duckdb.connect(path or ":memory:", read_only, {"autoinstall_known_extensions": False})
    db.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    return db


def attach(db: Connection, path: Path, name: str, options: str = "") -> None:
    """Make another file's tables visible as `name.table`. ATTACH takes no parameters, hence the literal."""
    db.execute(f"attach {duckdb.ConstantExpression(str(path))} as {name} {options}")


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    """Keep all of the block's changes or none."""
    db.begin()
    try:
        yield
    except BaseException:
        db.rollback()
        raise
    db.commit()
