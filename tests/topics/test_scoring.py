from types import SimpleNamespace

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy.sparse import csr_matrix, vstack
from topics import planted

from trinos.topics import top_terms
from trinos.topics.coherence import coherence, term_presence
from trinos.topics.counts import as_counts
from trinos.topics.scoring import perplexity, score_terms, split_tokens, stability


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("measure", ["c_npmi", "c_v"])
def test_coherence_equals_gensims(measure, seed):
    topics = planted.blocks(5, 20, overlap=0.3, seed=seed)
    counts = vstack(
        [planted.posts(topics, 400, 8, seed=seed)[0], csr_matrix((7, topics.shape[1]), dtype=int)]
    ).tocsr()
    unrelated = np.random.default_rng(seed).choice(counts.indices, 200)
    ranked = np.vstack([top_terms(topics), list(dict.fromkeys(unrelated))[:10]])
    texts = [np.repeat(row.indices, row.data).astype(str).tolist() for row in counts]
    reference = CoherenceModel(
        topics=ranked.astype(str).tolist(),
        texts=texts,
        dictionary=Dictionary(texts),
        coherence=measure,
        window_size=110,
        processes=1,
    )
    npmi, c_v = coherence(ranked, term_presence(counts))
    assert (c_v if measure == "c_v" else npmi) == pytest.approx(reference.get_coherence_per_topic(), abs=1e-9)


def test_a_term_in_no_post_scores_worst_not_infinite():
    scores = coherence(np.array([[0, 1], [0, 2]]), term_presence(csr_matrix([[1, 1, 0], [0, 0, 0]])))
    assert scores.npmi == pytest.approx([1, -1])
    assert np.isfinite(scores.c_v).all()


def test_diversity_is_the_share_of_distinct_top_terms():
    topics = planted.blocks(2, 10)[[0, 0, 0, 1]]
    assert score_terms(topics, term_presence(planted.posts(topics, 50, 8)[0])).diversity == 0.5


def test_perplexity_is_the_number_of_terms_that_a_model_cannot_tell_apart():
    topics = planted.blocks(4, 25, skew=0)
    counts = as_counts(planted.posts(topics, 200, 60, alpha=1e-5)[0])
    shown, hidden = split_tokens(counts, np.random.default_rng(0))
    assert (shown + hidden != counts).nnz == 0
    true = SimpleNamespace(components_=topics + 1e-12, doc_topic_prior_=np.full(4, 1e-4))
    blind = SimpleNamespace(components_=np.ones_like(topics), doc_topic_prior_=np.ones(4))
    assert perplexity(true, shown, hidden) == pytest.approx(25, rel=0.01)
    assert perplexity(blind, shown, hidden) == pytest.approx(100)
    assert perplexity(true, shown * 0, hidden) == pytest.approx(100)  # The hidden half gives nothing away.


def test_stability_matches_topics_one_to_one():
    topics = planted.blocks(4, 10)
    assert stability(topics[:3], [topics[[2, 0, 1]], topics[[1, 3, 0]]]) == pytest.approx([1, 1, 0.5])
    assert np.isnan(stability(topics, [])).all()
