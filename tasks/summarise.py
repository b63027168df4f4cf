"""From each post's polarity and topic to each city and month's shares, and how they changed."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.database import Connection
from trinos.estimates.calibration import Calibration, Sample, UnusableSample
from trinos.estimates.polarity import polarity_tables
from trinos.estimates.roster import Roster
from trinos.estimates.topics import topic_tables
from trinos.progress import log
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.workbench import build, open_workbench, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def summarise(home: Path) -> None:
    """Work out the shares and their intervals, withhold the thin cells, and compare the others."""
    workspace = Workspace(home)
    with open_workbench(workspace) as db:
        build(db, "summarise/months", timezone=load_settings(workspace).timezone.key)
        build_figures(db)
        [(note,)] = db.execute("select note from calibration").fetchall()
    log.info(note)


def build_figures(db: Connection) -> None:
    """Everything that follows from the classified posts, their cells and the months' coverage."""
    db.execute(read_sql("summarise/macros"))
    build(db, "summarise/cell_links")
    build(db, "summarise/numbered_topics")
    whole, previous = _arrays(db, "select whole, previous from cell_links order by cell")
    cell, author, topic, polarity = _arrays(db, read_sql("summarise/measured_posts"))
    roster = Roster(cell, author, whole, previous)
    [(topics,)] = db.execute("select count(*) from topics").fetchall()

    for subject, (estimates, differences) in {
        "polarity": polarity_tables(roster, polarity, _calibrate(db, roster)),
        "topic": topic_tables(roster, topic, topics, polarity),
    }.items():
        store(db, f"{subject}_estimates", estimates)
        store(db, f"{subject}_differences", differences)
    for table in (
        "polarity_sides",
        "polarity_shares",
        "topic_shares",
        "comparisons",
        "changes",
        "change_drivers",
    ):
        build(db, f"summarise/{table}")


def _calibrate(db: Connection, roster: Roster) -> Calibration | None:
    """Calibrate if the sample allows, and record which way it went."""
    sample = Sample(*_arrays(db, read_sql("summarise/sample")))
    labels = len(sample.label)
    try:
        sample.check()
        if unsampled := db.execute(read_sql("summarise/unsampled")).fetchall():
            raise UnusableSample(f"the sample leaves out the posts collected from {unsampled[0][0]:%B %Y}")
        chances = np.column_stack(_arrays(db, read_sql("summarise/chances")))
        groupings = _arrays(db, "select month_number, city_number from cell_links order by cell")
        calibration = Calibration(roster, chances, sample, groupings)
        note = (
            f"Shares are calibrated with {labels:,} sampled labels. "
            "Their intervals include the classifier's error, so a cell needs more authors to be shown."
        )
    except UnusableSample as reason:
        calibration = None
        note = (
            f"Shares are as classified, which understates differences: {reason}. "
            f"To calibrate them, label {'more ' if labels else ''}posts from `trinos labels sample`."
        )
    method = "calibrated" if calibration else "counted"
    store(db, "calibration", pa.table({"method": [method], "labels": [labels], "note": [note]}))
    return calibration


def _arrays(db: Connection, sql: str) -> list[NDArray[Any]]:
    return [np.asarray(column) for column in db.sql(sql).fetchnumpy().values()]
