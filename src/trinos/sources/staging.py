"""Any file into the scratch table `found`: one row per record, one column of raw text per field."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sources import fields
from trinos.sources.files import READ_ERRORS, open_bytes, read_head
from trinos.sources.json_records import Record, is_json, parse, read_records
from trinos.sources.tables import Row, open_table
from trinos.sql import read_sql

BATCH_ROWS = 20_000
BATCH_BYTES = 4 << 20
# Where a record keeps its posts when it is not one itself.
ENVELOPES = ("data.tweet", "data", "tweet", "statuses", "tweets", "results", "_source")
_RECORDS = pa.schema({"line": pa.int64(), "record": pa.binary()})


@dataclass(frozen=True)
class Layout:
    """What the file's names say about its values."""

    spanish: bool = False
    escaped_newlines: bool = False
    archive_owner: tuple[str | None, str | None] | None = None  # id and handle, in a personal archive


def stage_file(db: Connection, path: Path, named: Mapping[str, str]) -> Layout:
    columns = ", ".join(f'"{field}" varchar' for field in fields.FIELDS)
    db.execute(f"create table found (line bigint, problem varchar, {columns})")
    head = read_head(path)
    if not head.strip():
        raise TrinosError("the file is empty.")
    if head.startswith(b"PAR1"):
        header = _stage_parquet(db, path, named)
    elif is_json(path):
        header = _stage_json(db, path, named)
    else:
        header = _stage_table(db, path, named)
    return Layout(
        spanish=fields.is_spanish(header),
        escaped_newlines="referenced_tweets.retweeted.id" in header or "__twarc.version" in header,
        archive_owner=_archive_owner(path) if b"window.YTD" in head[:20] else None,
    )


def _selection(columns: fields.Columns) -> str:
    """SQL that takes each field from the first of its cells that has a value."""
    choices = {
        field: ", ".join(f"nullif(cells[{at + 1}], '')" for at in found) for field, found in columns.items()
    }
    return ", ".join(
        f'coalesce({choice or "null"})::varchar as "{field}"' for field, choice in choices.items()
    )


def _run_on(
    db: Connection, sql: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch], **values: object
) -> None:
    """Run SQL that reads the batches as `source`, while they are being made."""
    failures: list[BaseException] = []

    def guarded() -> Iterator[pa.RecordBatch]:
        # DuckDB would wrap a reader's error in its own, with a traceback as the message.
        try:
            yield from batches
        except (TrinosError, pa.ArrowException, *READ_ERRORS) as error:
            failures.append(error)

    db.register("source", pa.RecordBatchReader.from_batches(schema, guarded()).__arrow_c_stream__())
    db.execute(sql, values)
    db.unregister("source")
    if failures:
        raise failures[0]


def _used(header: Sequence[str], named: Mapping[str, str]) -> tuple[list[int], str]:
    """The positions worth reading, and the selection over those alone."""
    fields.require_columns(header, named)
    columns = fields.match_columns(header, named)
    used = sorted({at for found in columns.values() for at in found})
    return used, _selection({field: [used.index(at) for at in found] for field, found in columns.items()})


def _stage_table(db: Connection, path: Path, named: Mapping[str, str]) -> list[str]:
    def score(cells: Sequence[str]) -> float:
        known = sum(map(bool, fields.match_columns(cells, named).values()))
        return min(known, 2) / 3 - len(fields.missing_columns(cells, named)) if any(cells) else -99

    schema = pa.schema({"line": pa.int64(), "cells": pa.list_(pa.string()), "problem": pa.string()})
    with open_table(path, score) as table:
        used, selection = _used(table.header, named)
        pick = itemgetter(*used, used[0])

        def batches(rows: Iterator[Row]) -> Iterator[pa.RecordBatch]:
            picked = ((line, pick(cells) if cells else None, problem) for line, cells, problem in rows)
            while batch := list(islice(picked, BATCH_ROWS)):
                yield pa.record_batch(list(zip(*batch, strict=True)), schema=schema)

        _run_on(
            db,
            f"insert into found select line, problem, {selection} from source",
            schema,
            batches(table.rows),
        )
    return table.header


def _stage_parquet(db: Connection, path: Path, named: Mapping[str, str]) -> list[str]:
    def flat(table: pa.Table) -> pa.Table:
        return flat(table.flatten()) if any(map(pa.types.is_struct, table.schema.types)) else table

    with open_bytes(path) as file:
        parquet = pq.ParquetFile(file)
        header: list[str] = flat(parquet.schema_arrow.empty_table()).column_names
        used, selection = _used(header, named)
        cells = ", ".join(f"c{at}::varchar" for at in used)
        sql = f"insert into found select line, null, {selection} from (select line, [{cells}] as cells from source)"
        done = 0
        for batch in parquet.iter_batches(5 * BATCH_ROWS):
            table = flat(pa.table(batch)).select(used).rename_columns([f"c{at}" for at in used])
            table = table.append_column("line", pa.array(range(done + 1, done + len(table) + 1)))
            _run_on(db, sql, table.schema, table.to_batches())
            done += len(table)
    return header


def _stage_json(db: Connection, path: Path, named: Mapping[str, str]) -> list[str]:
    seen: dict[str, str] = {}
    known = {name: f"$.{name}" for name in fields.JSON_PATHS}

    def paths_so_far(batch: pa.RecordBatch) -> dict[str, str]:
        for record in _examples(probe, batch):
            seen.update(_leaves(_first_post(parse(record))))
        names = list(seen)
        matched = sorted({at for found in fields.match_columns(names, named).values() for at in found})
        return known | {names[at]: seen[names[at]] for at in matched}

    with db.cursor() as probe:
        for paths, batches in groupby(_json_batches(read_records(path)), paths_so_far):
            selection = _selection(fields.match_columns(list(paths), named, in_json=True))
            db.execute("set variable paths = ?", [list(paths.values())])
            db.execute("set variable envelopes = ?", [[f"$.{name}" for name in ENVELOPES]])
            _run_on(db, read_sql("ingest/json_records").format(selection=selection), _RECORDS, batches)
    # With no post or notice in sight, the names say best what is missing.
    if not db.execute(
        "select 1 from found where (text is not null and created_at is not null) "
        "or coalesce(deleted_id, notice) is not null limit 1"
    ).fetchall() or set(named) & set(fields.missing_columns([*known, *seen], named)):
        if not seen:
            raise TrinosError("the file holds no JSON objects.")
        fields.require_columns(list(seen), named)
    return [name for name in seen if "." not in name]


def _json_batches(records: Iterator[Record]) -> Iterator[pa.RecordBatch]:
    while True:
        lines, contents, size = [], [], 0
        for line, record in records:
            lines.append(line)
            contents.append(record)
            if (size := size + len(record)) > BATCH_BYTES:
                break
        if not lines:
            return
        yield pa.record_batch([lines, contents], schema=_RECORDS)


def _examples(db: Connection, batch: pa.RecordBatch) -> list[bytes]:
    """Records that show which names a batch uses: one for each set of keys, unless X wrote them."""
    records = batch["record"]
    if all(b'"id_str"' in record or record.startswith(b'{"data":') for record in records[:3].to_pylist()):
        return records[:3].to_pylist()
    db.register("batch", pa.table(batch))
    sql = (
        "select first(record) from batch group by try(json_keys(decode(record))) order by min(line) limit 500"
    )
    return [record for (record,) in db.execute(sql).fetchall()]


def _first_post(record: object) -> object:
    if isinstance(record, dict) and "created_at" not in record:
        for name in ENVELOPES:
            inner = record.get(name)
            inner = inner[0] if isinstance(inner, list) and inner else inner
            if isinstance(inner, dict):
                return inner
    return record


def _leaves(value: object, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """The dotted name and the JSON pointer of each value, three levels down at most."""
    if isinstance(value, dict):
        for key, inner in value.items() if len(keys) < 3 else ():
            yield from _leaves(inner, (*keys, key.encode(errors="replace").decode()))
    elif keys:
        yield ".".join(keys), "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)


def _archive_owner(path: Path) -> tuple[str | None, str | None]:
    """An archive's posts name no author: account.js, beside them, does."""
    account = path.with_name("account.js")
    for _, record in read_records(account) if account.is_file() else ():
        match parse(record):
            case {"account": {"accountId": str(author_id), "username": str(handle)}}:
                return author_id, handle
    return None, None
