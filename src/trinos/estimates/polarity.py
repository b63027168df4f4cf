"""Polarity shares and their differences, counted or calibrated."""

import numpy as np
import pyarrow as pa

from trinos.estimates.calibration import MEASURES, TO_MEASURES, Calibration
from trinos.estimates.intervals import Estimate, counted_share, differences, long_table, variance_of_mean
from trinos.estimates.roster import Floats, Numbers, Roster


def polarity_tables(
    roster: Roster, polarity: Numbers, calibration: Calibration | None
) -> tuple[pa.Table, pa.Table]:
    """A row for each side and measure, and a row for each pair and measure."""
    if calibration is None:
        own = roster.own_means(TO_MEASURES[polarity])
        estimate = counted_share(own.moments)
        found = differences(roster, own, estimate.value)
    else:
        own = roster.own_means(calibration.corrected)
        mean, variance = own.moments.mean, variance_of_mean(own.moments)
        shares = mean[:, :3]
        # The prior steadies the figure but never narrows the interval, which must hold for unusual cells too.
        estimate = Estimate.around(
            calibration.steadied(shares, variance), mean, calibration.variance(shares, variance)
        )
        found = differences(roster, own, estimate.value, calibration.pair_variance(shares))

    # Net comes back from the scale of a share to its own, from -1 to 1.
    width = np.array([1, 1, 1, 2])
    figures = {name: figure * width - (width - 1) for name, figure in vars(estimate).items()}
    found = {name: figure if name == "p" else figure * width for name, figure in found.items()}
    return _by_measure("side", {"authors": own.moments.authors, **figures}), _by_measure("pair", found)


def _by_measure(row: str, figures: dict[str, Floats]) -> pa.Table:
    table = long_table(row, "measure", figures)
    return table.set_column(1, "measure", pa.array(MEASURES).take(table["measure"]))
