"""The field's other topic methods, each a function from counts to arrays."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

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
_NMF_PASSES = 50
BATCH_POSTS = 50_000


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


def nmf(counts: csr_matrix, k: int, seed: int = 0, *, max_posts: int | None = None) -> NDArray[np.float64]:
    """The (topic, term) weights of a non-negative factorisation of tf-idf, the heaviest topic first."""
    weighted, used = _sample(TfidfTransformer().fit(counts), counts, max_posts, seed)
    model = NMF(min(k, *weighted.shape), init="nndsvda", max_iter=_NMF_PASSES, tol=1e-3, random_state=seed)
    weights = np.zeros((model.n_components, counts.shape[1]))
    with repeatably():
        sizes = model.fit_transform(weighted).sum(axis=0)
    weights[:, used] = model.components_ * sizes[:, None]
    return weights[np.argsort(-weights.sum(axis=1), kind="stable")]


class Lsa(NamedTuple):
    vectors: NDArray[np.float32]  # (term, dimension): the right singular vectors times the singular values.
    idf: NDArray[np.float64]


def lsa(counts: csr_matrix, k: int, seed: int = 0, *, max_posts: int | None = None) -> Lsa:
    """A truncated SVD of tf-idf. The axes may come from a sample; all posts then place the terms on them.

    A dimension has no sign of its own, so its largest value is made positive.
    """
    tf_idf = TfidfTransformer().fit(counts)
    weighted, used = _sample(tf_idf, counts, max_posts, seed)
    with repeatably():
        _, strengths, found = randomized_svd(weighted, k, n_iter=3, random_state=seed)
    real = strengths > strengths[0] * 1e-3  # Posts that repeat each other leave dimensions of mere rounding.
    axes = np.zeros((counts.shape[1], real.sum()), np.float32)
    axes[used] = found[real].T
    vectors, squares = np.zeros_like(axes), np.zeros(real.sum())
    for first in range(0, counts.shape[0], BATCH_POSTS):
        posts = tf_idf.transform(counts[first : first + BATCH_POSTS].astype(np.float32))
        places = posts @ axes
        vectors += posts.T @ places
        squares += np.einsum("pd,pd->d", places, places)
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(squares))])
    return Lsa((vectors * (signs / np.sqrt(squares))).astype(np.float32), tf_idf.idf_)


@contextmanager
def repeatably() -> Iterator[None]:
    """BLAS and OpenMP round differently on different numbers of threads. Passes are limited on purpose."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        yield


def _sample(
    tf_idf: TfidfTransformer, counts: csr_matrix, max_posts: int | None, seed: int
) -> tuple[csr_matrix, NDArray[np.bool_]]:
    """The tf-idf of random posts over the terms that they use, and which those are."""
    posts = np.random.default_rng(seed).permutation(np.flatnonzero(counts.getnnz(axis=1)))[:max_posts]
    weighted = tf_idf.transform(counts[posts].astype(np.float32))
    used = weighted.getnnz(axis=0) > 0
    return weighted[:, used], used
