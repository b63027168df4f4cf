"""One pass of exact collapsed Gibbs sampling. The caller owns the memory, the seed and the loop.

A token of term w in post d, once taken out of the counts, gets topic k with probability proportional to

    (n_wk + eta) (n_dk + alpha_k) / (n_k + V eta).

Every draw changes n_k, which would make each token wait for the one before it. So a topic is proposed with
a floor in place of the divisor, and accepted with probability floor / divisor; after a refusal, which is
rare, it is drawn with the true divisor. Both ways give the distribution above. Neighbouring tokens come from
different posts, so the processor works on several at once.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from trinos.topics.lanes import LANES, add_at, count_below, last, load, prefetch, repeat, running_sum, store

Counts = NDArray[np.int32]
Floats = NDArray[np.float32]

_LOOK_AHEAD = 12  # Tokens between asking for a term's counts and needing them.


@njit(inline="always")
def _uniforms(state: np.uint64) -> tuple[np.uint64, np.float32, np.float32]:
    """SplitMix64: the next state, and two independent values in (0, 1]."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    unit = np.float32(2.0**-24)
    return (
        state,
        np.float32((np.int64(bits >> np.uint64(40))) + 1) * unit,
        np.float32((np.int64(bits) & 0xFFFFFF) + 1) * unit,
    )


@njit(cache=True, nogil=True, error_model="numpy")
def resample(
    terms: NDArray[np.uint32],
    slots: NDArray[np.uint8],
    block_starts: NDArray[np.int64],
    topics: NDArray[np.uint16],
    term_counts: Counts,
    post_counts: Counts,
    totals: NDArray[np.int64],
    alpha: Floats,
    eta: float,
    eta_sum: float,
    scratch: Floats,
    stride: int,
    state: np.uint64,
) -> None:
    width = len(alpha)
    n_topics = len(totals)
    scale, partial, exact = scratch[:width], scratch[width : 2 * width + LANES], scratch[2 * width + LANES :]
    for block in range(len(block_starts) - 1):
        start, end = block_starts[block], block_starts[block + 1]
        for cell in range(len(post_counts)):
            post_counts[cell] = 0
        for token in range(np.uint64(start), np.uint64(end)):
            post_counts[np.uint64(slots[token] * width + topics[token])] += 1
        for begin in range(start, end, stride):
            for topic in range(n_topics):
                scale[topic] = np.float32(1) / np.float32(max(totals[topic] - stride, 0) + eta_sum)
            for token in range(np.uint64(begin), np.uint64(min(begin + stride, end))):
                term, post, old = terms[token] * width, slots[token] * width, np.int64(topics[token])
                ahead = terms[min(token + np.uint64(_LOOK_AHEAD), np.uint64(len(terms) - 1))] * width
                totals[np.uint64(old)] -= 1
                weights = 0
                while True:
                    state, pick, accept = _uniforms(state)
                    columns = repeat(0)
                    for first in range(0, width, LANES):
                        prefetch(term_counts, ahead + first)
                        in_term = add_at(term_counts, term + first, first, old, -1) + repeat(eta)
                        in_post = add_at(post_counts, post + first, first, old, -1) + load(alpha, first)
                        columns = columns + in_term * in_post * load(scratch, weights + first)
                        store(partial, first, columns)
                    sums = running_sum(columns)
                    target = repeat(pick * last(sums))
                    lane = count_below(sums, target)
                    store(partial, width, target - (sums - columns))
                    new = lane
                    for first in range(0, width - LANES, LANES):
                        new += LANES * (partial[np.uint64(first + lane)] < partial[np.uint64(width + lane)])
                    if new < n_topics and (
                        weights
                        or accept * scale[np.uint64(new)] * np.float32(totals[np.uint64(new)] + eta_sum) <= 1
                    ):
                        break
                    for topic in range(n_topics):
                        exact[topic] = np.float32(1) / np.float32(totals[topic] + eta_sum)
                    weights, old = 2 * width + LANES, -1
                for first in range(0, width, LANES):
                    add_at(term_counts, term + first, first, new, 1)
                    add_at(post_counts, post + first, first, new, 1)
                totals[np.uint64(new)] += 1
                topics[token] = new


@njit(cache=True, nogil=True)
def count_terms(terms: NDArray[np.uint32], topics: NDArray[np.uint16], counts: Counts, width: int) -> None:
    """Add each token to counts[term * width + topic]."""
    for token in range(len(terms)):
        counts[terms[token] * width + topics[token]] += 1


@njit(cache=True, nogil=True)
def tally_posts(
    slots: NDArray[np.uint8],
    block_starts: NDArray[np.int64],
    topics: NDArray[np.uint16],
    post_counts: Counts,
    width: int,
    fuller: NDArray[np.int64],
) -> None:
    """Add to fuller[k, n] the posts that have more than n tokens in topic k."""
    for block in range(len(block_starts) - 1):
        for cell in range(len(post_counts)):
            post_counts[cell] = 0
        for token in range(block_starts[block], block_starts[block + 1]):
            cell = slots[token] * width + topics[token]
            fuller[topics[token], post_counts[cell]] += 1
            post_counts[cell] += 1
