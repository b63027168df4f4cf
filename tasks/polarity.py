"""Retrain the polarity classifier, give every analysed post a polarity, and say how good it is."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray
from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.database import Connection
from trinos.labels.retraining import STARTER, retrain
from trinos.polarity.evaluation import confusion, curves, scores, term_strengths
from trinos.polarity.model import Model
from trinos.polarity.starter_data import CLASSES
from trinos.progress import log
from trinos.public import MIN_TERM_AUTHORS
from trinos.sql import read_sql
from trinos.workbench import append, build, open_workbench, read_tokens, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def train_polarity(home: Path) -> None:
    """Retrain, classify the posts that this model has not seen, and store its scores."""
    workspace = Workspace(home)
    trained = retrain(workspace)
    used, waiting = trained.used.sum(), (~trained.used).sum()
    learned_from = f"starter data and {used:,} of your labels" if used else "starter data"
    measurements = trained.measurements()
    with open_workbench(workspace) as db:
        _classify_new_posts(db, trained.model)
        build(db, "polarity/post_polarity", classes=CLASSES)
        [(posts,)] = db.execute("select count(*) from post_polarity").fetchall()

        store(db, "held_out_labels", _with_chances(trained.labels, trained.held_out))
        build(db, "polarity/calibration_sample")
        common = db.table("spelling_authors").filter(f"authors >= {MIN_TERM_AUTHORS}").to_arrow_table()
        db.register("term_strengths", term_strengths(trained.model, common["term"].combine_chunks()))
        build(db, "polarity/classifier_terms", learned_from=learned_from)
        for measure in (scores, confusion, curves):
            tables = [_measured_on(name, measure(*found)) for name, found in measurements.items()]
            store(db, f"classifier_{measure.__name__}", pa.concat_tables(tables))
    left_out = f" ({waiting:,} labels left out: they made it worse)" if waiting else ""
    log.info(f"Polarity: {posts:,} posts classified, learning from {learned_from}{left_out}")


def _classify_new_posts(db: Connection, model: Model) -> None:
    """Bring post_chances up to date. A post keeps its row while its text and the model stay as they are."""
    digest = xxhash.xxh3_64()
    for array in (*vars(model.vocabulary).values(), model.word_weights, model.mood_weights):
        digest.update(array.tobytes())
    db.execute(f"set variable model_key = {digest.intdigest()}")
    db.execute(read_sql("polarity/unclassified_posts"))
    posts, tokens, _ = read_tokens(db, "unclassified_posts")
    append(db, "post_chances", _with_chances(posts, model.predict(tokens)))


def _with_chances(table: pa.Table, chances: NDArray[np.float64]) -> pa.Table:
    for name, column in zip(CLASSES, chances.T, strict=True):
        table = table.append_column(f"p_{name}", pa.array(column))
    return table


def _measured_on(name: str, table: pa.Table) -> pa.Table:
    table = table.append_column("measured_on", pa.repeat(name, len(table)))
    return table.append_column("real_posts", pa.repeat(name != STARTER, len(table)))
