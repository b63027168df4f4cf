"""From the topics and term counts to what changes over time, and to the other methods' tables."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from prefect import task
from prefect.cache_policies import NO_CACHE
from scipy.sparse import csr_matrix, load_npz
from sklearn.preprocessing import normalize

from trinos.database import Connection
from trinos.progress import log
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.tasks.cluster import fitting_jobs
from trinos.topics.clustered import ClusteredTopics, clustered_topics
from trinos.topics.dynamic import DynamicTopics, dynamic_topics
from trinos.topics.methods import Lda, Lsa, lsa, nmf, repeatably
from trinos.topics.similarity import term_links
from trinos.workbench import append, build, open_workbench
from trinos.workspace import Workspace

_TERMS_KEPT = 30
_DIMENSIONS = 100
_LSA_POSTS = 20_000
_NMF_POSTS = 10_000
_LINKED_TERMS = 1000


@task(cache_policy=NO_CACHE)
def find_trends(home: Path) -> None:
    """Follow the topics' terms from month to month, and find rising and related terms."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    with open_workbench(workspace) as db:
        build(db, "trends/rising_terms")
        db.execute(read_sql("trends/create_trend_tables"))
        if not workspace.topic_model.exists():
            return
        log.info("Following topics through the months")
        with np.load(workspace.topic_model) as saved:
            static, ids = Lda(saved["components"], saved["alpha"], float(saved["eta"])), saved["topic_ids"]
        positions, months = db.execute(read_sql("trends/monthly_posts")).fetchnumpy().values()
        counts = load_npz(workspace.term_counts)
        _store_posts(db, counts)
        counts = counts[positions]
        k, seed = len(ids), settings.seed
        with fitting_jobs(settings) as run, repeatably(), ThreadPoolExecutor(settings.threads) as pool:
            spaces = pool.submit(lsa, counts, _DIMENSIONS, seed, max_posts=_LSA_POSTS)
            dynamic = pool.submit(dynamic_topics, counts, months, static, seed, run=run)
            clustered = pool.submit(clustered_topics, counts, months, k, seed, run=run)
            parts = pool.submit(nmf, counts, k, seed, max_posts=_NMF_POSTS)
        _store_dynamic(db, dynamic.result(), ids)
        _store_clustered(db, clustered.result())
        _store_space(db, space := spaces.result())
        factors = {"nmf": normalize(parts.result(), "l1"), "lsa": space.vectors.T[:k]}
        for method, components in factors.items():
            _append_terms(db, "method_terms", "component", csr_matrix(components.clip(min=0)), method=method)


def _store_posts(db: Connection, counts: csr_matrix) -> None:
    starts = np.append(0, counts.data.cumsum())[counts.indptr]
    term_ids = pa.LargeListArray.from_arrays(starts, counts.indices.repeat(counts.data))
    append(db, "post_terms", pa.table({"position": np.arange(len(term_ids)), "term_ids": term_ids}))


def _store_dynamic(db: Connection, model: DynamicTopics, ids: NDArray[np.int64]) -> None:
    for month in model.states:
        _append_terms(db, "topic_month_terms", "topic_id", model.used_terms(month), ids, month=_date(month))


def _store_clustered(db: Connection, model: ClusteredTopics) -> None:
    for month in np.unique(model.months).tolist():
        tokens = model.components(month)
        _append_terms(db, "cluster_month_terms", "cluster", normalize(tokens, "l1"), month=_date(month))
        shares = np.asarray(tokens.sum(axis=1)).ravel() / tokens.sum()
        rows = {"cluster": np.arange(len(shares)) + 1, "month": [_date(month)] * len(shares), "share": shares}
        append(db, "cluster_months", pa.table(rows))


def _store_space(db: Connection, space: Lsa) -> None:
    vectors = pa.FixedSizeListArray.from_arrays(space.vectors.ravel(), space.vectors.shape[1])
    append(
        db,
        "term_vectors",
        pa.table({"term_id": np.arange(len(vectors)), "idf": space.idf, "vector": vectors}),
    )
    [authors] = db.execute("select authors from model_terms").fetchnumpy().values()
    common = np.sort(np.argsort(-authors, kind="stable")[:_LINKED_TERMS])
    term, other, similarity = term_links(space.vectors[common])
    append(
        db,
        "term_links",
        pa.table({"term_id": common[term], "other_id": common[other], "similarity": similarity}),
    )


def _append_terms(
    db: Connection,
    table: str,
    key: str,
    weights: csr_matrix,
    ids: NDArray[np.int64] | None = None,
    **same: object,
) -> None:
    """Add each row's heaviest terms, under its id or else its number from 1."""
    cells = weights.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    ranks = np.arange(cells.nnz) - weights.indptr[cells.row[order]] + 1
    kept = order[ranks <= _TERMS_KEPT]
    rows = {
        key: cells.row[kept] + 1 if ids is None else ids[cells.row[kept]],
        "rank": ranks[ranks <= _TERMS_KEPT],
        "term_id": cells.col[kept],
        "weight": cells.data[kept],
    }
    append(db, table, pa.table(rows | {name: pa.repeat(value, len(kept)) for name, value in same.items()}))


def _date(month: int) -> date:
    return np.datetime64(month, "M").item()
