import random

import pytest
from labelling import CUES, classified, invented, trinos, write_labels

from trinos.errors import TrinosError
from trinos.polarity.starter_data import CLASSES
from trinos.warehouse import open_warehouse


def add(workspace, name, rows):
    return trinos(workspace, "labels", "add", write_labels(workspace.home.parent / name, rows))


def stored(workspace):
    with open_warehouse(workspace) as db:
        return db.execute("select text, label, in_use from labels order by all").fetchall()


def test_labels_count_at_once_and_can_be_taken_back(workspace, tmp_path):
    assert "60 new" in add(workspace, "a.csv", invented(60))
    assert classified(workspace, *CUES.values()) == list(CLASSES)
    assert "0 new" in add(workspace, "again.csv", invented(60)[::-1])
    assert len(stored(workspace)) == 60

    with pytest.raises(TrinosError, match=r"Files with labels here: .*a\.csv"):
        trinos(workspace, "labels", "remove", tmp_path / "b.csv")
    trinos(workspace, "labels", "remove", tmp_path / "a.csv")
    assert classified(workspace, *CUES.values()) == ["neutral"] * 3
    assert b"z\0\0\0o\0\0\0r\0\0\0b" not in workspace.polarity_model.read_bytes()


def test_a_text_labelled_again_takes_its_new_label(workspace):
    add(workspace, "a.csv", [("zorblat", "P"), ("wixpol", "P")])
    assert "1 replacing" in add(workspace, "b.csv", [("zorblat", "N")])
    assert [row[:2] for row in stored(workspace)] == [("wixpol", "positive"), ("zorblat", "negative")]


@pytest.mark.parametrize("wrong", ["shuffled", "inverted"])
def test_labels_that_make_it_worse_are_kept_out_and_block_no_others(workspace, wrong):
    add(workspace, "good.csv", invented(150))
    before = trinos(workspace, "classify", stdin="\n".join(CUES.values()))
    chance, opposite = random.Random(0), dict(zip(CLASSES, CLASSES[::-1], strict=True))
    rows = [
        (text, chance.choice(CLASSES) if wrong == "shuffled" else opposite[label])
        for text, label in invented(600, seed=1)
    ]
    assert "made it worse" in add(workspace, "bad.csv", rows)
    assert trinos(workspace, "classify", stdin="\n".join(CUES.values())) == before

    add(workspace, "more.csv", invented(90, seed=2))
    assert (len(stored(workspace)), sum(in_use for *_, in_use in stored(workspace))) == (840, 240)


def test_one_refused_file_stores_nothing(workspace, tmp_path):
    good = write_labels(tmp_path / "good.csv", invented(9))
    stranger = write_labels(
        tmp_path / "sheet.csv", [("post_5", "hola", "P")], ("trinos_sample", "text", "label")
    )
    with pytest.raises(TrinosError, match="none of its posts was drawn"):
        trinos(workspace, "labels", "add", good, stranger)
    assert stored(workspace) == []
