"""Collection of past posts."""

from datetime import date
from pathlib import Path

from prefect import flow

from trinos.tasks.collect import search


@flow
def backfill(
    home: Path, start: date | None = None, end: date | None = None, max_posts: int | None = None
) -> None:
    """Fetch past posts through X's search, within the monthly cap. A second run resumes the first.

    Args:
        home: The workspace folder, as an absolute path.
        start: The first day, in the workspace's time zone. Leave both days empty to fill the stream's gaps.
        end: The last day, included. Leave it empty to search up to now.
        max_posts: Buy no more than this many posts. Leave it empty to allow all that is left of the cap.
    """
    search(home, start, end, max_posts)
