"""The terms that stand for a topic. `components` is any model's (topic, term) weights."""

import numpy as np
from numpy.typing import NDArray

_RELEVANCE = 0.6  # The weight that readers did best with in Sievert and Shirley (2014).


def top_terms(components: NDArray[np.float64], count: int = 10) -> NDArray[np.intp]:
    """Each topic's heaviest terms as (topic, rank); in a tie the earlier column comes first.

    This is the ranking that is scored and published.
    """
    count = min(count, components.shape[1])
    ranked = np.empty((len(components), count), np.intp)
    for topic, weights in enumerate(components):
        heavy = np.flatnonzero(weights >= np.partition(weights, -count)[-count])
        ranked[topic] = heavy[np.argsort(-weights[heavy], kind="stable")[:count]]
    return ranked


def distinctive_terms(components: NDArray[np.float64], count: int = 3) -> NDArray[np.intp]:
    """Terms for labels, as (topic, rank): frequent in the topic, discounted by their use in the corpus."""
    return top_terms(components / components.sum(axis=0) ** (1 - _RELEVANCE), count)
