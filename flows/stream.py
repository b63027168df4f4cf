"""Live collection."""

from pathlib import Path

from prefect import flow

from trinos.tasks.collect import listen


@flow
def stream(home: Path, seconds: int | None = None) -> None:
    """Collect posts from X as they are written, within the monthly cap.

    Args:
        home: The workspace folder, as an absolute path.
        seconds: Listen at once, for this long. Leave it empty to run until stopped, paced to last the month.
    """
    listen(home, seconds)
