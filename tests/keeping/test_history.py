"""The summaries of earlier runs stay queryable."""

import json
import random
from itertools import pairwise
from unittest.mock import patch

import pyarrow as pa
import pytest
from keeping.stored import AS_PUBLISHED, unpack
from typer.testing import CliRunner

from pipeline import post, query, run
from trinos import history
from trinos.cli.main import app
from trinos.history import SUMMARIES
from trinos.warehouse import open_warehouse

TOPICS = pa.schema({"topic_id": pa.int32(), "label": pa.string(), "share": pa.float64()})


def summaries(workspace, run_id=None):
    """As they are now, or as the history has them for a run."""
    found = {}
    for name in SUMMARIES:
        sql = AS_PUBLISHED.format(name, run_id)
        if not run_id:
            sql = f"select * {'exclude (top_terms, default_label)' if name == 'topics' else ''} from {name}"
        found[name] = sorted(query(workspace, sql), key=str)
    return found


def test_each_run_that_published_is_there_once_and_no_other(tmp_path):
    workspace = unpack(tmp_path)
    shown = {2: summaries(workspace)}
    with patch("trinos.tasks.publish.write_tables", side_effect=OSError), pytest.raises(OSError):
        run(workspace, [post(created_at="2021-07-15T12:00:00Z")])
    with patch("trinos.runs._close"):  # As if killed just after the switch.
        shown[4] = summaries(run(workspace, [post(user_location="Pereira")]))
    shown[5] = summaries(run(workspace, [post(user_location="Pereira")]))

    assert query(workspace, "select status from runs where run_id > 2") == [
        ("failed",),
        ("published",),
        ("published",),
    ]
    assert {run_id: summaries(workspace, run_id) for run_id in shown} == shown
    assert shown[2] != shown[4] != shown[5] and all(shown[5].values())
    for name in SUMMARIES:
        assert not query(workspace, f"from {name}_history where 3 in (first_run, last_run)")
    unchanged = """
        select first_run, last_run from city_month_polarity_history
        where city = 'Cali' and month = '2021-06-01'"""
    assert query(workspace, unchanged) == [(2, 5)]


def test_an_erasure_before_the_first_new_run_spares_the_published_summaries(tmp_path):
    workspace = unpack(tmp_path)
    published = query(workspace, "select 2, month, posts from month_polarity")
    command = ["forget", "--post", "p1", "--no-run", "--home", workspace.home]
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    with open_warehouse(workspace) as db:
        assert db.execute("select run_id, month, posts from month_polarity_history").fetchall() == published
    assert not workspace.results.exists()


@pytest.fixture(scope="module")
def mended(tmp_path_factory):
    """After run 3, which found the results of run 2 damaged, and a token in its environment."""
    workspace = unpack(tmp_path_factory.mktemp("mended"))
    workspace.results.write_bytes(b"damaged")
    with patch.dict("os.environ", TRINOS_X_BEARER_TOKEN="invented-secret"):
        return run(workspace)


def test_a_damaged_release_does_not_stop_the_history_from_starting(mended):
    assert summaries(mended, 3) == summaries(mended)
    assert not any(summaries(mended, 2).values())


def test_a_run_records_what_made_it_and_no_secret(mended):
    [row] = query(mended, "select seed, settings, version, libraries, fingerprint from runs where run_id = 3")
    assert row[0] == 7 and json.loads(row[1])["k_values"] == [5] and all(row)
    assert "invented-secret" not in str(query(mended, "select runs::varchar from runs"))


def test_the_report_names_its_run(mended):
    assert "(ejecución 3)" in mended.report.read_text("utf-8")


@pytest.mark.parametrize("seed", range(2))
def test_any_series_of_runs_reads_back_and_stores_only_what_changed(workspace, seed):
    chance, published, last = random.Random(seed), {}, 0
    with open_warehouse(workspace) as db:
        for run_id in range(1, 25):
            rows = {
                (topic, chance.choice([None, "NULL"]), chance.choice([None, 0.3, 0.1 + 0.2]))
                for topic in chance.sample(range(5), chance.randint(0, 5))
            }
            table = pa.Table.from_pylist(
                [dict(zip(("topic_id", "label", "share"), row, strict=True)) for row in rows], TOPICS
            )
            for _ in range(chance.randint(1, 2)):  # Prefect retries the task.
                history._record(db, {"topics": table}, run_id, last)
            if run_id == 24 or chance.random() < 0.7:
                published[run_id], last = rows, run_id
        for run_id, rows in published.items():
            sql = """
                select topic_id, label, share from topics_history
                where ? between run_id and coalesce(last_run, 24)"""
            assert sorted(db.execute(sql, [run_id]).fetchall()) == sorted(rows)
        series = [set(), *published.values()]
        assert len(db.table("topics_history")) == sum(len(new - old) for old, new in pairwise(series))
