"""An earlier model made into a starting point: over today's terms, and with any number of topics."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.fitting import with_terms
from trinos.topics.inference import Fitted, Inference, assign_topics, token_counts
from trinos.topics.lda import GibbsLda
from trinos.topics.methods import Lda
from trinos.topics.scoring import similarities

_MOST_POSTS = 50_000  # Enough to place a term or to divide a topic.
_DIVIDING_PASSES = 50


def carry_over(model: Fitted, sources: NDArray[np.intp], counts: csr_matrix) -> Lda:
    """The model over the terms of `counts`, the posts that it has seen. `sources` is as in `with_terms`.

    A term that it lacks, such as a new phrase, takes the topics of the other words in its posts.
    """
    known, lacking = with_terms(model, sources), np.flatnonzero(sources < 0)
    tokens, uses = token_counts(known), counts[:, lacking]
    posts = _spread(np.flatnonzero(uses.getnnz(axis=1)))
    around = counts[posts].multiply(sources >= 0).tocsr()
    around.eliminate_zeros()
    tokens[:, lacking] = (uses[posts].T @ Inference(known).topic_tokens(around)).T
    tokens *= counts.sum(axis=0).A1 / np.maximum(tokens.sum(axis=0), 1e-9)
    return Lda(tokens + model.topic_word_prior_, model.doc_topic_prior_, model.topic_word_prior_)


def resize(
    model: Fitted, k: int, themes: NDArray[np.float64], named: NDArray[np.bool_], counts: csr_matrix
) -> Lda:
    """A model of `k` topics: this one's, joined or divided as needed, then the (theme, term) tokens.

    The `named` topics are the last to be joined or divided.
    """
    themes = themes[: k // 2]
    tokens, alpha, room = token_counts(model), model.doc_topic_prior_, k - len(themes)
    if room < len(tokens):
        tokens, alpha = _join(tokens, alpha, room, named)
    elif room > len(tokens):
        tokens, alpha = _divide(model, room, named, counts[_spread(np.arange(counts.shape[0]))])
    alpha = np.append(alpha, alpha.sum() * themes.sum(axis=1) / max(tokens.sum(), 1))
    return Lda(np.vstack([tokens, themes]) + model.topic_word_prior_, alpha, model.topic_word_prior_)


def _join(
    tokens: NDArray[np.float64], alpha: NDArray[np.float64], k: int, named: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Pour small topics into those most like them."""
    unlike, alpha, left = 1 - similarities(tokens, tokens), alpha.copy(), np.ones(len(tokens), bool)
    last = tokens.sum() + 1  # Above any loss.
    for _ in range(len(tokens) - k):
        loss = tokens.sum(axis=1)[:, None] * unlike + last * (2 * named[:, None] + named)
        loss[~np.outer(left, left) | np.eye(len(left), dtype=bool)] = np.inf
        source, target = np.unravel_index(loss.argmin(), loss.shape)
        tokens[target] += tokens[source]
        alpha[target] += alpha[source]
        left[source] = False
    return tokens[left], alpha[left]


def _divide(
    model: Fitted, k: int, named: NDArray[np.bool_], counts: csr_matrix
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Divide the largest topics, each by a small LDA of its own posts."""
    tokens, topics = token_counts(model), assign_topics(model, counts)
    sizes = np.bincount(topics[topics >= 0], minlength=len(tokens)) * np.where(named, 0.5, 1)
    parts = np.ones(len(tokens), int)
    for _ in range(k - len(tokens)):
        parts[(sizes / parts).argmax()] += 1
    rows, alphas = [], []
    for topic, n_parts in enumerate(parts):
        weights = np.ones((1, tokens.shape[1]))
        if n_parts > 1:
            weights = GibbsLda(n_parts, _DIVIDING_PASSES, 0).fit(counts[topics == topic]).components_
        rows.append(tokens[topic] * weights / weights.sum(axis=0))
        alphas.append(model.doc_topic_prior_[topic] * weights.sum(axis=1) / weights.sum())
    return np.vstack(rows), np.concatenate(alphas)


def _spread(posts: NDArray[np.intp]) -> NDArray[np.intp]:
    return posts[:: len(posts) // _MOST_POSTS + 1]
