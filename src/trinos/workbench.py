"""The nightly run's own database, where its tasks leave tables for each other.

Everything in it follows from the warehouse and the settings, so it can be deleted at any time
between runs and needs no migrations. Working here keeps the warehouse free for collection.
"""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from itertools import chain
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from trinos.database import Connection, attach, connect
from trinos.settings import load_settings
from trinos.sql import list_sql, read_sql
from trinos.text.tokens import BATCH, Tokens
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

# Past this, DuckDB works on disk. The rest of the memory is for the tokens and count matrices.
_MEMORY_MB = 2000
_MEMORY_MB_PER_THREAD = 250
_CODE = ("text/*.py", "text/words/*", "polarity/*.py", "polarity/starter/*")


@contextmanager
def open_workbench(workspace: Workspace) -> Iterator[Connection]:
    """The workbench. Only the holder of the run lock may open it."""
    with connect(_path(workspace)) as db:
        _limit(db, workspace)
        yield db


@contextmanager
def open_warehouse_with_workbench(workspace: Workspace) -> Iterator[Connection]:
    """The warehouse, with the workbench's tables as `workbench.name`, for copying between the two."""
    with open_warehouse(workspace) as db:
        attach(db, _path(workspace), "workbench")
        _limit(db, workspace)
        yield db


def _limit(db: Connection, workspace: Workspace) -> None:
    threads = load_settings(workspace).threads
    db.execute("set threads = ?", [threads])
    db.execute("set memory_limit = ?", [f"{max(_MEMORY_MB, threads * _MEMORY_MB_PER_THREAD)}MB"])


def build(db: Connection, name: str, **parameters: object) -> None:
    """Run the SELECT in a SQL file, such as `clean/clean_posts`, into the table that it is named for."""
    db.execute(f"create or replace table {Path(name).name} as {read_sql(name)}", parameters)


def store(db: Connection, name: str, rows: pa.Table | pa.RecordBatchReader) -> None:
    """Replace a table with these rows."""
    db.register("incoming", rows)
    db.execute(f"create or replace table {name} as select * from incoming")
    db.unregister("incoming")


def append(db: Connection, name: str, rows: pa.Table) -> None:
    """Add these rows to a table, matching columns by name."""
    db.register("incoming", rows)
    db.execute(f"insert into {name} by name select * from incoming")
    db.unregister("incoming")


def read_tokens(db: Connection, posts: str, column: str = "tokens") -> tuple[pa.Table, Tokens, pa.Table]:
    """A table of posts, in no set order; their tokens or mentions; and those spellings' readings."""
    rows, parts, readings = [], [], db.sql("from spellings order by spelling_id").to_arrow_table()
    spellings = readings["spelling"].cast(pa.large_string()).combine_chunks()
    query = db.sql(f"select {posts}.*, {column} from {posts} join clean_texts using (post_key)")
    reader = query.to_arrow_reader(BATCH)
    for batch in chain([pa.RecordBatch.from_pylist([], reader.schema)], reader):
        rows.append(batch.drop_columns(column))
        offsets = batch[column].offsets.to_numpy().astype(np.int64)
        parts.append(Tokens(offsets - offsets[0], batch[column].flatten().to_numpy(), spellings))

    used = np.zeros(len(spellings), bool)
    for part in parts:
        used[part.ids] = True
    numbers, spellings = (used.cumsum() - 1).astype(np.int32), spellings.filter(used)
    for place, part in enumerate(parts):
        parts[place] = Tokens(part.offsets, numbers.take(part.ids), spellings)
    return pa.Table.from_batches(rows), Tokens.concatenate(parts), readings.filter(used)


def purge(workspace: Workspace, post_keys: Sequence[int] | NDArray[np.int64] | pa.Array) -> None:
    """Leave no byte of these posts in work/, and keep what is known of the others. It needs the run lock."""
    path = _path(workspace)
    fresh = path.with_name("purged.duckdb")
    fresh.unlink(missing_ok=True)
    try:
        with open_workbench(workspace) as db:
            # Deleted rows would stay in the file, so the others move to a new one.
            attach(db, fresh, "purged")
            db.register("unwanted", pa.table({"post_key": pa.array(post_keys, pa.int64())}))
            db.execute(read_sql("clean/purge"))
    except duckdb.Error:  # It is damaged, or no run has filled it. Either way the next one can.
        path.unlink(missing_ok=True)
    else:
        fresh.replace(path)
    for other in set(workspace.work.iterdir()) - {path, *workspace.work.glob("*.js")}:
        shutil.rmtree(other) if other.is_dir() else other.unlink()


def _path(workspace: Workspace) -> Path:
    path = workspace.work / f"workbench_{_cleaner_version(load_settings(workspace).word_forms)}.duckdb"
    if not path.exists():
        shutil.rmtree(workspace.work, ignore_errors=True)
        workspace.work.mkdir(parents=True)
    return path


@cache
def _cleaner_version(word_forms: str) -> str:
    """What is kept from night to night must not outlive the code and the setting that made it."""
    folder = Path(__file__).parent
    code = [
        *sorted(path for name in _CODE for path in folder.glob(name)),
        files("trinos.expectations") / "posts.json",
    ]
    texts = [read_sql(name) for stage in ("migrations", "clean", "check") for name in list_sql(stage)]
    texts += [word_forms, *map(version, ("duckdb", "nltk", "simplemma"))]
    content = b"".join(file.read_bytes() for file in code) + "".join(texts).encode()
    return hashlib.sha256(content).hexdigest()[:12]
