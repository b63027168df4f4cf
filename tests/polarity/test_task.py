import numpy as np
from labelling import classified, invented, trinos, write_labels

from pipeline import post, query, run
from trinos.tasks.polarity import train_polarity
from trinos.workbench import open_workbench


def test_classify_gives_a_line_for_each_line_and_makes_no_workspace(workspace):
    stdin = "\ufeffexcelente\r\n\n  \nodio\u2028esto\x0c\rasí\x00\n".encode() + b"\xff feliz\nxyzzy"
    lines = [line.split("\t") for line in trinos(workspace, "classify", stdin=stdin).splitlines()]
    assert [line[0] for line in lines] == [
        "positive",
        "neutral",
        "neutral",
        "negative",
        "positive",
        "neutral",
    ]
    assert all(abs(sum(map(float, line[1:])) - 1) < 0.002 for line in lines)
    assert trinos(workspace, "classify", stdin="") == ""
    assert not workspace.home.exists()


def test_a_run_agrees_with_classify_and_says_what_it_measured(workspace, tmp_path):
    texts = [f"{word} {number}" for number in range(12) for word in ("feliz", "odio", "zorblat")]
    run(workspace, [post(text) for text in texts] + [post(f"asco {n}", author="one") for n in range(12)])
    assert query(workspace, "select distinct measured_on, real_posts from classifier_scores") == [
        ("invented starter posts", False)
    ]
    terms = query(workspace, "select class, term from classifier_terms where class != 'neutral' order by all")
    assert terms == [("negative", "odio"), ("positive", "feliz")]

    trinos(workspace, "labels", "add", write_labels(tmp_path / "labels.csv", invented(60)))
    run(workspace)
    stored = dict(query(workspace, "select text, polarity from posts"))
    assert stored["zorblat 0"] == "negative"
    assert classified(workspace, *stored) == list(stored.values())
    for table in ("classifier_scores", "classifier_confusion", "classifier_curves"):
        assert query(workspace, f"select distinct measured_on, real_posts from {table}") == [
            ("your labels", True)
        ]
    with open_workbench(workspace) as db:
        assert db.execute("from calibration_sample").fetchall() == []


def test_a_truncated_model_is_made_again_from_the_labels(workspace, tmp_path):
    run(workspace, [post() for _ in range(5)])
    trinos(workspace, "labels", "add", write_labels(tmp_path / "labels.csv", invented(60)))
    path = workspace.polarity_model
    with np.load(path) as file:
        weights = file["word_weights"]
    for mend in (lambda: train_polarity.fn(workspace.home), lambda: classified(workspace, "zorblat")):
        path.write_bytes(path.read_bytes()[:1000])
        mend()
        with np.load(path) as file:
            assert np.array_equal(file["word_weights"], weights)
