"""The names that the user gives to topics."""

import unicodedata
from typing import NamedTuple

from trinos.errors import TrinosError
from trinos.results import open_results
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

LONGEST_NAME = 100


class Topic(NamedTuple):
    topic_id: int
    label: str
    share: float
    npmi: float
    stability: float | None
    top_terms: str


def published_topics(workspace: Workspace) -> list[Topic]:
    """The largest first, under the names that they have now, which the release may not have yet."""
    with open_results(workspace) as results:
        rows = results.execute(
            "select topic_id, default_label, share, npmi, stability, top_terms from topics "
            "order by share desc, topic_id"
        ).fetchall()
        [(note,)] = results.execute("select message from runs order by run_id desc limit 1").fetchall()
    if not rows:
        raise TrinosError(f"{workspace.home} has no topics. {note}")
    with open_warehouse(workspace) as db:
        names = dict(db.execute("select topic_id, name from topic_names").fetchall())
    return [Topic(topic_id, names.get(topic_id, label), *rest) for topic_id, label, *rest in rows]


def name_topic(workspace: Workspace, topic_id: int, name: str) -> None:
    """An empty name gives the topic back its default label."""
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or any(unicodedata.category(letter) in {"Cc", "Cs"} for letter in name):
        raise TrinosError(f"A topic's name is plain text of at most {LONGEST_NAME} characters.")
    labels = {topic.topic_id: topic.label for topic in published_topics(workspace)}
    if topic_id not in labels:
        raise TrinosError(
            f"There is no topic {topic_id} now. `trinos topics list` shows the ids, "
            "and the table topic_lineage what became of earlier ones."
        )
    if namesakes := [other for other, label in labels.items() if label == name and other != topic_id]:
        raise TrinosError(f'Topic {namesakes[0]} is already called "{name}". Choose another name.')
    with open_warehouse(workspace) as db:
        if name:
            db.execute("insert or replace into topic_names values (?, ?)", [topic_id, name])
        else:
            db.execute("delete from topic_names where topic_id = ?", [topic_id])
