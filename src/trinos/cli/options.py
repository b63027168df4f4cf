"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from trinos.database import duckdb_path
from trinos.erasure import unfinished
from trinos.versions import refuse_newer
from trinos.workspace import Workspace

DEFAULT_HOME = Path("trinos-data")


def prepare_home(home: Path) -> Path:
    """Refuse a workspace that cannot work, before anything is started or written."""
    home = Path(os.path.expanduser(home))  # noqa: PTH111  # pathlib's raises for an unknown user.
    duckdb_path(home)
    refuse_newer(Workspace(home))
    if not os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111
        # Numba keeps compiled code in the installation, else in the user's cache, and fails without either.
        os.environ.setdefault("XDG_CACHE_HOME", str(home.absolute() / "cache"))
    if os.path.exists(unfinished(Workspace(home))):  # noqa: PTH110  # pathlib's raises without permission.
        from trinos.erasure.finishing import finish_abandoned

        finish_abandoned(Workspace(home.absolute()))
    return home


Home = Annotated[
    Path,
    typer.Option(
        "--home", envvar="TRINOS_HOME", metavar="DIR", help="The workspace folder.", callback=prepare_home
    ),
]
