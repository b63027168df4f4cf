"""One run at a time in a workspace. The system frees the lock if its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from trinos.progress import log
from trinos.workspace import Workspace


@contextmanager
def run_lock(workspace: Workspace) -> Iterator[None]:
    """Wait for the run in progress, and keep others out."""
    lock = FileLock(workspace.lock("run"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another run in this workspace to end")
        held = lock.acquire()
    with held:
        yield
