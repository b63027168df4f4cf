"""Topics whose terms drift from month to month.

In month t, topic k's terms have a Dirichlet prior of

    eta + near × (its tokens in months t - 1 and t + 1) + far × (its tokens in all other months).

With both ties at 1 this is plain LDA; with both at 0 the months are independent. Each round learns the
ties, then samples all months at once, each under the other months' counts from the round before.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.chain import Chain
from trinos.topics.jobs import Map
from trinos.topics.methods import Lda
from trinos.topics.months import Month, split_months

_ROUNDS = 3
_PASSES = 5
_MAX_POSTS = 200_000
_MIN_POSTS_FOR_ALPHA = 500
_MIN_TOPIC_TOKENS = 30
_TIES = np.geomspace(1, 2**-9, 10)
_TOKENS_FOR_TIES = 50_000


class MonthState(NamedTuple):
    """One month's chain between rounds."""

    topics: NDArray[np.uint16]
    alpha: NDArray[np.float64]
    term_counts: csr_matrix  # Tokens by (the corpus's term, topic).


@dataclass(frozen=True)
class DynamicTopics:
    """The topics are those of the static model that it started from, in the same order."""

    states: dict[int, MonthState]  # By month.
    eta: float
    near: float = 1
    far: float = 1

    def in_month(self, month: int) -> Lda:
        state = self.states[month]
        prior, _ = self.prior(month, np.arange(state.term_counts.shape[0]))
        return Lda((prior + state.term_counts.toarray()).T.astype(float) + self.eta, state.alpha, self.eta)

    def used_terms(self, month: int) -> csr_matrix:
        """P(term | topic), kept only where the month's own posts bear it out."""
        own, beside, others, totals = self._cells(month)
        whole = self._weigh(*totals) + self.eta * own.shape[0]
        weights = (self._weigh(own.data, beside, others) + self.eta) / whole[own.col]
        kept = totals[0][own.col] >= _MIN_TOPIC_TOKENS
        return csr_matrix((weights[kept], (own.col[kept], own.row[kept])), own.shape[::-1])

    def prior(self, month: int, terms: NDArray[np.intp]) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """What the other months add to eta: by (term, topic) for these terms, and by topic for all."""
        own, beside = self.states[month].term_counts, self._beside(month)
        close = ((self.near - self.far) * beside - self.far * own).astype(np.float32)
        prior = (self._all[terms] * np.float32(self.far) + close[terms].toarray()).clip(min=0)
        return prior, self._weigh(0, *self._totals(own, beside)[1:])

    def tied(self, random: np.random.Generator) -> "DynamicTopics":
        """With the ties under which a token's term is likeliest, given its topic and all other tokens."""
        rate = min(1, _TOKENS_FOR_TIES / self._all_totals.sum())
        parts = []
        for month in self.states:
            own, beside, others, totals = self._cells(month)
            cells = np.array([own.data - 1, beside, others, *(total[own.col] for total in totals)])
            parts.append(cells.repeat(random.binomial(own.data, rate), axis=1))
        of_term, of_topic = np.split(np.hstack(parts), 2)
        eta_sum = self.eta * len(self._all)

        def likelihood(model: DynamicTopics) -> float:
            terms, topics = model._weigh(*of_term) + self.eta, model._weigh(*of_topic) - 1 + eta_sum
            return np.log(terms / topics).sum()

        pairs = combinations_with_replacement(_TIES.tolist(), 2)
        return max((DynamicTopics(self.states, self.eta, *ties) for ties in pairs), key=likelihood)

    def _weigh(self, own: "Counts", beside: "Counts", others: "Counts") -> NDArray[np.float64]:
        return np.asarray(own + self.near * beside + self.far * others)

    def _cells(self, month: int):
        """The month's non-zero counts; those of its neighbours and of the rest there; all three by topic."""
        own, beside = self.states[month].term_counts, self._beside(month)
        cells = own.tocoo()
        near = np.asarray(beside[cells.row, cells.col]).ravel()
        return cells, near, self._all[cells.row, cells.col] - cells.data - near, self._totals(own, beside)

    def _totals(self, own: csr_matrix, beside: csr_matrix) -> list[NDArray[np.float64]]:
        here, near = (np.asarray(counts.sum(axis=0), float).ravel() for counts in (own, beside))
        return [here, near, self._all_totals - here - near]

    def _beside(self, month: int) -> csr_matrix:
        nothing = csr_matrix(self._all.shape, dtype=np.int32)
        return sum((self.states[m].term_counts for m in (month - 1, month + 1) if m in self.states), nothing)

    @cached_property
    def _all(self) -> NDArray[np.float32]:
        return sum(state.term_counts for state in self.states.values()).astype(np.float32).toarray()

    @cached_property
    def _all_totals(self) -> NDArray[np.float64]:
        return self._all.sum(axis=0, dtype=np.float64)


def dynamic_topics(
    counts: csr_matrix, months: NDArray[np.int64], static: Lda, seed: int = 0, *, run: Map = map
) -> DynamicTopics:
    """Let a fitted model's topics drift. `months` numbers each post's month."""
    split, random = split_months(counts, months, _MAX_POSTS, seed), np.random.default_rng(seed)
    numbers, eta = [month.number for month in split], static.topic_word_prior_
    states = run(partial(_start, static), split, random.spawn(len(split)))
    for _ in range(_ROUNDS):
        model = DynamicTopics(dict(zip(numbers, states, strict=True)), eta).tied(random)
        states = run(partial(_resample, model), split, random.spawn(len(split)))
    return DynamicTopics(dict(zip(numbers, states, strict=True)), eta).tied(random)


def _start(static: Lda, month: Month, random: np.random.Generator) -> MonthState:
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
