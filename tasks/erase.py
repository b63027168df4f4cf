"""Erasures that no command waits for."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.erasure.blocks import open_for_erasure, sweep
from trinos.erasure.finishing import finish_erasure
from trinos.erasure.retention import expire, set_cutoff
from trinos.erasure.spooled import clear_refused
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.settings import load_settings
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def erase_what_is_due(home: Path) -> None:
    """Erase the posts past the retention period, and the copies and retweets of deleted ones."""
    workspace = Workspace(home)
    days = load_settings(workspace).retention_days
    with open_for_erasure(workspace) as db:
        if blocked := sum(sweep(db, "blocked").values()):
            log.info(f"Erased {blocked:,} posts that belong with erased ones")
        if not (doubt := set_cutoff(db, days)) and (expired := expire(db, days)):
            log.info(f"Erased {expired:,} posts older than {days:,} days")
    clear_refused(workspace)
    if doubt:
        finish_erasure(workspace)  # No run follows to finish the other erasures.
        raise TrinosError(doubt)


@task(cache_policy=NO_CACHE)
def clear_files(home: Path) -> None:
    """Finish the erasures without a nightly run."""
    finish_erasure(Workspace(home))
