"""How many posts, and how many authors, use each term."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.text.terms import TermCounts


class Usage:
    """Counts terms within cells, given each post's cell and author as integers."""

    def __init__(self, cells: NDArray[np.int32], authors: NDArray[np.uint64]) -> None:
        author = np.unique(authors, return_inverse=True)[1]
        units, unit = np.unique(cells.astype(np.int64) * len(author) + author, return_inverse=True)
        self._posts_of_unit = _members(unit)
        self._units_of_cell = _members(units // len(author))

    def of(self, terms: TermCounts) -> pa.Table:
        """A row for each cell and term used in it: cell, term, posts, authors."""
        own = self._posts_of_unit @ terms.counts.sign()
        posts, authors = ((self._units_of_cell @ m).sorted_indices().tocoo() for m in (own, own.sign()))
        term = pa.array(terms.terms, pa.string()).take(posts.col)
        return pa.table({"cell": posts.row, "term": term, "posts": posts.data, "authors": authors.data})


def _members(group: NDArray[np.int64]) -> csr_matrix:
    return csr_matrix((np.ones(len(group), np.int32), (group, np.arange(len(group)))))
