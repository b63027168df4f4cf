"""Which numbers of topics to try, and which fit to keep."""

import numpy as np
from numpy.typing import NDArray

# Neighbours differ by about a quarter, so some value is within 15% of any number in the range.
_GRID = (5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50)
POSTS_PER_TOPIC = 20


def default_grid(n_posts: int) -> list[int]:
    """The numbers of topics that so many posts can support."""
    return [k for k in _GRID if k * POSTS_PER_TOPIC <= n_posts]


def choose(quality: NDArray[np.float64]) -> tuple[int, int]:
    """The (K, seed) place of the fit to keep, from NPMI × diversity by (ascending K, seed).

    K is the smallest whose mean is within one pooled standard error of the best, and the seed is its best.
    """
    scores = np.ma.masked_invalid(quality)
    means, runs = scores.mean(axis=1), scores.count(axis=1)
    freedom = np.maximum(runs - 1, 0).sum()
    variance = ((scores - means[:, None]) ** 2).sum() / freedom if freedom else 0
    error = np.sqrt(variance / runs[means.argmax()])
    row = int((means >= means.max() - error).filled(False).argmax())
    return row, int(scores[row].argmax())
