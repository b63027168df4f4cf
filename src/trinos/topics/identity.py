"""Which of today's topics are yesterday's."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trinos.topics.scoring import similarities

# Each half of a topic that is cut in two scores about 0.7, and topics with no term in common score 0.
SAME = 0.5
# Unrelated topics of real posts seldom score this.
AKIN = 0.35


class Event(NamedTuple):
    topic_id: int
    event: Literal["born", "continued", "split", "merged", "retired"]
    related_id: int | None = None  # The topic that it split from, or merged into.
    similarity: float | None = None


def follow_topics(
    before: NDArray[np.float64], after: NDArray[np.float64], ids: list[int], next_id: int
) -> tuple[list[int], list[Event]]:
    """The ids of the topics `after`, and what became of each. Both are (topic, term) over the same terms.

    Similarity is the Bhattacharyya coefficient, which one shared heavy term sways less than a cosine.
    The most similar pairs continue first. The other topics get ids from `next_id`, the largest first.
    """
    alike = similarities(np.sqrt(after), np.sqrt(before)) if ids else np.zeros((len(after), 0))
    alike[np.ix_(~after.any(axis=1), ~before.any(axis=1))] = 1  # An empty topic that stays empty.
    heirs: dict[int, int] = {}
    events = []
    for new, old in sorted(np.argwhere(alike >= SAME).tolist(), key=lambda pair: -alike[*pair]):
        if new not in heirs and ids[old] not in heirs.values():
            heirs[new] = ids[old]
            events.append(Event(ids[old], "continued", None, alike[new, old]))

    newcomers = [new for new in np.argsort(-after.sum(axis=1), kind="stable").tolist() if new not in heirs]
    for topic_id, new in enumerate(newcomers, start=next_id):
        heirs[new], closest = topic_id, alike[new].max(initial=0)
        split = closest >= AKIN
        events.append(
            Event(topic_id, "split", ids[alike[new].argmax()], closest) if split else Event(topic_id, "born")
        )
    for topic_id, scores in zip(ids, alike.T, strict=True):
        if topic_id not in heirs.values():
            merged = Event(topic_id, "merged", heirs[int(scores.argmax())], scores.max())
            events.append(merged if scores.max() >= AKIN else Event(topic_id, "retired"))
    return [heirs[new] for new in range(len(after))], sorted(events)
