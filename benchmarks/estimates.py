"""How far the shares are from the truth, and whether intervals and flags keep their word.

    python benchmarks/estimates.py DATA_DIR [error|real|coverage|alarms|power|speed] [RUNS]

Everything goes through the nightly run's own summaries, SQL included. The classifier learns from TASS 2020
and is applied to the TASS general corpus, another domain. Simulated posts get its answers to those posts.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from trinos.database import Connection, connect
from trinos.estimates.calibration import MEASURES
from trinos.labels.reading import read_labels
from trinos.polarity.starter_data import CLASSES
from trinos.polarity.training import Trainer
from trinos.tasks.summarise import build_figures
from trinos.text.cleaning import tokenise

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulation import TOPIC_SHARES, Classifier, covered, draw, invent, polarity_figures, summarised

CITIES, MONTHS, LABELS = 7, 5, 500
METHODS = {"counted": 0, "calibrated": LABELS}
_FALL = """
    select
        bool_or(flagged and comparison = 'previous_month')::integer,
        bool_or(flagged)::integer,
        any_value(difference) filter (comparison = 'previous_month')
    from changes
    where city = '0' and measure = 'net' and month = (select max(month) from months)"""


class Bench:
    def __init__(self, data: Path) -> None:
        self.folder = data / "labelled"
        self.training = _read(self.folder / "tass2020_train.tsv")
        self.model = Trainer(*self.training).fit()
        self.texts, labels = _read(self.folder / "tass_general_train.xml")
        self.classifier = Classifier(labels, self.model.predict(tokenise(self.texts)))
        self.shares = np.bincount(labels) / len(labels)
        self.db = connect()
        self.db.execute("set threads = 1")

    def error(self, runs: int = 30) -> None:
        """Ten cells of 500 posts a run, no post twice. The classifier also learns from the sample."""
        rng, labels, errors = np.random.default_rng(1), self.classifier.labels, []
        while len(errors) < runs:
            counts = np.array([rng.multinomial(500, rng.dirichlet(20 * self.shares)) for _ in range(10)])
            if (counts.sum(axis=0) > np.bincount(labels)).any():
                continue
            chosen = np.concatenate(
                [rng.choice(np.flatnonzero(labels == k), counts[:, k].sum(), replace=False) for k in range(3)]
            )
            city = np.repeat(np.tile(np.arange(10), 3), counts.T.ravel())
            weight = draw(rng, np.ones(len(chosen)), LABELS)
            retrained, out_of_fold = self._retrained(chosen, weight > 0)
            posts = {
                "city": city,
                "month": 0 * city,
                "voice": chosen,
                "topic": 0 * city,
                "truth": labels[chosen],
            }
            first = self.classifier.chances[chosen]
            figures = [
                polarity_figures(summarised({**posts, "chances": chances, "weight": used}, self.db))[0][
                    :, 0, :3
                ]
                for chances, used in [(first, 0 * weight), (retrained, 0 * weight), (out_of_fold, weight)]
            ]
            own = np.bincount(labels[chosen[weight > 0]]) / LABELS
            errors.append([100 * np.abs(shares - counts / 500).mean() for shares in (*figures, own)])
        names = ["counted", "counted, having learned the sample", "calibrated", "the sample's own shares"]
        means, spreads = np.mean(errors, axis=0), np.std(errors, axis=0) / runs**0.5
        for name, mean, spread in zip(names, means, spreads, strict=True):
            print(f"{name:36} {mean:.2f} ± {spread:.2f} points; calibrated is {means[2] / mean:.0%} of it")

    def real(self, runs: int = 30) -> None:
        """Cells as they come, where the classifier need not err alike. Their labels are the truth."""
        records = ElementTree.parse(self.folder / "tass_general_train.xml").findall("tweet")
        records = [record for record in records if record.findtext("content", "").strip()]
        months, users = (
            np.unique([record.findtext(tag, "")[:width] for record in records], return_inverse=True)[1]
            for tag, width in (("date", 7), ("user", None))
        )
        general, (texts, labels) = self.classifier, _read(self.folder / "tass2020_dev.tsv")
        corpus = np.repeat([0, 1], [len(months), len(labels)])
        both = Classifier(
            np.r_[general.labels, labels], np.r_[general.chances, self.model.predict(tokenise(texts))]
        )
        for name, month, voice, answers in [
            ("the five months of TASS general, by author", months, users, general),
            ("the same, each post an author", months, np.arange(len(months)), general),
            ("TASS general and TASS 2020 dev as two months", corpus, np.arange(len(corpus)), both),
        ]:
            _, row, repeats = np.unique([month, voice], axis=1, return_inverse=True, return_counts=True)
            share, classes = 1 / repeats[row], np.eye(3)[answers.labels]
            truth = np.array([np.average(classes, 0, share * (month == m)) for m in np.unique(month)])
            posts = {"city": 0 * month, "month": month, "voice": voice, "topic": 0 * month}
            posts |= {"truth": answers.labels, "chances": answers.chances}
            rng = np.random.default_rng(3)
            weights = [0 * share, *(draw(rng, share, LABELS) for _ in range(runs))]
            figures = [polarity_figures(summarised({**posts, "weight": w}, self.db)) for w in weights]
            value, low, high = np.moveaxis(figures, 1, 0)[:, :, 0, :, :3]
            error, inside = 100 * np.abs(value - truth), (low <= truth) & (truth <= high)
            own = np.mean([np.abs(np.average(classes, 0, w) - truth) for w in weights[1:]])
            print(
                f"{name}: the sample's own shares {100 * own:.1f}, "
                f"counted {error[0].mean():.1f} points, calibrated {error[1:].mean():.1f}; "
                f"its intervals hold the truth in {inside[1:].mean():.0%}"
            )

    def coverage(self, runs: int = 60) -> None:
        """Before withholding. True shares vary from cell to cell."""
        for name, authors, labels, rng in _settings((50, 100, 500)):
            found = []
            for _ in range(runs):
                shares = rng.dirichlet(20 * self.shares, (CITIES, MONTHS))
                db = self._simulate(rng, shares, authors, labels)
                target = shares if _calibrated(db) else self.classifier.classified(shares)
                found.append(
                    [*covered(db, shares, self.classifier), *_others_covered(db, target), _calibrated(db)]
                )
            titles = [*MEASURES, "topic share", "change in net", "withheld", "runs calibrated"]
            print(
                name,
                *(f"{title} {part:.1%}" for title, part in zip(titles, np.mean(found, axis=0), strict=True)),
                sep="; ",
            )

    def alarms(self, runs: int = 300) -> None:
        """Every cell has the same true shares."""
        for name, authors, labels, rng in _settings((50, 100, 500, (1000, 500, 300, 100, 60, 40, 30))):
            shares = np.tile(self.shares, (CITIES, MONTHS, 1))
            sql = "select bool_or(flagged)::integer, count(p_adjusted) from changes"
            found = [
                self._simulate(rng, shares, authors, labels).execute(sql).fetchall()[0] for _ in range(runs)
            ]
            alarmed, tests = np.mean(found, axis=0)
            print(f"{name}: {alarmed:.1%} of {runs} runs flag anything, among {tests:.0f} tests a run")

    def power(self, runs: int = 150) -> None:
        """One city's net falls by 30 points in the last month, between cells of 500 authors."""
        fall = np.array([0.15, 0, -0.15])
        negative, _, positive = self.classifier.classified(fall)
        for name, change, labels, grid in [
            ("counted, 30 points as classified", fall * 0.3 / (negative - positive), 0, (CITIES, MONTHS)),
            ("counted, 30 true points", fall, 0, (CITIES, MONTHS)),
            ("calibrated, 30 true points", fall, LABELS, (CITIES, MONTHS)),
            ("calibrated, 30 true points, those two cells alone", fall, LABELS, (1, 2)),
        ]:
            rng, shares = np.random.default_rng(2), np.tile(self.shares, (*grid, 1))
            shares[0, :-1] -= change / 2
            shares[0, -1] += change / 2
            shares[1:] = shares[0, 0]
            found = [
                self._simulate(rng, shares, 500, labels).execute(_FALL).fetchall()[0] for _ in range(runs)
            ]
            monthly, either, difference = np.nanmean(np.array(found, float), axis=0)
            print(
                f"{name}: flagged against the previous month in {monthly:.1%} of {runs} runs, "
                f"against it or the rest in {either:.1%}; reported as {100 * difference:.0f} points"
            )

    def speed(self, runs: int = 1) -> None:
        """50 cities over 40 months, with 8 topics."""
        for name, authors, labels, rng in _settings((500,)):
            posts = invent(rng, np.tile(self.shares, (50, 40, 1)), authors, self.classifier, labels)
            db, start = summarised(posts), time.perf_counter()
            for _ in range(runs):
                build_figures(db)
            print(f"{name}: {len(posts['city']):,} posts in {(time.perf_counter() - start) / runs:.1f} s")

    def _simulate(
        self, rng: np.random.Generator, shares: np.ndarray, authors: object, labels: int
    ) -> Connection:
        return summarised(invent(rng, shares, authors, self.classifier, labels), self.db)

    def _retrained(self, chosen: np.ndarray, sampled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chosen posts' probabilities, and the same with the sampled posts' taken out of fold."""
        texts, labels = self.training
        trainer = Trainer(
            [*texts, *(self.texts[post] for post in chosen[sampled])],
            [*labels, *self.classifier.labels[chosen[sampled]]],
        )
        chances = trainer.fit().predict(tokenise([self.texts[post] for post in chosen]))
        out_of_fold = chances.copy()
        out_of_fold[sampled] = trainer.held_out(np.ones(len(trainer.labels), bool))[len(texts) :]
        return chances, out_of_fold


def _read(path: Path) -> tuple[list[str], np.ndarray]:
    file = read_labels(path, {}, {})
    return [text or "" for text in file.texts], np.array([CLASSES.index(label) for label in file.labels])


def _settings(sizes: tuple[object, ...]) -> Iterator[tuple[str, object, int, np.random.Generator]]:
    for method, labels in METHODS.items():
        for seed, authors in enumerate(sizes):
            yield f"{method}, {authors} authors", authors, labels, np.random.default_rng([labels, seed])


def _calibrated(db: Connection) -> bool:
    return db.execute("select method from calibration").fetchall() == [("calibrated",)]


def _others_covered(db: Connection, target: np.ndarray) -> list[float]:
    """Coverage of topic shares and of month-to-month changes in net, and the part of the cells withheld."""
    [(topics,)] = db.execute(
        """select avg((?[topic + 1] between share_low and share_high)::integer)
        from topic_estimates join cells on side = cell where city is not null""",
        [TOPIC_SHARES.tolist()],
    ).fetchall()
    rows = db.sql("""
        select difference_low, difference_high from comparisons join polarity_differences using (pair)
        where comparison = 'previous_month' and city is not null and measure = 'net' order by city, month
    """).fetchnumpy()
    change = np.diff(target[..., 2] - target[..., 0], axis=1).ravel()
    [(withheld,)] = db.execute(
        "select count(withheld) / count(*) from polarity_shares where city is not null"
    ).fetchall()
    return [
        topics,
        ((rows["difference_low"] <= change) & (change <= rows["difference_high"])).mean(),
        withheld,
    ]


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]))
    for part in sys.argv[2:3] or ["error", "real", "coverage", "alarms", "power", "speed"]:
        print(f"\n{part}: {getattr(bench, part).__doc__}")
        getattr(bench, part)(*map(int, sys.argv[3:]))
