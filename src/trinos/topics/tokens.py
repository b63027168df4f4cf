"""A count matrix laid out as the sampler reads it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

BLOCK_POSTS = 32  # Their topic counts are rebuilt on each visit, and fit in the processor's first cache.
_CHUNK_POSTS = 4096 * BLOCK_POSTS  # Bounds the memory that sorting takes.


@dataclass(frozen=True)
class Tokens:
    """The posts that have terms, in blocks. A block lists each post's first token, then each one's second…"""

    terms: NDArray[np.uint32]
    slots: NDArray[np.uint8]  # Each token's post, numbered within its block.
    block_starts: NDArray[np.int64]  # Ends with the number of tokens.
    lengths: NDArray[np.int64]  # Tokens in each post.
    n_terms: int


def post_lengths(counts: csr_matrix) -> NDArray[np.int64]:
    """The number of tokens in each row."""
    return np.asarray(counts.sum(axis=1), dtype=np.int64).ravel()


def lay_out(counts: csr_matrix) -> Tokens:
    """Expand integer counts into tokens."""
    lengths = post_lengths(counts)
    lengths = lengths[lengths > 0]
    starts = np.concatenate([[0], np.cumsum(lengths)])
    terms = np.repeat(counts.indices.astype(np.uint32), counts.data)
    slots = np.empty(len(terms), np.uint8)
    for first in range(0, len(lengths), _CHUNK_POSTS):
        end = min(first + _CHUNK_POSTS, len(lengths))
        span = slice(starts[first], starts[end])
        posts = np.repeat(np.arange(first, end), lengths[first:end])
        places = np.arange(span.start, span.stop) - starts[posts]
        order = np.argsort(starts[posts - posts % BLOCK_POSTS] + places, kind="stable")
        terms[span], slots[span] = terms[span][order], posts[order] % BLOCK_POSTS
    return Tokens(terms, slots, np.append(starts[:-1:BLOCK_POSTS], len(terms)), lengths, counts.shape[1])
