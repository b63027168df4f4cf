"""Each of the workspace's files, cut short or overwritten."""

import os
from random import Random

import numpy as np
import pytest
from faults.children import trinos
from faults.scene import figures, record

from pipeline import query
from trinos.array_files import read_arrays, write_arrays
from trinos.runs import recorded_run
from trinos.work_seal import sealed_work

HEADERS = 3 * 4096  # DuckDB's
DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: min(len(content) // 2, 2 * HEADERS)],
    "garbage": lambda content: Random(0).randbytes(len(content)),
    "garbage after a sound start": lambda content: (
        content[: (kept := min(len(content) // 2, HEADERS))] + Random(0).randbytes(len(content) - kept)
    ),
}
each_damage = pytest.mark.parametrize("how", DAMAGE)


def damage(path, how):
    path.write_bytes(DAMAGE[how](path.read_bytes()))


def files_in(*folders):
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def test_one_run_makes_again_all_that_follows_from_the_warehouse(published):
    before, ids = figures(published), query(published, "select topic_id from topics order by all")
    for path in files_in(published.work, published.models, published.releases):
        damage(path, "garbage after a sound start")
    assert trinos(published, "classify").succeeded() == ""
    trinos(published, "run").succeeded()
    after = figures(published)
    assert after["city_month_polarity"] == before["city_month_polarity"]
    assert query(published, "select topic_id from topics order by all") == ids


@each_damage
def test_damaged_results_are_named_and_the_next_run_is_not_skipped(published, how):
    damage(published.results, how)
    for command in (["sql", "from posts"], ["topics", "list"]):
        message = trinos(published, *command).explained()
        assert str(published.results) in message and "trinos run" in message
    with recorded_run(published.home) as run_id:
        assert run_id


@each_damage
def test_a_damaged_warehouse_is_named_and_left_as_it_is(published, scene, how):
    damage(published.warehouse, how)
    left = published.warehouse.read_bytes()
    for command in (["status"], ["run"], ["ingest", scene.second], ["labels", "add", scene.labels]):
        message = trinos(published, *command).explained()
        assert "warehouse.duckdb" in message and "backup" in message
    assert published.warehouse.read_bytes() == left
    assert trinos(published, "sql", "select count(*) from posts").succeeded().split()[-1] == "150"


@each_damage
def test_a_damaged_key_loads_nothing(published, scene, how):
    before = record(published)
    damage(published.pseudonym_key, how)
    assert "pseudonym.key is missing or damaged" in trinos(published, "ingest", scene.second).explained()
    assert record(published) == before


def test_work_is_kept_while_it_is_as_a_run_left_it(published):
    def kept():
        with sealed_work(published):
            found = marker.exists()
            marker.write_text("sound")
        return found

    marker = published.work / "marker"
    assert [kept(), kept()] == [False, True]
    marker.write_text("other")
    os.utime(marker, (0, 0))  # The clock may not have moved yet.
    assert [kept(), kept()] == [False, True]
    with pytest.raises(ZeroDivisionError), sealed_work(published):
        print(1 / 0)
    assert not kept()


def test_a_models_file_reads_as_written_or_not_at_all(tmp_path):
    path, weights = tmp_path / "model.npz", np.arange(3000.0).reshape(-1, 3)
    write_arrays(path, weights=weights)
    whole = path.read_bytes()
    for at in [*range(140), *range(len(whole) - 80, len(whole))]:
        for changed in (
            whole[:at],
            *(whole[:at] + bytes([new]) + whole[at + 1 :] for new in b"\0\x0e2(\xff"),
        ):
            path.write_bytes(changed)
            assert np.array_equal(read_arrays(path).get("weights", weights), weights)
