"""Switches readers from one run's files to the next in a single step.

results.duckdb, public/ and review.html are links through releases/current, itself a link to one
numbered folder. Replacing that link changes all of them at once. A reader keeps the file that it
opened, and DuckDB keeps that file's write-ahead log beside it, where it cannot reach a newer one.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trinos.errors import TrinosError
from trinos.workspace import Workspace


def current_release(workspace: Workspace) -> int | None:
    """The run whose results readers see."""
    link = workspace.releases / "current"
    return int(link.readlink().name) if link.is_symlink() else None


@contextmanager
def new_release(workspace: Workspace, run_id: int) -> Iterator[Workspace]:
    """An empty folder, laid out like a workspace, that becomes the current release if the block ends well."""
    folder = workspace.releases / str(run_id)
    keep = {"current", str(current_release(workspace))}
    for old in workspace.releases.glob("*"):
        if old.name not in keep:
            _remove(old)
    folder.mkdir(parents=True)
    try:
        yield Workspace(folder)
        for file in folder.rglob("*"):
            if file.is_file():
                with file.open("r+b") as handle:
                    os.fsync(handle)
    except BaseException:
        _remove(folder)  # On a full disk, collection needs the room.
        raise
    for entry in folder.iterdir():
        target = Path(workspace.releases.name, "current", entry.name)
        _point(workspace.home / entry.name, target, is_folder=entry.is_dir())
    _point(workspace.releases / "current", Path(folder.name), is_folder=True)
    # Older DuckDB clients put the log beside the link, and would replay it into the new file.
    Path(f"{workspace.results}.wal").unlink(missing_ok=True)


def _point(link: Path, target: Path, *, is_folder: bool) -> None:
    if link.is_dir() and not link.is_symlink():
        raise TrinosError(f"{link} is in the way of the new results. Move it elsewhere and run again.")
    fresh = link.with_name(f".{link.name}.new")
    fresh.unlink(missing_ok=True)
    fresh.symlink_to(target, target_is_directory=is_folder)
    if sys.platform == "win32" and is_folder:  # Windows renames nothing over a link to a folder.
        link.unlink(missing_ok=True)
    fresh.replace(link)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        # Windows cannot delete a file that is open; a later run tries again.
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink()
