"""NPMI and C_v as gensim defines them (Röder et al., 2015), with the whole post as the window."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

_EPSILON = 1e-12  # gensim's.


class Coherence(NamedTuple):
    """One value for each topic."""

    npmi: NDArray[np.float64]
    c_v: NDArray[np.float64]


def term_presence(counts: csr_matrix) -> csc_matrix:
    """1 where a post uses a term: the reference that `coherence` reads."""
    return csc_matrix(counts > 0, dtype=np.int32)


def coherence(ranked: NDArray[np.intp], presence: csc_matrix) -> Coherence:
    """Score the (topic, rank) terms. A term in no post scores -1 with the others; gensim gives infinity."""
    terms, places = np.unique(ranked, return_inverse=True)
    places = places.reshape(ranked.shape)
    columns = presence[:, terms]
    together = (columns.T @ columns).toarray()[places[:, :, None], places[:, None, :]] / presence.shape[0]
    alone = np.einsum("kii->ki", together)
    by_chance = alone[:, :, None] * alone[:, None, :]
    with np.errstate(divide="ignore"):
        npmi = np.log((together + _EPSILON) / by_chance) / -np.log(together + _EPSILON)
    npmi[by_chance == 0] = -1
    whole = npmi.sum(axis=1, keepdims=True)
    cosines = (npmi * whole).sum(axis=2) / (np.linalg.norm(npmi, axis=2) * np.linalg.norm(whole, axis=2))
    pairs = ~np.eye(ranked.shape[1], dtype=bool)
    return Coherence(npmi[:, pairs].mean(axis=1), cosines.mean(axis=1))
