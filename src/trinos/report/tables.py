"""The rows that the pages show, from the queries in sql/report."""

from pathlib import Path

import pyarrow as pa

from trinos.database import Connection, connect
from trinos.sql import list_sql, read_sql

Tables = dict[str, pa.Table]

# Other queries read these.
_FIRST = ("report/cities", "report/months", "report/mood", "report/scores")


def report_tables(public: Tables) -> Tables:
    """The public tables, and the page's own. Its queries run where nothing private is within reach."""
    tables = dict(public)
    with connect() as db:
        for name, table in public.items():
            db.register(name, table)
        for query in dict.fromkeys([*_FIRST, *list_sql("report")]):
            name = Path(query).name
            tables[name] = db.sql(read_sql(query)).to_arrow_table()
            db.register(name, tables[name])
    return tables


def review_tables(results: Connection) -> Tables:
    """What only the analyst may see."""
    queries = list_sql("report/private")
    return {Path(query).name: results.sql(read_sql(query)).to_arrow_table() for query in queries}
