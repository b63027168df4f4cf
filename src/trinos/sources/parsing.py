"""A file into posts, in a scratch database, while the warehouse stays free."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from trinos.database import Connection, connect, duckdb_path
from trinos.errors import TrinosError
from trinos.pseudonyms import define_pseudonyms
from trinos.settings import Settings
from trinos.sources.dates import decide_dates
from trinos.sources.imports import FileReport, ImportOptions, Origin
from trinos.sources.staging import stage_file
from trinos.sql import read_sql
from trinos.workspace import Workspace

# Past this, DuckDB works on disk. More threads than this would wait for the one that reads the file.
MEGABYTES_PER_THREAD = 256
MAX_THREADS = 4


@contextmanager
def open_scratch(
    workspace: Workspace, origin: Origin, settings: Settings, key: bytes
) -> Iterator[Connection]:
    """An empty database. Each origin has its own, so a long file never holds up the stream."""
    folder = workspace.scratch / origin
    with FileLock(workspace.lock(f"scratch-{origin}")):
        # A killed import may have left raw records here.
        shutil.rmtree(folder, ignore_errors=True)
        workspace.scratch.mkdir(exist_ok=True)
        with connect() as db:
            limit_resources(db, settings)
            db.execute("set temp_directory = ?", [duckdb_path(folder)])
            define_pseudonyms(db, key)
            for macros in ("values", "times", "rounding"):
                db.execute(read_sql(f"ingest/{macros}"))
            yield db


def limit_resources(db: Connection, settings: Settings) -> None:
    threads = min(settings.threads, MAX_THREADS)
    db.execute(f"set threads = {threads}; set memory_limit = '{MEGABYTES_PER_THREAD * max(threads, 2)}MB'")
    db.execute("set preserve_insertion_order = false")


def parse_file(db: Connection, path: Path, options: ImportOptions, settings: Settings) -> FileReport:
    """Fill the tables `candidates` and `removals`, and report all that can be known without the warehouse."""
    layout = stage_file(db, path, options.columns)
    db.execute(read_sql("ingest/dated"))
    rules = decide_dates(db, options, settings.timezone.key, spanish=layout.spanish)
    owner_id, owner_handle = layout.archive_owner or (None, None)
    db.execute(
        read_sql("ingest/candidates"),
        {
            "day_first": rules.day_first,
            "east": rules.east,
            "zone": rules.zone,
            # A day's grace covers a wrong zone or a slow clock.
            "latest": datetime.now(UTC) + timedelta(days=1),
            "escaped_newlines": layout.escaped_newlines,
            "is_archive": layout.archive_owner is not None,
            "owner_id": owner_id,
            "owner_handle": owner_handle,
        },
    )
    rows = dict(db.execute("select reason, count(*) from candidates group by reason order by all").fetchall())
    [(records,)] = db.execute("select count(*) from found").fetchall()
    db.execute(read_sql("ingest/removals"))
    db.execute("drop table found")
    read = sum(rows.values())
    if not rows.pop(None, 0) and read == records:
        reasons = ", ".join(f"{reason}: {count}" for reason, count in rows.items()) or "it has no rows"
        raise TrinosError(
            f"no posts ({reasons}). If a wrong column was read, name the right one with --column."
        )
    return FileReport(path, read=read, quarantined=rows, notices=records - read, notes=rules.notes)
