"""Telling a full disk, a damaged database and a busy one apart. DuckDB does so only in its messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from trinos.errors import TrinosError

_FULL = re.compile("No space left on device|quota exceeded|File too large|not enough space on the disk")
_DAMAGED = re.compile("Corrupt database file|not a valid DuckDB|Could not read enough bytes|replaying WAL")
_BUSY = re.compile("Could not set lock on file|being used by another process")


def is_damaged(error: Exception) -> bool:
    return isinstance(error, duckdb.SerializationException) or bool(_DAMAGED.search(str(error)))


def is_busy(error: Exception) -> bool:
    return bool(_BUSY.search(str(error)))


def cause(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".!")


@contextmanager
def explain_file_faults() -> Iterator[None]:
    """Turn a full disk or a damaged database into a TrinosError."""
    try:
        yield
    except (OSError, duckdb.Error) as error:
        if full := _FULL.search(str(error)):
            raise TrinosError(
                f"The disk is full ({full[0]}). Nothing that was stored is lost. "
                "Free some space for the workspace and for temporary files, and try again."
            ) from error
        if is_damaged(error):
            raise TrinosError(
                f"A database in the workspace is damaged ({cause(error)}). `trinos run` rebuilds all but "
                "warehouse.duckdb: if that fails twice, restore the workspace from a backup."
            ) from error
        raise
