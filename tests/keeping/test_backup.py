"""`trinos backup`, and restoring from it."""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from unittest.mock import patch

import pytest
from keeping.stored import tables, tree, unpack
from topics.subjects import SUBJECTS, topic_on

from collecting import RULE, START, stored
from pipeline import post, query, run
from trinos import backup
from trinos.backup import back_up
from trinos.collection.loading import Loader, load_leftovers
from trinos.collection.periods import Period
from trinos.database import connect
from trinos.erasure import unfinished
from trinos.errors import TrinosError
from trinos.runs import recorded_run
from trinos.settings import load_settings
from trinos.workspace import Workspace
from x_server import message, x_post


@pytest.fixture
def workspace(tmp_path):
    return unpack(tmp_path)


@pytest.fixture
def copy(tmp_path):
    return Workspace(tmp_path / "backups" / "copia de año [1]")


def python(code, *arguments):
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], check=False, capture_output=True, text=True
    )


def test_a_backup_has_what_matters_for_its_owner_alone_and_changes_nothing(workspace, copy):
    for left_out in (
        "prefect/prefect.db",
        "work/a",
        "scratch/a",
        "inbox/a.csv",
        "releases/2/results.duckdb.wal",
    ):
        (workspace.home / left_out).parent.mkdir(exist_ok=True)
        (workspace.home / left_out).touch()
    (workspace.spool / "refused").mkdir()
    (workspace.spool / "refused/a.0.jsonl").write_text("paid for, and with no line end")
    unfinished(workspace).touch()
    copy.home.mkdir(parents=True)
    before = tree(workspace.home)
    back_up(workspace, copy.home)

    assert before.items() <= tree(workspace.home).items()
    copied = tree(copy.home)
    assert {name: content for name, (_, content) in copied.items()} == {
        name: content
        for name, (_, content) in before.items()
        if not name.startswith(("prefect", "work", "scratch", "inbox", "locks", "releases/1"))
        and ".wal" not in name
    }
    assert all(path.stat().st_mode & 0o077 == 0 for path in [copy.home, *copy.home.rglob("*")])
    assert list(copy.home.parent.iterdir()) == [copy.home]


def test_each_post_is_restored_once_though_the_spool_is_being_loaded(workspace, tmp_path):
    loader, accepted, stop = Loader(workspace, load_settings(workspace), "stream"), [], threading.Event()
    load_leftovers(workspace, load_settings(workspace))
    accepted += stored(workspace)
    loader.spool.begin(Period("listened", START + 200, START + 300, RULE))

    def collect():
        while not stop.wait(0.005):
            sent = x_post(START + 200)
            loader.spool.write([json.dumps(message(sent)).encode()], 1)
            accepted.append(sent["id"])

    def load():
        while not stop.wait(0.01):
            loader.load()

    threads = [threading.Thread(target=work) for work in (collect, load)]
    due = {}
    try:
        for thread in threads:
            thread.start()
        while len(due) < 3 or not loader.new_posts:
            copy = Workspace(tmp_path / f"backup{len(due)}")
            due[copy] = set(accepted)
            back_up(workspace, copy.home)
            assert all(thread.is_alive() for thread in threads)
            stop.wait(0.15)
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    for copy, posts in due.items():
        load_leftovers(copy, load_settings(copy))
        restored = stored(copy)
        assert len(restored) == len(set(restored)) and posts <= set(restored) <= set(accepted)
        assert len(tables(copy.warehouse)["quarantine"]) == 1


def test_a_segment_cannot_slip_between_the_copies_of_the_spool_and_the_warehouse(workspace, copy):
    [segment] = workspace.spool.glob("*/*.jsonl")
    with segment.open("ab") as file:
        file.write(b'{"data": {"id": "half a li')
    loading = threading.Thread(target=load_leftovers, args=[workspace, load_settings(workspace)])
    copy_spool = backup._copy_spool

    def late(*arguments):
        loading.start()
        loading.join(0.7)
        copy_spool(*arguments)

    with patch.object(backup, "_copy_spool", late):
        back_up(workspace, copy.home)
    loading.join()
    assert len(stored(copy)) == 214
    load_leftovers(copy, load_settings(copy))
    assert stored(copy) == stored(workspace) and len(stored(copy)) == 217
    assert len(tables(copy.warehouse)["quarantine"]) == 1


def test_a_backup_made_during_a_run_restores_and_runs(workspace, copy):
    sport = topic_on(workspace, SUBJECTS["sport"])
    with patch("trinos.tasks.publish.write_tables", lambda *_: back_up(workspace, copy.home)):
        run(workspace, [post()])
    shutil.rmtree(workspace.home)
    shutil.copytree(copy.home, workspace.home, symlinks=True)

    assert query(workspace, "select max(run_id) from runs") == [(2,)]
    run(workspace)
    assert query(workspace, "select status from runs where run_id > 2") == [("interrupted",), ("published",)]
    assert query(workspace, "select count(*) from posts") == [(218,)]
    assert topic_on(workspace, SUBJECTS["sport"]) == sport
    assert query(workspace, "select min(first_run), bool_or(first_run = 3) from topics_history") == [
        (2, False)
    ]

    # With nothing new, a run must still make the workbench again, which labels are drawn from.
    again = Workspace(copy.home.with_name("again"))
    back_up(workspace, again.home)
    with recorded_run(workspace.home) as needless, recorded_run(again.home) as needed:
        assert (needless, needed) == (None, 5)


def test_a_release_that_is_deleted_meanwhile_is_copied_whole(workspace, copy):
    published, copy_warehouse = tree(workspace.releases / "2"), backup._copy_warehouse

    def then_two_nights(*arguments):
        copy_warehouse(*arguments)
        shutil.rmtree(workspace.releases)

    with patch.object(backup, "_copy_warehouse", then_two_nights):
        back_up(workspace, copy.home)
    assert {name: content for name, (_, content) in tree(copy.releases / "2").items()} == {
        name: content for name, (_, content) in published.items()
    }


def test_what_a_killed_process_left_in_the_log_is_backed_up(workspace, copy):
    code = "import duckdb, os, sys; db = duckdb.connect(sys.argv[1]); db.execute(sys.argv[2]); os._exit(0)"
    python(code, workspace.warehouse, "insert into topic_names values (99, 'in the log')")
    assert workspace.warehouse.with_suffix(".duckdb.wal").exists()
    back_up(workspace, copy.home)
    assert not list(copy.home.glob("*.wal"))
    assert {"topic_id": 99, "name": "in the log"} in tables(copy.warehouse)["topic_names"]


def test_a_killed_backup_never_looks_complete_and_the_next_clears_it(workspace, copy):
    code = """
import os, pathlib, sys
from trinos import backup, workspace
backup._verify = lambda _: os._exit(9)
backup.back_up(workspace.Workspace(pathlib.Path(sys.argv[1])), pathlib.Path(sys.argv[2]))
"""
    assert python(code, workspace.home, copy.home).returncode == 9
    [left] = copy.home.parent.iterdir()
    assert "unfinished" in left.name and not Workspace(left).warehouse.exists()
    assert left.stat().st_mode & 0o077 == 0
    back_up(workspace, copy.home)
    assert list(copy.home.parent.iterdir()) == [copy.home]


@pytest.mark.parametrize("call", ["shutil.copyfile", "shutil.copyfileobj", "os.fsync"])
def test_a_full_disk_leaves_nothing(workspace, copy, call):
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with patch(call, side_effect=full), pytest.raises(TrinosError, match=r"not backed up.*No space"):
        back_up(workspace, copy.home)
    assert not list(copy.home.parent.iterdir())


def test_a_warehouse_that_another_program_may_be_changing_is_not_copied(workspace, copy):
    command = [sys.executable, "-c", "from trinos.cli.main import main; main()", "backup", copy.home]
    with connect(workspace.warehouse):
        done = subprocess.run(
            [*command, "--home", workspace.home], check=False, capture_output=True, text=True
        )
    assert done.returncode == 1 and "open in another program" in done.stderr and not copy.home.exists()


def test_a_damaged_warehouse_gives_no_backup(workspace, copy):
    content = bytearray(workspace.warehouse.read_bytes())
    for place in range(20_000, len(content), 2**18):
        content[place] ^= 1
    workspace.warehouse.write_bytes(content)
    with pytest.raises(TrinosError, match=r"not backed up.*damaged"):
        back_up(workspace, copy.home)
    assert not list(copy.home.parent.iterdir())


@pytest.mark.parametrize(
    ("destination", "reason"),
    [
        ("home", "inside"),
        ("home/new/backup", "inside"),
        ("link/backup", "inside"),
        ("used/../home/backup", "inside"),
        ("used", "overwrites nothing"),
        ("used/notes.txt", "overwrites nothing"),
        (".", "overwrites nothing"),
        ("used/notes.txt/backup", "not backed up"),
    ],
)
def test_a_bad_destination_is_refused_and_nothing_is_written(workspace, tmp_path, destination, reason):
    (tmp_path / "link").symlink_to(workspace.home)
    (tmp_path / "used").mkdir()
    (tmp_path / "used/notes.txt").write_text("mine")
    workspace.lock("backup").touch()
    before = tree(tmp_path)
    with pytest.raises(TrinosError, match=reason):
        back_up(workspace, tmp_path / destination)
    assert tree(tmp_path) == before


def test_a_mistyped_workspace_gives_no_empty_backup(tmp_path):
    with pytest.raises(TrinosError, match="nothing to back up"):
        back_up(Workspace(tmp_path / "hoem"), tmp_path / "backup")
    assert not list(tmp_path.iterdir())
