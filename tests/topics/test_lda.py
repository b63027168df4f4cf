import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array, csr_matrix, hstack, vstack
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from topics import planted

from trinos.topics import GibbsLda, assign_topics, distinctive_terms, top_terms
from trinos.topics.fitting import with_terms
from trinos.topics.scoring import similarities

TOPICS = planted.blocks(6, 30, overlap=0.2)
COUNTS, IN_TOPIC = planted.posts(TOPICS, 2000, 10, alpha=[0.12, 0.06, 0.05, 0.05, 0.05, 0.05])


@pytest.fixture(scope="module")
def model():
    return GibbsLda(6, random_state=0).fit(COUNTS)


def test_planted_topics_and_each_posts_main_one_are_recovered(model):
    cosines = similarities(model.components_, TOPICS)
    assert cosines.max(axis=0).min() > 0.97
    found = cosines.argmax(axis=1)[assign_topics(model, COUNTS)]
    assert (found == IN_TOPIC.argmax(axis=1)).mean() > 0.92


def test_one_word_posts_are_not_swept_into_the_largest_topic(model):
    posts = np.eye(TOPICS.shape[1])[top_terms(model.components_, 1).ravel()]
    assert assign_topics(model, posts).tolist() == list(range(6))


def test_a_post_with_no_terms_has_no_topic_and_the_priors_shares(model):
    empty = csr_matrix(([0], [3], [0, 1, 1]), shape=(2, COUNTS.shape[1]))
    assert assign_topics(model, empty).tolist() == [-1, -1]
    assert model.transform(empty)[0] == pytest.approx(model.doc_topic_prior_ / model.doc_topic_prior_.sum())
    assert assign_topics(model, empty[:0]).tolist() == []


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.integers(0, 1999), min_size=1, max_size=40))
def test_a_row_is_transformed_alike_in_any_company(model, rows):
    shares = model.transform(COUNTS[rows])
    assert (shares == model.transform(COUNTS)[rows]).all()
    assert shares.sum(axis=1) == pytest.approx(1)


def test_batches_and_threads_do_not_change_a_posts_topic(model):
    many = assign_topics(model, vstack([COUNTS] * 23), threads=3)
    assert (many.reshape(23, -1) == assign_topics(model, COUNTS)).all()


@pytest.mark.parametrize("dtype", [np.int32, np.uint8, float])
def test_every_form_of_the_counts_gives_one_model_and_is_left_as_it_was(dtype):
    untidy = csr_matrix((np.array([1, 2, 1, 0, 3, 1], dtype), [2, 0, 2, 1, 1, 0], [0, 4, 4, 6]))
    before = untidy.data.tolist(), untidy.indices.tolist()
    dense = [[2, 0, 2], [0, 0, 0], [1, 3, 0]]
    fits = [GibbsLda(3, 5, 1).fit(form).components_ for form in (dense, coo_array(dense), untidy)]
    assert (fits[0] == fits[1]).all() and (fits[0] == fits[2]).all()
    assert (untidy.data.tolist(), untidy.indices.tolist()) == before


def test_given_priors_are_kept():
    model = GibbsLda(4, 30, 0, doc_topic_prior=0.3, topic_word_prior=0.02).fit(COUNTS)
    assert model.doc_topic_prior_.tolist() == [0.3] * 4
    assert model.components_.sum(axis=0) == pytest.approx(COUNTS.sum(axis=0).A1 + 4 * 0.02)


def test_a_warm_start_keeps_each_topic_in_its_place_and_takes_in_a_new_term(model):
    new_term = csr_matrix((assign_topics(model, COUNTS) == 3)[:, None])
    start = with_terms(model, np.arange(-1, COUNTS.shape[1]))
    warm = GibbsLda(6, 10, 5).fit(hstack([new_term, COUNTS]), start=start)
    assert similarities(warm.components_[:, 1:], model.components_).diagonal().min() > 0.98
    assert warm.components_[:, 0].argmax() == 3
    with pytest.raises(ValueError, match="same terms"):
        GibbsLda(6).fit(COUNTS, start=start)


def test_it_works_in_a_scikit_learn_pipeline():
    texts = ["lluvia frío lluvia", "gol partido gol", "frío lluvia", "partido gol"] * 10
    lda = GibbsLda(2, 50, np.random.RandomState(0))
    pipeline = clone(make_pipeline(CountVectorizer(), lda))
    topics = pipeline.fit_transform(texts).argmax(axis=1)
    assert topics[0] == topics[2] != topics[1] == topics[3]
    assert pipeline.get_feature_names_out().tolist() == ["gibbslda0", "gibbslda1"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, -1]], "Negative"),
        ([[1, 0.5]], "whole numbers"),
        ([[1, np.nan]], "NaN"),
        ([[1, np.inf]], "infinity"),
        ([[1, 1e12]], "billion"),
        ([[1, 2, 3]], "has 3 features|have 3 terms"),
    ],
)
def test_bad_counts_are_refused(rows, message):
    model = GibbsLda(2, 1).fit([[1, 2]])
    for use in (model.transform, lambda counts: assign_topics(model, counts)):
        with pytest.raises(ValueError, match=message):
            use(csr_matrix(rows))


@pytest.mark.parametrize(
    ("settings", "rows", "message"),
    [
        ({}, [[1, 0.5]], "whole numbers"),
        ({}, [[0, 0]], "Every count is zero"),
        ({}, [[1, 2e7]], "Row 0 has over"),
        ({"n_components": 0}, [[1]], "n_components"),
        ({"n_components": 70_000}, [[1]], "n_components"),
        ({"max_iter": 0}, [[1]], "max_iter"),
        ({"doc_topic_prior": 0}, [[1]], "doc_topic_prior"),
        ({"topic_word_prior": np.nan}, [[1]], "topic_word_prior"),
    ],
)
def test_a_fit_that_cannot_work_is_refused_and_leaves_no_model(settings, rows, message):
    model = GibbsLda(**settings)
    with pytest.raises(ValueError, match=message):
        model.fit(rows)
    with pytest.raises(NotFittedError):
        model.transform([[1]])


def test_labels_pass_over_a_term_that_every_topic_uses():
    components = np.array([[10, 9, 1, 1], [10, 1, 9, 1], [10, 1, 1, 9.0]])
    assert top_terms(components, 3).tolist() == [[0, 1, 2], [0, 2, 1], [0, 3, 1]]
    assert distinctive_terms(components, 1).ravel().tolist() == [1, 2, 3]
