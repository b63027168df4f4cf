"""Disk use follows the data, and not the number of nights. Set TRINOS_NIGHTS for a longer trial."""

import json
import os
import tempfile
from contextlib import ExitStack, suppress
from unittest.mock import Mock, patch

from keeping.stored import tables, unpack

from collecting import RULE, START
from pipeline import run
from trinos.collection.loading import Loader
from trinos.collection.periods import Period
from trinos.errors import Blocked
from trinos.report.pages import Pages
from trinos.settings import load_settings
from x_server import message, x_post

NIGHTS = int(os.environ.get("TRINOS_NIGHTS", "4"))


def sizes(workspace):
    """The number of files and their bytes, under each name in the workspace."""
    found = {}
    for top in workspace.home.iterdir():
        files = [path for path in (top, *top.rglob("*")) if path.is_file()]
        found[top.name] = len(files), sum(path.stat().st_size for path in files)
    return found


def test_nights_leave_nothing_behind_but_their_record(tmp_path, monkeypatch):
    workspace, temporary = unpack(tmp_path), tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    # These take most of a small run's time.
    monkeypatch.setattr("trinos.tasks.publish.vega_script", Mock(return_value=""))
    monkeypatch.setattr(Pages, "report", Mock(return_value=""))
    monkeypatch.setattr(Pages, "review", Mock(return_value=""))
    monkeypatch.setattr("trinos.tasks.quality.check_summaries", Mock())
    sent, seen = json.dumps(message(x_post(START))).encode(), []
    for night in range(NIGHTS):
        # X sends the same post again, so that each night has a reason to run and no more data.
        loader = Loader(workspace, load_settings(workspace), "stream")
        loader.spool.begin(Period("listened", START + 200 + night, START + 201 + night, RULE))
        loader.spool.write([sent], 1)
        loader.spool.begin(None)
        with ExitStack() as stack:
            if night % 3 == 2 and night < NIGHTS - 1:
                stack.enter_context(patch("trinos.tasks.publish.write_tables", side_effect=Blocked("no")))
                stack.enter_context(suppress(Blocked))
            run(workspace)
        seen.append(sizes(workspace))

    early, late = seen[1], seen[-1]
    assert {name: files for name, (files, _) in late.items()} == {
        name: files for name, (files, _) in early.items()
    }
    for name, (_, size) in late.items():
        # A rewritten table lies beside its last state for a while, so the files swing.
        assert size <= 1.2 * early[name][1], name
    assert not any(temporary.iterdir()) and late["spool"] == (0, 0)
    stored = tables(workspace.warehouse)
    assert len(stored["runs"]) == 2 + NIGHTS and len({row["run_id"] for row in stored["topic_profiles"]}) == 2
