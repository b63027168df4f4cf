"""Whether a run is needed, and the record of how each ended."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from trinos.errors import Blocked
from trinos.file_faults import explain_file_faults
from trinos.fingerprints import input_fingerprint, library_versions, output_fingerprint
from trinos.progress import log
from trinos.releases import current_release
from trinos.run_lock import run_lock
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.work_seal import sealed_work
from trinos.workspace import Workspace


@contextmanager
def recorded_run(home: Path, full_sweep: bool = False, due: datetime | None = None) -> Iterator[int | None]:
    """Wait for any other run, then give this one its id, or None if it is needless.

    `due` is the time that a schedule set for it.
    """
    workspace = Workspace(home)
    workspace.create()
    with run_lock(workspace):
        _close(workspace, "interrupted")
        if (run_id := _start(workspace, full_sweep, due)) is None:
            yield None
            return
        try:
            with sealed_work(workspace), explain_file_faults():
                yield run_id
        except Exception as error:
            _close(workspace, "blocked" if isinstance(error, Blocked) else "failed", str(error))
            raise
        finally:
            _close(workspace, "interrupted")
        with open_warehouse(workspace) as db:
            db.execute(
                "update runs set outputs = ? where run_id = ?", [output_fingerprint(db, workspace), run_id]
            )


def _start(workspace: Workspace, full_sweep: bool, due: datetime | None) -> int | None:
    settings = load_settings(workspace)
    with open_warehouse(workspace) as db:
        asked = {"full_sweep": full_sweep, "fingerprint": input_fingerprint(db, settings)}
        found = {"due": due, "outputs": output_fingerprint(db, workspace)}
        for (reason,) in db.execute(read_sql("runs/needless"), asked | found).fetchall():
            log.info(reason)
            return None
        record = {
            "published": current_release(workspace),
            "settings": settings.model_dump_json(),
            "version": version("trinos"),
            "libraries": json.dumps(library_versions()),
        }
        [(run_id,)] = db.execute(read_sql("runs/start"), asked | record).fetchall()
    return run_id


def _close(workspace: Workspace, status: str, message: str | None = None) -> None:
    """End the run that is on record as running: as published if its release is the current one."""
    with open_warehouse(workspace) as db:
        db.execute(
            read_sql("runs/close"),
            {"published": current_release(workspace), "status": status, "message": message},
        )
