"""What a run shows in Prefect's UI: aggregates only, and as tables, whose cells are never markup."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prefect.artifacts import create_table_artifact
from prefect.context import FlowRunContext

from trinos.errors import Blocked
from trinos.results import open_results
from trinos.sql import read_sql
from trinos.workspace import Workspace

# Each has its query in sql/runs/artifacts.
_DESCRIPTIONS = {
    "cities": "Net polarity, from -1 to 1, by city and month.",
    "k_curve": "The score of each number of topics: NPMI times diversity.",
    "classifier_scores": "Polarity, out of fold. Scores on invented posts say nothing of real ones.",
    "failed_checks": "The quality checks that did not pass.",
}


@contextmanager
def leave_artifacts(home: Path) -> Iterator[None]:
    """After the block, show the published results, or the checks that stopped them."""
    try:
        yield
    except Blocked as error:
        _show("failed_checks", [{"outcome": "blocked", "description": str(error)}])
        raise
    with open_results(Workspace(home)) as db:
        for name in _DESCRIPTIONS:
            _show(name, db.sql(read_sql(f"runs/artifacts/{name}")).to_arrow_table().to_pylist())


def _show(name: str, rows: list[dict[str, Any]]) -> None:
    if FlowRunContext.get():
        key = name.replace("_", "-")
        create_table_artifact(rows or [{key: "none"}], key=key, description=_DESCRIPTIONS[name])
