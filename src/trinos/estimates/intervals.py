"""Intervals and tests for the mean of authors' own shares."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.special import stdtr

from trinos.estimates.roster import Floats, Moments, OwnMeans, Roster

Z = 1.96


@dataclass(frozen=True)
class Estimate:
    """Figures with their 95% intervals."""

    value: Floats
    low: Floats
    high: Floats

    @classmethod
    def around(cls, value: Floats, centre: Floats, variance: Floats, least: float = 0) -> "Estimate":
        """The normal interval, kept on the scale from `least` to 1 and stretched to hold the value."""
        value, margin = value.clip(least, 1), Z * np.sqrt(variance)
        return cls(value, (centre - margin).clip(least, value), (centre + margin).clip(value, 1))


def counted_share(moments: Moments) -> Estimate:
    """As in Agresti and Coull's interval, Z² / 2 imaginary authors stand at each end of the scale.

    They keep it honest for small cells and rare topics. Authors with many posts vary less, and narrow it.
    """
    padded = _padded(moments, Z**2 / 2)
    return Estimate.around(moments.mean, padded.mean, _deviations(padded) / padded.authors**2)


def variance_of_mean(moments: Moments) -> Floats:
    """With one imaginary author at each end, as in Agresti and Caffo's interval, so that it is never zero."""
    return _deviations(_padded(moments, 1)) / np.maximum(moments.authors, 1) ** 2


def differences(roster: Roster, own: OwnMeans, value: Floats, added: Floats | float = 0) -> dict[str, Floats]:
    """For each pair and measure: the difference in `value`, its interval, and its p-value.

    The last two come from the authors' means, which `value` may have left. `added` is a further variance.
    """
    first, second = roster.first, roster.second
    authors, variance = np.maximum(own.moments.authors, 1), variance_of_mean(own.moments)
    n, m = authors[first], authors[second]
    gap = own.moments.mean[first] - own.moments.mean[second]
    separate = variance[first] + variance[second]
    # A small side that happens to have few posts on a topic also looks steadier than it is.
    pooled = (variance[first] * n**2 + variance[second] * m**2) / (n * m)
    others = added - 2 * roster.shared_products(own) / (n * m)
    error = np.sqrt(np.maximum(separate, pooled) + others)
    difference = Estimate.around(value[first] - value[second], gap, separate + others, least=-1)
    return {
        "difference": difference.value,
        "difference_low": difference.low,
        "difference_high": difference.high,
        "p": 2 * stdtr(np.minimum(n, m), -np.abs(gap) / error),
    }


def long_table(row: str, column: str, figures: dict[str, Floats]) -> pa.Table:
    """Matrices of one shape as a table, with a row for each place in them."""
    rows, columns = np.indices(next(iter(figures.values())).shape).reshape(2, -1)
    return pa.table({row: rows, column: columns} | {name: matrix.ravel() for name, matrix in figures.items()})


def _padded(moments: Moments, each_end: float) -> Moments:
    return Moments(moments.authors + 2 * each_end, moments.total + each_end, moments.squares + each_end)


def _deviations(moments: Moments) -> Floats:
    return moments.squares - moments.total * moments.mean
