"""Topics from one run to the next, through the whole flow."""

import csv
import shutil
from unittest.mock import patch

import pytest
from gensim.corpora import MmCorpus
from gensim.models import LdaModel
from topics.subjects import SUBJECTS, VOLCANO, posts_on, topic_on
from typer.testing import CliRunner

from pipeline import configure, query, run
from trinos.cli.main import app
from trinos.errors import Blocked, TrinosError
from trinos.workspace import Workspace

NAME = "=Fútbol'); <script>alert(1)</script> {0}"


def topics(workspace, *arguments):
    command = ["topics", *map(str, arguments), "--home", str(workspace.home)]
    return CliRunner().invoke(app, command, catch_exceptions=False).output


def subjects(workspace):
    return {subject: topic_on(workspace, words)[0] for subject, words in SUBJECTS.items()}


def kind(workspace):
    [(found,)] = query(workspace, "select distinct kind from k_sweep")
    return found


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    workspace = run(Workspace(tmp_path_factory.mktemp("first") / "home"), posts_on(SUBJECTS.values(), 60))
    topics(workspace, "name", subjects(workspace)["sport"], NAME)
    return workspace


@pytest.fixture
def workspace(first, tmp_path):
    return Workspace(shutil.copytree(first.home, tmp_path / "home", symlinks=True))


def test_a_name_shows_at_once_then_in_the_release_as_text_and_moves_no_figure(first, workspace):
    assert NAME in topics(workspace, "list")
    sport = subjects(run(workspace))["sport"]
    assert query(workspace, "select label from city_month_topics where topic_id = ?", sport) == [(NAME,)]
    for table in ("topic_terms", "(select * exclude (label) from topics)"):
        assert query(workspace, f"from {table}") == query(first, f"from {table}")
    assert "<script>alert" not in workspace.report.read_text() + workspace.review.read_text()
    assert "\"'=Fútbol" in (workspace.public / "topics.csv").read_text()
    topics(workspace, "name", sport, "")
    assert NAME not in topics(workspace, "list")


@pytest.mark.parametrize(
    ("topic", "name", "reason"),
    [
        (10**30, "a", "no topic"),
        ("food", NAME, "already"),
        ("food", "a" * 101, "at most"),
        ("food", "\x1b[2J", "plain"),
    ],
)
def test_a_bad_name_is_refused(first, topic, name, reason):
    with pytest.raises(TrinosError, match=reason):
        topics(first, "name", subjects(first).get(topic, topic), name)


def test_a_new_theme_is_born_and_all_ids_and_names_outlive_it_and_the_full_sweep(first, workspace):
    [(last_id,)] = query(first, "select max(topic_id) from topics")
    run(workspace, posts_on(SUBJECTS.values(), 3, seed=1) + posts_on([VOLCANO], 30))
    assert kind(workspace) == "nightly"
    ended = "select topic_id, event from topic_lineage where run_id > 1 and event <> 'continued'"
    assert query(workspace, ended) == [(last_id + 1, "born")]
    assert query(workspace, "select topic_id from topics where stability is null") == [(last_id + 1,)]

    run(workspace, full_sweep=True)
    assert kind(workspace) == "full" and query(workspace, ended) == [(last_id + 1, "born")]
    assert subjects(workspace) == subjects(first) and topic_on(workspace, VOLCANO)[0] == last_id + 1
    assert topic_on(workspace, SUBJECTS["sport"])[1] == NAME
    assert sorted(path.name for path in workspace.topic_models.iterdir()) == ["2.npz", "3.npz"]


@pytest.mark.parametrize("fault", [Blocked("no"), KeyboardInterrupt()])
def test_a_run_that_does_not_publish_leaves_no_mark(first, workspace, fault):
    with patch("trinos.tasks.quality.check_summaries", side_effect=fault), pytest.raises(type(fault)):
        run(workspace, posts_on([VOLCANO], 30))
    with pytest.raises(TrinosError, match="no topic"):
        topics(workspace, "name", len(query(first, "from topics")) + 1, "Volcán")
    born = topic_on(run(workspace), VOLCANO)[0]
    assert kind(workspace) == "nightly" and born == len(query(first, "from topics")) + 1
    assert query(workspace, "select run_id, event from topic_lineage where topic_id = ?", born) == [
        (3, "born")
    ]


UPSETS = {
    "a cut model": lambda workspace: workspace.topic_model_of(1).write_bytes(b"PK"),
    "all but the warehouse lost": lambda workspace: [
        shutil.rmtree(folder) for folder in (workspace.models, workspace.work, workspace.releases)
    ],
    "other settings": lambda workspace: configure(workspace, 'word_forms = "stems"\nk_values = [6]'),
    "gensim": lambda workspace: configure(workspace, 'lda = "gensim"\nk_values = [5]\nsweep_seeds = 1'),
}


@pytest.mark.parametrize("upset", UPSETS)
def test_an_upset_brings_a_full_sweep_that_keeps_ids_and_names(first, workspace, upset):
    UPSETS[upset](workspace)
    assert kind(run(workspace)) == "full" and subjects(workspace) == subjects(first)
    assert topic_on(workspace, SUBJECTS["sport"])[1] == NAME


def test_growth_adds_up_to_a_full_sweep(workspace):
    assert [kind(run(workspace, posts_on(SUBJECTS.values(), 20, seed))) for seed in (1, 2)] == [
        "nightly",
        "full",
    ]


def test_an_id_that_has_ended_is_not_given_again(first, workspace):
    configure(workspace, "k_values = [3]")
    left = {topic_id for (topic_id,) in query(run(workspace), "select topic_id from topics")}
    configure(workspace, "k_values = [5]")
    added = {topic_id for (topic_id,) in query(run(workspace), "select topic_id from topics")} - left
    assert len(added) == 2 and min(added) > len(query(first, "from topics"))


def test_the_export_is_the_published_model_in_gensim(first, workspace, tmp_path):
    shutil.rmtree(workspace.work)
    topics(workspace, "export", "--out", tmp_path / "out")
    model, corpus = LdaModel.load(str(tmp_path / "out/lda.model")), MmCorpus(str(tmp_path / "out/corpus.mm"))
    with (tmp_path / "out/topics.csv").open(encoding="utf-8-sig") as file:
        key = list(csv.DictReader(file))
    assert len(key) == model.num_topics and model.inference(corpus)[0].shape == (300, len(key))
    for row in key:
        published = query(first, "select term, weight from topic_terms where topic_id = ?", row["topic_id"])
        exported = dict(model.show_topic(int(row["gensim_topic"]), 60))
        assert [exported[term] for term, _ in published] == pytest.approx([weight for _, weight in published])
    workspace.topic_model_of(1).unlink()
    with pytest.raises(TrinosError, match="missing or damaged"):
        topics(workspace, "export", "--out", tmp_path / "out")
