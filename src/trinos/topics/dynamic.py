"""Topics whose terms drift from month to month.

In month t, topic k's terms have a Dirichlet prior of

    eta + near × (its tokens in months t - 1 and t + 1) + far × (its tokens in all other months).

With both ties at 1 this is plain LDA; with both at 0 the months are independent. Each round learns the
ties, then samples all months at once, each under the other months' counts from the round before.
"""

from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix, csr_matrix

from trinos.topics.chain import Chain
from trinos.topics.inference import Fitted
from trinos.topics.jobs import IN_TURN, Map
from trinos.topics.methods import Lda
from trinos.topics.months import Month, split_months

_ROUNDS = 3
_PASSES = 5
_MAX_POSTS = 200_000
_MIN_POSTS_FOR_ALPHA = 500
_MIN_TOPIC_TOKENS = 30
_TOKENS_FOR_TIES = 50_000
# The weights of a month's own, near and far tokens that are tried.
_TIES = np.array([(1, *pair) for pair in combinations_with_replacement(0.5 ** np.arange(10), 2)])


class MonthState(NamedTuple):
    """One month's chain between rounds."""

    topics: NDArray[np.uint16]
    alpha: NDArray[np.float64]
    term_counts: csr_matrix  # Tokens by (the corpus's term, topic).


class DynamicTopics:
    """The static model's topics, in the same order, in any month."""

    def __init__(self, static: Fitted, states: dict[int, MonthState], random: np.random.Generator):
        self.states, self.eta, self._alpha = states, static.topic_word_prior_, static.doc_topic_prior_
        self._nothing = csr_matrix(static.components_.T.shape, dtype=np.int32)
        self._all = sum((state.term_counts for state in states.values()), self._nothing).toarray()
        self._totals = self._all.sum(axis=0)
        self.ties = self._likeliest_ties(random)

    def in_month(self, month: int) -> Lda:
        """A month with no posts has its prior."""
        prior, _ = self.prior(month, np.arange(len(self._all)))
        alpha = self.states[month].alpha if month in self.states else self._alpha
        return Lda((prior + self._own(month).toarray()).T + self.eta, alpha, self.eta)

    def used_terms(self, month: int) -> csr_matrix:
        """P(term | topic) as (topic, term), kept only where the month's own posts bear it out."""
        own, of_term, of_topic = self._cells(month)
        weights = (_weigh(self.ties, of_term) + self.eta) / (_weigh(self.ties, of_topic) + self._eta_sum)
        kept = of_topic[0] >= _MIN_TOPIC_TOKENS
        return csr_matrix((weights[kept], (own.col[kept], own.row[kept])), own.shape[::-1])

    def prior(self, month: int, terms: NDArray[np.intp]) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """What the other months add to eta: by (term, topic) for these terms, and by topic for all."""
        _, near, far = self.ties
        close = (near - far) * self._beside(month) - far * self._own(month)
        prior = (
            self._all[terms].astype(np.float32) * np.float32(far) + close[terms].astype(np.float32).toarray()
        )
        return prior.clip(min=0), far * self._totals + _by_topic(close)

    def _likeliest_ties(self, random: np.random.Generator) -> NDArray[np.float64]:
        """Those under which a token's term is likeliest, given its topic and all the other tokens."""
        rate, drawn = _TOKENS_FOR_TIES / max(self._totals.sum(), _TOKENS_FOR_TIES), [np.zeros((6, 0))]
        for own, *counts in map(self._cells, self.states):
            drawn.append(np.vstack(counts).repeat(random.binomial(own.data, rate), axis=1))
        of_term, of_topic = np.split(np.hstack(drawn), 2)
        fits = [
            np.log(
                (_weigh(ties, of_term) - 1 + self.eta) / (_weigh(ties, of_topic) - 1 + self._eta_sum)
            ).sum()
            for ties in _TIES
        ]
        return _TIES[np.argmax(fits)]

    def _cells(self, month: int) -> tuple[coo_matrix, NDArray[np.float64], NDArray[np.float64]]:
        """The month's non-zero counts; then the own, near and far tokens of each one's term, and topic."""
        own, beside = self._own(month).tocoo(), self._beside(month)
        near, here, close = np.ravel(beside[own.row, own.col]), _by_topic(own), _by_topic(beside)
        of_term = np.array([own.data, near, self._all[own.row, own.col] - own.data - near], float)
        return own, of_term, np.array([here, close, self._totals - here - close])[:, own.col]

    def _own(self, month: int) -> csr_matrix:
        return self.states[month].term_counts if month in self.states else self._nothing

    def _beside(self, month: int) -> csr_matrix:
        return self._own(month - 1) + self._own(month + 1)

    @property
    def _eta_sum(self) -> float:
        return self.eta * len(self._all)


def dynamic_topics(
    counts: csr_matrix, months: NDArray[np.int64], static: Fitted, seed: int = 0, *, run: Map = IN_TURN
) -> DynamicTopics:
    """Let a fitted model's topics drift. `months` numbers each post's month."""
    split, random = split_months(counts, months, _MAX_POSTS, seed), np.random.default_rng(seed)
    job = partial(_start, static)
    for _ in range(1 + _ROUNDS):
        states = zip(split, run(job, split, random.spawn(len(split))), strict=True)
        model = DynamicTopics(static, {month.number: state for month, state in states}, random)
        job = partial(_resample, model)
    return model


def _start(static: Fitted, month: Month, random: np.random.Generator) -> MonthState:
    """Place the month's tokens in the static model's topics."""
    eta, n_terms = static.topic_word_prior_, static.components_.shape[1]
    prior = (static.components_[:, month.columns].T - eta).astype(np.float32, order="C").clip(min=0)
    chain = Chain(month.tokens, static.doc_topic_prior_, random)
    chain.restart(np.append(prior.argmax(axis=1), 0).astype(np.uint16)[month.tokens.terms])
    return _sample(chain, month, prior, static.components_.sum(axis=1) - eta * n_terms, eta, n_terms)


def _resample(model: DynamicTopics, month: Month, random: np.random.Generator) -> MonthState:
    state = model.states[month.number]
    chain = Chain(month.tokens, state.alpha, random)
    chain.restart(state.topics.copy())
    prior, mass = model.prior(month.number, month.columns)
    return _sample(chain, month, prior, mass, model.eta, state.term_counts.shape[0])


def _sample(
    chain: Chain,
    month: Month,
    prior: NDArray[np.float32],
    mass: NDArray[np.float64],
    eta: float,
    n_terms: int,
) -> MonthState:
    unused, learn_alpha = n_terms - len(month.columns), len(month.tokens.lengths) >= _MIN_POSTS_FOR_ALPHA
    chain.run_under(prior, mass + eta * unused, [eta] * _PASSES, learn_alpha)
    terms, topics = chain.term_counts.nonzero()
    cells = (chain.term_counts[terms, topics], (month.columns[terms], topics))
    return MonthState(chain.topics, chain.alpha, csr_matrix(cells, (n_terms, len(chain.alpha))))


def _weigh(ties: NDArray[np.float64], counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.einsum("a,ac->c", ties, counts)  # Not BLAS, whose rounding depends on its threads.


def _by_topic(term_counts: csr_matrix) -> NDArray[np.float64]:
    return np.asarray(term_counts.sum(axis=0), float).ravel()
