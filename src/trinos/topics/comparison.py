"""Every method on the same posts, terms and number of topics, through the sweep's scores."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.clustered import clustered_topics
from trinos.topics.dynamic import DynamicTopics, dynamic_topics
from trinos.topics.lda import GibbsLda
from trinos.topics.methods import lsa, nmf, repeatably, variational_lda
from trinos.topics.scoring import perplexity, score_terms
from trinos.topics.sweep import prepare_trial, split_posts

# Each takes counts, months, K and a seed, and gives an LDA, one for each month, or (topic, term) weights.
Method = Callable[[csr_matrix, NDArray[np.int64], int, int], Any]


def _gibbs(counts: csr_matrix, _: NDArray[np.int64], k: int, seed: int) -> GibbsLda:
    return GibbsLda(k, random_state=seed).fit(counts)


METHODS: dict[str, Method] = {
    "gibbs": _gibbs,
    "dynamic": lambda counts, months, k, seed: dynamic_topics(
        counts, months, _gibbs(counts, months, k, seed), seed
    ),
    "clustered": lambda *arguments: clustered_topics(*arguments).components().toarray(),
    "nmf": lambda counts, _, k, seed: nmf(counts, k, seed),
    "lsa": lambda counts, _, k, seed: lsa(counts, k, seed).vectors.T,
    "variational": lambda counts, _, k, seed: variational_lda(counts, k, seed),
}


class Scores(NamedTuple):
    """NaN where a score is not defined."""

    npmi: float
    c_v: float
    diversity: float
    perplexity: float
    seconds: float


class Comparison:
    """One split of a corpus into posts to learn from and posts to score on."""

    def __init__(self, counts: csr_matrix, months: NDArray[np.int64], seed: int = 0) -> None:
        self._trial = prepare_trial(counts, seed)
        self.training = split_posts(counts, seed)[0][:, self._trial.columns >= 0]
        self.months, held_out = split_posts(months, seed)
        self._held_out_months = held_out[: self._trial.shown.shape[0]]
        GibbsLda(2, 5).fit(np.ones((2, 2)))  # Compiling the kernels is no method's time.

    def run(self, method: Method, k: int, seed: int = 0) -> Scores:
        """Fit on one thread, and score."""
        with repeatably():
            start = time.process_time()
            model = method(self.training, self.months, k, seed)
            seconds = time.process_time() - start
        return Scores(*self.score(model), seconds)

    def score(self, model: Any) -> tuple[float, float, float, float]:
        trial = self._trial
        if isinstance(model, DynamicTopics):
            return self._score_months(model)
        if not isinstance(model, np.ndarray):
            surprise = perplexity(model, trial.shown, trial.hidden)
            return *score_terms(model.components_, trial.reference), surprise
        if not len(model):
            return np.nan, np.nan, np.nan, np.nan
        return *score_terms(model, trial.reference), np.nan

    def _score_months(self, model: DynamicTopics) -> tuple[float, float, float, float]:
        """Term scores are means over months, weighed by their posts."""
        trial, terms, surprise = self._trial, np.zeros(3), 0.0
        for month in np.union1d(self.months, self._held_out_months).tolist():
            lda, posts = model.in_month(month), self._held_out_months == month
            terms += np.array(score_terms(lda.components_, trial.reference)) * np.mean(self.months == month)
            if tokens := trial.hidden[posts].sum():
                surprise += tokens * np.log(perplexity(lda, trial.shown[posts], trial.hidden[posts]))
        npmi, c_v, diversity = terms.tolist()
        return npmi, c_v, diversity, float(np.exp(surprise / trial.hidden.sum()))
