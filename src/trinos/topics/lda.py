"""Latent Dirichlet allocation as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from trinos.topics.chain import Chain
from trinos.topics.counts import as_counts
from trinos.topics.inference import Fitted, Inference, token_counts
from trinos.topics.tokens import Tokens, lay_out

MAX_TOPICS = 1000
_ETA = 0.05  # About what Colombian posts give when it is learned.
# A chain leaves poor optima sooner under large priors; under larger ones than these, topics fail to form.
_FIRST_ALPHA_SUM, _FIRST_ETA = 8, 0.3
_PRIOR_RANGE = (1e-9, 1e9)  # The kernel's float32 products stay finite and above zero.


class GibbsLda(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """LDA fitted by collapsed Gibbs sampling, over a post-by-term matrix of counts.

    Parameters:
        n_components: the number of topics.
        max_iter: passes over the corpus.
        random_state: a seed or a NumPy generator.
        doc_topic_prior: alpha. None learns one value for each topic; a number fixes them all.
        topic_word_prior: eta. None lowers it from 0.3 to 0.05 over the first half of the passes.

    Attributes:
        components_: (topic, term) tokens in the last sample, plus eta.
        doc_topic_prior_: alpha, one value a topic.
        topic_word_prior_: eta.
    """

    def __init__(
        self,
        n_components: int = 10,
        max_iter: int = 200,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.random_state = random_state
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior

    def fit(self, X: Any, y: None = None, *, start: Fitted | None = None) -> Self:
        """Learn topics from the counts `X`: afresh, or from those of `start`, fitted on the same terms."""
        return self.fit_tokens(lay_out(self._read(X, reset=True)), start=start)

    def fit_tokens(self, tokens: Tokens, *, start: Fitted | None = None) -> Self:
        """`fit` on counts that are already laid out, so that many fits can share them."""
        self._check_parameters()
        if not len(tokens.terms):
            raise ValueError("Every count is zero, so there is nothing to learn topics from.")
        if start is not None and start.components_.shape != (self.n_components, tokens.n_terms):
            raise ValueError("The model to start from must have the same terms and number of topics.")
        learn_alpha, eta = self.doc_topic_prior is None, float(self.topic_word_prior or _ETA)
        first_alpha = self.doc_topic_prior or _FIRST_ALPHA_SUM / self.n_components
        alpha = np.full(self.n_components, first_alpha, np.float64)
        etas = np.full(self.max_iter, eta)
        chain = Chain(tokens, alpha, np.random.default_rng(self.random_state))
        if start is not None:
            chain.alpha = start.doc_topic_prior_ if learn_alpha else alpha
            chain.follow(np.rint(token_counts(start).T).astype(np.int32), eta)
        elif self.topic_word_prior is None:
            etas[: self.max_iter // 2] = np.geomspace(_FIRST_ETA, eta, self.max_iter // 2)
        chain.run(etas, learn_alpha=learn_alpha)
        self.components_: NDArray[np.float64] = np.ascontiguousarray(chain.term_counts.T, float) + eta
        self.doc_topic_prior_: NDArray[np.float64] = chain.alpha
        self.topic_word_prior_: float = eta
        self.n_features_in_, self._n_features_out = tokens.n_terms, self.n_components
        self.n_iter_ = self.max_iter
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """P(topic | post), as (post, topic). Each row depends on that post's counts alone."""
        check_is_fitted(self, "components_")
        return Inference(self).topic_shares(self._read(X, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _read(self, X: Any, *, reset: bool) -> csr_matrix:
        return as_counts(validate_data(self, X, accept_sparse="csr", reset=reset))

    def _check_parameters(self) -> None:
        check_scalar(self.n_components, "n_components", Integral, min_val=1, max_val=MAX_TOPICS)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        least, most = _PRIOR_RANGE
        for name in ("doc_topic_prior", "topic_word_prior"):
            prior = getattr(self, name)
            if prior is not None and not least <= check_scalar(prior, name, Real) <= most:
                raise ValueError(f"{name} is {prior}. Give a number from {least:g} to {most:g}, or None.")
