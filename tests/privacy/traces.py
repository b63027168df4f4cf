"""Looks for words in every file of a workspace. Every post in this folder's tests is invented."""

import io
import re
import zipfile
from unittest.mock import patch

import pyarrow.parquet as pq
import typer
from typer.testing import CliRunner

from pipeline import run
from trinos.cli.forget import forget
from trinos.cli.status import status
from trinos.database import connect
from trinos.warehouse import open_warehouse

_app = typer.Typer()
_app.command()(forget)
_app.command()(status)


def trinos(workspace, *arguments):
    """The exit status and all that is said. Publishing again takes no Prefect server."""
    with patch("trinos.cli.forget._publish", run):
        done = CliRunner().invoke(_app, [*map(str, arguments), "--home", str(workspace.home)])
    return done.exit_code, f"{done.output}{done.exception or ''}"


def sql(workspace, query):
    with open_warehouse(workspace) as db:
        return db.execute(query).fetchall()


def texts(workspace):
    """The stored texts, once the books are seen to balance."""
    [(gap, unread)] = sql(
        workspace,
        """select sum(rows_new - posts_removed) - (select count(*) from posts),
        count(*) filter (rows_read <> rows_new + rows_repeated + rows_quarantined + rows_deleted
            or rows_repeated < 0) from imports""",
    )
    assert (gap, unread) == (0, 0)
    return sorted(text for (text,) in sql(workspace, "select text from posts"))


def x_id(number):
    """Ids as far apart as real ones are."""
    return str(1404770000000000000 + number * 1_000_003_717)


def holders(workspace, *words):
    """The files that hold any of the words, in their bytes or in what those decode to."""
    pattern = re.compile(b"|".join(re.escape(word.encode(code)) for word in words for code in _CODES), re.I)
    files = [path for path in workspace.home.rglob("*") if path.is_file() and not path.is_symlink()]
    return {str(path.relative_to(workspace.home)) for path in files if any(map(pattern.search, _forms(path)))}


_CODES = ("utf-8", "utf-32-le")


def _forms(path):
    content = path.read_bytes()
    yield content
    if path.suffix == ".npz":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.read, archive.namelist())
    elif path.suffix == ".parquet":
        yield str(pq.read_table(path).to_pylist()).encode()
    elif path.suffix == ".duckdb":
        with connect(path, read_only=True) as db:
            for (table,) in db.execute("show tables").fetchall():
                yield db.sql(f"select string_agg(t::varchar) from {table} t").fetchall().__repr__().encode()
