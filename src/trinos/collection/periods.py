"""The record of what collection did with each stretch of time."""

from dataclasses import asdict, dataclass, field
from typing import Literal
from uuid import uuid4

import pyarrow as pa

from trinos.database import transaction
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

Kind = Literal["listened", "paused", "gap", "searched", "skipped"]


@dataclass
class Period:
    """A row of the table collection_periods, whose migration describes the fields."""

    kind: Kind
    start: float
    end: float
    rule: str
    sample_rate: float = 1.0
    cause: str | None = None
    posts: int = 0
    period_id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def seconds(self) -> float:
        return self.end - self.start


def read_periods(workspace: Workspace) -> list[Period]:
    """Every period, earliest first."""
    if not workspace.warehouse.exists():
        return []
    with open_warehouse(workspace) as db:
        return [Period(*row) for row in db.execute(read_sql("collection/periods")).fetchall()]


def store_periods(workspace: Workspace, periods: list[Period]) -> None:
    """Add these periods, or bring them up to date."""
    with open_warehouse(workspace) as db, transaction(db):
        db.register("periods", pa.Table.from_pylist([asdict(period) for period in periods]))
        db.execute(read_sql("collection/store_periods"))
