"""Retrain the polarity classifier, give every analysed post a polarity, and say how good it is."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.labels.retraining import STARTER, retrain
from trinos.polarity.evaluation import confusion, curves, scores, term_strengths
from trinos.polarity.starter_data import CLASSES
from trinos.progress import log
from trinos.public import MIN_TERM_AUTHORS
from trinos.workbench import build, open_workbench, read_tokens, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def train_polarity(home: Path) -> None:
    workspace = Workspace(home)
    trained = retrain(workspace)
    used, waiting = trained.used.sum(), (~trained.used).sum()
    learned_from = f"starter data and {used:,} of your labels" if used else "starter data"
    measurements = trained.measurements()
    with open_workbench(workspace) as db:
        tokens = read_tokens(db)
        chances = trained.model.predict(tokens)
        polarity = pa.array(CLASSES).take(chances.argmax(axis=1))
        posts = pa.table({"position": np.arange(len(tokens), dtype=np.int32), "polarity": polarity})
        store(db, "post_polarity", _with_chances(posts, chances))

        store(db, "held_out_labels", _with_chances(trained.labels, trained.held_out))
        build(db, "polarity/calibration_sample")
        db.register("term_strengths", term_strengths(trained.model, tokens, MIN_TERM_AUTHORS))
        build(db, "polarity/classifier_terms", learned_from=learned_from, min_authors=MIN_TERM_AUTHORS)
        for measure in (scores, confusion, curves):
            tables = [_measured_on(name, measure(*found)) for name, found in measurements.items()]
            store(db, f"classifier_{measure.__name__}", pa.concat_tables(tables))
    left_out = f" ({waiting:,} labels left out: they made it worse)" if waiting else ""
    log.info(f"Polarity: {len(tokens):,} posts classified, learning from {learned_from}{left_out}")


def _with_chances(table: pa.Table, chances: NDArray[np.float64]) -> pa.Table:
    for name, column in zip(CLASSES, chances.T, strict=True):
        table = table.append_column(f"p_{name}", pa.array(column))
    return table


def _measured_on(name: str, table: pa.Table) -> pa.Table:
    table = table.append_column("measured_on", pa.repeat(name, len(table)))
    return table.append_column("real_posts", pa.repeat(name != STARTER, len(table)))
