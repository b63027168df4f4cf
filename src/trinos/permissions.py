"""Keeps a workspace from the machine's other users."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def make_private(home: Path, own: Iterable[Path]) -> None:
    """Close a folder to other users. If it holds other things too, close just what `own` names in it."""
    mode = home.stat().st_mode
    if not mode & _OTHERS:
        return
    names = {path.relative_to(home).parts[0] + end for path in own for end in ("", ".wal", ".tmp")}
    entries = list(home.iterdir())
    ours = [entry for entry in entries if entry.name in names]
    if ours == entries and not mode & stat.S_ISVTX:  # A folder like /tmp is everybody's, even when empty.
        _close(home)
    if home.stat().st_mode & _OTHERS:
        os.umask(_OTHERS)  # Nothing else reaches the files that libraries make, such as DuckDB's log.
        for entry in ours:
            if not entry.is_symlink():
                _close(entry)


def make_shareable(folder: Path) -> None:
    """Let anybody read a copy of this folder. The folders above it still guard the original."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)


def _close(path: Path) -> None:
    # It may be another user's, or on a disk that has no permissions, or gone by now.
    with suppress(OSError):
        path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS)
