"""What the warehouse remembers of topics: ids, terms, names and lineage.

A run writes its rows under its own id, and they count only once it has published.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from trinos.database import transaction
from trinos.sql import read_sql
from trinos.text.roots import find_again
from trinos.topics.identity import Event
from trinos.topics.methods import Lda
from trinos.topics.profiles import Profile, tabulate
from trinos.topics.storage import Stored, load_topics
from trinos.topics.warm import Past
from trinos.warehouse import open_warehouse
from trinos.workbench import append, open_warehouse_with_workbench
from trinos.workspace import Workspace

_SMALL_PRIOR = 0.05


@dataclass(frozen=True)
class History:
    """The last published topics. Its lists run in step."""

    run_id: int  # Of the run in progress.
    next_id: int
    names: dict[int, str]
    ids: list[int]
    profiles: list[Profile]
    stability: list[float | None]
    stored: Stored | None  # None if their model's file is lost.

    def past(self, terms: list[str], keys: NDArray[np.uint32]) -> Past:
        """Their model beside today's terms and posts. Without its file, a sketch from their top terms."""
        named = np.isin(self.ids, list(self.names))
        if stored := self.stored:
            unchanged = terms == stored.terms and np.array_equal(keys, stored.post_keys)
            seen = np.isin(keys, stored.post_keys, kind="sort")
            return Past(stored.model, find_again(terms, stored.terms), seen, named, unchanged)
        tokens, earlier = tabulate(self.profiles)
        sketch = Lda(tokens + _SMALL_PRIOR, np.full(len(tokens), _SMALL_PRIOR), _SMALL_PRIOR)
        return Past(sketch, find_again(terms, earlier), np.ones(len(keys), bool), named)


def recall_topics(workspace: Workspace) -> History:
    """Read the last published topics, and drop what older and unpublished runs left."""
    with open_warehouse(workspace) as db:
        db.execute(read_sql("topics/prune"))
        [(run_id, last_run, next_id)] = db.execute(read_sql("topics/counters")).fetchall()
        names = dict(db.execute("select topic_id, name from topic_names").fetchall())
        rows = db.sql("from topic_profiles order by place").to_arrow_table().to_pydict()
    kept = workspace.topic_model_of(last_run)
    for path in set(workspace.topic_models.glob("*")) - {kept}:
        path.unlink()
    stored = load_topics(kept)
    if stored and stored.topic_ids != rows["topic_id"]:
        stored = None
    profiles = [dict(zip(*pair, strict=True)) for pair in zip(rows["terms"], rows["tokens"], strict=True)]
    return History(run_id, next_id, names, rows["topic_id"], profiles, rows["stability"], stored)


def record_topics(
    workspace: Workspace,
    run_id: int,
    ids: list[int],
    profiles: list[Profile],
    stability: list[float | None],
    events: list[Event],
) -> None:
    topics = {
        "run_id": [run_id] * len(ids),
        "topic_id": ids,
        "place": range(len(ids)),
        "terms": [list(profile) for profile in profiles],
        "tokens": [list(profile.values()) for profile in profiles],
        "stability": stability,
    }
    lineage = [{"run_id": run_id, **event._asdict()} for event in events]
    with open_warehouse(workspace) as db, transaction(db):
        append(db, "topic_profiles", pa.table(topics))
        append(db, "topic_lineage", pa.Table.from_pylist(lineage))


def copy_lineage(workspace: Workspace) -> None:
    """Into the workbench, for the release."""
    with open_warehouse_with_workbench(workspace) as db:
        db.execute(read_sql("topics/copy_lineage"))
