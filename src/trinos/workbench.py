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


def read_tokens(db: Connection, column: str = "tokens", table: str = "analysed_posts") -> Tokens:
    """The tokens or mentions of a table's posts, by position. The spellings are those in use, sorted."""
    posts = f"{table} join clean_texts using (post_key)"
    [lengths] = db.sql(f"select len({column}) from {posts} order by position").fetchnumpy().values()
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    ids = np.empty(offsets[-1], np.int32)
    spellings = db.sql("select spelling_id, spelling from spellings order by spelling").to_arrow_table()
    used = np.zeros(len(spellings), bool)
    # Sorting lists is slow, so each batch is written to its place as it comes.
    for batch in db.sql(f"select position, {column} from {posts}").to_arrow_reader(BATCH):
        position, values = batch.column(0).to_numpy(), batch.column(1).flatten().to_numpy()
        shift = offsets[position + 1] - np.cumsum(lengths[position])
        ids[np.repeat(shift, lengths[position]) + np.arange(len(values))] = values
        used[values] = True

    spellings = spellings.filter(used[spellings["spelling_id"].to_numpy()])
    places = np.empty(len(used), np.int32)
    places[spellings["spelling_id"].to_numpy()] = np.arange(len(spellings))
    tokens = Tokens(offsets, ids, spellings["spelling"].cast(pa.large_string()).combine_chunks())
    for part in tokens.batches():
        part.ids[:] = places[part.ids]
    return tokens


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
        shutil.rmtree(workspace.work)
        return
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
    texts = [read_sql(name) for stage in ("migrations", "clean") for name in list_sql(stage)]
    texts += [word_forms, *map(version, ("duckdb", "nltk", "simplemma"))]
    content = b"".join(file.read_bytes() for file in code) + "".join(texts).encode()
    return hashlib.sha256(content).hexdigest()[:12]
