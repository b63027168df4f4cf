"""The nightly run's own database, where its tasks leave tables for each other.

Everything in it follows from the warehouse and the settings, so it can be deleted at any time
between runs and needs no migrations. Working here keeps the warehouse free for collection.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import duckdb
import pyarrow as pa

from trinos.database import Connection, attach, connect
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.text.tokens import Tokens
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

# Posts held as text at one time.
BATCH = 200_000


@contextmanager
def open_workbench(workspace: Workspace) -> Iterator[Connection]:
    """The workbench. Only the holder of the run lock may open it."""
    with connect(_path(workspace)) as db:
        db.execute("set threads = ?", [load_settings(workspace).threads])
        yield db


@contextmanager
def open_warehouse_with_workbench(workspace: Workspace) -> Iterator[Connection]:
    """The warehouse, with the workbench's tables as `workbench.name`, for copying between the two."""
    with open_warehouse(workspace) as db:
        attach(db, _path(workspace), "workbench")
        yield db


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


def read_tokens(db: Connection, column: str = "clean_text") -> Tokens:
    """The tokens of the analysed posts, in the order of `analysed_posts.position`."""
    batches = db.sql(f"select {column} from analysed_posts order by position").to_arrow_reader(BATCH)
    return Tokens.split(batch.column(0) for batch in batches)


def _path(workspace: Workspace) -> Path:
    path = workspace.work / f"workbench_{_cleaner_version()}.duckdb"
    if not path.exists():
        shutil.rmtree(workspace.work, ignore_errors=True)
        workspace.work.mkdir(parents=True)
    return path


@cache
def _cleaner_version() -> str:
    """Clean texts are kept from night to night, and must not outlive the code that made them."""
    folder = Path(__file__).parent / "text"
    sources = [file.read_bytes() for file in sorted([*folder.glob("*.py"), *folder.glob("words/*")])]
    sources += [read_sql("clean/create_clean_texts").encode(), duckdb.__version__.encode()]
    return hashlib.sha256(b"".join(sources)).hexdigest()[:12]
