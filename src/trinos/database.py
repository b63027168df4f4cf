"""The one way that Trinos opens DuckDB."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from trinos.errors import TrinosError

Connection = duckdb.DuckDBPyConnection


def connect(path: Path | None = None, *, read_only: bool = False) -> Connection:
    """A connection, in memory without a path, that downloads nothing and ignores the machine's zone."""
    name = duckdb_path(path) if path else ":memory:"
    db = duckdb.connect(name, read_only, {"autoinstall_known_extensions": False})
    db.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    if not path:
        db.execute("set temp_directory = ''")  # By default it would spill posts into the current folder.
    return db


def attach(db: Connection, path: Path, name: str, options: str = "") -> None:
    """Make another file's tables visible as `name.table`. ATTACH takes no parameters, hence the literal."""
    db.execute(f"attach {duckdb.ConstantExpression(duckdb_path(path))} as {name} {options}")


def duckdb_path(path: Path) -> str:
    """A path as DuckDB must be told it: whole, or it may pass for an address, and in UTF-8 in any locale."""
    real = path.resolve()
    if "?" in str(real):  # It takes the rest for a URL's query, and puts its log in another folder.
        raise TrinosError(f'{real}: DuckDB cannot work under a name with "?". Use another folder.')
    try:
        return os.fsencode(path.absolute()).decode()
    except UnicodeDecodeError:
        raise TrinosError(
            f"{real}: DuckDB cannot work under a name that is not in UTF-8. Use a folder without accents."
        ) from None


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
