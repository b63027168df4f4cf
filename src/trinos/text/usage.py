"""How many posts, and how many authors, use each term."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.text.terms import TermCounts

# An author in a cell is a unit. So many are counted at once, which bounds the memory.
_UNITS = 200_000


class Usage:
    """Counts terms within cells, given each post's cell and author as integers."""

    def __init__(self, cells: NDArray[np.int32], authors: NDArray[np.uint64]) -> None:
        author = pa.array(authors).dictionary_encode().indices.to_numpy()
        units = pa.array(cells.astype(np.int64) * len(author) + author).dictionary_encode()
        self._posts_of_unit = _members(units.indices.to_numpy())
        self._cell_of_unit = _members(units.dictionary.to_numpy() // len(author)).T.tocsr()

    def of(self, terms: TermCounts) -> pa.Table:
        """A row for each cell and term used in it, in that order: cell, term, posts, authors."""
        present = _ones(terms.counts)
        posts = authors = csr_matrix((self._cell_of_unit.shape[1], len(terms.terms)), dtype=np.int32)
        for first in range(0, self._posts_of_unit.shape[0], _UNITS):
            own = self._posts_of_unit[first : first + _UNITS] @ present
            cells = self._cell_of_unit[first : first + _UNITS].T.tocsr()
            posts, authors = posts + cells @ own, authors + cells @ _ones(own)
        posts, authors = posts.sorted_indices().tocoo(), authors.sorted_indices()
        term = pa.array(terms.terms, pa.string()).take(posts.col)
        return pa.table({"cell": posts.row, "term": term, "posts": posts.data, "authors": authors.data})


def _members(group: NDArray[np.integer]) -> csr_matrix:
    return csr_matrix((np.ones(len(group), np.int32), (group, np.arange(len(group)))))


def _ones(counts: csr_matrix) -> csr_matrix:
    return csr_matrix((np.ones(counts.nnz, np.int32), counts.indices, counts.indptr), counts.shape)
