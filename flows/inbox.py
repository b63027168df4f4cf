"""Loading the files that users drop in the workspace."""

from pathlib import Path

from prefect import flow

from trinos.tasks.ingest import load_inbox


@flow
def inbox(home: Path) -> None:
    """Load the files that are new or changed in the workspace's inbox folder.

    Args:
        home: The workspace folder, as an absolute path.
    """
    load_inbox(home)
