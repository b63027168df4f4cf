"""The topics of posts under a fitted model. Nothing is random, and each row is worked out alone."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.counts import as_counts
from trinos.topics.lanes import LANES, aligned_zeros, load, padded, repeat, store, total

_ROUNDS = 8
_BATCH_POSTS = 20_000


class TopicModel(Protocol):
    """Any fitted LDA."""

    components_: NDArray[np.float64]  # (topic, term) weights, all positive.
    doc_topic_prior_: NDArray[np.float64]  # Alpha, one value a topic.


class Fitted(TopicModel, Protocol):
    """An LDA that can be continued."""

    topic_word_prior_: float  # Eta, which is part of every weight.


def token_counts(model: Fitted) -> NDArray[np.float64]:
    """Tokens by (topic, term): the weights without the prior."""
    return np.maximum(model.components_ - model.topic_word_prior_, 0)


def term_probabilities(components: NDArray[np.float64]) -> NDArray[np.float64]:
    """P(term | topic), as (topic, term)."""
    return components / components.sum(axis=1, keepdims=True)


class Inference:
    """Zero-order collapsed variational inference (Asuncion et al., 2009) with the topics held fixed."""

    def __init__(self, model: TopicModel) -> None:
        self._prior = model.doc_topic_prior_
        n_topics, self._n_terms = model.components_.shape
        width = padded(n_topics)
        self._alpha = aligned_zeros(width, np.float32)
        self._alpha[:n_topics] = self._prior
        self._likelihoods = aligned_zeros(self._n_terms * width, np.float32)
        by_term = term_probabilities(model.components_).T
        self._likelihoods.reshape(-1, width)[:, :n_topics] = by_term / by_term.max(axis=1, keepdims=True)

    def topic_tokens(self, counts: csr_matrix) -> NDArray[np.float32]:
        """The expected number of tokens by (post, topic). `counts` comes from `as_counts`."""
        if counts.shape[1] != self._n_terms:
            raise ValueError(f"The counts have {counts.shape[1]} terms, but the model has {self._n_terms}.")
        width, starts = len(self._alpha), counts.indptr.astype(np.int64)
        expected = aligned_zeros(counts.shape[0] * width, np.float32)
        shares = aligned_zeros((np.diff(starts).max(initial=0) + 1) * width, np.float32)
        terms = counts.indices.astype(np.int32, copy=False)
        _infer(starts, terms, counts.data, self._likelihoods, self._alpha, shares, expected)
        return expected.reshape(-1, width)[:, : len(self._prior)]

    def topic_shares(self, counts: csr_matrix) -> NDArray[np.float64]:
        """P(topic | post), as (post, topic). A post with no terms gets the prior."""
        weights = self.topic_tokens(counts) + self._prior
        return weights / weights.sum(axis=1, keepdims=True)


def assign_topics(model: TopicModel, counts: Any, *, threads: int = 1) -> NDArray[np.int32]:
    """The topic that holds most of each post's tokens, or -1 for a post with no terms."""
    counts, inference = as_counts(counts), Inference(model)
    topics = np.empty(counts.shape[0], np.int32)

    def assign(first: int) -> None:
        batch = slice(first, first + _BATCH_POSTS)
        topics[batch] = inference.topic_tokens(counts[batch]).argmax(axis=1)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(assign, range(0, len(topics), _BATCH_POSTS)))
    topics[np.diff(counts.indptr) == 0] = -1
    return topics


@njit(cache=True, nogil=True, error_model="numpy")
def _infer(
    starts: NDArray[np.int64],
    terms: NDArray[np.int32],
    uses: NDArray[np.int32],
    likelihoods: NDArray[np.float32],
    alpha: NDArray[np.float32],
    shares: NDArray[np.float32],
    expected: NDArray[np.float32],
) -> None:
    """Share each token among the topics by P(term | topic) (alpha + the shares of the post's other tokens).

    All of a post's tokens move at once, so the order of its terms favours none. `shares` is scratch: the
    post's sums from the last round, then a row for each of its terms.
    """
    width = len(alpha)
    for post in range(len(starts) - 1):
        start, end, sums = starts[post], starts[post + 1], post * width
        for cell in range(0, (end - start + 1) * width, LANES):
            store(shares, cell, repeat(0))
        for _ in range(_ROUNDS):
            for first in range(0, width, LANES):
                store(shares, first, load(expected, sums + first))
                store(expected, sums + first, repeat(0))
            for entry in range(start, end):
                own, term, mass = (entry - start + 1) * width, terms[entry] * width, repeat(0)
                for first in range(0, width, LANES):
                    others = load(shares, first) - load(shares, own + first)
                    weights = load(likelihoods, term + first) * (others + load(alpha, first))
                    store(shares, own + first, weights)
                    mass = mass + weights
                scale = repeat(np.float32(1) / total(mass))
                for first in range(0, width, LANES):
                    share = load(shares, own + first) * scale
                    store(shares, own + first, share)
                    store(expected, sums + first, load(expected, sums + first) + share * repeat(uses[entry]))
