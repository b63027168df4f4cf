import csv
import os
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pyarrow as pa
import pytest

from pipeline import post, query, run
from trinos.public import write_tables

ANALYST = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
if sys.argv[2] == "read-write":
    db.execute("create table notes as select 1; delete from posts")
print(duckdb.__version__, db.sql("select sum(posts) from city_month_polarity").fetchall()[0][0], flush=True)
sys.stdin.read()
"""


@contextmanager
def analyst(workspace, mode, environment):
    """Another process that holds the results open, and is killed with its changes still in the log."""
    command = [sys.executable, "-c", ANALYST, workspace.results, mode]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            yield process.stdout.readline().split()
        finally:
            process.kill()


@pytest.mark.parametrize("mode", ["read-only", "read-write"])
@pytest.mark.parametrize("client", ["current", "old"])
def test_an_analyst_neither_blocks_nor_spoils_a_publish(workspace, client, mode):
    environment, version = dict(os.environ), duckdb.__version__
    if client == "old":
        environment["PYTHONPATH"] = os.environ.get("TRINOS_OLD_DUCKDB") or pytest.skip(
            "TRINOS_OLD_DUCKDB is not set"
        )
        version = "1."
    run(workspace, [post()])
    with analyst(workspace, mode, environment) as (seen_version, posts):
        assert seen_version.startswith(version)
        assert posts == "1"
        assert query(workspace, "select sum(posts) from city_month_polarity") == [(1,)]
        run(workspace, [post()])
    with analyst(workspace, "read-only", environment) as (_, posts):
        assert posts == "2"
    with duckdb.connect(workspace.results) as db:
        assert db.sql("select count(*) from posts").fetchall() == [(2,)]


def test_a_failure_while_writing_leaves_the_last_release_whole(workspace, monkeypatch):
    run(workspace, [post()])
    before = {file.name: file.read_bytes() for file in [workspace.results, *workspace.public.iterdir()]}
    with monkeypatch.context() as patch:
        patch.setattr("trinos.public._inert", lambda cell: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run(workspace, [post()])
    assert {
        file.name: file.read_bytes() for file in [workspace.results, *workspace.public.iterdir()]
    } == before
    assert query(run(workspace), "select status from runs") == [("published",), ("failed",), ("published",)]


def test_old_releases_do_not_pile_up(workspace):
    for _ in range(3):
        run(workspace, [post()])
    assert sorted(entry.name for entry in workspace.releases.iterdir()) == ["2", "3", "current"]


def test_every_table_and_column_is_described(demo):
    assert query(demo, "select table_name from duckdb_tables() where comment is null") == []
    assert (
        query(
            demo,
            "select table_name, column_name from duckdb_columns() where not internal and comment is null",
        )
        == []
    )


def test_csv_keeps_accents_for_excel_and_runs_no_formula(tmp_path):
    write_tables({"t": pa.table({"city": ["Cúcuta", "=1+1", " @x"], "net": [-0.5, None, 1]})}, tmp_path)
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())) == [
        ["city", "net"],
        ["Cúcuta", "-0.5"],
        ["'=1+1", ""],
        ["' @x", "1"],
    ]


def test_a_workspace_whose_warehouse_was_deleted_publishes_again(workspace):
    run(workspace, [post()])
    workspace.warehouse.unlink()
    run(workspace, [post(), post()])
    assert query(workspace, "select count(*) from posts") == [(2,)]
    assert query(workspace, "select run_id from runs") == [(2,)]
