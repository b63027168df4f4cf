"""The warehouse's side of an import: what was loaded before, and the merge."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from trinos.database import Connection, transaction
from trinos.erasure.screening import screen_import
from trinos.sources.files import digest_file, digest_starts, is_mid_line
from trinos.sources.imports import FileReport, ImportOptions, Origin, printable
from trinos.sql import read_sql


@dataclass(frozen=True)
class Source:
    """A file as it is now, and how it is to be read."""

    path: Path
    size: int
    digest: str
    options: ImportOptions
    home_zone: str
    origin: Origin

    @property
    def reading(self) -> str:
        return json.dumps(self.options.model_dump() | {"home_zone": self.home_zone})

    @property
    def name(self) -> str:
        return printable(self.path.resolve())


def with_earlier_options(warehouse: Connection, source: Source) -> Source:
    """Options that a file was loaded with hold until others are given, so a plain reload undoes nothing."""
    latest = "select options from imports where import_id in ? order by import_id desc limit 1"
    for (reading,) in warehouse.execute(latest, [_replaced_imports(warehouse, source)]).fetchall():
        earlier = {name: value for name, value in json.loads(reading).items() if name != "home_zone"}
        return replace(
            source, options=ImportOptions(**earlier | source.options.model_dump(exclude_unset=True))
        )
    return source


def earlier_report(warehouse: Connection, source: Source) -> FileReport | None:
    """The report for a file whose content is already loaded with the same options, under any name."""
    earlier = warehouse.execute(read_sql("ingest/loaded"), [source.digest, source.reading]).fetchall()
    for import_id, read, deleted in earlier:
        reasons = "select reason, count(*) from quarantine where import_id = ? group by reason"
        quarantined = dict(warehouse.execute(reasons, [import_id]).fetchall())
        return FileReport(
            source.path, read=read, deleted=deleted, quarantined=quarantined, notes=["loaded before"]
        )
    return None


def cut_copy_report(warehouse: Connection, source: Source) -> FileReport | None:
    """The report for a file that is a loaded one cut inside a line, as a broken download leaves it."""
    if not source.size or not is_mid_line(source.path, source.size):
        return None
    opening = min(source.size, 4096)
    start = digest_file(source.path, opening)
    for _, name, size, digest in _related_imports(warehouse, source):
        whole = Path(name)
        with suppress(OSError):  # It has been moved since, and cannot be compared.
            if size > source.size and whole.is_file() and digest_file(whole, opening) == start:
                wanted = {source.size: source.digest, size: digest}
                if digest_starts(whole, wanted) == wanted:
                    return FileReport(source.path, notes=[f"a cut copy of {name}, which is loaded"])
    return None


def _replaced_imports(warehouse: Connection, source: Source) -> list[int]:
    """The imports of this content with other options, of this file before it grew, or of a cut copy of it."""
    related = _related_imports(warehouse, source)
    starts = digest_starts(source.path, {size for _, _, size, _ in related if size < source.size})
    return [
        import_id
        for import_id, name, size, digest in related
        if digest == source.digest
        or (digest == starts.get(size) and (name == source.name or is_mid_line(source.path, size)))
    ]


def _related_imports(warehouse: Connection, source: Source) -> list[tuple[int, str, int, str]]:
    file = {"digest": source.digest, "name": source.name}
    return warehouse.execute(read_sql("ingest/related_imports"), file).fetchall()


def merge_import(
    warehouse: Connection, scratch: Connection, source: Source, report: FileReport
) -> FileReport:
    """Move the scratch database's candidates into the warehouse, all or none, and complete the report."""

    def copy(statement: str, query: str, *values: object) -> None:
        warehouse.register("parsed", scratch.sql(query).to_arrow_reader(50_000).__arrow_c_stream__())
        warehouse.execute(statement, values)
        warehouse.unregister("parsed")

    [(import_id,)] = warehouse.execute("select coalesce(max(import_id), 0) + 1 from imports").fetchall()
    warehouse.execute("set variable import_id = ?", [import_id])
    warehouse.execute(read_sql("ingest/combine"))
    replaced = _replaced_imports(warehouse, source)
    warehouse.execute("create temp table replaced as select unnest(?::integer[]) as import_id", [replaced])
    copy("create temp table removals as from parsed", "from removals")
    copy(
        "create temp table incoming as select *, ? as collection, ? as origin, ? as import_id from parsed",
        "select * exclude (line, reason, replaces) from candidates where reason is null",
        *(source.options.collection, source.origin, import_id),
    )
    with transaction(warehouse):
        screened = screen_import(warehouse)
        if replaced:
            warehouse.execute(read_sql("ingest/retire"))
            report.notes.append("replaces its earlier import")
        warehouse.execute(read_sql("ingest/merge"))
        copy(
            "insert into quarantine select ?, ?, line, reason from parsed",
            "select line, reason from candidates where reason is not null order by line",
            *(import_id, source.name),
        )
        [(new, deleted, removed)] = warehouse.execute("from outcome").fetchall()
        deleted += screened
        report = replace(report, new=new, deleted=deleted, removed=removed)
        counts = [report.read, new, report.repeated, sum(report.quarantined.values()), deleted, removed]
        warehouse.execute(
            "insert into imports values (?, ?, now(), ?, ?, ?, ?, ?, ?, ?, ?, ?, null)",
            [import_id, source.name, *counts, source.size, source.digest, source.reading],
        )
    return report
