"""Pairs of words that belong together, such as paro_nacional."""

import numpy as np
from gensim.models.phrases import Phrases
from numpy.typing import NDArray

MIN_NPMI = 0.5
MIN_USES = 10


def are_phrases(
    pairs: NDArray[np.int64], pair_uses: NDArray[np.int64], word_uses: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Which of the (n, 2) pairs of word numbers gensim takes for phrases.

    gensim gets the counts ready made, because its own counting visits every token in Python.
    """
    candidates = np.flatnonzero(pair_uses >= MIN_USES)
    names = [f"{first}_{second}" for first, second in pairs[candidates].tolist()]
    model = Phrases(min_count=MIN_USES, threshold=MIN_NPMI, scoring="npmi")
    model.corpus_word_count = int(word_uses.sum())
    model.vocab = {str(word): int(word_uses[word]) for word in np.unique(pairs[candidates])}
    model.vocab.update(zip(names, pair_uses[candidates].tolist(), strict=True))
    found = model.export_phrases()
    chosen = np.zeros(len(pairs), bool)
    chosen[candidates] = [name in found for name in names]
    return chosen


def take_from_left(matches: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Of overlapping pairs, keep the first, third and so on, as reading from the left does.

    `matches[i]` says that words i and i + 1 form a phrase.
    """
    at = np.flatnonzero(matches)
    run_start = np.maximum.accumulate(np.where(np.diff(at, prepend=-2) > 1, at, 0))
    taken = np.zeros_like(matches)
    taken[at[(at - run_start) % 2 == 0]] = True
    return taken
