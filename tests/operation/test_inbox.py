import pytest

from pipeline import post, write_csv
from trinos import inbox
from trinos.errors import TrinosError
from trinos.tasks.ingest import load_inbox
from trinos.warehouse import open_warehouse


@pytest.fixture(autouse=True)
def no_wait(workspace, monkeypatch):
    monkeypatch.setattr(inbox, "STILL_SECONDS", 0)
    workspace.inbox.mkdir(parents=True)


def names(workspace):
    return [report.path.name for report in inbox.ingest_inbox(workspace)]


def stored(workspace):
    with open_warehouse(workspace) as db:
        return sorted(text for (text,) in db.execute("select text from posts").fetchall())


def test_each_file_is_loaded_once_and_left_where_it_is(workspace):
    (workspace.inbox / "junio").mkdir()
    files = [write_csv(workspace.inbox / name, [post()]) for name in ("a.csv", "junio/b.csv")]
    assert names(workspace) == ["a.csv", "b.csv"]
    assert names(workspace) == []
    assert len(stored(workspace)) == 2
    assert all(file.exists() for file in files)


def test_a_file_that_is_growing_waits(workspace, monkeypatch):
    path = write_csv(workspace.inbox / "a.csv", [post()])
    with monkeypatch.context() as copying:
        copying.setattr(inbox.time, "sleep", lambda _: write_csv(path, [post(), post()]))
        assert names(workspace) == []
    assert names(workspace) == ["a.csv"]
    assert len(stored(workspace)) == 2


@pytest.mark.parametrize("cut", [0, 5, 70, 200, -30])
def test_a_copy_that_stalled_anywhere_is_put_right_when_it_ends(workspace, cut):
    posts = [post() for _ in range(5)]
    path = write_csv(workspace.inbox / "a.csv", posts)
    whole = path.read_bytes()
    path.write_bytes(whole[:cut])
    assert names(workspace) == ["a.csv"]
    path.write_bytes(whole)
    assert names(workspace) == ["a.csv"]
    assert stored(workspace) == sorted(row["text"] for row in posts)


def test_hidden_files_and_unfinished_downloads_are_left_out(workspace):
    for name in (".a.csv.x1", "~$a.xlsx", "a.csv.part", "a.csv.crdownload"):
        write_csv(workspace.inbox / name, [post()])
    assert names(workspace) == []


@pytest.mark.parametrize("name", ["a.csv", "a.zip"])
def test_a_refused_file_fails_one_run_and_stops_no_other_file(workspace, name):
    (workspace.inbox / name).write_text("a,b\n1,2\n")
    write_csv(workspace.inbox / "b.csv", [post()])
    with pytest.raises(TrinosError, match=f"{name}: refused"):
        load_inbox.fn(workspace.home)
    assert len(stored(workspace)) == 1
    load_inbox.fn(workspace.home)
    write_csv(workspace.inbox / "a.csv", [post()])
    load_inbox.fn(workspace.home)
    assert len(stored(workspace)) == 2


def test_a_file_is_tried_again_after_trouble_with_the_workspace(workspace):
    write_csv(workspace.inbox / "a.csv", [post()])
    workspace.scratch.write_text("in the way")
    with pytest.raises(OSError, match="scratch"):
        names(workspace)
    workspace.scratch.unlink()
    assert names(workspace) == ["a.csv"]
