"""When a run is needless, and when it only looks so."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from unittest.mock import patch

import pytest

from pipeline import configure, load, post, query, run
from trinos import fingerprints
from trinos.runs import recorded_run
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

LAST_NIGHT = datetime.now(UTC) - timedelta(days=1)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("published") / "home")
    with open_warehouse(workspace) as db:
        db.execute("create table added_later as select 1 as id, 'a' as name")
        db.execute("create table kept_by_runs as select 1 as run_id, 'a' as name")
    return run(workspace, [post() for _ in range(40)])


@pytest.fixture
def workspace(published, tmp_path):
    return Workspace(shutil.copytree(published.home, tmp_path / "home", symlinks=True))


def starts(workspace, **options):
    with recorded_run(workspace.home, **options) as run_id:
        return run_id is not None


def change(workspace, sql):
    with open_warehouse(workspace) as db:
        db.execute(sql)


def test_nothing_new_is_skipped_unless_a_full_sweep_is_asked_for(workspace, monkeypatch):
    monkeypatch.setenv("TRINOS_THREADS", "7")
    assert query(run(workspace), "select run_id from runs") == [(1,)]
    assert query(run(workspace, full_sweep=True), "select run_id from runs") == [(1,), (2,)]
    assert not starts(workspace)


def test_a_run_records_its_fingerprint_and_libraries(workspace):
    [(fingerprint, libraries)] = query(workspace, "select fingerprint, libraries from runs")
    assert len(fingerprint) == 32
    assert json.loads(libraries)["numba"] == version("numba")


CHANGES = {
    "a post": lambda workspace: load(workspace, [post()]),
    "an erasure": lambda workspace: change(workspace, "delete from posts where rowid = 0"),
    "an edit": lambda workspace: change(workspace, "update posts set text = upper(text) where rowid = 0"),
    "a new table's row": lambda workspace: change(workspace, "update added_later set name = 'b'"),
    "a row that a run wrote": lambda workspace: change(workspace, "update kept_by_runs set name = 'b'"),
    "a setting": lambda workspace: configure(workspace, "seed = 1"),
    "a lost link": lambda workspace: workspace.results.unlink(),
    "a lost release": lambda workspace: shutil.rmtree(workspace.releases),
    "a lost table": lambda workspace: (workspace.public / "topics.csv").unlink(),
    "a cut model": lambda workspace: workspace.polarity_model.write_bytes(b"PK"),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_is_never_skipped(workspace, what):
    assert not starts(workspace)
    CHANGES[what](workspace)
    assert starts(workspace)


def test_a_new_version_is_never_skipped(workspace):
    with patch.dict(fingerprints.library_versions(), numba="99"):
        assert starts(workspace)


def test_the_end_of_a_month_is_never_skipped(workspace):
    with patch.object(fingerprints, "datetime") as clock:
        clock.now.return_value = datetime.now(UTC) + timedelta(days=32)
        assert starts(workspace)


def test_a_run_after_one_that_failed_is_never_skipped(workspace):
    with pytest.raises(OSError, match="disk"), recorded_run(workspace.home, full_sweep=True):
        raise OSError("disk")
    assert starts(workspace, due=LAST_NIGHT)


def test_posts_that_arrive_during_a_run_are_new_to_the_next(workspace):
    with patch("trinos.tasks.quality.check_summaries", lambda home: load(workspace, [post()])):
        run(workspace, full_sweep=True)
    assert starts(workspace)


@pytest.mark.parametrize(
    ("due", "full_sweep", "needed"),
    [(timedelta(days=-1), False, False), (timedelta(0), False, True), (timedelta(days=-1), True, True)],
)
def test_a_late_run_yields_to_one_that_did_its_work_though_posts_keep_coming(
    workspace, due, full_sweep, needed
):
    load(workspace, [post()])
    assert starts(workspace, due=datetime.now(UTC) + due, full_sweep=full_sweep) == needed


def test_missed_weekly_sweeps_give_one(workspace):
    run(workspace, full_sweep=True)
    assert not starts(workspace, due=LAST_NIGHT, full_sweep=True)
