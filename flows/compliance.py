"""Following deletions on X."""

from pathlib import Path

from prefect import State, flow
from prefect.states import Completed

from trinos.collection.compliance import AlreadyChecking
from trinos.collection.token import NO_TOKEN
from trinos.flows.nightly import nightly
from trinos.tasks.collect import ask_about_posts, find_token
from trinos.tasks.erase import clear_files
from trinos.workspace import Workspace


@flow
def compliance(home: Path, imported: bool = False, confirm: str | None = None) -> State[None] | None:
    """Ask X about the collected posts. Erase those that are deleted, and hide those that are out of sight.

    Args:
        home: The workspace folder, as an absolute path.
        imported: Also ask about the posts from files that have an exact X id.
        confirm: The code that a check gave when it stopped at removing over 20% of the posts. It works once.
    """
    if not find_token():
        return Completed(name="Skipped", message=NO_TOKEN)
    try:
        outdated = ask_about_posts(home, imported, confirm)
    except AlreadyChecking as running:
        return Completed(name="Skipped", message=str(running))
    if outdated and Workspace(home).results.exists():
        nightly(home)
    elif outdated:
        clear_files(home)
    return None
