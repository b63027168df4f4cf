import numpy as np
import pytest
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction.text import TfidfTransformer
from threadpoolctl import threadpool_limits
from topics import planted

from trinos.topics.counts import as_counts
from trinos.topics.methods import lsa, nmf, variational_lda
from trinos.topics.scoring import similarities
from trinos.topics.similarity import post_cosines, term_cosines, term_links

TOPICS = planted.blocks(4, 25, skew=0.5)
COUNTS, IN_TOPIC = planted.posts(TOPICS, 600, 10, alpha=0.02)
COUNTS = as_counts(COUNTS)


def test_nmf_and_variational_lda_find_planted_topics():
    lda = variational_lda(COUNTS, 4, passes=5)
    assert [*lda.doc_topic_prior_, lda.topic_word_prior_] == [0.25] * 5
    for components in (lda.components_, nmf(COUNTS, 4), nmf(COUNTS, 4, max_posts=300)):
        assert similarities(TOPICS, components).max(axis=1).min() > 0.9


def test_lsa_is_the_truncated_svd_of_tf_idf():
    _, strengths, axes = np.linalg.svd(TfidfTransformer().fit_transform(COUNTS).toarray())
    exact, found = axes[:4].T * strengths[:4], lsa(COUNTS, 4).vectors
    assert found @ found.T == pytest.approx(exact @ exact.T, abs=0.02)


def test_terms_outside_the_sample_get_a_place():
    assert np.linalg.norm(lsa(COUNTS, 4, max_posts=20).vectors, axis=1).min() > 0


def test_repeated_posts_leave_only_real_dimensions():
    vectors = lsa(vstack([COUNTS[:3]] * 50), 100).vectors
    assert vectors.shape == (100, 3) and np.isfinite(vectors).all()


def test_blas_threads_change_nothing():
    counts, found = planted.posts(planted.scattered(20, 1500), 3000, 10)[0], []
    for threads in (1, 4):
        with threadpool_limits(threads):
            vectors = lsa(counts, 100).vectors
            found.append([vectors, nmf(counts, 20), *term_links(vectors)])
    assert all(map(np.array_equal, *found))


def test_neighbours_and_links_stay_within_a_topic():
    space, query = lsa(COUNTS, 4), csr_matrix(np.eye(100)[[30]])
    assert np.flatnonzero(term_cosines(space, query) > 0.7).tolist() == list(range(25, 50))
    assert set(IN_TOPIC[post_cosines(space, query, COUNTS) > 0.9].argmax(axis=1)) == {1}
    assert post_cosines(space, COUNTS[7], COUNTS)[7] == pytest.approx(1)
    term, other, similarity = term_links(space.vectors)
    assert len(term) >= 250 and (term < other).all() and (term // 25 == other // 25).all()
    assert similarity.min() >= 0.5
