"""Every version opens the workspaces of those before it, whole. make_format.py adds one."""

import json
import lzma
import re

import numpy as np
import pytest
from keeping.stored import ARCHIVES, AS_PUBLISHED, tables, unpack
from labelling import CUES
from topics.subjects import SUBJECTS, topic_on
from typer.testing import CliRunner

from pipeline import post, query, run
from trinos.cli.main import app
from trinos.labels.retraining import retrain
from trinos.polarity import model
from trinos.sql import list_sql
from trinos.topics import storage

each_format = pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)


def trinos(workspace, *arguments, stdin=None):
    done = CliRunner().invoke(app, [*arguments, "--home", str(workspace.home)], stdin, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def lost(before, after):
    """The rows that are gone or changed, by table. New columns and rows are welcome."""
    gone = {}
    for name, rows in before.items():
        kept = [{column: row[column] for column in rows[0]} for row in after[name]] if rows else []
        gone[name] = [row for row in rows if row not in kept]
    return {name: rows for name, rows in gone.items() if rows}


@each_format
def test_an_old_workspace_opens_whole_and_runs(tmp_path, archive):
    workspace = unpack(tmp_path, archive)
    stored, published = tables(workspace.warehouse), tables(workspace.results.resolve())
    subjects = {name: topic_on(workspace, words)[0] for name, words in SUBJECTS.items()}

    status = json.loads(trinos(workspace, "status", "--json"))
    assert (status["posts"], status["quarantined"], status["last_run"]["run_id"]) == (214, 1, 2)
    assert trinos(workspace, "sql", "select sum(posts) as n from month_polarity").split() == ["n", "214"]
    assert re.findall(r"(?m)^\w+", trinos(workspace, "classify", stdin="\n".join(CUES.values()))) == list(
        CUES
    )
    assert "Fútbol" in trinos(workspace, "topics", "list")
    assert trinos(workspace, "similar", "gol").count("\n") == 10
    upgraded = tables(workspace.warehouse)
    assert sorted(row["name"] for row in upgraded["migrations"]) == list_sql("migrations")
    assert lost(stored, upgraded) == {}

    run(workspace, [post(id="again", author="invented_regular")])
    # The profiles of the run before the last are of no more use, and rows of the history get their last run.
    changed = lost(stored, tables(workspace.warehouse))
    assert {name for name in changed if not name.endswith("_history")} == {"topic_profiles"}
    assert query(workspace, "select count(*), count(distinct post_id) from posts") == [(218, 218)]
    assert query(workspace, "select count(*) from collection_periods") == [(2,)]
    assert query(workspace, "select run_id, status from runs") == [(n, "published") for n in (1, 2, 3)]
    assert {name: topic_on(workspace, words)[0] for name, words in SUBJECTS.items()} == subjects
    assert topic_on(workspace, SUBJECTS["sport"])[1] == "Fútbol"
    authors = dict(query(workspace, "select post_id, author from posts"))
    assert {row["post_id"]: row["author"] for row in published["posts"]}.items() <= authors.items()
    assert list(authors.values()).count(authors["again"]) == 2
    for name in ("city_month_polarity", "city_month_topics", "changes"):
        sql = AS_PUBLISHED.format(name, 2)
        assert sorted(query(workspace, sql), key=str) == sorted(
            (tuple(row.values()) for row in published[name]), key=str
        )


@each_format
def test_an_archive_is_small_invented_and_names_no_machine(tmp_path, archive):
    workspace = unpack(tmp_path, archive)
    assert archive.stat().st_size < 600_000 and "invented" in workspace.settings.read_text("utf-8")
    content = lzma.decompress(archive.read_bytes()) + str(tables(workspace.warehouse)).encode()
    assert not re.search(rb"(?<!\w)/(tmp|root|home|Users|var|private)/", content)


class Trap:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


MODELS = {
    "polarity": (lambda workspace: workspace.polarity_model, model.load_model, "version"),
    "topics": (lambda workspace: workspace.topic_model_of(1), storage.load_topics, "format"),
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """With both models as this version saves them."""
    workspace = unpack(tmp_path_factory.mktemp("trained"), ARCHIVES[-1])
    retrain(workspace)
    storage.save_topics(storage.load_topics(workspace.topic_model_of(2)), workspace.topic_model_of(1))
    return workspace


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_is_plain_arrays_under_a_version_and_is_never_unpickled(trained, tmp_path, kind):
    find, load, version = MODELS[kind]
    with np.load(find(trained), allow_pickle=False) as file:
        arrays = dict(file)
    path, sprung = tmp_path / "model.npz", tmp_path / "sprung"
    np.savez(path, **arrays)
    assert load(path)
    np.savez(path, **arrays | {version: np.full_like(arrays[version], 99)})
    assert load(path) is None
    for name in arrays:
        np.savez(path, **arrays | {name: np.array([Trap(sprung)])})
        assert load(path) is None and not sprung.exists()
