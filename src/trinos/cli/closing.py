"""The few lines that end a run."""

import os
import shlex
from pathlib import Path

from trinos.cli.options import DEFAULT_HOME
from trinos.demo import DEMO_COLLECTION
from trinos.results import open_results
from trinos.sql import read_sql
from trinos.workspace import Workspace

_TOPICS_SHOWN = 5


def closing_summary(workspace: Workspace) -> str:
    with open_results(workspace) as db:
        funnel = db.execute("select outcome, rows from funnel where rows > 0 order by step desc").fetchall()
        topics = db.execute("select share, label from topics order by share desc, topic_id").fetchall()
        [(cells, withheld, note, invented)] = db.execute(
            read_sql("status/closing"), [DEMO_COLLECTION]
        ).fetchall()

    outcomes = " + ".join(f"{rows:,} {outcome.replace('_', ' ')}" for outcome, rows in funnel)
    home = _short(workspace.home)
    option = (
        ""
        if home == Path(os.environ.get("TRINOS_HOME", DEFAULT_HOME))
        else f" --home {shlex.quote(str(home))}"
    )
    lines = [
        "",
        *(["These posts are invented, and the figures say nothing about any real city."] if invented else []),
        f"Rows     {sum(rows for _, rows in funnel):,} read = {outcomes}",
        f"Cells    {cells - withheld:,} city-months published, {withheld:,} withheld as too thin",
        f"Topics   {len(topics)}; the largest:" if topics else f"Topics   none. {note}",
        *(f"         {share:4.0%}  {label}" for share, label in topics[:_TOPICS_SHOWN]),
        f"Report   {home / 'public' / 'report.html'}",
        f'Query    trinos sql{option} "select * from city_month_polarity"',
    ]
    return "\n".join(lines)


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
