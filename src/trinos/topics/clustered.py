"""Clustered LDA (Gropp et al., 2016): each month's own topics, grouped into topics of the whole period."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from trinos.topics.choice import POSTS_PER_TOPIC
from trinos.topics.jobs import IN_TURN, Map
from trinos.topics.lda import GibbsLda
from trinos.topics.methods import repeatably
from trinos.topics.months import Month, split_months

_PASSES = 100
_MAX_POSTS = 40_000
_MIN_POSTS = 100


class ClusteredTopics(NamedTuple):
    """One row for each local topic."""

    months: NDArray[np.int64]
    clusters: NDArray[np.intp]  # From 0, the largest first.
    term_counts: csr_matrix  # Its tokens, by term.

    def components(self, month: int | None = None) -> csr_matrix:
        """Tokens by (cluster, term), in one month or in all. A cluster that is absent has none."""
        members = self.clusters == np.arange(self.clusters.max(initial=-1) + 1)[:, None]
        if month is not None:
            members &= self.months == month
        return csr_matrix(members, dtype=float) @ self.term_counts


def clustered_topics(
    counts: csr_matrix, months: NDArray[np.int64], k: int, seed: int = 0, *, run: Map = IN_TURN
) -> ClusteredTopics:
    """Fit up to `k` topics in each month that has enough posts, and group them into `k`."""
    split = [m for m in split_months(counts, months, _MAX_POSTS, seed) if len(m.tokens.lengths) >= _MIN_POSTS]
    if not split:
        return ClusteredTopics(np.zeros(0, np.int64), np.zeros(0, np.intp), csr_matrix((0, counts.shape[1])))
    seeds = np.random.default_rng(seed).spawn(len(split))
    fits = list(run(partial(_local_topics, k, counts.shape[1]), split, seeds))
    local = vstack(fits, "csr")
    sizes = np.asarray(local.sum(axis=1)).ravel()
    with repeatably():
        grouping = KMeans(min(k, len(sizes)), n_init=5, random_state=seed)
        labels = grouping.fit_predict(normalize(local), sample_weight=sizes)
    places = np.argsort(np.argsort(-np.bincount(labels, sizes), kind="stable"))
    numbers = np.repeat([month.number for month in split], [fit.shape[0] for fit in fits])
    return ClusteredTopics(numbers, places[labels], local)


def _local_topics(k: int, n_terms: int, month: Month, random: np.random.Generator) -> csr_matrix:
    k = min(k, len(month.tokens.lengths) // POSTS_PER_TOPIC)
    model = GibbsLda(k, _PASSES, random).fit_tokens(month.tokens)
    tokens = csr_matrix(np.rint(model.components_ - model.topic_word_prior_))
    tokens = csr_matrix((tokens.data, month.columns[tokens.indices], tokens.indptr), (k, n_terms))
    return tokens[tokens.getnnz(axis=1) > 0]
