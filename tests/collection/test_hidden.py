"""What readers see of hidden posts."""

import json

import pytest
from prefect import Task
from typer.testing import CliRunner

from pipeline import query, run
from trinos.cli.main import app
from trinos.errors import TrinosError
from trinos.flows.compliance import compliance
from trinos.labels.retraining import retrain
from trinos.labels.sampling import write_sample
from trinos.warehouse import open_warehouse
from x_server import TOKEN


def invoke(workspace, *arguments):
    return CliRunner().invoke(app, [*arguments, "--home", str(workspace.home)], catch_exceptions=False).output


def test_a_hidden_post_is_in_nothing_until_it_returns(collector, x, posts, workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("TRINOS_X_BEARER_TOKEN", TOKEN)
    monkeypatch.setattr(Task, "__call__", lambda task, *arguments: task.fn(*arguments))
    monkeypatch.setattr("trinos.flows.compliance.nightly", lambda home: run(workspace))

    def seen():
        compliance.fn(workspace.home)
        return (
            query(workspace, "select count(*) from posts where text = ?", posts[0]["text"])[0][0],
            query(workspace, "select sum(posts) from city_month_polarity")[0][0],
            dict(query(workspace, "select outcome, rows from funnel where rows > 0")),
            len(retrain(workspace).labels),
        )

    run(workspace)
    assert seen() == (1, 20, {"analysed": 20}, 0)
    write_sample(workspace, tmp_path / "before.csv", 20)
    assert posts[0]["text"] in (tmp_path / "before.csv").read_text()

    x.compliance.report("protected", posts[:1])
    collector.comply()  # As a flow that is killed before it publishes.
    assert write_sample(workspace, tmp_path / "after.csv", 20) == 19
    assert posts[0]["text"] not in (tmp_path / "after.csv").read_text()
    with open_warehouse(workspace) as db:
        for label in ([posts[0]["text"], None], [None, posts[0]["id"]]):
            db.execute("insert into labels values (?, ?, 'positive', 'labels.csv', 1, true)", label)
    assert seen() == (0, 19, {"analysed": 19, "hidden": 1}, 0)
    assert "Ya no visibles en X" in workspace.report.read_text()
    released = [file for file in workspace.releases.glob("[0-9]*/**/*") if file.is_file()]
    assert released and not any("zarigüeya".encode() in file.read_bytes() for file in released)
    assert "Hidden       1 of them" in invoke(workspace, "status")

    x.compliance.reasons = {}
    assert seen() == (1, 20, {"analysed": 20}, 2)


def test_status_shows_a_stopped_check_and_a_wrong_code_is_refused(collector, x, posts, workspace):
    x.compliance.report("suspended", posts)
    with pytest.raises(TrinosError) as stop:
        collector.comply()
    [check] = json.loads(invoke(workspace, "status", "--json"))["stopped_checks"]
    command = f"trinos compliance --confirm {check['code']}"
    assert command in str(stop.value) and command in invoke(workspace, "status")
    with pytest.raises(TrinosError, match="No stopped check has that code"):
        invoke(workspace, "compliance", "--confirm", "yes")
