"""The archived workspaces, and ways to look at all that a workspace holds."""

import tarfile
from pathlib import Path

from trinos.database import connect
from trinos.workspace import Workspace

ARCHIVES = sorted(Path(__file__).parent.glob("formats/*.tar.xz"))
AS_PUBLISHED = (
    "select * exclude (first_run, last_run) from {}_history where {} between first_run and last_run"
)


def unpack(folder, archive=ARCHIVES[0]):
    """The workspace that make_format.py describes: 214 stored posts, 3 more in the spool, and two runs."""
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="tar")
    return Workspace(folder / "home")


def tables(path):
    """Each table's rows, as dictionaries, read without upgrading the file."""
    with connect(path, read_only=True) as db:
        names = [name for (name,) in db.execute("show tables").fetchall()]
        return {name: db.table(name).to_arrow_table().to_pylist() for name in names}


def tree(folder):
    """Every name in a folder, with its permissions and its bytes."""
    return {
        str(path.relative_to(folder)): (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }
