"""From the term counts to the topics, and each post's main one."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from prefect import task
from prefect.cache_policies import NO_CACHE
from scipy.sparse import load_npz

from trinos.database import Connection
from trinos.progress import log, progress
from trinos.public import MIN_TERM_AUTHORS
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.topics.inference import assign_topics, term_probabilities
from trinos.topics.ranking import distinctive_terms, top_terms
from trinos.topics.sweep import Sweep, TooFewPosts, sweep_topics
from trinos.workbench import append, open_workbench
from trinos.workspace import Workspace

_TERMS_KEPT = 30


@task(cache_policy=NO_CACHE)
def train_topics(home: Path, full_sweep: bool = False) -> None:
    """Sweep the number of topics, keep the best fit and give each post its topic."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    counts = load_npz(workspace.term_counts)
    workspace.topic_model.unlink(missing_ok=True)
    with open_workbench(workspace) as db:
        db.execute(read_sql("topics/create_topic_tables"))
        log.info("Fitting topics")
        try:
            sweep = sweep_topics(
                counts[db.execute(read_sql("topics/training_posts")).fetchnumpy()["position"]],
                k_values=settings.k_values,
                seeds=settings.sweep_seeds,
                seed=settings.seed,
                threads=settings.threads,
                on_progress=progress("Fitting topics", "fits"),
            )
        except TooFewPosts as reason:
            append(db, "topic_note", pa.table({"note": [str(reason)]}))
            return
        append(db, "k_sweep", sweep.scores)
        # Topic 1 is the largest.
        ids = np.argsort(np.argsort(-sweep.model.components_.sum(axis=1), kind="stable")) + 1
        _describe(db, sweep, ids.tolist())
        model = sweep.model
        priors = {"alpha": model.doc_topic_prior_, "eta": model.topic_word_prior_}
        np.savez(workspace.topic_model, components=model.components_, topic_ids=ids, **priors)
        topics = assign_topics(sweep.model, counts, threads=settings.threads)
        positions = np.flatnonzero(topics >= 0)
        append(db, "post_topics", pa.table({"position": positions, "topic_id": ids[topics[positions]]}))


def _describe(db: Connection, sweep: Sweep, ids: list[int]) -> None:
    terms, authors = db.execute("select term, authors from model_terms").fetchnumpy().values()
    components = sweep.model.components_
    # Labels are public, so they may only use terms that are.
    labels = [
        ", ".join(terms[ranked[authors[ranked] >= MIN_TERM_AUTHORS]][:3]) or f"Topic {topic_id}"
        for topic_id, ranked in zip(ids, distinctive_terms(components, _TERMS_KEPT), strict=True)
    ]
    stability = pa.array(sweep.topic_stability, from_pandas=True)
    append(
        db,
        "topics",
        pa.table({"topic_id": ids, "label": labels, "npmi": sweep.topic_npmi, "stability": stability}),
    )

    ranked = top_terms(components, _TERMS_KEPT)
    rows = {
        "topic_id": np.repeat(ids, ranked.shape[1]),
        "rank": np.tile(np.arange(ranked.shape[1]) + 1, len(ids)),
        "term": terms[ranked].ravel(),
        "weight": np.take_along_axis(term_probabilities(components), ranked, axis=1).ravel(),
    }
    append(db, "topic_terms", pa.table(rows))
