"""A copy of a workspace as it was at one moment, made while collection and runs go on.

The moment is a hold on the warehouse's lock. Meanwhile no post moves from the spool to the warehouse,
and no run gets far enough to delete the current release. Collectors go on writing to the spool.
"""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import BinaryIO

import duckdb
from filelock import FileLock

from trinos.database import connect
from trinos.erasure import unfinished
from trinos.errors import TrinosError
from trinos.file_faults import cause, is_busy, is_damaged
from trinos.progress import log
from trinos.releases import current_release, new_release
from trinos.sql import read_sql
from trinos.workspace import Workspace


def back_up(workspace: Workspace, destination: Path) -> None:
    """Make `destination` a workspace of its own. It appears whole or not at all."""
    _check(workspace, destination)
    try:
        with FileLock(workspace.lock("backup")), _new_folder(Path(os.path.realpath(destination))) as folder:
            _copy_workspace(workspace, Workspace(folder))
    except (OSError, duckdb.Error) as error:
        raise TrinosError(f"{workspace.home} was not backed up to {destination}: {_why(error)}") from error
    if not workspace.pseudonym_key.exists():
        log.warning(f"There is no {workspace.pseudonym_key}, so the backup has none.")


def _why(error: Exception) -> str:
    if is_busy(error):
        return "its warehouse is open in another program. Close it there and try again."
    if is_damaged(error):
        return f"its warehouse, or the copy of it, is damaged ({cause(error)}). Keep your earlier backups."
    return f"{getattr(error, 'strerror', None) or cause(error)}. Put that right and try again."


def _check(workspace: Workspace, destination: Path) -> None:
    if not workspace.warehouse.exists():
        raise TrinosError(f"{workspace.home} holds nothing to back up. Name the workspace with --home.")
    real = Path(os.path.realpath(destination))
    if any(path.exists() and path.samefile(workspace.home) for path in (real, *real.parents)):
        raise TrinosError(
            f"{destination} is inside the workspace, and would be lost with it. Name a folder outside."
        )
    if real.exists() and (not real.is_dir() or any(real.iterdir()) or os.path.ismount(real)):
        raise TrinosError(f"{destination} is in use, and a backup overwrites nothing. Name a new folder.")


@contextmanager
def _new_folder(destination: Path) -> Iterator[Path]:
    """An empty folder beside the destination, which takes its place if the block ends well."""
    prefix = f"{destination.name}.trinos-unfinished-"
    destination.parent.mkdir(parents=True, exist_ok=True)
    for killed in destination.parent.glob(f"{glob.escape(prefix)}*"):
        shutil.rmtree(killed)
    folder = Path(mkdtemp(prefix=prefix, dir=destination.parent))
    try:
        yield folder
        with suppress(FileNotFoundError):
            destination.rmdir()  # It fails unless the folder is still empty.
        folder.rename(destination)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _copy_workspace(workspace: Workspace, copy: Workspace) -> None:
    # Until all else is there, nothing in the folder passes for a warehouse.
    warehouse = copy.warehouse.with_stem("unfinished")
    with ExitStack() as stack:
        with FileLock(workspace.lock("warehouse")):
            run_id = current_release(workspace)
            folder = workspace.releases / str(run_id)
            # An open file outlives its name, so these can be copied once the lock is free.
            published = _open(stack, folder, folder.rglob("*"))
            others = [workspace.settings, workspace.pseudonym_key, unfinished(workspace)]
            private = _open(stack, workspace.home, [*others, *workspace.models.rglob("*.npz")])
            _copy_spool(workspace, copy)
            _copy_warehouse(workspace, warehouse)
        # After the spool, so that it counts at least the posts that were copied.
        with FileLock(workspace.lock("spending")):
            spent = {path.name: path.read_bytes() for path in workspace.spending.glob("*.txt")}
        for name, count in spent.items():
            _place(copy.spending / name).write_bytes(count)
        _write(private, copy.home)
        if run_id and published:
            with new_release(copy, run_id) as release:
                _write(published, release.home)
    _verify(warehouse)
    for path in copy.home.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file)
    warehouse.rename(copy.warehouse)


def _copy_spool(workspace: Workspace, copy: Workspace) -> None:
    """Periods first, so that none claims time whose posts are missing."""
    for pattern in ("*/*.json", "*/*.jsonl", "refused/*"):
        for path in workspace.spool.glob(pattern):
            with suppress(FileNotFoundError):  # It was loaded before we took the lock, or refused since.
                content = path.read_bytes()
                if pattern == "*/*.jsonl":  # A collector may be half-way through a line.
                    content = content[: content.rfind(b"\n") + 1]
                _place(copy.spool / path.relative_to(workspace.spool)).write_bytes(content)


def _copy_warehouse(workspace: Workspace, target: Path) -> None:
    """Byte for byte and without upgrading it, with the log that a killed process may have left."""
    # The reader's lock keeps other programs from writing. Closing the file after copying it drops that lock.
    with connect(workspace.warehouse, read_only=True):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{workspace.warehouse}.wal", f"{target}.wal")
        shutil.copyfile(workspace.warehouse, target)


def _verify(warehouse: Path) -> None:
    """Fold in the log, then read every row, which makes DuckDB test its checksums."""
    with connect(warehouse) as db:
        db.execute("checkpoint")
        db.execute("set threads = 2; set memory_limit = '256MB'")  # Or it keeps all that it reads.
        for (table,) in db.execute("show tables").fetchall():
            db.execute(read_sql("runs/digest"), [table]).fetchall()


def _open(stack: ExitStack, folder: Path, paths: Iterable[Path]) -> dict[Path, BinaryIO]:
    """The files that are there, by their place in the folder. A .wal holds an analyst's own changes."""
    files: dict[Path, BinaryIO] = {}
    for path in paths:
        if path.is_file() and path.suffix != ".wal":
            with suppress(FileNotFoundError):
                files[path.relative_to(folder)] = stack.enter_context(path.open("rb"))
    return files


def _write(files: dict[Path, BinaryIO], folder: Path) -> None:
    for name, source in files.items():
        with _place(folder / name).open("xb") as target:
            shutil.copyfileobj(source, target)


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
