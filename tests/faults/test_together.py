"""Two programs in one workspace."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from faults.children import Child, trinos
from faults.scene import figures, record

from pipeline import query
from trinos import warehouse

ANALYST = """
import duckdb, sys
db = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
print(flush=True)
input()
"""


def together(workspace, *commands):
    children = [Child(workspace, *command) for command in commands]
    return [outcome.succeeded() for outcome in [child.wait() for child in children]]


@contextmanager
def analyst(path, mode):
    command = [sys.executable, "-c", ANALYST, path, mode]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()


def test_a_file_loaded_three_times_at_once_into_no_workspace_is_stored_once(workspace, scene):
    outputs = together(workspace, *[["ingest", scene.first]] * 3)
    assert sorted("new 150" in output for output in outputs) == [False, False, True]
    assert record(workspace) == record(scene.published)


def test_two_runs_an_ingest_and_labels_at_once_lose_nothing(published, scene):
    together(
        published, ["run", "--full-sweep"], ["run"], ["ingest", scene.second], ["labels", "add", scene.labels]
    )
    assert record(published) == record(scene.due)
    trinos(published, "run").succeeded()
    assert len(figures(published)["posts"]) == 180
    assert query(published, "select distinct status from runs") == [("published",)]
    assert query(published, "select max(posts) from classifier_scores") == [(30,)]


@pytest.mark.parametrize("mode", ["read-only", "read-write"])
def test_an_analyst_in_the_warehouse_is_named_and_blocks_no_reader(published, scene, mode, monkeypatch):
    monkeypatch.setattr(warehouse, "PATIENCE_SECONDS", 0)
    with analyst(published.warehouse, mode):
        for command in (["status"], ["run"], ["ingest", scene.second], ["labels", "add", scene.labels]):
            assert "warehouse.duckdb is open in another program" in trinos(published, *command).explained()
        assert trinos(published, "sql", "select count(*) from posts").succeeded().split()[-1] == "150"
    assert record(published) == record(scene.published)
