"""Any file into the scratch table `found`, by what its first bytes show it to be."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sources import fields
from trinos.sources.files import open_bytes, read_head
from trinos.sources.found import create_found, run_on_batches, select_fields
from trinos.sources.json_records import is_json, parse, read_records
from trinos.sources.json_staging import stage_json
from trinos.sources.tables import Row, open_tables

# Holding more rows at once keeps Python's garbage collector busy.
BATCH_ROWS = 1000
PARQUET_BATCH_ROWS = 100_000
_ROWS = pa.schema({"line": pa.int64(), "cells": pa.list_(pa.string()), "problem": pa.string()})


@dataclass(frozen=True)
class Layout:
    """What the file's names say about its values."""

    spanish: bool = False
    escaped_newlines: bool = False
    archive_owner: tuple[str | None, str | None] | None = None  # id and handle, in a personal archive


def stage_file(db: Connection, path: Path, named: Mapping[str, str]) -> Layout:
    create_found(db)
    head = read_head(path)
    if not head.strip():
        raise TrinosError("the file is empty.")
    if head.startswith(b"PAR1"):
        header = _stage_parquet(db, path, named)
    elif is_json(path):
        header = stage_json(db, path, named)
    else:
        header = _stage_tables(db, path, named)
    return Layout(
        spanish=fields.is_spanish(header),
        escaped_newlines="referenced_tweets.retweeted.id" in header or "__twarc.version" in header,
        archive_owner=_archive_owner(path) if b"window.YTD" in head[:20] else None,
    )


def _used(header: Sequence[str], named: Mapping[str, str]) -> tuple[list[int], str]:
    """The positions worth reading, and the selection over those alone."""
    fields.require_columns(header, named)
    columns = fields.match_columns(header, named)
    used = sorted({at for found in columns.values() for at in found})
    among_used = {field: [used.index(at) for at in found] for field, found in columns.items()}
    return used, select_fields(among_used, in_table=True)


def _stage_tables(db: Connection, path: Path, named: Mapping[str, str]) -> list[str]:
    def score(cells: Sequence[str]) -> float:
        """A header names what a post needs. Failing that, the widest row is the one to show the user."""
        missing = len(fields.missing_columns(cells, named))
        return -missing - 1 / (2 + sum(map(bool, cells))) if missing else 0

    with open_tables(path, score) as (best, *others):
        for table in [best, *(sheet for sheet in others if not fields.missing_columns(sheet.header, named))]:
            used, selection = _used(table.header, named)
            sql = f"insert into found by name select line, problem, {selection} from source"
            run_on_batches(db, sql, _ROWS, _row_batches(table.rows, used))
    return best.header


def _row_batches(rows: Iterator[Row], used: list[int]) -> Iterator[pa.RecordBatch]:
    pick = itemgetter(*used, used[0])  # With one position alone, it would not give a tuple.
    picked = ((line, pick(cells) if cells else None, problem) for line, cells, problem in rows)
    while batch := list(islice(picked, BATCH_ROWS)):
        yield pa.record_batch(list(zip(*batch, strict=True)), schema=_ROWS)


def _stage_parquet(db: Connection, path: Path, named: Mapping[str, str]) -> list[str]:
    def flat(table: pa.Table) -> pa.Table:
        return flat(table.flatten()) if any(map(pa.types.is_struct, table.schema.types)) else table

    with open_bytes(path) as file:
        parquet = pq.ParquetFile(file, pre_buffer=False)
        header: list[str] = flat(parquet.schema_arrow.empty_table()).column_names
        used, selection = _used(header, named)
        cells = ", ".join(f"c{at}::varchar" for at in used)
        rows = f"select line, [{cells}] as cells from source"
        sql = f"insert into found by name select line, {selection} from ({rows})"
        done = 0
        for batch in parquet.iter_batches(PARQUET_BATCH_ROWS):
            table = flat(pa.table(batch)).select(used).rename_columns([f"c{at}" for at in used])
            table.validate(full=True)  # Parquet has no checksum, and its reader takes any bytes for text.
            table = table.append_column("line", pa.array(range(done + 1, done + len(table) + 1)))
            run_on_batches(db, sql, table.schema, table.to_batches())
            done += len(table)
    return header


def _archive_owner(path: Path) -> tuple[str | None, str | None]:
    """An archive's posts name no author: account.js, beside them, does."""
    account = path.with_name("account.js")
    for _, record in read_records(account) if account.is_file() else ():
        match parse(record):
            case {"account": {"accountId": str(author_id), "username": str(handle)}}:
                return author_id, handle
    return None, None
