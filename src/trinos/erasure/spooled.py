"""Erased posts in the spool."""

import os
import time

import pyarrow as pa

from trinos.collection.loading import load_leftovers
from trinos.erasure.blocks import open_for_erasure
from trinos.erasure.retention import set_cutoff
from trinos.progress import log
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.workspace import Workspace

# A running collector loads and deletes its segments every few seconds.
_PATIENCE_SECONDS = 30


def drain_spool(workspace: Workspace) -> None:
    """See that what is in the spool now reaches the warehouse, where the blocks apply."""
    settings, deadline = load_settings(workspace), time.monotonic() + _PATIENCE_SECONDS
    segments = [path for path in workspace.spool.glob("*/*.jsonl") if path.parent.name != "refused"]
    load_leftovers(workspace, settings)
    while segments := [path for path in segments if path.exists()]:
        if time.monotonic() > deadline:
            log.warning(f"{segments[0]} waits for its collector, which will leave the erased posts out.")
            return
        time.sleep(0.2)


def clear_refused(workspace: Workspace) -> None:
    """Delete the messages that could not be read, if they name an erased post or author, or have expired."""
    days = load_settings(workspace).retention_days
    for path in workspace.spool.glob("refused/*.jsonl"):
        with open_for_erasure(workspace) as db:
            set_cutoff(db, days)
            lines, changed = path.read_bytes().splitlines(keepends=True), path.stat().st_mtime
            db.register("lines", pa.table({"line": range(len(lines)), "message": _texts(lines)}))
            erased = {line for (line,) in db.execute(read_sql("erasure/refused_lines"), [changed]).fetchall()}
            if len(erased) == len(lines):
                path.unlink()
            elif erased:
                draft = path.with_suffix(".new")
                draft.write_bytes(b"".join(text for line, text in enumerate(lines) if line not in erased))
                os.utime(draft, (changed, changed))
                draft.replace(path)


def _texts(lines: list[bytes]) -> pa.Array:
    return pa.array([line.decode(errors="replace") for line in lines], pa.large_string())
