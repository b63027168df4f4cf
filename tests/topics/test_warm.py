import numpy as np
import pytest
from scipy.sparse import vstack
from topics import planted

from trinos.topics import GibbsLda, sweep
from trinos.topics.choice import Merit, clearly_better
from trinos.topics.counts import as_counts
from trinos.topics.fitting import with_terms
from trinos.topics.inference import token_counts
from trinos.topics.methods import Lda
from trinos.topics.scoring import similarities
from trinos.topics.starts import carry_over, resize
from trinos.topics.sweep import Plan
from trinos.topics.themes import new_themes
from trinos.topics.warm import Past, full_sweep, nightly_sweep

BLOCKS = planted.blocks(11, 40)
USUAL, UNHEARD = BLOCKS[:8], BLOCKS[8:]
# Two of the rarest terms of each usual topic: old words in new company.
REGROUPED = ((USUAL > 0) & (USUAL.max() / 38.5 > USUAL)).sum(axis=0) / 16


def posts(topics, n_posts, seed=0):
    return as_counts(planted.posts(np.atleast_2d(topics), n_posts, 8, seed=seed)[0])


def model_of(topics, counts):
    return GibbsLda(len(topics), 10, 0).fit(
        counts, start=Lda(1000 * topics + 0.05, np.full(len(topics), 0.05), 0.05)
    )


OLD = posts(USUAL, 20_000)
MODEL = model_of(USUAL, OLD)


def night(new, model=MODEL, old=OLD, step=nightly_sweep, **plan):
    counts = vstack([old, new], "csr")
    seen, unnamed = np.arange(counts.shape[0]) < old.shape[0], np.zeros(len(model.components_), bool)
    return step(counts, Past(model, np.arange(counts.shape[1]), seen, unnamed), Plan(**{"seeds": 2} | plan))


def found(topics, result):
    return similarities(np.atleast_2d(topics), result.model.components_).max(axis=1).min()


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(sweep, "_MAX_TRAINING_POSTS", 1000)


def test_an_ordinary_night_tries_the_neighbours_and_keeps_every_topic_in_place():
    result = night(posts(USUAL, 1000, 1))
    assert result.scores["k"].to_pylist() == [7, 7, 8, 8, 9, 9]
    assert similarities(USUAL, result.model.components_).diagonal().min() > 0.99


@pytest.mark.parametrize("theme", [UNHEARD[0], REGROUPED], ids=["new words", "old words"])
def test_a_theme_that_the_sample_misses_surfaces_and_stays(theme):
    new = vstack([posts(USUAL, 500, 1), posts(theme, 60)])
    result, old = night(new), vstack([OLD, new], "csr")
    for step in (nightly_sweep, nightly_sweep, full_sweep):
        assert len(result.model.components_) == 9
        assert found(theme, result) > 0.8 and found(USUAL, result) > 0.99
        result = night(OLD[:0], result.model, old, step)
    assert found(theme, result) > 0.8


def test_several_themes_surface_in_one_night():
    result = night(vstack([posts(theme, 80) for theme in UNHEARD]))
    assert len(result.model.components_) == 11 and found(BLOCKS, result) > 0.9


def test_a_theme_surfaces_when_k_is_fixed():
    result = night(posts(UNHEARD[0], 100), k_values=[8])
    assert len(result.model.components_) == 8 and found(UNHEARD[0], result) > 0.9


def test_a_topic_whose_posts_are_erased_ends():
    result = night(OLD[:0], old=posts(USUAL[1:], 5000))
    assert len(result.model.components_) == 7 and found(USUAL[1:], result) > 0.99


def test_a_surge_of_a_known_topic_or_one_new_tag_is_no_theme():
    tagged = posts(USUAL, 300, 2).tolil()
    tagged[:, UNHEARD[0].argmax()] = 1
    for new in (posts(USUAL[0], 500), as_counts(tagged)):
        assert not len(new_themes(MODEL, OLD, new))


@pytest.mark.parametrize(("k", "step"), [(7, nightly_sweep), (3, full_sweep)])
def test_a_clearly_better_k_is_taken(k, step):
    lumped = model_of(np.vstack([USUAL[: k - 1], USUAL[k - 1 :].mean(axis=0)]), OLD)
    result = night(OLD[:0], lumped, step=step, k_values=[3, 7, 8])
    assert len(result.model.components_) == 8 and found(USUAL, result) > 0.95
    assert len(set(zip(*result.scores.select(["k", "seed"]).to_pydict().values(), strict=True))) == len(
        result.scores
    )


def test_random_starts_replace_a_clearly_worse_model_and_keep_the_nights_theme():
    alike = Lda(
        np.vstack([OLD.sum(axis=0).A1, np.zeros((7, OLD.shape[1]))]) + 0.05, np.geomspace(1, 1e-9, 8), 0.05
    )
    result = night(posts(UNHEARD[0], 30), alike, step=full_sweep, k_values=[8])
    assert [row["warm"] for row in result.scores.to_pylist() if row["chosen"]] == [False]
    assert found(UNHEARD[0], result) > 0.8


def test_gensim_goes_on_from_the_last_model_too():
    old = OLD[:600]
    result = night(posts(UNHEARD[0], 60), model_of(USUAL, old), old, method="gensim", seeds=1)
    assert similarities(BLOCKS[:9], result.model.components_).diagonal().min() > 0.9
    assert result.model.topic_word_prior_ == 1 / 9


def test_a_term_that_the_model_lacks_joins_the_topic_of_its_posts():
    sources = np.arange(OLD.shape[1])
    sources[USUAL.argmax(axis=1)] = -1
    carried = carry_over(MODEL, sources, OLD)
    assert similarities(USUAL, with_terms(MODEL, sources).components_).diagonal().max() < 0.7
    assert similarities(USUAL, carried.components_).diagonal().min() > 0.95


@pytest.mark.parametrize("k", [2, 5, 8, 12, 30])
def test_resizing_keeps_every_token_and_spares_a_named_topic(k):
    smallest = MODEL.components_.sum(axis=1).argmin()
    resized = resize(MODEL, k, np.zeros((0, OLD.shape[1])), np.arange(8) == smallest, OLD[:2000])
    assert len(resized.components_) == len(resized.doc_topic_prior_) == k
    assert token_counts(resized).sum(axis=0) == pytest.approx(OLD.sum(axis=0).A1)
    assert k > 12 or similarities(USUAL[[smallest]], resized.components_).max() > 0.99


@pytest.mark.parametrize(
    ("rival", "wins"),
    [
        ((0.105, 95), False),
        ((0.12, 105), True),
        ((0.2, 115), False),
        ((0.09, 85), True),
        ((np.nan, 100), False),
    ],
)
def test_what_is_clearly_better(rival, wins):
    assert clearly_better(Merit(*rival), Merit(0.1, 100)) == wins
