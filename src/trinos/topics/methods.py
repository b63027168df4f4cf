"""The field's other topic methods, each a function from counts to arrays."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

_UPDATES_A_PASS = 10
_LARGEST_BATCH = 2000  # gensim's default.


@dataclass
class Lda:
    """Any fitted LDA, as inference and scoring read it."""

    components_: NDArray[np.float64]  # (topic, term) expected tokens, plus eta.
    doc_topic_prior_: NDArray[np.float64]  # Alpha, one value a topic.
    topic_word_prior_: float  # Eta.


def variational_lda(counts: csr_matrix, k: int, seed: int = 0, *, passes: int = 10) -> Lda:
    """gensim's online variational LDA (Hoffman et al., 2010), with alpha = eta = 1/K."""
    # Importing gensim takes longer than most commands do.
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    # Online learning assumes that posts come in random order.
    shuffled = counts[np.random.default_rng(seed).permutation(counts.shape[0])]
    model = LdaModel(
        list(Sparse2Corpus(shuffled, documents_columns=False)),
        num_topics=k,
        id2word={column: str(column) for column in range(counts.shape[1])},
        chunksize=min(_LARGEST_BATCH, -(-counts.shape[0] // _UPDATES_A_PASS)),
        passes=passes,
        alpha=1 / k,
        eta=1 / k,
        eval_every=None,
        random_state=seed % 2**32,
        dtype=np.float64,
    )
    return Lda(model.state.get_lambda(), model.alpha, 1 / k)


def nmf(counts: csr_matrix, k: int, seed: int = 0, *, passes: int = 200) -> NDArray[np.float64]:
    """The (topic, term) weights of a non-negative factorisation of tf-idf, the heaviest topic first."""
    model = NMF(min(k, *counts.shape), init="nndsvda", max_iter=passes, tol=1e-3, random_state=seed)
    # BLAS rounds differently on different numbers of threads.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        in_posts = model.fit_transform(TfidfTransformer().fit_transform(counts))
    weights = model.components_ * in_posts.sum(axis=0)[:, None]
    return weights[np.argsort(-weights.sum(axis=1), kind="stable")]


def lsa(counts: csr_matrix, k: int, seed: int = 0) -> NDArray[np.float64]:
    """The (dimension, term) loadings of a truncated SVD of tf-idf, each scaled by its singular value.

    A dimension has no sign of its own, so its largest loading is made positive.
    """
    weighted = TfidfTransformer().fit_transform(counts)
    with threadpool_limits(1):
        _, strengths, axes = randomized_svd(weighted, k, n_iter=4, random_state=seed)
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return axes * (signs * strengths)[:, None]
