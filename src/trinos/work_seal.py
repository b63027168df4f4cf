"""What work/ keeps from night to night is trusted only as a run that ended in order left it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from trinos.errors import Blocked
from trinos.workspace import Workspace

_SEAL = "seal.json"


@contextmanager
def sealed_work(workspace: Workspace) -> Iterator[None]:
    """Surround any change to work/, under the run lock. After a kill, a failure or damage, it starts empty.

    Damage that leaves a file's size and time alone fails one run, on DuckDB's checksums, and goes with it.
    """
    seal = workspace.work / _SEAL
    if seal.exists() and seal.read_bytes() == _state(workspace):
        seal.unlink()
    else:
        shutil.rmtree(workspace.work, ignore_errors=True)
    workspace.work.mkdir(exist_ok=True)
    try:
        yield
    except Blocked:
        seal.write_bytes(_state(workspace))
        raise
    except BaseException:
        shutil.rmtree(workspace.work, ignore_errors=True)  # On a full disk, collection needs the room.
        raise
    seal.write_bytes(_state(workspace))


def _state(workspace: Workspace) -> bytes:
    files = {path.name: path.stat() for path in sorted(workspace.work.iterdir()) if path.name != _SEAL}
    return json.dumps({name: (stat.st_size, stat.st_mtime_ns) for name, stat in files.items()}).encode()
