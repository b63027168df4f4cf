from typer.testing import CliRunner

from pipeline import post, query, run, write_csv
from trinos.cli.main import app


def test_the_classifiers_mistakes_on_any_label_reach_the_review_page(workspace, tmp_path):
    texts = {
        "qué alegría, excelente día": "negative",
        "me encanta, una maravilla": "positive",
        "qué rabia, pésimo servicio": "negative",
    }
    labels = write_csv(
        tmp_path / "labels.csv", [{"text": text, "label": label} for text, label in texts.items()]
    )
    assert (
        CliRunner().invoke(app, ["labels", "add", str(labels), "--home", str(workspace.home)]).exit_code == 0
    )
    run(workspace, [post()])
    assert query(workspace, "select text, label, predicted from misclassified_posts") == [
        ("qué alegría, excelente día", "negative", "positive")
    ]
    assert "excelente día" in workspace.review.read_text("utf-8")
    assert "excelente día" not in workspace.report.read_text("utf-8")
