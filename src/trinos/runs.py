"""One run at a time per workspace, and the record of how each ended."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from trinos.errors import Blocked
from trinos.progress import log
from trinos.releases import current_release
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace


@contextmanager
def recorded_run(home: Path) -> Iterator[int]:
    """Wait for any other run, then give this one its id. The system frees the lock if the process dies."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    workspace.create()
    lock = FileLock(workspace.lock("run"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another run in this workspace to end")
        lock.acquire()
    try:
        _close(workspace, "interrupted")
        with open_warehouse(workspace) as db:
            [(run_id,)] = db.execute(
                read_sql("runs/start"), [settings.model_dump_json(), version("trinos")]
            ).fetchall()
        try:
            yield run_id
        except Exception as error:
            _close(workspace, "blocked" if isinstance(error, Blocked) else "failed", str(error))
            raise
        finally:
            _close(workspace, "interrupted")
    finally:
        lock.release()


def _close(workspace: Workspace, status: str, message: str | None = None) -> None:
    """End the run that is on record as running: as published if its release is the current one."""
    with open_warehouse(workspace) as db:
        db.execute(
            read_sql("runs/close"),
            {"published": current_release(workspace), "status": status, "message": message},
        )
