"""The second step of an erasure: every file that may hold the posts is rewritten or deleted.

A nightly run does it around its own work, so that it starts from the last topics and readers keep the last
results until there are new ones. Whatever is older than that run goes when it ends, however it ends.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from trinos.database import attach
from trinos.erasure import unfinished
from trinos.erasure.blocks import MEMORY, has_rows, open_for_erasure, sweep
from trinos.erasure.spooled import clear_refused, drain_spool
from trinos.errors import TrinosError
from trinos.history import start_history
from trinos.progress import log
from trinos.releases import current_release
from trinos.run_lock import run_lock
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.work_seal import sealed_work
from trinos.workspace import Workspace


@contextmanager
def erasing(home: Path, run_id: int | None) -> Iterator[None]:
    """Finish the pending erasures around a run, which holds the run lock."""
    workspace = Workspace(home)
    pending = run_id is not None and _clear_workbench(workspace, run_id)
    try:
        yield
    finally:
        if pending:
            had_results = workspace.results.exists()
            _clear_files(workspace)
            if had_results and not workspace.results.exists():
                log.warning("The earlier results held erased posts, so they were deleted")


def withdraw_results(workspace: Workspace) -> None:
    """Take the pending posts from readers now, and leave the rest to a run that follows at once."""
    with run_lock(workspace):
        if _clear_workbench(workspace):
            _clear_releases(workspace, _clean_from(workspace))


def finish_erasure(workspace: Workspace) -> None:
    """Finish the pending erasures with no run. That leaves no results, and only a sketch of the topics."""
    with run_lock(workspace):
        _finish(workspace)


def finish_abandoned(workspace: Workspace) -> None:
    """Finish for a `trinos forget` that was killed. It waits for nobody, and a failure stops no command."""
    try:
        with (
            FileLock(workspace.lock("forget"), blocking=False),
            FileLock(workspace.lock("run"), blocking=False),
        ):
            log.info("Finishing an erasure that was interrupted")
            _finish(workspace)
    except Timeout:
        pass
    except (TrinosError, OSError, duckdb.OperationalError) as error:
        log.warning(f"The erasure is still unfinished, and the next command tries again: {error}")


def _finish(workspace: Workspace) -> None:
    with open_for_erasure(workspace) as db:
        sweep(db, "blocked")
    if _clear_workbench(workspace):
        _clear_files(workspace)
    else:
        clear_refused(workspace)
        _mark_finished(workspace)


def _clear_workbench(workspace: Workspace, run_id: int | None = None) -> bool:
    """Make this run, or else the next, the first without the pending posts. False if there are none."""
    with open_warehouse(workspace) as db:
        if not has_rows(db, "pending_erasures"):
            return False
        fresh = db.sql("select distinct post_key from pending_erasures where run_id is null").to_arrow_table()
    if len(fresh):
        from trinos.workbench import purge  # A run that is skipped is spared its imports.

        with nullcontext() if run_id else sealed_work(workspace):  # A run seals work/ itself.
            purge(workspace, fresh["post_key"].drop_null().to_numpy())
        with open_warehouse(workspace) as db:
            db.register("purged", fresh)
            db.execute(read_sql("erasure/claim"), {"run_id": run_id, "published": current_release(workspace)})
    return True


def _clean_from(workspace: Workspace) -> int:
    with open_warehouse(workspace) as db:
        [(run_id,)] = db.execute("select max(run_id) from pending_erasures").fetchall()
    return run_id


def _clear_files(workspace: Workspace) -> None:
    log.info("Clearing the files of erased posts")
    clean_from = _clean_from(workspace)
    _clear_releases(workspace, clean_from)
    published = (current_release(workspace) or 0) >= clean_from
    for path in _older(workspace.topic_models, clean_from):
        path.unlink()
    if not published:
        with FileLock(workspace.lock("polarity")):
            for path in workspace.models.glob(f"{workspace.polarity_model.stem}.*"):
                path.unlink()
    for folder in workspace.scratch.glob("*"):
        # An import that holds the lock has emptied the folder itself.
        with suppress(Timeout), FileLock(workspace.lock(f"scratch-{folder.name}"), blocking=False):
            _delete(folder)
    drain_spool(workspace)
    clear_refused(workspace)
    _rewrite_warehouse(workspace, clean_from)
    _mark_finished(workspace)


def _clear_releases(workspace: Workspace, clean_from: int) -> None:
    start_history(workspace)
    for folder in _older(workspace.releases, clean_from):
        _delete(folder)


def _older(folder: Path, run_id: int) -> list[Path]:
    """What runs before this one left in a folder, under their ids."""
    return [path for path in folder.glob("[0-9]*") if path.stem.isdecimal() and int(path.stem) < run_id]


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _rewrite_warehouse(workspace: Workspace, clean_from: int) -> None:
    """DuckDB leaves deleted rows in its file, so the rows that remain move to a new one."""
    path = workspace.warehouse.resolve()
    draft = path.with_name(f"{path.name}.new")
    leftovers = [draft, Path(f"{draft}.wal"), Path(f"{path}.tmp")]
    with open_warehouse(workspace) as db:
        for leftover in leftovers:
            _delete(leftover)
        db.execute("set memory_limit = ?", [MEMORY])
        db.execute(read_sql("erasure/drop_profiles"), {"published": current_release(workspace)})
        if has_rows(db, f"topic_profiles where run_id < {clean_from}"):
            db.execute(read_sql("erasure/strip_profiles"), {"clean_from": clean_from})
        [(name,)] = db.execute("select current_database()").fetchall()
        try:
            attach(db, draft, "draft")
            db.execute(f'copy from database "{name}" to draft')
            # Posts that were erased after the run began stay listed, for the next one.
            db.execute("delete from draft.pending_erasures where run_id is not null")
            db.execute("checkpoint draft; detach draft; checkpoint")
            db.close()
            shutil.copymode(path, draft)
            with draft.open("r+b") as file:
                os.fsync(file)
            draft.replace(path)
        finally:
            for leftover in leftovers:
                _delete(leftover)


def _mark_finished(workspace: Workspace) -> None:
    with open_warehouse(workspace) as db:
        if unfinished(workspace).exists() and not has_rows(db, "pending_erasures"):
            workspace.prefect_log.unlink(missing_ok=True)  # An error may have quoted a post.
            unfinished(workspace).unlink()
