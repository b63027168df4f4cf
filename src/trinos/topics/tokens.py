"""A count matrix laid out as the sampler reads it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.lanes import LANES

_LIMIT = 10_000_000  # The kernel holds term numbers and a post's own counts as float32, exact up to 2**24.
_CHUNK_POSTS = 4096 * LANES  # Bounds the memory that laying out takes.


class Tokens(NamedTuple):
    """Blocks of LANES posts of similar length. Each step through a block holds one token of each post."""

    terms: NDArray[np.uint32]  # (step, lane), flat. A post that has ended is padded with `n_terms`.
    block_starts: NDArray[np.int64]  # Places in `terms`; the last is its end.
    lengths: NDArray[np.int64]  # Tokens in each post that has any.
    n_terms: int


def lay_out(counts: csr_matrix) -> Tokens:
    """Expand integer counts into tokens."""
    lengths = np.asarray(counts.sum(axis=1), dtype=np.int64).ravel()
    if lengths.max(initial=0) > _LIMIT:
        raise ValueError(f"Row {lengths.argmax()} has over {_LIMIT:,} tokens. Split it into shorter rows.")
    if counts.shape[1] > _LIMIT:
        raise ValueError(f"The counts have over {_LIMIT:,} terms. Leave out the rarest.")
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    lengths = lengths[order]
    block_starts = np.concatenate([[0], np.cumsum(lengths[::LANES] * LANES)])
    terms = np.full(block_starts[-1], counts.shape[1], np.uint32)
    for first in range(0, len(order), _CHUNK_POSTS):
        posts = np.arange(first, min(first + _CHUNK_POSTS, len(order)))
        rows, owners = counts[order[posts]], np.repeat(posts, lengths[posts])
        # Each post starts at a different token, so that similar posts seldom bring one term to one step.
        steps = (np.arange(len(owners)) + owners) % lengths[owners]
        places = block_starts[owners // LANES] + steps * LANES + owners % LANES
        terms[places] = np.repeat(rows.indices, rows.data)
    return Tokens(terms, block_starts, lengths, counts.shape[1])
