"""`trinos backup`."""

from pathlib import Path
from typing import Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.workspace import Workspace


def backup(
    destination: Annotated[
        Path, typer.Argument(metavar="DEST", help="A new or empty folder, outside the workspace.")
    ],
    home: Home = DEFAULT_HOME,
) -> None:
    """Copy the workspace as it is at one moment. Collection and runs may go on meanwhile.

    The copy is a workspace too: to restore it, put it in the place of the lost one.

    Example: trinos backup /mnt/backups/trinos-2027-01-31
    """
    from trinos.backup import back_up

    back_up(Workspace(home), destination)
    typer.echo(
        f"{destination}: a backup of {home}. It holds the posts and the pseudonym key, so keep it private.\n"
        "To restore it, copy it to where the workspace was."
    )
