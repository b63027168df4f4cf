"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_HOME = Path("trinos-data")

Home = Annotated[
    Path, typer.Option("--home", envvar="TRINOS_HOME", metavar="DIR", help="The workspace folder.")
]
