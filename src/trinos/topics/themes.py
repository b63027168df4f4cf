"""What the new posts talk about that the model has no topic for."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.inference import Fitted
from trinos.topics.ranking import top_terms
from trinos.topics.scoring import predict

_MOST_THEMES, _ATTEMPTS, _ROUNDS = 5, 20, 8
_MIN_POSTS, _MIN_SHARE = 20, 0.01  # Of the new posts.
_BURST = 4  # A term bursts when the new posts use it this many times as often as the old.
_MIN_BURSTING = 3  # Of a theme's ten top terms: one new hashtag on the usual subjects is no theme.
_OWN_SHARE = 0.7  # Of the tokens in a theme's posts; the rest are everyday words.
_MIN_GAIN = 1.0  # In log-likelihood per token, over the model alone.


def new_themes(model: Fitted, old: csr_matrix, new: csr_matrix) -> NDArray[np.float64]:
    """Tokens by (theme, term), the largest theme first. `model` was fitted on the `old` posts.

    Only the new posts are searched, so the size of the old corpus cannot hide a theme.
    """
    cells, usual = new.tocoo(), predict(model, new, new)
    uses = new.getnnz(axis=0)
    bursting = uses >= _BURST * (old.getnnz(axis=0) + 1) * new.shape[0] / max(old.shape[0], 1)
    free, tried = np.ones(new.shape[0], bool), ~bursting
    themes: list[NDArray[np.float64]] = []
    for _ in range(_ATTEMPTS):
        surprise = np.bincount(cells.col, -np.log(usual) * free[cells.row], new.shape[1]) * ~tried
        if len(themes) == _MOST_THEMES or not surprise.any():
            break
        seed = surprise.argmax()
        tried[seed] = True
        members, tokens = _grow(new, usual, free & (new[:, seed].getnnz(axis=1) > 0), free)
        if members.sum() < max(_MIN_POSTS, _MIN_SHARE * new.shape[0]):
            continue
        top = top_terms(tokens[None])[0]
        if (bursting[top] & (tokens[top] >= _MIN_POSTS / 4)).sum() >= _MIN_BURSTING:
            themes.append(tokens)
            free &= ~members
    return np.reshape(sorted(themes, key=lambda tokens: -tokens.sum()), (-1, new.shape[1]))


def _grow(
    counts: csr_matrix, usual: NDArray[np.float64], members: NDArray[np.bool_], free: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """From a few members, the free posts that the others' words predict far better than the model does."""
    cells, lengths = counts.tocoo(), counts.sum(axis=1).A1
    for _ in range(_ROUNDS):
        own = cells.data * members[cells.row]
        others = np.bincount(cells.col, own, counts.shape[1])[cells.col] - own
        themed = _OWN_SHARE * others / np.maximum(own.sum() - lengths * members, 1)[cells.row]
        mixed = themed + (1 - _OWN_SHARE) * usual
        gains = np.bincount(cells.row, cells.data * np.log(mixed / usual), len(lengths)) / lengths
        # Relative to the members, so that a word or two in common does not join two themes.
        bar = max(_MIN_GAIN, np.median(gains[members]) / 2)
        before, members = members, free & (gains > bar)
        if not members.any() or (members == before).all():
            break
    tokens = np.bincount(cells.col, cells.data * members[cells.row] * themed / mixed, counts.shape[1])
    return members, tokens.astype(np.float64)
