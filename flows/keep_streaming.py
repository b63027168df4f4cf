"""The stream, for a schedule to start again and again."""

from pathlib import Path

from prefect import State, flow
from prefect.states import Completed

from trinos.collection.loading import AlreadyCollecting, sole_collector
from trinos.tasks.collect import listen
from trinos.workspace import Workspace


@flow
def keep_streaming(home: Path) -> State[None] | None:
    """Collect posts from X until stopped, within the monthly cap, unless a stream is already running.

    Args:
        home: The workspace folder, as an absolute path.
    """
    try:
        with sole_collector(Workspace(home), "stream"):
            pass
        listen(home, None)
    except AlreadyCollecting:
        return Completed(name="Skipped", message="The stream is already running.")
    return None
