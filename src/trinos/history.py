"""The summaries as each run published them, so that a figure that was cited can be found again.

A run writes its rows before it publishes. If it then does not, the next run takes them back.
"""

import duckdb
import pyarrow as pa

from trinos.database import Connection, attach, transaction
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.releases import current_release
from trinos.results import open_results
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

SUMMARIES = (
    "city_month_polarity",
    "month_polarity",
    "city_month_topics",
    "month_topics",
    "topics",
    "changes",
)


def start_history(workspace: Workspace) -> None:
    """A workspace from a version that kept no history starts it from the current release."""
    with open_warehouse(workspace) as db:
        [(last, recorded)] = db.execute(read_sql("runs/history/last_published")).fetchall()
        if recorded or last != current_release(workspace):
            return
        try:
            summaries = _read(workspace)
        except (duckdb.Error, TrinosError):
            log.warning(f"The results of run {last} cannot be read, so the history starts after it.")
        else:
            _record(db, summaries, last, 0)


def add_history(workspace: Workspace, release: Workspace, run_id: int) -> None:
    """Put the summaries of a release in the making on record, and give it the whole record."""
    start_history(workspace)
    summaries = _read(release)
    with open_warehouse(workspace) as db:
        [(last, _)] = db.execute(read_sql("runs/history/last_published")).fetchall()
        _record(db, summaries, run_id, last)
        attach(db, release.results, "results", "(storage_version 'v1.0.0')")
        with transaction(db):
            for name in SUMMARIES:
                db.execute(read_sql("runs/history/publish").format(history=f"{name}_history", summary=name))
            for table, column, comment in db.execute(read_sql("runs/shared_comments")).fetchall():
                db.execute(
                    f"comment on column results.{table}.{column} is {duckdb.ConstantExpression(comment)}"
                )
        # Closing would do it too, but says nothing if the disk is full.
        db.execute("checkpoint results")


def _read(release: Workspace) -> dict[str, pa.Table]:
    with open_results(release) as results:
        return {name: results.table(name).to_arrow_table() for name in SUMMARIES}


def _record(db: Connection, summaries: dict[str, pa.Table], run_id: int, last_published: int) -> None:
    db.execute("set variable run_id = ?", [run_id])
    db.execute("set variable last_published = ?", [last_published])
    with transaction(db):
        for name, rows in summaries.items():
            kept = db.table(f"{name}_history").columns
            db.register("summary", rows.select([column for column in rows.column_names if column in kept]))
            db.execute(read_sql("runs/history/record").format(history=f"{name}_history"))
