"""Which numbers of topics to try, and which fit to keep."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Neighbours differ by about a quarter, so some value is within 15% of any number in the range.
_GRID = (5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50)
POSTS_PER_TOPIC = 20
# Coherence sees only the top terms, so it misses themes that were merged or left out. Perplexity does not,
# but on real posts it keeps falling as K grows. So it only rules out.
_PERPLEXITY_MARGIN = 1.1
# Seeds of one K differ by about this much, so a smaller gain is no reason to renumber topics.
_CLEAR_SHARE, _CLEAR_GAIN = 0.1, 0.01


def default_grid(n_posts: int) -> list[int]:
    """The numbers of topics that so many posts can support."""
    return [k for k in _GRID if k * POSTS_PER_TOPIC <= n_posts]


def choose(quality: NDArray[np.float64], perplexity: NDArray[np.float64]) -> tuple[int, int]:
    """The place of the fit to keep, given NPMI × diversity and perplexity by (ascending K, seed).

    Among the Ks whose mean perplexity is near the lowest, it is the smallest whose mean quality is within
    one pooled standard error of the best; and of its seeds, the best.
    """
    scores = np.ma.masked_invalid(quality)
    if not scores.count():
        raise ValueError("No fit has a finite score.")
    means, runs = scores.mean(axis=1), scores.count(axis=1)
    variance = ((scores - means[:, None]) ** 2).sum() / max(np.maximum(runs - 1, 0).sum(), 1)
    surprise = np.where(runs > 0, np.nan_to_num(perplexity.mean(axis=1), nan=np.inf, posinf=np.inf), np.inf)
    means[surprise > surprise.min() * _PERPLEXITY_MARGIN] = np.ma.masked
    error = np.sqrt(variance / runs[means.argmax()])
    row = int((means >= means.max() - error).filled(False).argmax())
    return row, int(scores[row].argmax())


class Merit(NamedTuple):
    """The means over a candidate's seeds."""

    quality: float  # NPMI × diversity, with topics weighed by size.
    perplexity: float


def clearly_better(rival: Merit, holder: Merit) -> bool:
    """Whether the rival predicts far better, or is far more coherent and predicts about as well."""
    if holder.perplexity > rival.perplexity * _PERPLEXITY_MARGIN:
        return True
    if rival.perplexity > holder.perplexity * _PERPLEXITY_MARGIN:
        return False
    return rival.quality - holder.quality > max(_CLEAR_SHARE * abs(holder.quality), _CLEAR_GAIN)
