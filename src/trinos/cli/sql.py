"""`trinos sql`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import duckdb
import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.database import duckdb_path
from trinos.errors import TrinosError
from trinos.results import open_results
from trinos.workspace import Workspace

_ROWS_ON_SCREEN = 200


def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL. `show tables` lists what there is.")],
    home: Home = DEFAULT_HOME,
) -> None:
    """Query the results: a table on a terminal, CSV with a header in a pipe.

    Example: trinos sql "select city, month, net from city_month_polarity"
    """
    with open_results(Workspace(home)) as db:
        try:
            rows = db.sql(query)
            if rows is None:
                return
            if sys.stdout.isatty():
                rows.show(max_rows=_ROWS_ON_SCREEN)
            else:
                _write_csv(rows)
        except duckdb.Error as error:
            raise TrinosError(str(error)) from error


def _write_csv(rows: duckdb.DuckDBPyRelation) -> None:
    """By way of a file, so that a query that fails half-way prints nothing."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        rows.write_csv(duckdb_path(path), header=True)
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
