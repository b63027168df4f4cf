"""A corpus cut into months, for the models that fit each on its own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.counts import as_counts
from trinos.topics.tokens import Tokens, lay_out


class Month(NamedTuple):
    number: int  # Consecutive months have consecutive numbers.
    columns: NDArray[np.intp]  # The corpus's terms that its posts use, which are the terms of `tokens`.
    tokens: Tokens


def split_months(counts: csr_matrix, months: NDArray[np.int64], max_posts: int, seed: int) -> list[Month]:
    """The months that have any tokens, in order. To keep within `max_posts`, the largest are sampled."""
    counts, random = as_counts(counts), np.random.default_rng(seed)
    posts = random.permutation(np.flatnonzero(np.diff(counts.indptr)))
    posts = posts[np.argsort(months[posts], kind="stable")]
    numbers, starts, sizes = np.unique(months[posts], return_index=True, return_counts=True)
    split = []
    for number, start, size in zip(numbers.tolist(), starts, _shares(sizes, max_posts), strict=True):
        rows = counts[posts[start : start + size]]
        columns = np.flatnonzero(rows.getnnz(axis=0))
        split.append(Month(number, columns, lay_out(rows[:, columns])))
    return split


def _shares(sizes: NDArray[np.intp], total: int) -> NDArray[np.intp]:
    """Equal shares of `total`, where what a small month cannot use goes to the others."""
    ordered = np.sort(sizes)
    even = (total - (ordered.cumsum() - ordered)) // np.arange(len(sizes), 0, -1)
    return np.minimum(sizes, even.max(initial=1))
