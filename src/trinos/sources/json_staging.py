"""JSON records into `found`. DuckDB parses them; Python only looks at a few, to learn their names."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sources import fields
from trinos.sources.found import run_on_batches, select_fields
from trinos.sources.json_records import Record, parse, read_records
from trinos.sql import read_sql

# Small enough to stay in the processor's cache.
BATCH_BYTES = 2 << 20
# Where a record keeps its posts when it is not one itself.
ENVELOPES = ("data.tweet", "data", "tweet", "statuses", "tweets", "results", "_source")
_RECORDS = pa.schema({"line": pa.int64(), "record": pa.binary()})


def _paths(root: str, *starts: str) -> dict[str, str]:
    return {name: root + name for name in fields.JSON_PATHS if name.startswith(starts)}


# Each path costs time, so the two shapes that come in bulk are searched for their own alone.
_COMMON = ("created_at", "text", "lang", "edit_history")
_PATHS = {
    "any": _paths("$.", ""),
    "v1.1": _paths(
        "$.", *_COMMON, "id_str", "full_text", "extended_tweet", "retweeted_status", "user.", "place."
    )
    | {"coordinates.coordinates": "$.coordinates.coordinates"},
    "v2 stream": _paths("$.data.", *_COMMON, "author_id", "note_", "referenced_", "entities.mentions", "geo.")
    | {"id_str": "$.data.id"}
    | {f"author.{key}": f"$.includes.users[0].{key}" for key in ("username", "location")}
    | {f"place.{key}": f"$.includes.places[0].{key}" for key in ("full_name", "place_type", "country_code")}
    | {"bbox": "$.includes.places[0].geo.bbox"},
}


def stage_json(db: Connection, path: Path, named: Mapping[str, str]) -> list[str]:
    """Fill `found`, and return the names that the records use."""
    seen: dict[str, str] = {}

    def plan(batch: pa.RecordBatch) -> tuple[str, int]:
        first = parse(batch["record"][0].as_py())
        shape = _shape(first)
        for record in _examples(probe, batch) if shape == "any" else [first]:
            seen.update(_leaves(_first_post(record)))
        return shape, len(_matched(seen, named))

    def prepare(shape: str) -> str:
        root = "/data" if shape == "v2 stream" else ""
        paths = {name: root + seen[name] for name in _matched(seen, named)} | _PATHS[shape]
        db.execute("set variable paths = ?", [list(paths.values())])
        selection = select_fields(fields.match_columns(list(paths), named, in_json=True))
        return read_sql("ingest/json_records" if shape == "any" else "ingest/api_records").format(
            selection=selection
        )

    db.execute("set variable envelopes = ?", [[f"$.{name}" for name in ENVELOPES]])
    with db.cursor() as probe:
        for (shape, _), batches in groupby(_batches(read_records(path)), plan):
            run_on_batches(db, prepare(shape), _RECORDS, batches)
    if db.execute("select 1 from found where postponed is not null limit 1").fetchall():
        db.execute(
            "create view source as select line, postponed as record from found where record is not null"
        )
        db.execute(prepare("any"))
        db.execute("delete from found where postponed is not null")
    usable = "(text is not null and created_at is not null) or coalesce(deleted_id, notice) is not null"
    if not db.execute(f"select 1 from found where {usable} limit 1").fetchall():
        if not seen:
            raise TrinosError("the file holds no JSON objects.")
        fields.require_columns(list(seen), named)
    fields.require_columns([*seen, *fields.JSON_PATHS], named)
    return list(seen)


def _shape(record: object) -> str:
    match record:
        case {"id_str": _}:
            return "v1.1"
        case {"data": {"author_id": _}}:
            return "v2 stream"
    return "any"


def _matched(seen: Mapping[str, str], named: Mapping[str, str]) -> list[str]:
    names = list(seen)
    return [
        names[at]
        for at in sorted({at for found in fields.match_columns(names, named).values() for at in found})
    ]


def _batches(records: Iterator[Record]) -> Iterator[pa.RecordBatch]:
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


def _examples(db: Connection, batch: pa.RecordBatch) -> list[object]:
    """One record for each set of keys in the batch."""
    db.register("batch", pa.table(batch))
    sql = (
        "select first(record) from batch group by try(json_keys(decode(record))) order by min(line) limit 500"
    )
    return [parse(record) for (record,) in db.execute(sql).fetchall()]


def _first_post(record: object) -> object:
    if isinstance(record, dict):
        for name in ENVELOPES:
            inner = record.get(name)
            inner = inner[0] if isinstance(inner, list) and inner else inner
            if isinstance(inner, dict):
                return inner
    return record


def _leaves(value: object, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """The dotted name and the JSON pointer of each value, two levels down at most."""
    if isinstance(value, dict):
        for key, inner in value.items() if len(keys) < 2 else ():
            yield from _leaves(inner, (*keys, key.encode(errors="replace").decode()))
    elif keys:
        yield ".".join(keys), "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)
