"""Who posted on each side, and on both sides of each pair. This is where every author comes to weigh one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Numbers = NDArray[np.integer[Any]]
Matrix = Any  # Dense or sparse, with a column for each measure.


@dataclass(frozen=True)
class Moments:
    """Sums over each side's authors of their own means. All are (sides, measures)."""

    authors: Floats
    total: Floats
    squares: Floats

    @property
    def mean(self) -> Floats:
        """Zero where there are no authors."""
        return self.total / np.maximum(self.authors, 1)


@dataclass(frozen=True)
class OwnMeans:
    """Each author's mean over their own posts, in the rows that `Roster` describes."""

    means: Matrix
    present: Matrix  # 1 where the author has a post that counts
    moments: Moments


class Roster:
    """The posts' authors, side by side.

    There is a row for each author in each city and month, in each month, and in what is left of a month
    without one of their cities. Most authors keep to one city, so the rest of a month is the whole month
    with a few rows exchanged, and costs no more for a hundred cities than for two.

    Sums run in the order of the posts and of the authors' numbers, so equal input gives equal bits.

    Args:
        cell: Each post's city-month cell.
        author: Each post's author, as a number from 0.
        whole: For each cell, that of all cities in its month.
        previous: For each cell, the one to compare it with, or -1.
    """

    def __init__(self, cell: Numbers, author: Numbers, whole: Numbers, previous: Numbers) -> None:
        self.cell, self.author, self.whole = cell, author, whole
        cell = cell.astype(np.int64)  # Keys of a cell and an author outgrow 32 bits.
        cells, span = len(whole), int(author.max(initial=0)) + 1
        in_city, row_of_post = np.unique(cell * span + author, return_inverse=True)
        city = in_city // span
        in_month, parent, cities = np.unique(
            whole[city] * span + in_city % span, return_inverse=True, return_counts=True
        )
        rows = np.arange(len(in_city))
        travelled = rows[cities[parent] > 1]
        keys = np.concatenate([in_city, in_month])
        outside = len(keys) + np.arange(len(travelled))

        self._by_city = _ones(row_of_post, np.arange(len(cell)), (len(rows), len(cell)))
        same, monthly = _ones(rows, rows, (len(rows),) * 2), _ones(parent, rows, (len(in_month), len(rows)))
        self._to_rows = sparse.vstack([same, monthly, monthly[parent[travelled]] - same[travelled]], "csr")

        shape = (2 * cells, len(keys) + len(travelled))
        self._to_sides = (
            _ones(keys // span, np.arange(len(keys)), shape)
            - _ones(cells + city, len(rows) + parent, shape)
            + _ones(cells + city[travelled], outside, shape)
        )

        self.first = np.tile(np.arange(cells), 2)
        self.second = np.concatenate([previous, cells + np.arange(cells)])
        followed = np.flatnonzero(previous[keys // span] >= 0)
        earlier = previous[keys[followed] // span] * span + keys[followed] % span
        _, stayed, before = np.intersect1d(earlier, keys, assume_unique=True, return_indices=True)
        self._shared = np.concatenate([followed[stayed], travelled]), np.concatenate([before, outside])
        pair = np.concatenate([keys[followed[stayed]] // span, cells + city[travelled]])
        self._to_pairs = _ones(pair, np.arange(len(pair)), (2 * cells, len(pair)))

    def own_means(self, values: Matrix, counted: Matrix | None = None) -> OwnMeans:
        """Each author's sum of `values` over their number of posts.

        `counted` says which posts count, with one column for all measures or one for each.
        """
        posts = self._to_rows @ (
            self._by_city @ (np.ones((len(self.cell), 1)) if counted is None else counted)
        )
        present = (posts > 0).astype(float)
        inverse = posts.power(-1) if sparse.issparse(posts) else present / np.maximum(posts, 1)
        means = self._to_rows @ (self._by_city @ values) * inverse
        means = means.tocsr() if sparse.issparse(means) else means
        sums = np.broadcast_arrays(*map(self._sum, (present, means, means * means)))
        return OwnMeans(means, present, Moments(*sums))

    def shared_products(self, own: OwnMeans) -> Floats:
        """For each pair, the sum over authors on both sides of the product of their two deviations."""
        x, y = (own.means[rows] for rows in self._shared)
        has_x, has_y = (own.present[rows] for rows in self._shared)
        xy, x_sum, y_sum, both = (
            _dense(self._to_pairs @ part) for part in (x * y, x * has_y, y * has_x, has_x * has_y)
        )
        mean_x, mean_y = own.moments.mean[self.first], own.moments.mean[self.second]
        return xy - mean_y * x_sum - mean_x * y_sum + both * mean_x * mean_y

    def share_of(self, posts: Numbers, weight: Floats) -> Floats:
        """The total weight of these posts on each side."""
        in_city = np.bincount(self.cell[posts], weight, len(self.whole))
        in_month = np.bincount(self.whole, in_city, len(self.whole))
        return np.concatenate([in_city + in_month, in_month[self.whole] - in_city - in_month])

    def _sum(self, rows: Matrix) -> Floats:
        sums = _dense(self._to_sides @ rows)
        cities = np.flatnonzero(self.whole != np.arange(len(self.whole)))
        sums[len(self.whole) + cities] += sums[self.whole[cities]]
        return sums


def _ones(rows: ArrayLike, columns: Numbers, shape: tuple[int, ...]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(columns)), (rows, columns)), shape)


def _dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix
