"""`trinos ingest`, and the options that `trinos run` shares with it."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError

if TYPE_CHECKING:
    from trinos.sources.imports import ImportOptions


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


Collection = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="How the posts were gathered. Months are compared within one."),
]
Column = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=HEADER", help="The column that holds a field, such as text=documento."),
]
DayOrder = Annotated[Order | None, typer.Option(help="How to read a date such as 03/06/2021.")]
Zone = Annotated[
    str | None, typer.Option(metavar="NAME", help="The time zone of dates that name none, such as UTC.")
]


def import_options(
    collection: Collection, column: Column, day_order: DayOrder, zone: Zone
) -> "ImportOptions":
    from trinos.sources.imports import ImportOptions

    pairs = [choice.partition("=") for choice in column or []]
    if not all(field and header for field, _, header in pairs):
        raise TrinosError("--column takes FIELD=HEADER, such as --column text=documento.")
    columns = {field: header for field, _, header in pairs}
    order = day_order.value if day_order else None
    given = {"collection": collection, "columns": columns or None, "day_order": order, "zone": zone}
    return ImportOptions.model_validate({name: value for name, value in given.items() if value is not None})


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders of posts.", readable=False)],
    home: Home = DEFAULT_HOME,
    collection: Collection = None,
    column: Column = None,
    day_order: DayOrder = None,
    zone: Zone = None,
) -> None:
    """Load posts from CSV, Excel, Parquet or JSON files, plain or gzipped.

    Example: trinos ingest archive/ tuits.xlsx --column text=documento
    """
    from trinos.settings import load_settings
    from trinos.sources.ingest import ingest_paths
    from trinos.workspace import Workspace

    workspace = Workspace(home)
    options = import_options(collection, column, day_order, zone)
    refused = False
    for report in ingest_paths(workspace, paths, options, load_settings(workspace)):
        typer.echo(report, err=bool(report.refused))
        refused |= bool(report.refused)
    if refused:
        raise typer.Exit(1)
