"""Erased words leave every file, whatever happens on the way, and nothing else does."""

import json
import os
import shutil
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import pytest
from filelock import FileLock
from privacy.traces import holders, sql, texts, trinos, x_id
from topics.subjects import SUBJECTS, posts_on, topic_on

from pipeline import configure, load, load_files, post, query, run, write_csv
from trinos.erasure import finishing, requests
from trinos.errors import Blocked, TrinosError
from trinos.labels.reading import LabelFile
from trinos.labels.storage import store_files
from trinos.topic_names import name_topic
from trinos.workspace import Workspace

SECRET = "zorblatina"
SETTINGS = "k_values = [3]\nsweep_seeds = 1\nthreads = 1\n"
THREE = list(SUBJECTS.values())[:3]
TOLD = [
    post(f"{row['text']} y {SECRET}", id=x_id(number), author="delator")
    for number, row in enumerate(posts_on(THREE[:1], 8, seed=1))
]


def subjects(workspace):
    return [topic_on(workspace, words) for words in THREE]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("first") / "home")
    configure(workspace, SETTINGS)
    labels = LabelFile(Path("labels.csv"), [row["text"] for row in TOLD], [None] * 8, ["neutral"] * 8)
    store_files(workspace, [labels])
    run(workspace, posts_on(THREE, 60) + TOLD)
    for number, (topic_id, _) in enumerate(subjects(workspace)):
        name_topic(workspace, topic_id, f"Tema {number}")
    run(workspace)
    refused = workspace.spool / "refused" / "1.0.jsonl"
    refused.parent.mkdir(parents=True)
    refused.write_text(
        f'{{"data": {{"id": "{x_id(0)}", "text": "{SECRET}\n{{"data": {{"id": "5", "text": "otro\n'
    )
    (workspace.scratch / "file").mkdir()
    (workspace.scratch / "file" / "killed.tmp").write_text(SECRET)
    sql(
        workspace,
        f"create table unknown as select 1; insert into label_draws values ({x_id(0)}, 1, 1)",
    )
    return workspace


@pytest.fixture
def workspace(first, tmp_path):
    return Workspace(shutil.copytree(first.home, tmp_path / "home", symlinks=True))


def assert_erased(workspace, first):
    assert not holders(workspace, SECRET, x_id(0))
    assert texts(workspace) == [text for text in texts(first) if SECRET not in text]
    assert sql(workspace, "from unknown union all select count(*) from pending_erasures") == [(1,), (0,)]
    assert holders(workspace, '"otro') == {"spool/refused/1.0.jsonl"}
    assert not finishing.unfinished(workspace).exists()


def test_the_search_sees_the_words_everywhere_even_in_deleted_rows(workspace):
    found = {path.split("/")[0] for path in holders(workspace, SECRET)}
    assert found == {"warehouse.duckdb", "work", "releases", "models", "spool", "scratch"}
    assert sql(workspace, f"from topic_profiles where list_contains(terms, '{SECRET}')")
    requests.forget(workspace, [], ["delator"])
    sql(workspace, "delete from topic_profiles")
    assert SECRET.encode() in workspace.warehouse.read_bytes()


def test_forget_publishes_again_with_the_same_topics_and_the_next_run_is_needless(workspace, first):
    status, said = trinos(workspace, "forget", "--author", "@Delator")
    assert status == 0
    assert said.startswith("Erased 8 posts and 8 labels.")
    assert all(words in said for words in ("backups", "already shared", str(first.home.parent / "posts")))
    assert_erased(workspace, first)
    assert subjects(workspace) == subjects(first)
    assert query(workspace, "select distinct kind from k_sweep") == [("nightly",)]
    funnel = dict(query(workspace, "select outcome, rows from funnel"))
    assert (funnel["removed"], sum(funnel.values())) == (8, 188)

    runs = sql(workspace, "from runs")
    assert trinos(workspace, "forget", "--author", "@Delator")[0] == 1
    assert workspace.results.exists()
    assert sql(run(workspace), "from runs") == runs


def test_the_old_results_go_though_no_new_ones_come_and_the_topics_are_known_again(workspace, first):
    with patch("trinos.tasks.quality.check_posts", side_effect=Blocked("Too few.")):
        status, said = trinos(workspace, "forget", "--author", "delator")
    assert status == 1
    assert "The erasure is complete, but publishing again failed. Too few." in said
    assert not workspace.results.exists()
    assert_erased(workspace, first)
    assert subjects(run(workspace)) == subjects(first)


def test_what_x_deletes_leaves_the_bytes_in_the_next_run_which_stays_warm(workspace, first, tmp_path, caplog):
    notices = tmp_path / "notices.jsonl"
    notices.write_text(
        "".join(json.dumps({"delete": {"status": {"id_str": row["id"]}}}) + "\n" for row in TOLD[1:])
    )
    load_files(workspace, notices)
    assert requests.erase_posts(workspace, [int(x_id(0))], "deleted") == 1
    assert workspace.results.exists()
    with caplog.at_level("INFO", "trinos"):
        run(workspace)
    assert "Cleaning 0 new posts" in caplog.text
    assert_erased(workspace, first)
    assert query(workspace, "select distinct kind from k_sweep") == [("nightly",)]


@pytest.mark.parametrize("step", ["_clear_releases", "os.fsync", "_mark_finished"])
def test_the_next_command_finishes_for_a_killed_one(workspace, first, step):
    """The copy is the workspace as a kill at that step leaves it."""
    killed = Workspace(workspace.home.with_name("killed"))

    def kill(*_):
        if not killed.home.exists():
            shutil.copytree(workspace.home, killed.home, symlinks=True)
        raise KeyboardInterrupt

    requests.forget(workspace, [], ["delator"])
    with patch(f"trinos.erasure.finishing.{step}", kill), pytest.raises(KeyboardInterrupt):
        finishing.finish_erasure(workspace)
    assert finishing.unfinished(killed).exists()
    assert trinos(killed, "status")[0] == 0
    assert_erased(killed, first)


def test_forget_waits_for_a_run_and_takes_what_a_killed_collector_spooled(workspace, first):
    message = {
        "data": {"id": x_id(99), "text": SECRET, "author_id": "9", "created_at": "2021-06-15T12:00:00Z"}
    }
    (workspace.spool / "stream").mkdir()
    (workspace.spool / "stream" / "1.0.jsonl").write_text(json.dumps(message) + "\n")
    arguments = (workspace, "forget", "--no-run", "--author", "delator", "--post", x_id(99))
    command, waiting = threading.Thread(target=trinos, args=arguments), threading.Event()
    with patch.object(finishing.log, "info", lambda _: waiting.set()), FileLock(workspace.lock("run")):
        command.start()
        assert waiting.wait(60)
        assert len(texts(workspace)) == 180
        assert holders(workspace, SECRET) >= {"releases/2/results.duckdb"}
    command.join()
    assert_erased(workspace, first)


def aged(days, text=None):
    return post(text, created_at=f"{datetime.now(UTC) - timedelta(days):%Y-%m-%dT%H:%M:%SZ}")


def test_retention_erases_by_age_doubts_a_slip_and_can_be_lengthened(tmp_path):
    workspace = Workspace(tmp_path / "home")
    file = write_csv(tmp_path / "posts.csv", [aged(400, SECRET), aged(40), aged(41), aged(1)])
    load_files(workspace, file)
    refused = workspace.spool / "refused" / "1.0.jsonl"
    refused.parent.mkdir(parents=True)
    refused.write_text(SECRET)
    os.utime(refused, (0, 0))

    configure(workspace, "retention_days = 36")
    with pytest.raises(TrinosError, match=r"would erase 3 of the 4 posts.*--retention 36"):
        run(workspace)
    assert "does not repeat" in trinos(workspace, "forget", "--retention", 365)[1]
    assert len(texts(workspace)) == 4

    configure(workspace, "retention_days = 365")
    with patch("trinos.tasks.clean.clean_posts", side_effect=Blocked), pytest.raises(Blocked):
        run(workspace)
    assert not holders(workspace, SECRET)
    assert load(workspace, [aged(366), aged(2)])[0].deleted == 1

    configure(workspace, "retention_days = 36")
    assert trinos(workspace, "forget", "--retention", 36)[1].startswith("Erased 2 posts.")
    assert load_files(workspace, file)[0].new == 0
    configure(workspace, "")
    assert load_files(workspace, file)[0].new == 3
    assert len(texts(workspace)) == 5
