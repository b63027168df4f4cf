"""One way to fit either LDA that can feed the summaries, afresh or from an earlier model."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.gensim_form import continue_variational
from trinos.topics.inference import Fitted
from trinos.topics.lda import GibbsLda
from trinos.topics.methods import Lda, variational_lda
from trinos.topics.tokens import Tokens, lay_out

Method = Literal["gibbs", "gensim"]

_GIBBS_PASSES_IN_ONE = 15  # A variational pass iterates over each post until it settles.


def arrange(counts: csr_matrix, method: Method) -> Tokens | csr_matrix:
    """The posts as that method reads them."""
    return lay_out(counts) if method == "gibbs" else counts


def fit_lda(posts: Tokens | csr_matrix, k: int, seed: int, passes: int, start: Fitted | None) -> Fitted:
    """Fit by the method that the posts were arranged for. `passes` counts the sampler's."""
    if isinstance(posts, Tokens):
        return GibbsLda(k, passes, seed).fit_tokens(posts, start=start)
    passes = -(-passes // _GIBBS_PASSES_IN_ONE)
    if start is None:
        return variational_lda(posts, k, seed, passes=passes)
    return continue_variational(posts, start, seed, passes)


def with_terms(model: Fitted, sources: NDArray[np.intp]) -> Lda:
    """The model for another vocabulary: its term n is `sources[n]` here, or new where that is -1."""
    components = np.where(sources >= 0, model.components_[:, sources], model.topic_word_prior_)
    return Lda(components, model.doc_topic_prior_, model.topic_word_prior_)
