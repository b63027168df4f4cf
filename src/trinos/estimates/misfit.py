"""Noticing that the classifier errs in its own way in some months or cities, and allowing for it.

A correction that is right for the corpus is then wrong for them, by more than counting would be.
Their own labels show it. The model is Fay and Herriot's, with DerSimonian and Laird's spread.
"""

import numpy as np
from scipy.special import chdtrc

from trinos.estimates.roster import Floats

# Offsets cost precision, so they need clear evidence. Each of the four measures is tested.
LEVEL = 0.0025


def group_offsets(residual: Floats, variance: Floats) -> tuple[Floats, Floats] | None:
    """What to add to each group's measures, and the variance of that. None if chance explains the residuals.

    Both arguments are (groups, measures). A group without labels has a residual of 0 and infinite variance.
    """
    precision = 1 / variance
    freedom = np.count_nonzero(precision[:, 0]) - 1
    statistic = (precision * residual**2).sum(axis=0)
    if freedom < 1 or chdtrc(freedom, statistic.max()) > LEVEL:
        return None
    total = precision.sum(axis=0)
    spread = (statistic - freedom).clip(0) / (total - (precision**2).sum(axis=0) / total)
    # One factor for all of a group's measures, so that its shares still sum to one.
    trust = spread.sum() / (spread + variance).sum(axis=1, keepdims=True)
    return trust * residual, trust**2 * np.nan_to_num(variance, posinf=0) + (1 - trust) ** 2 * spread
