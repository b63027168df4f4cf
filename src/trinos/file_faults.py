"""Telling a full disk, a damaged database and a busy one apart. DuckDB does so only in its messages."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from trinos.errors import TrinosError

_FULL = re.compile("No space left on device|quota exceeded|File too large|not enough space on the disk")
_DAMAGED = re.compile("Corrupt database file|not a valid DuckDB|Could not read enough bytes|replaying WAL")
_BUSY = re.compile("Could not set lock on file|being used by another process")
_LEAST_FREE_MB = 20  # No run fits in less.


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
            raise _full_disk(full[0]) from error
        if is_damaged(error):
            raise TrinosError(
                f"A database in the workspace is damaged ({cause(error)}). `trinos run` rebuilds all but "
                "warehouse.duckdb: if that fails twice, restore the workspace from a backup."
            ) from error
        raise


def blame_a_full_disk(folder: Path) -> None:
    """For a failure that hides its cause, such as that of another process."""
    if shutil.disk_usage(folder).free < _LEAST_FREE_MB << 20:
        raise _full_disk(f"under {_LEAST_FREE_MB} MB free in {folder}")


def _full_disk(sign: str) -> TrinosError:
    return TrinosError(
        f"The disk is full ({sign}). Nothing that was stored is lost. "
        "Free some space for the workspace and for temporary files, and try again."
    )
