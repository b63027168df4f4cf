import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.special import gammaln, softmax

from trinos.topics import GibbsLda
from trinos.topics.chain import Chain
from trinos.topics.counts import as_counts
from trinos.topics.kernel import new_scratch, resample
from trinos.topics.lanes import LANES, padded
from trinos.topics.tokens import lay_out

ETA = 0.4


def posterior(terms, posts, alpha, outside):
    """P(topics | terms) for every assignment, given `outside` tokens by (term, topic) that never move."""
    logs = []
    for topics in itertools.product(range(len(alpha)), repeat=len(terms)):
        in_term, in_post = outside.copy(), np.zeros((posts.max() + 1, len(alpha)))
        np.add.at(in_term, (terms, topics), 1)
        np.add.at(in_post, (posts, topics), 1)
        by_topic = gammaln(in_term + ETA).sum() - gammaln((in_term + ETA).sum(axis=0)).sum()
        logs.append(by_topic + gammaln(in_post + alpha).sum())
    return softmax(logs)


@pytest.mark.parametrize(
    ("rows", "alpha", "outside"),
    [
        pytest.param([[2, 1, 0], [0, 1, 1], [1, 0, 0]], [0.3, 0.9], 0, id="most proposals refused"),
        pytest.param([[2, 1, 0], [0, 1, 1], [1, 0, 0]], [0.3, 0.9], [25, 60], id="some refused"),
        pytest.param(
            [[1, 1, 0], [1, 0, 0], [1, 0, 0]], [0.3, 0.9, 0.5], [900, 700, 500], id="one term at once"
        ),
        pytest.param([[1, 0, 0], [0, 1, 0]], np.linspace(0.1, 2, 18), 40, id="more topics than lanes"),
    ],
)
def test_long_run_frequencies_match_the_enumerated_posterior(rows, alpha, outside):
    tokens, alpha, n_topics = lay_out(as_counts(rows)), np.array(alpha), len(alpha)
    real = np.flatnonzero(tokens.terms < tokens.n_terms)
    counts = np.zeros((tokens.n_terms + 1, padded(n_topics)), np.int32)
    counts[2, :n_topics] = outside
    expected = posterior(tokens.terms[real], real % LANES, alpha, counts[:-1, :n_topics])

    topics = np.zeros(len(tokens.terms), np.uint16)
    np.add.at(counts, (tokens.terms, topics), 1)
    state = (topics, counts.ravel(), counts[:-1, :n_topics].sum(axis=0), alpha.astype(np.float32))
    scratch, passes = new_scratch(n_topics, tokens.n_terms), 200_000
    samples = np.empty((passes, len(topics)), np.uint16)
    for sample, seed in zip(
        samples, np.random.default_rng(0).integers(2**64, size=passes, dtype=np.uint64), strict=True
    ):
        scratch.moved_at[:] = -1
        resample(tokens, *state, ETA, LANES, seed, scratch, 1)
        sample[:] = topics

    kept = samples[::5, real]  # Thinned until nearly independent.
    seen = np.bincount(np.ravel_multi_index(kept.T, (n_topics,) * len(real)), minlength=len(expected))
    chi_square = ((seen - expected * len(kept)) ** 2 / (expected * len(kept))).sum()
    assert chi_square < len(expected) + 4.5 * np.sqrt(2 * len(expected))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    rows=arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=40), elements=st.integers(0, 4)).filter(
        np.any
    ),
    n_topics=st.integers(1, 40),
)
def test_counts_always_follow_from_the_tokens(rows, n_topics):
    tokens = lay_out(as_counts(rows))
    chain = Chain(tokens, np.full(n_topics, 0.1), np.random.default_rng(0))
    chain.run([0.01] * 20, learn_alpha=True)
    recounted = np.zeros((tokens.n_terms + 1, n_topics), int)
    np.add.at(recounted, (tokens.terms, chain.topics), 1)
    assert (chain.term_counts == recounted[:-1]).all()
    assert (chain.term_counts.sum(axis=1) == rows.sum(axis=0)).all()


def test_each_lane_of_a_block_holds_one_post():
    rows = np.random.default_rng(0).poisson(0.3, (70_000, 9))
    tokens = lay_out(as_counts(rows))
    places = np.arange(len(tokens.terms))
    posts = (np.searchsorted(tokens.block_starts, places, side="right") - 1) * LANES + places % LANES
    rebuilt = np.zeros((posts.max() + 1, 10), int)
    np.add.at(rebuilt, (posts, tokens.terms), 1)
    assert sorted(filter(any, rebuilt[:, :-1].tolist())) == sorted(filter(any, rows.tolist()))


def test_counts_stay_exact_past_the_precision_of_float32():
    rows = np.full((LANES, 1), 2**20 + 1001)
    model = GibbsLda(1, max_iter=1, topic_word_prior=1).fit(rows)
    assert model.components_[0, 0] == rows.sum() + 1 > 2**24


def test_an_uneven_alpha_is_recovered():
    random, alpha = np.random.default_rng(0), np.array([0.05, 0.1, 0.2, 0.6])
    in_topic = random.multinomial(20, random.dirichlet(alpha, 3000))
    rows = random.multinomial(in_topic, np.full(10, 0.1)).reshape(3000, -1)
    chain = Chain(lay_out(as_counts(rows)), np.ones(4), random)
    chain.follow(np.repeat(100 * np.eye(4, dtype=np.int32), 10, axis=0), 0.01)
    chain.run([0.01] * 50, learn_alpha=True)
    assert chain.alpha == pytest.approx(alpha, rel=0.1)
