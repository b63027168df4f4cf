"""From the term counts to the topics, their ids, and each post's main one."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from prefect import task
from prefect.cache_policies import NO_CACHE
from scipy.sparse import csr_matrix, load_npz

from trinos.database import Connection
from trinos.progress import log, progress
from trinos.public import MIN_TERM_AUTHORS
from trinos.settings import Settings, load_settings
from trinos.sql import read_sql
from trinos.tasks.cluster import fitting_jobs
from trinos.text.roots import roots
from trinos.topic_history import History, copy_lineage, recall_topics, record_topics
from trinos.topics import warm
from trinos.topics.identity import follow_topics
from trinos.topics.inference import assign_topics
from trinos.topics.profiles import Profile, default_labels, profile_topics, tabulate
from trinos.topics.storage import Stored, save_topics
from trinos.topics.sweep import Plan, Sweep, TooFewPosts, cold_sweep
from trinos.workbench import append, open_workbench
from trinos.workspace import Workspace

_TERMS_KEPT = 30
_RECIPE = {"word_forms", "stop_words", "k_values", "sweep_seeds", "seed", "lda"}
_TURNOVER = 0.5  # A full sweep is due when this share of its posts has come or gone.
_LEAST_SEEN = 0.1  # A model that knows less of the corpus is no place to start.


@task(cache_policy=NO_CACHE)
def train_topics(home: Path, full_sweep: bool = False) -> None:
    """Bring the last topics up to date, keep their ids, and give each post its topic."""
    workspace = Workspace(home)
    settings, history = load_settings(workspace), recall_topics(workspace)
    workspace.topic_model.unlink(missing_ok=True)
    counts = load_npz(workspace.term_counts)
    with open_workbench(workspace) as db:
        db.execute(read_sql("topics/create_topic_tables"))
        terms = db.sql("select term from model_terms").to_arrow_table()["term"].to_pylist()
        positions, keys = db.execute(read_sql("topics/training_posts")).fetchnumpy().values()
        usable = np.diff(counts.indptr)[positions] > 0
        training, keys = counts[positions[usable]], keys[usable]
        recipe = settings.model_dump_json(include=_RECIPE)
        past = history.past(terms, keys) if history.ids else None
        patience = -1 if full_sweep or not past else _patience(history.stored, past.seen, recipe)
        kind = "full" if patience < 0 else "nightly"
        try:
            sweep = _sweep(training, past, kind, settings)
        except TooFewPosts as reason:
            append(db, "topic_note", pa.table({"note": [str(reason)]}))
        else:
            append(db, "k_sweep", sweep.scores.append_column("kind", pa.repeat(kind, len(sweep.scores))))
            ids, model = _identify(workspace, db, sweep, terms, history, kind), sweep.model
            patience = round(_TURNOVER * len(keys)) if kind == "full" else patience
            stored = Stored(model, ids, terms, keys, recipe, patience)
            save_topics(stored, workspace.topic_model_of(history.run_id))
            alpha, eta = model.doc_topic_prior_, model.topic_word_prior_
            np.savez(workspace.topic_model, components=model.components_, topic_ids=ids, alpha=alpha, eta=eta)
            topics = assign_topics(model, counts, threads=settings.threads)
            placed = np.flatnonzero(topics >= 0)
            append(
                db, "post_topics", pa.table({"position": placed, "topic_id": np.take(ids, topics[placed])})
            )
    copy_lineage(workspace)


def _patience(stored: Stored | None, seen: NDArray[np.bool_], recipe: str) -> int:
    """How many more posts may come or go before a full sweep. Below zero, one is due."""
    if not stored or stored.recipe != recipe:
        return -1
    come, gone = (~seen).sum(), max(len(stored.post_keys) - seen.sum(), 0)
    return int(stored.patience - come - gone)


def _sweep(counts: csr_matrix, past: warm.Past | None, kind: str, settings: Settings) -> Sweep:
    log.info("Fitting topics" if kind == "full" else "Updating topics")
    with fitting_jobs(settings) as jobs:
        report = progress("Fitting topics", "fits")
        plan = Plan(settings.k_values, settings.sweep_seeds, settings.seed, settings.lda, jobs, report)
        if past and kind == "nightly":
            return warm.nightly_sweep(counts, past, plan)
        if past and past.seen.sum() > _LEAST_SEEN * len(past.seen) and (past.sources >= 0).any():
            return warm.full_sweep(counts, past, plan)
        return cold_sweep(counts, plan)


def _identify(
    workspace: Workspace, db: Connection, sweep: Sweep, terms: list[str], history: History, kind: str
) -> list[int]:
    """Give the topics their ids and labels, and put them on record."""
    profiles = profile_topics(sweep.model, terms)
    before, after = np.split(tabulate(history.profiles + profiles, roots)[0], [len(history.ids)])
    ids, events = follow_topics(before, after, history.ids, history.next_id)
    for event in events:
        if event.topic_id in history.names and event.event != "continued":
            into = f" into topic {event.related_id}" if event.related_id else ""
            log.info(f'Topic {event.topic_id}, "{history.names[event.topic_id]}", has {event.event}{into}')

    stability = pa.array(sweep.topic_stability, from_pandas=True).to_pylist()
    if kind == "nightly":  # Warm starts agree with each other, so they say nothing about it.
        stability = list(map(dict(zip(history.ids, history.stability, strict=True)).get, ids))
    record_topics(workspace, history.run_id, ids, profiles, stability, events)

    # Labels are public, so they may only use terms that are.
    public = db.execute("select authors from model_terms").fetchnumpy()["authors"] >= MIN_TERM_AUTHORS
    defaults = default_labels(sweep.model, terms, public, ids, history.names.values())
    topics = {
        "topic_id": ids,
        "label": list(map(history.names.get, ids, defaults)),
        "default_label": defaults,
        "npmi": sweep.topic_npmi,
        "stability": stability,
    }
    append(db, "topics", pa.table(topics))
    append(db, "topic_terms", _term_rows(sweep, ids, profiles))
    return ids


def _term_rows(sweep: Sweep, ids: list[int], profiles: list[Profile]) -> pa.Table:
    eta, totals = sweep.model.topic_word_prior_, sweep.model.components_.sum(axis=1)
    rows = [
        {"topic_id": topic_id, "rank": rank, "term": term, "weight": (profile[term] + eta) / total}
        for topic_id, profile, total in zip(ids, profiles, totals, strict=True)
        for rank, term in enumerate(list(profile)[:_TERMS_KEPT], start=1)
    ]
    return pa.Table.from_pylist(rows)
