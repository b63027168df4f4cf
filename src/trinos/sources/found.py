"""The scratch table `found`: one row per record of a file, one column of raw text per field."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sources.fields import FIELDS, PLACEHOLDERS, Columns
from trinos.sources.files import READ_ERRORS


def create_found(db: Connection) -> None:
    columns = ", ".join(f'"{field}" varchar' for field in FIELDS)
    db.execute(f"create table found (line bigint, problem varchar, postponed blob, {columns})")


def select_fields(columns: Columns, *, in_table: bool = False) -> str:
    """SQL that takes each field from the first of its places in the list `cells` that has a value."""

    def value(cell: str) -> str:
        return f"nullif(if({cell} in {PLACEHOLDERS}, '', {cell}), '')" if in_table else f"nullif({cell}, '')"

    def first(positions: list[int]) -> str:
        return ", ".join(value(f"cells[{at + 1}]") for at in positions) or "null::varchar"

    return ", ".join(f'coalesce({first(positions)}) as "{field}"' for field, positions in columns.items())


def run_on_batches(db: Connection, sql: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """Run SQL that reads the batches as `source`, while they are being made."""
    failures: list[BaseException] = []

    def guarded() -> Iterator[pa.RecordBatch]:
        # DuckDB would wrap a reader's error in its own, with a traceback as the message.
        try:
            yield from batches
        except (TrinosError, KeyboardInterrupt, *READ_ERRORS) as error:
            failures.append(error)

    db.register("source", pa.RecordBatchReader.from_batches(schema, guarded()).__arrow_c_stream__())
    db.execute(sql)
    db.unregister("source")
    if failures:
        raise failures[0]
