"""Cosine neighbours among terms and posts in the LSA space."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from trinos.topics.methods import BATCH_POSTS, Lsa, repeatably
from trinos.topics.ranking import top_terms

_LINKS_A_TERM = 5
_MIN_SIMILARITY = 0.5


class Links(NamedTuple):
    """Each pair once, the earlier row first."""

    term: NDArray[np.intp]
    other: NDArray[np.intp]
    similarity: NDArray[np.float64]


def term_cosines(space: Lsa, query: csr_matrix) -> NDArray[np.float64]:
    """Between each term and the terms in one row of counts, taken together."""
    units = normalize(space.vectors.astype(float))
    return units @ normalize(query @ units)[0]


def post_cosines(space: Lsa, query: csr_matrix, counts: csr_matrix) -> NDArray[np.float64]:
    """Between each post and one row of counts, which may be a post's or hold a single term."""
    axes = normalize(space.vectors, axis=0) * space.idf[:, None]
    target = normalize(query @ axes)[0]
    batches = (counts[first : first + BATCH_POSTS] for first in range(0, counts.shape[0], BATCH_POSTS))
    return np.concatenate([normalize(batch @ axes) @ target for batch in batches])


def term_links(vectors: NDArray[np.float32]) -> Links:
    """The similar pairs of rows in which one is among the other's nearest."""
    units = normalize(vectors.astype(float))
    with repeatably():
        cosines = (units @ units.T).clip(max=1)
    np.fill_diagonal(cosines, -1)
    near = np.zeros(cosines.shape, bool)
    np.put_along_axis(near, top_terms(cosines, _LINKS_A_TERM), True, axis=1)
    term, other = np.nonzero(np.triu(near | near.T) & (cosines >= _MIN_SIMILARITY))
    return Links(term, other, cosines[term, other])
