"""Who can read a workspace, under the laxest umask, and which folders can be one."""

import os
import shutil
import stat

import pytest

from pipeline import load, post, run
from trinos.database import connect
from trinos.errors import TrinosError
from trinos.warehouse import open_warehouse


@pytest.fixture(autouse=True)
def lax_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_to_others(folder):
    return {path.name for path in folder.iterdir() if not path.is_symlink() and mode(path) & 0o077}


@pytest.mark.parametrize("before", ["missing", "empty", "settings", "opened"])
def test_a_folder_of_its_own_is_closed(workspace, before):
    if before != "missing":
        workspace.home.mkdir()
    if before == "settings":
        workspace.settings.write_text("seed = 1")
    if before == "opened":
        load(workspace, [post()])
        workspace.home.chmod(0o777)
    load(workspace, [post()])
    assert (mode(workspace.home), mode(workspace.pseudonym_key)) == (0o700, 0o600)
    assert os.umask(0) == 0


def test_in_a_folder_with_other_things_only_ours_are_closed_and_public_stays_shareable(workspace, tmp_path):
    load(workspace, [post()])
    workspace.home.chmod(0o755)
    (workspace.home / "work.txt").write_text("mine")
    run(workspace, [post() for _ in range(40)])
    with open_warehouse(workspace) as db:
        db.execute("create table logged as select 1")
        assert (workspace.home / "warehouse.duckdb.wal").exists()
        assert open_to_others(workspace.home) == {"work.txt"}
    assert mode(workspace.home) == 0o755
    copy = shutil.copytree(workspace.public, tmp_path / "site")
    assert (mode(copy), {mode(path) for path in copy.iterdir()}) == (0o755, {0o644})


def test_an_empty_folder_that_is_everybodys_stays_so(workspace):
    workspace.home.mkdir()
    workspace.home.chmod(0o1777)
    load(workspace, [post()])
    assert (mode(workspace.home), open_to_others(workspace.home)) == (0o1777, set())


@pytest.mark.parametrize("name", ["work", "scratch", "releases", "models", "public"])
def test_a_users_folder_with_one_of_our_names_is_refused_untouched(workspace, name):
    (thesis := workspace.home / name / "tesis.docx").parent.mkdir(parents=True)
    thesis.touch()
    with pytest.raises(TrinosError, match=f"overwrite the folder {name}"):
        load(workspace, [post()])
    assert set(workspace.home.rglob("*")) == {thesis, thesis.parent}


def test_a_database_in_memory_spills_nowhere():
    with connect() as db:
        assert db.execute("select current_setting('temp_directory')").fetchall() == [("",)]
