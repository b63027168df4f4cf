import numpy as np
import pytest
from scipy.sparse import csr_matrix, eye, hstack, vstack
from topics import planted

from trinos.topics import sweep
from trinos.topics.choice import choose
from trinos.topics.scoring import similarities
from trinos.topics.sweep import TooFewPosts, sweep_topics

CORPORA = {
    "short posts": lambda k: planted.posts(planted.blocks(k, 40), 4000, 8),
    "long posts": lambda k: planted.posts(planted.scattered(k, 1000), 1000, 40, alpha=0.1),
    "shared terms": lambda k: planted.posts(
        planted.blocks(k, 40, skew=0.5, overlap=0.5), 2000, 25, alpha=0.01
    ),
    "uneven sizes": lambda k: planted.posts(
        planted.blocks(k, 15), 3000, 10, alpha=np.geomspace(0.15, 0.03, k)
    ),
}
TOPICS = planted.blocks(5, 20)
COUNTS = planted.posts(TOPICS, 600, 8)[0]


@pytest.mark.parametrize("truth", [8, 20])
@pytest.mark.parametrize("corpus", CORPORA)
def test_the_planted_number_of_topics_is_found(corpus, truth):
    result = sweep_topics(CORPORA[corpus](truth)[0], threads=2)
    assert result.model.n_components == pytest.approx(truth, rel=0.25)


def test_the_result_describes_every_fit_and_the_chosen_one():
    steps = []
    result = sweep_topics(
        COUNTS, k_values=[9, 5, 2, 5], seeds=2, seed=7, on_progress=lambda *n: steps.append(n)
    )
    rows = result.scores.to_pylist()
    assert " ".join(rows[0]) == "k seed npmi c_v diversity perplexity chosen scored_on warm"
    assert [(row["k"], row["seed"]) for row in rows] == [(k, seed) for k in (2, 5, 9) for seed in (7, 8)]
    assert [(row["k"], row["scored_on"]) for row in rows if row["chosen"]] == [(5, "all")]
    assert similarities(TOPICS, result.model.components_).max(axis=1).min() > 0.97
    assert result.topic_npmi.shape == result.topic_stability.shape == (5,)
    assert result.topic_npmi.min() > 0.2 and result.topic_stability.min() > 0.95
    assert steps == [(done, 7) for done in range(1, 8)]


def test_threads_and_empty_posts_change_nothing():
    one = sweep_topics(COUNTS, threads=1)
    many = sweep_topics(vstack([csr_matrix((9, COUNTS.shape[1])), COUNTS]), threads=5)
    assert one.scores.equals(many.scores)
    assert (one.model.components_ == many.model.components_).all()
    assert (one.topic_npmi == many.topic_npmi).all() and (one.topic_stability == many.topic_stability).all()


def test_terms_outside_the_sample_reach_the_published_model(monkeypatch):
    monkeypatch.setattr(sweep, "_MAX_TRAINING_POSTS", 300)
    counts = hstack([eye(600), COUNTS])
    model = sweep_topics(counts, k_values=[5], seeds=1).model
    assert (model.components_ - model.topic_word_prior_).sum(axis=0) == pytest.approx(counts.sum(axis=0).A1)


@pytest.mark.parametrize(("n_posts", "scored_on"), [(49_990, "all"), (50_000, "held_out")])
def test_coherence_is_scored_on_held_out_posts_from_ten_thousand(n_posts, scored_on):
    trial = sweep.prepare_trial(planted.posts(TOPICS, n_posts, 3)[0], seed=0)
    assert (trial.scored_on, trial.reference.shape[0]) == (scored_on, {"all": n_posts}.get(scored_on, 10_000))
    assert len(trial.training.lengths) + trial.shown.shape[0] == n_posts


@pytest.mark.parametrize(
    ("counts", "reason"),
    [
        (csr_matrix((0, 0)), "there are 0"),
        (vstack([COUNTS[:99], csr_matrix((500, 100))]), "at least 100 posts with usable words; there are 99"),
        (csr_matrix(np.ones((500, 3))), "different words; the posts use 3"),
    ],
)
def test_a_corpus_too_small_is_told_why(counts, reason):
    with pytest.raises(TooFewPosts, match=reason):
        sweep_topics(counts)


def test_the_smallest_corpus_gets_the_smallest_grid():
    assert sweep_topics(COUNTS[:100]).scores["k"].to_pylist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("quality", "perplexity", "place"),
    [
        pytest.param([[1, 3], [4, 6], [4.5, 6.5]], [90, 90, 90], (1, 1), id="within one error"),
        pytest.param([[1, 3], [4, 6], [7.5, 5.5]], [90, 90, 90], (2, 0), id="clearly better"),
        pytest.param([[9], [5], [4]], [100, 95, 90], (1, 0), id="coherent but predicts badly"),
        pytest.param([[np.inf, np.nan], [np.inf, 1], [0, 0]], [10, 90, 90], (1, 1), id="not finite"),
        pytest.param([[1], [2]], [np.nan, np.nan], (1, 0), id="no perplexity"),
    ],
)
def test_the_rule_that_chooses(quality, perplexity, place):
    assert choose(np.array(quality, float), np.array(perplexity)[:, None]) == place
