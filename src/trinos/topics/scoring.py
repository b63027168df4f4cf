"""One way to score any topic model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csc_matrix, csr_matrix
from sklearn.preprocessing import normalize

from trinos.topics.coherence import coherence
from trinos.topics.inference import Inference, TopicModel, term_probabilities
from trinos.topics.ranking import top_terms


class TermScores(NamedTuple):
    """Of a model's ten top terms for each topic."""

    npmi: float
    c_v: float
    diversity: float  # The share of them that are distinct.


def score_terms(components: NDArray[np.float64], presence: csc_matrix) -> TermScores:
    """Score any (topic, term) weights against `term_presence` of the reference posts."""
    ranked = top_terms(components)
    npmi, c_v = coherence(ranked, presence)
    return TermScores(float(npmi.mean()), float(c_v.mean()), len(np.unique(ranked)) / ranked.size)


def split_tokens(counts: csr_matrix, random: np.random.Generator) -> tuple[csr_matrix, csr_matrix]:
    """Deal each token at random to the half that a model is shown or the half that it must predict."""
    shown = counts.copy()
    shown.data = random.binomial(counts.data, 0.5).astype(np.int32)
    shown.eliminate_zeros()
    return shown, counts - shown


def perplexity(model: TopicModel, shown: csr_matrix, hidden: csr_matrix) -> float:
    """Of the `hidden` tokens of unseen posts, given their `shown` ones. NaN if none is hidden."""
    if not hidden.nnz:
        return float("nan")
    return float(np.exp(-np.average(np.log(predict(model, shown, hidden)), weights=hidden.data)))


def predict(model: TopicModel, shown: csr_matrix, hidden: csr_matrix) -> NDArray[np.float64]:
    """The probability of each stored entry of `hidden`, given the same post's `shown` terms."""
    shares = Inference(model).topic_shares(shown).T
    cells = hidden.tocoo()
    probabilities = np.zeros(cells.nnz)
    for in_posts, of_terms in zip(shares, term_probabilities(model.components_), strict=True):
        probabilities += in_posts[cells.row] * of_terms[cells.col]
    return probabilities


def similarities(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """The cosine between each topic of one model and each of another, over the same terms."""
    # Not a BLAS product, whose rounding depends on its threads.
    return np.einsum("av,bv->ab", normalize(first), normalize(second)).clip(max=1)


def stability(components: NDArray[np.float64], others: list[NDArray[np.float64]]) -> NDArray[np.float64]:
    """Each topic's mean cosine with its one-to-one match in other fits of the same size. NaN with none."""
    matched = [
        cosines[linear_sum_assignment(cosines, maximize=True)]
        for cosines in (similarities(components, other) for other in others)
    ]
    return np.mean(matched, axis=0) if matched else np.full(len(components), np.nan)
