"""Drawing the user's own posts to be labelled."""

import os
from pathlib import Path

import pyarrow as pa
from filelock import FileLock, Timeout

from trinos.database import transaction
from trinos.errors import TrinosError
from trinos.labels.sheet import csv_sheet, workbook_sheet
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.workbench import open_workbench
from trinos.workspace import Workspace

_WRITERS = {".xlsx": workbook_sheet, ".csv": csv_sheet}


def write_sample(workspace: Workspace, path: Path, size: int) -> int:
    """Write a sheet of up to `size` analysed posts that have no label yet, and say how many."""
    writer = _WRITERS.get(path.suffix.lower())
    if not writer:
        raise TrinosError(f"{path}: a sheet's name must end in .xlsx or .csv.")
    if path.exists():
        raise TrinosError(f"{path} exists and may hold labels. Name another file with --out.")
    drawn = _draw(workspace, size)
    # On record before the sheet exists, so that no sheet is ever filled in vain.
    with open_warehouse(workspace) as db, transaction(db):
        db.register("incoming", drawn)
        db.execute(read_sql("polarity/record_draw"))
    sheet = writer(list(zip(drawn["post_key"].to_pylist(), drawn["text"].to_pylist(), strict=True)))
    try:
        # For its owner alone, like the workspace.
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(sheet)
    except OSError as error:
        raise TrinosError(
            f"{path}: cannot be written ({error.strerror}). Name another file with --out."
        ) from error
    return len(drawn)


def _draw(workspace: Workspace, size: int) -> pa.Table:
    no_posts = TrinosError(f"{workspace.home} has no analysed posts to draw from. Run `trinos run` first.")
    if not workspace.warehouse.exists():
        raise no_posts
    try:
        lock = FileLock(workspace.lock("run")).acquire(blocking=False)
    except Timeout as error:
        raise TrinosError(f"A run is under way in {workspace.home}. Draw the sample when it ends.") from error
    with lock:
        with open_warehouse(workspace) as db:
            undrawable = db.sql(read_sql("polarity/undrawable")).to_arrow_table()
        with open_workbench(workspace) as db:
            if ("analysed_posts",) not in db.execute("show tables").fetchall():
                raise no_posts
            db.register("undrawable", undrawable)
            parameters = {"size": size, "seed": load_settings(workspace).seed}
            drawn = db.sql(read_sql("polarity/draw"), params=parameters).to_arrow_table()
    if not len(drawn):
        raise TrinosError(f"{workspace.home} has no analysed post left without a label.")
    return drawn
