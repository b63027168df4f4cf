"""From each post's polarity and topic to each city and month's shares."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.workbench import build, open_workbench
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def summarise(home: Path) -> None:
    """Work out the shares and their intervals, and withhold the thin cells."""
    workspace = Workspace(home)
    with open_workbench(workspace) as db:
        db.execute(read_sql("summarise/macros"))
        build(db, "summarise/months", timezone=load_settings(workspace).timezone.key)
        build(db, "summarise/author_counts")
        build(db, "summarise/polarity_shares")
        build(db, "summarise/topic_shares")
        db.execute(read_sql("summarise/create_changes"))
