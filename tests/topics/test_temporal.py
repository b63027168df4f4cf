import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_matrix, vstack
from scipy.special import gammaln, softmax
from topics import planted

from trinos.topics import GibbsLda, top_terms
from trinos.topics.chain import Chain
from trinos.topics.clustered import clustered_topics
from trinos.topics.comparison import METHODS, Comparison
from trinos.topics.counts import as_counts
from trinos.topics.dynamic import dynamic_topics
from trinos.topics.jobs import on_threads
from trinos.topics.lanes import LANES
from trinos.topics.months import split_months
from trinos.topics.scoring import similarities
from trinos.topics.tokens import lay_out

K, MONTHS = 5, 6


def corpus(by_month, size=1000):
    parts = [planted.posts(topics, size, 10, seed=month)[0] for month, topics in enumerate(by_month)]
    return as_counts(vstack(parts)), np.repeat(np.arange(len(parts)), size)


@pytest.fixture(scope="module")
def drift():
    """Each topic keeps half its weight on a core, and slides the other half along terms of its own."""
    place = np.arange(80)
    core = np.where(place < 20, 1 / (place + 3), 0)
    bumps = [np.exp(-(((place - 28 - 8 * month) / 6) ** 2)) for month in range(MONTHS)]
    truth = [np.kron(np.eye(K), (core / core.sum() + bump / bump.sum()) / 2) for bump in bumps]
    counts, months = corpus(truth)
    return SimpleNamespace(truth=truth, counts=counts, months=months, static=GibbsLda(K, 200, 0).fit(counts))


def test_the_dynamic_model_recovers_drift_under_the_static_topics(drift):
    model = dynamic_topics(drift.counts, drift.months, drift.static)
    for month, truth in enumerate(drift.truth):
        static, dynamic = (similarities(truth, m.components_) for m in (drift.static, model.in_month(month)))
        assert dynamic.argmax(axis=1).tolist() == static.argmax(axis=1).tolist()
        assert static.max() < 0.9 < 0.98 < dynamic.max(axis=1).min()
        used = model.used_terms(month).toarray()
        whole = model.in_month(month).components_
        assert used[used > 0] == pytest.approx((whole / whole.sum(axis=1, keepdims=True))[used > 0], 1e-4)
    _, near, far = model.ties
    assert far < near < 1


def test_clustered_lda_recovers_drift(drift):
    model = clustered_topics(drift.counts, drift.months, K)
    cosines = np.array(
        [similarities(truth, model.components(month).toarray()) for month, truth in enumerate(drift.truth)]
    )
    assert cosines.max(axis=2).min() > 0.95
    assert len(np.unique(cosines.argmax(axis=2), axis=0)) == 1


def test_the_dynamic_model_predicts_drifting_posts_better_than_the_static_one(drift):
    comparison = Comparison(drift.counts, drift.months)
    static, dynamic = (comparison.run(METHODS[name], K).perplexity for name in ("gibbs", "dynamic"))
    assert dynamic < 0.75 * static


def test_without_drift_the_months_stay_tied():
    comparison = Comparison(*corpus([planted.blocks(K, 80)] * MONTHS))
    static, dynamic = (comparison.run(METHODS[name], K).perplexity for name in ("gibbs", "dynamic"))
    assert dynamic == pytest.approx(static, 0.01)
    assert METHODS["dynamic"](comparison.training, comparison.months, K, 0).ties.min() >= 0.5


def test_clustered_topics_appear_and_vanish():
    topics = planted.blocks(4, 30)
    model = clustered_topics(*corpus([topics[:3], topics[:3], topics[1:], topics[1:]]), 4)
    cluster = similarities(topics, model.components().toarray()).argmax(axis=1)
    sizes = np.array([model.components(month).toarray().sum(axis=1)[cluster] for month in range(4)])
    assert (sizes > 500).tolist() == [[1, 1, 1, 0]] * 2 + [[0, 1, 1, 1]] * 2


def test_a_tiny_month_borrows_from_its_neighbours(drift):
    kept = (drift.months != 3) | (np.arange(len(drift.months)) % 200 == 0)
    model = dynamic_topics(drift.counts[kept], drift.months[kept], drift.static)
    cosines = np.array(
        [similarities(truth, model.in_month(3).components_).max(axis=1) for truth in drift.truth]
    )
    assert (cosines[2:5].min(axis=0) > cosines[[0, 1, 5]].max(axis=0)).all()
    assert 3 not in clustered_topics(drift.counts[kept], drift.months[kept], K).months


def test_one_month_is_the_static_model(drift):
    model = dynamic_topics(drift.counts, drift.months * 0, drift.static)
    assert (top_terms(model.in_month(0).components_, 3) == top_terms(drift.static.components_, 3)).all()


def test_threads_change_nothing(drift):
    def both(run):
        dynamic = dynamic_topics(drift.counts, drift.months, drift.static, run=run)
        return dynamic.used_terms(2), clustered_topics(drift.counts, drift.months, K, run=run).components(2)

    for one, many in zip(both(map), both(on_threads(3)), strict=True):
        assert one.nnz and not (one != many).nnz


@settings(derandomize=True, deadline=None, max_examples=25)
@given(sizes=st.dictionaries(st.integers(-5, 700), st.integers(1, 150), min_size=1, max_size=5))
def test_any_months_keep_their_tokens(drift, sizes):
    months = np.repeat(list(sizes), list(sizes.values()))
    counts = drift.counts[: len(months)]
    model = dynamic_topics(counts, months, drift.static)
    for month in sizes:
        assert (counts[months == month].sum(axis=0) == model.states[month].term_counts.sum(axis=1).T).all()
        assert (model.in_month(month).components_ > 0).all()
    large = [month for month, size in sizes.items() if size >= 100]
    assert clustered_topics(counts, months, K).components().sum() == counts[np.isin(months, large)].sum()


def test_only_the_large_months_are_sampled():
    months = np.repeat([0, 1, 5], [10, 500, 100])
    split = split_months(csr_matrix(np.ones((len(months), 2))), months, 110, seed=0)
    assert [len(month.tokens.lengths) for month in split] == [10, 50, 50]


def test_draws_under_a_fractional_prior_match_the_enumerated_posterior():
    tokens, alpha, eta = lay_out(as_counts([[1, 1], [2, 0]])), np.array([0.3, 0.9]), 0.1
    prior, mass = np.array([[0.25, 1.5], [0.75, 0.125]], np.float32), np.array([70.5, 90.25])
    real = np.flatnonzero(tokens.terms < tokens.n_terms)
    logs = []
    for topics in itertools.product(range(2), repeat=len(real)):
        in_term, in_post = np.zeros((2, 2, 2))
        np.add.at(in_term, (tokens.terms[real], topics), 1)
        np.add.at(in_post, (real % LANES, topics), 1)
        by_topic = gammaln(in_term + prior + eta).sum() - gammaln(in_term.sum(axis=0) + mass + 2 * eta).sum()
        logs.append(by_topic + gammaln(in_post + alpha).sum())

    chain, seen = Chain(tokens, alpha, np.random.default_rng(0)), np.zeros((2,) * len(real))
    for _ in range(4000):
        chain.run_under(prior, mass, [eta] * 3, learn_alpha=False)
        seen[tuple(chain.topics[real])] += 1
    expected = softmax(logs) * seen.sum()
    assert ((seen.ravel() - expected) ** 2 / expected).sum() < 40  # 15 degrees of freedom.
