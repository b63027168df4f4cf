"""From X to the warehouse."""

from datetime import date
from pathlib import Path

from prefect import task
from prefect.blocks.system import Secret
from prefect.cache_policies import NO_CACHE

from trinos.collection.api import Api
from trinos.collection.compliance import check_compliance
from trinos.collection.loading import load_leftovers
from trinos.collection.searching import search_posts
from trinos.collection.streaming import stream_posts
from trinos.collection.token import TOKEN_BLOCK, checked_token, environment_token
from trinos.erasure.blocks import has_rows
from trinos.progress import log
from trinos.settings import Settings, load_settings
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def listen(home: Path, seconds: int | None) -> None:
    """Collect from the filtered stream."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    stream_posts(workspace, settings, x_api(settings), seconds)


@task(cache_policy=NO_CACHE)
def search(home: Path, start: date | None, end: date | None, max_posts: int | None) -> None:
    """Collect through search."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    log.info(search_posts(workspace, settings, x_api(settings), start, end, max_posts))


@task(cache_policy=NO_CACHE)
def load_spool(home: Path) -> None:
    """Store what a collector that was killed had received."""
    workspace = Workspace(home)
    load_leftovers(workspace, load_settings(workspace))


@task(cache_policy=NO_CACHE)
def ask_about_posts(home: Path, imported: bool, confirm: str | None) -> bool:
    """Bring the stored posts in step with X. Returns whether the other files are now behind."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    changes = check_compliance(workspace, settings, x_api(settings), imported, confirm)
    with open_warehouse(workspace) as db:
        return bool(changes) or has_rows(db, "pending_erasures")  # Or those of a run that was killed.


def x_api(settings: Settings) -> Api:
    """The token is fetched inside the task, because Prefect records parameters."""
    return Api(settings.x_api_url, checked_token(find_token()))


def find_token() -> str:
    """From the environment, else from the Secret block, else empty."""
    if token := environment_token():
        return token
    try:
        return str(Secret.load(TOKEN_BLOCK, _sync=True).get()).strip()  # type: ignore[call-arg,union-attr]
    except ValueError:  # There is no such block.
        return ""
