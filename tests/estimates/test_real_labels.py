import csv

import numpy as np

from pipeline import configure, post, query, run
from trinos.cli.labels import add
from trinos.labels.reading import read_labels
from trinos.labels.sampling import write_sample
from trinos.labels.sheet import sheet_id
from trinos.polarity.starter_data import CLASSES
from trinos.workbench import open_workbench

CITIES = {"Cali": (0.55, 0.25, 0.2), "Pereira": (0.15, 0.3, 0.55), "Bogotá": (0.3, 0.4, 0.3)}


def test_a_filled_sheet_brings_real_posts_shares_closer_to_their_labels(real_data, workspace, tmp_path):
    labelled = read_labels(real_data / "labelled" / "tass_general_train.xml", {}, {})
    order = np.random.default_rng(0).permutation(len(labelled.labels))
    left = {name: [labelled.texts[i] for i in order if labelled.labels[i] == name] for name in CLASSES}
    posts = [
        post(left[name].pop(), id=f"{name}-{city}-{n}", user_location=city, lang="es")
        for city, shares in CITIES.items()
        for name, share in zip(CLASSES, shares, strict=True)
        for n in range(round(1000 * share))
    ]

    def error(method):
        rows = query(
            workspace,
            "select city, negative, neutral, positive from city_month_polarity where method = ?",
            method,
        )
        assert len(rows) == len(CITIES)
        return np.mean([np.abs(np.subtract(shares, CITIES[city])) for city, *shares in rows])

    configure(workspace, "k_values = [4]\nsweep_seeds = 1")
    run(workspace, posts)
    counted = error("counted")

    sheet = tmp_path / "sample.csv"
    write_sample(workspace, sheet, 500)
    with open_workbench(workspace) as db:
        ids = db.execute("select post_key, post_id from analysed_texts").fetchall()
    answers = {sheet_id(key): post_id.partition("-")[0] for key, post_id in ids}
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *((key, text, answers[key]) for key, text, _ in rows)])
    add([sheet], home=workspace.home)
    run(workspace)

    assert query(workspace, "select method, labels from calibration") == [("calibrated", 500)]
    assert error("calibrated") < 0.6 * counted
    assert query(
        workspace, "select city from changes where flagged and measure = 'net' and city <> 'Bogotá'"
    ) == [("Cali",), ("Pereira",)]
