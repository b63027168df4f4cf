"""What may be shared: the fixed list of tables and columns in sql/public."""

import codecs
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from trinos.database import Connection
from trinos.demo import DEMO_COLLECTION
from trinos.sql import list_sql, read_sql

# A term that fewer authors use could point to one of them.
MIN_TERM_AUTHORS = 10


def public_tables(results: Connection) -> dict[str, pa.Table]:
    results.execute(f"create or replace temporary macro min_term_authors() as {MIN_TERM_AUTHORS}")
    results.execute("set variable demo_collection = ?", [DEMO_COLLECTION])
    return {Path(name).name: results.sql(read_sql(name)).to_arrow_table() for name in list_sql("public")}


def write_tables(tables: dict[str, pa.Table], folder: Path) -> None:
    for name, table in tables.items():
        with (folder / f"{name}.parquet").open("wb") as file:  # Arrow takes every path to be in UTF-8.
            pq.write_table(table, file)
        with (folder / f"{name}.csv").open("wb") as file:
            # Without the byte-order mark, Excel garbles the accents.
            file.write(codecs.BOM_UTF8)
            pyarrow.csv.write_csv(pa.table(list(map(_inert, table.columns)), table.column_names), file)


def _inert(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text that a spreadsheet would run as a formula, behind an apostrophe.

    A Spanish-language Excel splits lines at semicolons instead, so a cell can also start after one.
    """
    if not pa.types.is_string(column.type):
        return column
    return pc.replace_substring_regex(column, r'(^|[;\r\n])([\pZ\t\f"]*[-=+@])', r"\1'\2")
