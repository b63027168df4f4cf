"""One pass of exact collapsed Gibbs sampling. The caller owns the memory, the seed and the loop.

A token of term w in post d, once taken out of the counts, gets topic k with probability proportional to

    (n_wk + eta) (n_dk + alpha_k) / (n_k + V eta).

Tokens are drawn one after another, but a topic is first proposed for LANES of them at once, each from a
different post. Two things in a proposal can be out of date when its turn comes:

- n_k. The proposal uses a floor that n_k cannot pass, and is accepted with probability floor / divisor.
- n_wk, if a token of the same term has just moved. Then the proposal is ignored.

Without an accepted proposal, the topic is drawn from the formula itself. Either way it has that distribution.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy import float32, uint64
from numpy.typing import NDArray

from trinos.topics.lanes import (
    COLUMNS,
    LANES,
    aligned_zeros,
    as_bits,
    load,
    lowest_bit,
    padded,
    prefetch,
    repeat,
    store,
    transpose,
    where,
)
from trinos.topics.tokens import Tokens


class Scratch(NamedTuple):
    """The working memory of `resample`."""

    in_post: NDArray[np.float32]  # n_dk, as (topic, lane).
    sums: NDArray[np.float32]  # n_wk, then the running sum of the weights, as (topic, lane).
    scale: NDArray[np.float32]  # 1 / floor, by topic.
    picks: NDArray[np.float32]  # By lane: the uniform value that picks a proposal, and later the term.
    accepts: NDArray[np.float32]  # By lane: the uniform value that accepts the proposal.
    drawn: NDArray[np.float32]  # By lane: the topic proposed.
    rows: NDArray[np.intp]  # By lane: where the term's counts start.
    moved_at: NDArray[np.int32]  # By term: the last step at which one of its tokens changed topic.


def new_scratch(n_topics: int, n_terms: int) -> Scratch:
    """Memory for one pass."""
    width = padded(n_topics)
    return Scratch(
        in_post=aligned_zeros(width * LANES, float32),
        sums=aligned_zeros(width * LANES, float32),
        scale=aligned_zeros(width, float32),
        picks=aligned_zeros(LANES, float32),
        accepts=aligned_zeros(LANES, float32),
        drawn=aligned_zeros(LANES, float32),
        rows=np.zeros(LANES, np.intp),
        moved_at=np.full(n_terms + 1, -1, np.int32),
    )


@njit(cache=True, nogil=True, error_model="numpy")
def resample(
    tokens: Tokens,
    topics: NDArray[np.uint16],
    term_counts: NDArray[np.int32],
    totals: NDArray[np.int64],
    alpha: NDArray[np.float32],
    eta: float,
    stride: int,
    seed: np.uint64,
    scratch: Scratch,
    unit: int,
) -> None:
    """Draw each token's topic anew, keeping the counts in step.

    `term_counts` is n_wk as (term, padded topic), flat, with a spare row for padding. `totals` is n_k.
    One floor serves `stride` tokens, a multiple of LANES. Indices are unsigned where Numba would otherwise
    test for a negative one. A token counts as `unit` in n_wk, n_k and eta, so that they can include a prior
    in fractions of a token.
    """
    terms, block_starts, _, n_terms = tokens
    in_post, sums, scale, picks, accepts, drawn, rows, moved_at = scratch
    n_topics, width, eta_sum = len(totals), len(scale), eta * n_terms
    zero, one, reach = repeat(0), repeat(1), stride * unit
    certain = 0.0  # Any proposal is accepted with at least this probability.
    for block in range(len(block_starts) - 1):
        start, end = block_starts[block], block_starts[block + 1]
        for topic in range(n_topics):
            store(in_post, topic * LANES, zero)
        for token in range(uint64(start), uint64(end)):
            in_post[uint64(topics[token] * LANES) + token % uint64(LANES)] += float32(terms[token] < n_terms)

        for step in range(start, end, LANES):
            if step % stride == 0:
                least = totals[0]
                for topic in range(n_topics):
                    scale[topic] = float32(1) / float32(max(totals[topic] - reach, 0) + eta_sum)
                    least = min(least, totals[topic])
                floor = max(least - reach, 0) + eta_sum
                certain = floor / (floor + 2 * reach)
            for lane in range(LANES):
                bits = _random_bits(seed, 2 * step + lane)
                picks[lane], accepts[lane] = _uniform(bits), _uniform(bits >> uint64(32))
            for lane in range(LANES):
                rows[lane] = terms[uint64(step + lane)] * width
            for first in range(0, n_topics, COLUMNS):
                transpose(term_counts, rows, first, sums)
            ahead = min(step + LANES, len(terms) - LANES)
            for first in range(0, n_topics, LANES):
                for lane in range(LANES):
                    prefetch(term_counts, terms[uint64(ahead + lane)] * width + first)

            # Take the tokens out of their posts' counts, and of the copy of their terms'.
            for lane in range(LANES):
                cell = uint64(topics[uint64(step + lane)] * LANES + lane)
                in_post[cell] -= float32(1)
                sums[cell] -= float32(unit)

            # Propose.
            leaving, mass = load(topics, step), zero
            for topic in range(n_topics):
                n_dk, n_wk = load(in_post, topic * LANES), load(sums, topic * LANES)
                mass = mass + (n_wk + repeat(eta)) * (n_dk + repeat(alpha[topic])) * repeat(scale[topic])
                store(sums, topic * LANES, mass)
            target, proposed = mass * load(picks, 0), zero
            for topic in range(n_topics - 1):
                proposed = proposed + where(load(sums, topic * LANES) < target, one, zero)
            store(drawn, 0, proposed)

            # Settle in turn, skipping tokens that keep their topic whatever the others do.
            these, copies = load(terms, step), zero
            store(picks, 0, these)
            for lane in range(LANES):
                copies = copies + where(these == repeat(picks[lane]), one, zero)
            doubtful = as_bits(one < copies) | as_bits(repeat(certain) < load(accepts, 0))
            unsettled = (~as_bits(proposed == leaving) | doubtful) & as_bits(these < repeat(n_terms))
            while unsettled:
                lane = lowest_bit(unsettled)
                unsettled &= unsettled - 1
                token, row = uint64(step) + lane, uint64(rows[lane])
                term, old, new = terms[token], topics[token], np.uint32(drawn[lane])
                term_counts[row + old] -= unit
                totals[old] -= unit
                if moved_at[term] == step or accepts[lane] * scale[new] * (totals[new] + eta_sum) > 1:
                    whole = 0.0
                    for topic in range(n_topics):
                        in_term = (term_counts[row + uint64(topic)] + eta) / (totals[topic] + eta_sum)
                        whole += in_term * (in_post[uint64(topic * LANES) + lane] + alpha[topic])
                        sums[topic] = whole
                    limit = float32(whole) * _uniform(_random_bits(seed, 2 * step + LANES + np.int64(lane)))
                    new = np.uint32(0)
                    while sums[new] < limit:
                        new = np.uint32(new + 1)
                term_counts[row + new] += unit
                totals[new] += unit
                topics[token] = new
                moved_at[uint64(term if new != old else n_terms)] = step
            for lane in range(LANES):
                in_post[uint64(topics[uint64(step + lane)] * LANES + lane)] += float32(1)


@njit(inline="always")
def _random_bits(seed: np.uint64, place: int | np.int64) -> np.uint64:
    """One value of the SplitMix64 sequence."""
    bits = seed + uint64(place) * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@njit(inline="always")
def _uniform(bits: np.uint64) -> np.float32:
    """A value in (0, 1], from the lowest 24 bits."""
    return float32(np.int32(bits & uint64(0xFFFFFF)) + 1) * float32(2.0**-24)


@njit(cache=True, nogil=True)
def count_terms(
    tokens: Tokens, topics: NDArray[np.uint16], term_counts: NDArray[np.int32], width: int
) -> None:
    """Add each token to n_wk."""
    for token in range(len(topics)):
        term_counts[tokens.terms[token] * width + topics[token]] += 1


@njit(cache=True, nogil=True)
def tally_posts(
    tokens: Tokens, topics: NDArray[np.uint16], in_post: NDArray[np.int32], fuller: NDArray[np.int64]
) -> None:
    """Add to fuller[k, n] the posts that have more than n tokens in topic k. `in_post` is scratch."""
    terms, block_starts, _, n_terms = tokens
    for block in range(len(block_starts) - 1):
        for cell in range(len(in_post)):
            in_post[cell] = 0
        for token in range(uint64(block_starts[block]), uint64(block_starts[block + 1])):
            if terms[token] < n_terms:
                place = uint64(topics[token] * LANES) + token % uint64(LANES)
                fuller[topics[token], uint64(in_post[place])] += 1
                in_post[place] += 1
