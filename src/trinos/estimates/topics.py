"""Topic shares, the mood on each topic, and what each topic adds to a difference in net."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from trinos.estimates.intervals import counted_share, differences, long_table
from trinos.estimates.roster import Floats, Moments, Numbers, Roster


def topic_tables(roster: Roster, topic: Numbers, topics: int, polarity: Numbers) -> tuple[pa.Table, pa.Table]:
    """A row for each side and topic, and a row for each pair and topic.

    `topic` is a number from 0, or `topics` for a post with none. Those posts get a row too, though no share.
    """
    posts = np.arange(len(topic) + 1)
    about, tone = (
        sparse.csr_array((values, topic, posts), (len(topic), topics + 1))
        for values in (np.ones(len(topic)), polarity / 2)
    )
    has_topic = (topic < topics).astype(float)[:, None]
    own = roster.own_means(sparse.csr_array(about * has_topic), has_topic)
    share = counted_share(own.moments)
    mood = roster.own_means(tone, about).moments
    sides = {"speakers": own.moments.authors, "authors": mood.authors}
    for end, shares, moods in zip(
        ("", "_low", "_high"), vars(share).values(), vars(counted_share(mood)).values(), strict=True
    ):
        sides |= {f"share{end}": shares, f"net{end}": 2 * moods - 1}
    pairs = differences(roster, own, share.value) | _drivers(
        roster, roster.own_means(about).moments, roster.own_means(tone).moments
    )
    return long_table("side", "topic", sides), long_table("pair", "topic", pairs)


def _drivers(roster: Roster, about: Moments, tone: Moments) -> dict[str, Floats]:
    """Kitagawa's decomposition. A side's net is the sum, over topics, of their size times their mood.

    Moods are measured from the pair's mean net, so a topic that grows with an ordinary mood adds nothing.
    """
    size = about.mean[[roster.first, roster.second]]
    net = 2 * tone.mean[[roster.first, roster.second]] - size
    part = net - size * net.sum(axis=2, keepdims=True).mean(axis=0)
    mood = part / np.where(size > 0, size, 1)
    return {
        "contribution": part[0] - part[1],
        "from_share": (size[0] - size[1]) * mood.mean(axis=0),
        "from_mood": (mood[0] - mood[1]) * size.mean(axis=0),
    }
