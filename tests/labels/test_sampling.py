import csv

import numpy as np
import pyarrow as pa
import pytest
from labelling import CUES, invented, trinos, write_labels
from python_calamine import CalamineWorkbook

from pipeline import post, query, run
from trinos.database import connect
from trinos.errors import TrinosError
from trinos.labels.sheet import HEADER
from trinos.sql import read_sql
from trinos.tasks.polarity import train_polarity
from trinos.warehouse import open_warehouse
from trinos.workbench import open_workbench

LABELS = {cue: label for label, cue in CUES.items()}


def draw(workspace, name, size):
    path = workspace.home.parent / name
    trinos(workspace, "labels", "sample", "--size", size, "--out", path)
    if path.suffix == ".xlsx":
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def hand_in(workspace, rows, filled):
    """As a spreadsheet saves it: other separators, another order, and the text mangled."""
    rows = [
        (id, "???", LABELS[text.split()[0]] if at < filled else "") for at, (id, text, _) in enumerate(rows)
    ]
    path = write_labels(workspace.home.parent / "filled.csv", sorted(rows), HEADER, delimiter=";")
    return trinos(workspace, "labels", "add", path)


def calibration(workspace):
    train_polarity.fn(workspace.home)
    with open_workbench(workspace) as db:
        return db.execute(
            "select text, label, weight, sampled.p_negative, fitted.p_negative "
            "from calibration_sample as sampled "
            "join analysed_texts using (position) join post_polarity as fitted using (position)"
        ).fetchall()


def test_a_partly_filled_sheet_calibrates_out_of_fold(workspace):
    run(workspace, [post(text, id=str(1400000000000000001 + n)) for n, (text, _) in enumerate(invented(150))])
    first = draw(workspace, "first.xlsx", 60)
    assert "45 new; 15 without a label" in hand_in(workspace, first, 45)
    rows = calibration(workspace)
    assert {text: label for text, label, *_ in rows} == {
        text: LABELS[text.split()[0]] for _, text, _ in first[:45]
    }
    assert all(held_out < fitted for _, label, _, held_out, fitted in rows if label == "negative")
    assert {weight for _, _, weight, *_ in rows} == {1}

    second = draw(workspace, "second.csv", 500)
    assert len(second) == 105
    assert not {id for id, *_ in second} & {id for id, *_ in first[:45]}
    hand_in(workspace, second, 105)
    run(workspace)
    assert query(workspace, "select measured_on, posts from classifier_scores where class = 'all'") == [
        ("your labels", 150),
        ("your random sample", 150),
    ]
    with pytest.raises(TrinosError, match="no analysed post left"):
        draw(workspace, "third.csv", 5)


def test_the_label_of_a_post_that_has_gone_is_neither_used_nor_taken_back(workspace):
    run(workspace, [post(text) for text, _ in invented(9)])
    rows = draw(workspace, "sheet.csv", 9)
    hand_in(workspace, rows, 9)
    with open_warehouse(workspace) as db:
        db.execute("delete from posts where text = ?", [rows[0][1]])
    assert "1 left out" in hand_in(workspace, rows, 9)
    assert len(calibration(workspace)) == 8


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_posts_stay_text(workspace, name):
    texts = ["=SUMA(1;2) día", "@amigo ¿qué más?", "+57 años", "-hola;=1+1", "línea\nnueva 😍", "<r>hola</r>"]
    run(workspace, [post(text) for text in texts])
    assert sorted(text for _, text, _ in draw(workspace, name, 9)) == sorted(
        [
            "'=SUMA(1;2) día",
            "'@amigo ¿qué más?",
            "'+57 años",
            "'-hola;'=1+1",
            "línea nueva 😍",
            "'<r>hola</r>",
        ]
    )
    with pytest.raises(TrinosError, match="exists and may hold labels"):
        draw(workspace, name, 9)


def test_a_sample_needs_a_run(workspace):
    with pytest.raises(TrinosError, match="trinos run"):
        draw(workspace, "sheet.csv", 9)
    assert not workspace.home.exists()


@pytest.mark.parametrize("size", [60, 300, 2000])
def test_weighted_samples_give_each_author_one_voice(size):
    # 100 authors with one post each, and 100 with ten: by author, half of the corpus is the prolific ones'.
    voices = [*range(100), *np.repeat(range(100, 200), 10)]
    shares = []
    with connect() as db:
        db.execute(read_sql("migrations/003_labels") + read_sql("migrations/007_compliance"))
        db.register("voices", pa.table({"post_key": range(len(voices)), "voice": voices}))
        db.execute("create table posts as select *, 'Cali' as city, 1 as month, 'x' as text from voices")
        db.execute(
            "create view analysed_posts as from posts; create view stored_posts as from posts; "
            "create view undrawable as select post_key from labels"
        )
        for seed in range(30):
            db.execute("delete from labels; delete from label_draws")
            for _ in range(2):
                drawn = db.sql(read_sql("polarity/draw"), params={"size": size // 2, "seed": seed})
                db.register("incoming", drawn.to_arrow_table())
                db.execute(read_sql("polarity/record_draw"))
                db.execute("insert into labels select null, post_key, 'neutral', '', 1, true from incoming")
            sample = db.sql(read_sql("polarity/training_labels")).fetchnumpy()
            shares.append(np.average(sample["post_key"] >= 100, weights=sample["weight"]))
    assert np.mean(shares) == pytest.approx(0.5, abs=0.03)
