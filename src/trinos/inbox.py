"""Loads the files in the workspace's inbox folder, each once for as long as it stays as it is.

Files are never moved or deleted. If a copy stalls and is taken for finished, the file changes when
it goes on, and is loaded again in place of its first part.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from trinos.settings import load_settings
from trinos.sources.files import list_files
from trinos.sources.imports import FileReport, ImportOptions, printable
from trinos.sources.ingest import ingest_file
from trinos.versions import refuse_newer
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

# A file that changes within this time is still being copied.
STILL_SECONDS = 5

_UNFINISHED = {".crdownload", ".download", ".filepart", ".part", ".partial", ".tmp"}


def ingest_inbox(workspace: Workspace) -> Iterator[FileReport]:
    """Load or refuse each file that is new or changed. One that is still growing waits for the next call."""
    refuse_newer(workspace)
    settings = load_settings(workspace)
    workspace.create()
    workspace.inbox.mkdir(mode=0o700, exist_ok=True)
    with FileLock(workspace.lock("inbox")):
        with open_warehouse(workspace) as db:
            seen = set(db.execute("select file, state from inbox_files").fetchall())
        waiting = {path: state for path, state in _states(workspace.inbox).items() if state not in seen}
        if not waiting:
            return
        time.sleep(STILL_SECONDS)
        readable = set(list_files(workspace.inbox))
        for path, state in _states(workspace.inbox).items():
            if waiting.get(path) != state:
                continue
            if path in readable:
                yield ingest_file(workspace, path, ImportOptions(), settings)
            else:
                yield FileReport(
                    path, refused="its name is not that of a table or of JSON. Is it an archive?"
                )
            with open_warehouse(workspace) as db:
                db.execute("insert or replace into inbox_files values (?, ?)", state)


def _states(inbox: Path) -> dict[Path, tuple[str, str]]:
    """Each file's row for inbox_files. Hidden files and unfinished downloads are left out."""
    states = {}
    for path in sorted(inbox.rglob("*")):
        name = path.relative_to(inbox)
        hidden = any(part.startswith((".", "~")) for part in name.parts)
        if path.is_file() and not hidden and path.suffix.lower() not in _UNFINISHED:
            with suppress(FileNotFoundError):
                stat = path.stat()
                states[path] = printable(name), f"{stat.st_size} {stat.st_mtime_ns} {stat.st_mode:o}"
    return states
