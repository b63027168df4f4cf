"""Faults at seeded points. TRINOS_KILLS sets how many in each stage; `pytest -s` shows where they fell."""

import os
import resource
from collections import Counter
from functools import partial
from itertools import product
from random import Random

import pytest
from faults.children import trinos
from faults.points import fill_disk, kill, points_of
from faults.samples import POSTS
from faults.scene import blank, copy, figures, record
from keeping.stored import tables, unpack

from pipeline import query, run
from trinos.collection.loading import load_leftovers
from trinos.settings import load_settings

TIMES = int(os.environ.get("TRINOS_KILLS", 1))
CHEAP_TIMES = 3 * TIMES if TIMES > 1 else 1  # for the stages outside a run


def cases(stages, always):
    """Those that always run, or both faults in every stage for the longer test."""
    return list(product((kill, fill_disk), stages)) if "TRINOS_KILLS" in os.environ else always


IN_LOADS = cases(
    ["migration", "ingest", "labels add"],
    [(kill, "migration"), (kill, "ingest"), (kill, "labels add"), (fill_disk, "ingest")],
)
IN_RUNS = cases(
    ["run record", "cleaning", "training", "summaries", "publish", "switch"],
    [(kill, "switch"), (fill_disk, "publish")],
)


def interrupted(start, command, points, fault, stage, home, times):
    """Copies of a workspace, each after the fault, until enough have fallen in the stage."""
    random, fell = Random(stage), Counter()
    while fell[stage] < times:
        assert fell.total() < 5 * times + 5, fell
        workspace = copy(start, home)
        point = random.choice([point for point in points if point.stage == stage])
        fell[fault(workspace, command, point, random)] += 1
        yield workspace
    print(f"\n{fault.__name__} aimed at {stage}: {dict(fell)}")


@pytest.mark.parametrize(("fault", "stage"), IN_LOADS)
def test_a_load_stores_all_or_nothing_and_can_be_repeated(scene, tmp_path, fault, stage):
    start, command = {
        "migration": (blank(tmp_path / "blank"), ["ingest", scene.first]),
        "ingest": (scene.published, ["ingest", scene.second]),
        "labels add": (scene.published, ["labels", "add", scene.labels]),
    }[stage]
    before, shown = record(copy(start, tmp_path / "home")), figures(start)
    points = points_of(sound := copy(start, tmp_path / "sound"), *command)
    after, model = record(sound), classifier(sound)
    assert before != after
    for workspace in interrupted(start, command, points, fault, stage, tmp_path / "home", CHEAP_TIMES):
        assert record(copy(workspace, tmp_path / "looked at")) in (before, after)
        assert figures(workspace) == shown
        trinos(workspace, *command).succeeded()
        assert (record(workspace), classifier(workspace)) == (after, model)


def classifier(workspace):
    return workspace.polarity_model.exists() and hash(workspace.polarity_model.read_bytes())


@pytest.fixture(scope="module")
def whole_run(scene, tmp_path_factory):
    workspace = copy(scene.due, tmp_path_factory.mktemp("whole") / "home")
    return points_of(workspace, "run"), figures(workspace)


@pytest.mark.parametrize(("fault", "stage"), IN_RUNS)
def test_readers_see_one_release_and_the_next_run_gives_the_same_figures(
    scene, whole_run, tmp_path, fault, stage
):
    (points, new), old, stored = whole_run, figures(scene.due), record(scene.due)
    assert new != old
    for workspace in interrupted(scene.due, ["run"], points, fault, stage, tmp_path / "home", TIMES):
        assert figures(workspace) in (old, new)
        trinos(workspace, "run").succeeded()
        assert record(workspace) == stored
        assert figures(workspace) == new
        assert query(workspace, "select count(*) from runs where status = 'published'")[0][0] in (2, 3)
        assert query(workspace, "select run_id from runs where status = 'running'") == []


def test_a_warehouse_whose_very_first_write_was_cut_short_is_made_again(workspace, scene):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (5000, 5000))
    assert "File too large" in trinos(workspace, "ingest", scene.first, prepare=limit).explained()
    assert record(workspace)[0] == []


def test_collected_posts_wait_in_the_spool_while_the_disk_is_full(published):
    (folder := published.spool / "stream").mkdir(parents=True)
    (folder / "a.0.jsonl").write_bytes(POSTS["v2.jsonl"])
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    assert "disk is full" in trinos(published, "run", prepare=limit).explained()
    load_leftovers(published, load_settings(published))
    assert len(record(published)[0]) == 153


def test_a_killed_upgrade_is_finished_by_the_next_command(tmp_path):
    start, sound = unpack(tmp_path / "start"), unpack(tmp_path / "sound")
    points = points_of(sound, "status")
    for workspace in interrupted(
        start, ["status"], points, kill, "migration", tmp_path / "home", CHEAP_TIMES
    ):
        trinos(workspace, "status").succeeded()
        assert tables(workspace.warehouse) == tables(sound.warehouse)


@pytest.mark.parametrize(("fault", "stage"), cases(["forget"], [(kill, "forget")]))
def test_an_erasure_costs_no_other_post_and_can_be_repeated(scene, tmp_path, fault, stage):
    before = record(scene.due)
    (post_id, text), *others = before[0]
    command = ["forget", "--post", post_id, "--no-run"]
    points = points_of(sound := copy(scene.due, tmp_path / "sound"), *command)
    assert (after := record(sound)) == (others, *before[1:])
    for workspace in interrupted(scene.due, command, points, fault, stage, tmp_path / "home", CHEAP_TIMES):
        assert record(copy(workspace, tmp_path / "looked at")) in (before, after)
        again = trinos(workspace, *command)
        assert not again.code or "Nothing matched" in again.explained()
        assert record(workspace) == after
        assert not [
            path
            for path in workspace.home.rglob("*")
            if path.is_file() and text.encode() in path.read_bytes()
        ]
    if TIMES > 1:
        assert figures(run(workspace)) == figures(run(sound))
