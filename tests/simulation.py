"""Invented cities whose true shares are known, put through the product's own summaries.

Authors are uneven: six in ten post once, and a few post hundreds of times. Each has a leaning and a favourite
topic, which decide half of their posts. Half come back the next month, and some post in several cities.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.special import softmax

from trinos.database import connect
from trinos.polarity.starter_data import CLASSES
from trinos.tasks.summarise import build_figures
from trinos.workbench import build, store

TOPIC_SHARES = np.array([0.25, 0.2, 0.15, 0.12, 0.1, 0.08, 0.06, 0.04])


@dataclass(frozen=True)
class Classifier:
    """What a classifier said of some labelled posts. An invented post gets the answer of one of its class."""

    labels: np.ndarray
    chances: np.ndarray

    @classmethod
    def invented(cls, skill=1.0):
        """Overconfident, and too fond of the neutral class. With a skill of 1 it is right on about 60%."""
        labels = np.arange(30_000) % 3
        noise = np.random.default_rng(0).normal(size=(len(labels), 3))
        return cls(labels, softmax(2 * (skill * np.eye(3)[labels] + noise + [0, 0.4, 0]), axis=1))

    def answer(self, rng, truth):
        counts = np.bincount(self.labels)
        place = counts.cumsum()[truth] - 1 - rng.integers(counts[truth])
        return self.chances[np.argsort(self.labels, kind="stable")[place]]

    def classified(self, shares):
        said = np.eye(3)[self.chances.argmax(axis=1)]
        return shares @ np.array([said[self.labels == label].mean(axis=0) for label in range(3)])


def invent(rng, shares, authors, classifier, labels=0):
    """Posts for true `shares` of shape (cities, months, 3). `authors` is one count, or one for each city."""
    cities, months, _ = shares.shape
    authors = np.broadcast_to(authors, cities)
    # Each city draws on twice as many people as post in a month, and shares a tenth of them with the next.
    starts = np.cumsum(1.8 * authors).astype(int) - (1.8 * authors).astype(int)
    people = starts[-1] + 2 * authors.max()
    activity, leanings = rng.zipf(2, people).clip(max=300), rng.random((2, people))
    cells = [
        (np.full(count, city), np.full(count, month), start + rng.choice(2 * count, count, replace=False))
        for city, (start, count) in enumerate(zip(starts, authors, strict=True))
        for month in range(months)
    ]
    city, month, voice = np.concatenate(cells, axis=1)
    city, month, voice = (np.repeat(column, activity[voice]) for column in (city, month, voice))
    mood, subject = np.where(
        rng.random((2, len(voice))) < 0.5, leanings[:, voice], rng.random((2, len(voice)))
    )
    truth = (mood[:, None] > shares.cumsum(axis=2)[city, month, :2]).sum(axis=1)
    return {
        "city": city,
        "month": month,
        "voice": voice,
        "truth": truth,
        "topic": np.searchsorted(TOPIC_SHARES.cumsum()[:-1], subject),
        "chances": classifier.answer(rng, truth),
        "weight": draw(rng, 1 / activity[voice], labels),
    }


def draw(rng, share, size):
    """Each post's weight in a priority sample, as `trinos labels sample` draws it, or zero."""
    priority = rng.random(len(share)) / share
    cutoff = np.partition(priority, size)[size]
    return np.where(priority < cutoff, np.maximum(1, share * cutoff), 0)


def summarised(posts, db=None, change=None):
    """A database with the summaries of these posts. `change` is SQL to run on their tables first.

    Cities are named by their numbers, and month 0 is January 2020. A topic of -1 is none.
    """
    db = db or connect()
    columns = {name: values for name, values in posts.items() if name != "chances"}
    columns |= {f"p_{name}": posts["chances"][:, place] for place, name in enumerate(CLASSES)}
    columns |= {"position": np.arange(len(posts["city"])), "said": posts["chances"].argmax(axis=1)}
    store(db, "invented", pa.table(columns))
    db.execute(f"""
        create or replace view analysed_posts as
        select position, city::varchar as city, voice, true as has_author,
            ('2020-01-01'::date + to_months(invented.month::integer))::date as month
        from invented;
        create or replace view post_polarity as
        select position, {list(CLASSES)}[said + 1] as polarity, columns('^p_') from invented;
        create or replace view calibration_sample as
        select position, {list(CLASSES)}[truth + 1] as label, weight, columns('^p_')
        from invented where weight > 0;
        create or replace view post_topics as
        select position, topic + 1 as topic_id from invented where topic >= 0;
        create or replace table topics as
        select distinct topic_id, 'topic ' || topic_id as label from post_topics;
        create or replace table months as
        select distinct month, 1::double as coverage, ['files'] as collections, false as partial
        from analysed_posts;
    """)
    if change:
        db.execute(change)
    build(db, "clean/cells")
    build_figures(db)
    return db


def with_net(shares):
    return np.concatenate([shares, shares[..., 2:] - shares[..., :1]], axis=-1)


def polarity_figures(db):
    """Value, low and high before withholding, each (cities, months, the three shares and net)."""
    rows = db.sql("""
        select city, value, low, high from polarity_estimates join cells on side = cell
        where city is not null order by city::integer, month, measure = 'net', measure
    """).fetchnumpy()
    return [rows[name].reshape(len(set(rows["city"])), -1, 4) for name in ("value", "low", "high")]


def covered(db, shares, classifier):
    """How often each interval holds the true share if calibrated, or the classified one if counted."""
    [(method,)] = db.execute("select method from calibration").fetchall()
    target = with_net(shares if method == "calibrated" else classifier.classified(shares))
    _, low, high = polarity_figures(db)
    return ((low <= target) & (target <= high)).mean(axis=(0, 1))
