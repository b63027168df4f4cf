import csv

from labelling import trinos, write_labels
from report import scenes
from report.reading import prose

from pipeline import post, query, run
from trinos.labels.sheet import HEADER


def test_examples_belong_to_their_topic_or_polarity(demo):
    rows = query(
        demo,
        "select kind, count(*), "
        "bool_and(if(kind = 'typical', example.topic_id = posts.topic_id, kind = polarity)) "
        "from example_posts as example join posts using (post_id) group by kind order by kind",
    )
    [(topics,)] = query(demo, "select count(*) from topics")
    assert rows == [("negative", 10, True), ("positive", 10, True), ("typical", 5 * topics, True)]
    private, public = prose(demo.review), prose(demo.report)
    for (text,) in query(demo, "select text from example_posts union all select '@invented_account'"):
        assert text in private
        assert text not in public


def test_mistakes_and_rows_left_out_are_shown_to_the_analyst_alone(workspace, tmp_path):
    garbled, lovely = "maÃ±ana habrÃ¡ marcha en el centro", "qué alegría, excelente y maravilloso día"
    posts = [*scenes.talk("Cali", 2021, 6, 60), post(garbled), post(lovely), post(created_at="")]
    scenes.scene(workspace, ["Cali"], posts)
    assert "Aún no hay etiquetas" in prose(workspace.review)

    sheet = tmp_path / "sheet.csv"
    trinos(workspace, "labels", "sample", "--size", 100, "--out", sheet)
    drawn = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))[1:]
    polarity = dict(query(workspace, "select text, polarity from posts")) | {lovely: "negative"}
    write_labels(sheet, [(key, text, polarity[text]) for key, text, _ in drawn], HEADER)
    trinos(workspace, "labels", "add", sheet)

    private, public = prose(run(workspace).review), prose(workspace.report)
    for expected in (
        f"{lovely} Etiquetado como negativo; clasificado como positivo",
        garbled,
        ".csv sin fecha 1",
    ):
        assert expected in private
        assert expected not in public
    assert "de una muestra aleatoria de 61 trinos etiquetados" in public
    assert "No se ha medido" not in public
    assert "Se apartó: una fila" in public
