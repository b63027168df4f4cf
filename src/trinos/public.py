"""What may be shared: the fixed list of tables and columns in sql/public."""

import csv
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from trinos.database import Connection
from trinos.sql import list_sql, read_sql

# A term that fewer authors use could point to one of them.
MIN_TERM_AUTHORS = 10


def public_tables(results: Connection) -> dict[str, pa.Table]:
    results.execute(f"create or replace temporary macro min_term_authors() as {MIN_TERM_AUTHORS}")
    return {Path(name).name: results.sql(read_sql(name)).to_arrow_table() for name in list_sql("public")}


def write_tables(tables: dict[str, pa.Table], folder: Path) -> None:
    for name, table in tables.items():
        pq.write_table(table, folder / f"{name}.parquet")
        # Without the byte-order mark, Excel garbles the accents.
        with (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(table.column_names)
            writer.writerows(map(_inert, row.values()) for row in table.to_pylist())


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula, behind an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
