"""The two gates: one before the models, one before publishing."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.database import Connection
from trinos.errors import Blocked
from trinos.progress import log
from trinos.quality import Check, run_suite
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.text.tokens import BATCH
from trinos.workbench import append, open_workbench
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def check_posts(home: Path) -> None:
    """Set a few failing posts aside; stop the run if there are many, or if the corpus is unfit."""
    workspace = Workspace(home)
    limit = load_settings(workspace).set_aside_limit
    with open_workbench(workspace) as db:
        db.execute(read_sql("check/create_quality_checks"))
        db.execute(read_sql("check/posts"))
        [(posts,)] = db.execute("select count(*) from clean_posts where status = 'analysed'").fetchall()
        checks = run_suite("posts", db.table("posts_to_check").to_arrow_reader(BATCH), posts)
        # One bad row is always "a few", however small the corpus.
        few = [c for c in checks if c.blocks and 0 < len(c.failing_keys) <= max(1, limit * posts)]
        advice = " To go on without those posts, raise the set_aside_limit setting."
        _judge(db, "posts", checks, few, advice)
        for check in few:
            append(
                db,
                "set_aside",
                pa.table({"post_key": check.failing_keys, "name": [check.name] * len(check.failing_keys)}),
            )
        db.execute(read_sql("check/set_aside"))
        _check_whole(db, "corpus")


@task(cache_policy=NO_CACHE)
def check_summaries(home: Path) -> None:
    """Stop the run if the figures contradict each other."""
    with open_workbench(Workspace(home)) as db:
        _check_whole(db, "polarity_shares")
        _check_whole(db, "topic_shares")


def _check_whole(db: Connection, table: str) -> None:
    rows = db.sql(read_sql(f"check/{table}")).to_arrow_table()
    _judge(db, table, run_suite(table, [rows], len(rows)))


def _judge(
    db: Connection, table: str, checks: list[Check], set_aside: Sequence[Check] = (), advice: str = ""
) -> None:
    if blocking := [
        check for check in checks if check.blocks and not check.passed and check not in set_aside
    ]:
        failures = " ".join(map(str, blocking))
        raise Blocked(f"Nothing was published. {failures}{advice}")
    rows = []
    for check in checks:
        outcome = "passed" if check.passed else "set_aside" if check in set_aside else "warned"
        if not check.passed:
            log.warning(f"{check}{' Those posts are set aside.' if check in set_aside else ''}")
        rows.append(
            {
                "checked": table,
                "name": check.name,
                "description": check.description,
                "severity": "blocks" if check.blocks else "warns",
                "outcome": outcome,
                "observed": check.observed,
                "failing_rows": len(check.failing_keys) if check.observed is None else None,
            }
        )
    append(db, "quality_checks", pa.Table.from_pylist(rows))
