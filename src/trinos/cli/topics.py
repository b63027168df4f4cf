"""`trinos topics`."""

import typer

topics = typer.Typer(
    help="List, name, compare and export topics.\n\nExample: trinos topics list", no_args_is_help=True
)
