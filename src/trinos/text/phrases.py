"""Pairs of words that belong together, such as paro_nacional."""

import numpy as np
from numpy.typing import NDArray

MIN_NPMI = 0.5
MIN_USES = 10


def are_phrases(
    pairs: NDArray[np.int64], pair_uses: NDArray[np.int64], word_uses: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Which of the (n, 2) pairs of word numbers are phrases, by the rule of gensim's `Phrases` with NPMI."""
    together, apart = pair_uses / word_uses.sum(), (word_uses[pairs] / word_uses.sum()).prod(axis=1)
    return (pair_uses >= MIN_USES) & (np.log(together / apart) / -np.log(together) > MIN_NPMI)


def take_from_left(at: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Of overlapping pairs, keep the first, third and so on, as reading from the left does.

    `at` holds, in order, the place of each word that forms a phrase with the next.
    """
    run_start = np.maximum.accumulate(np.where(np.diff(at, prepend=-2) > 1, at, 0))
    return (at - run_start) % 2 == 0
