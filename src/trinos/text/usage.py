"""How many posts, and how many authors, use each term."""

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from trinos.text.tokens import Tokens

_POSTS, _AUTHORS, _LAST_POST, _LAST_AUTHOR = range(4)


class Usage:
    """Counts terms within cells, given each post's cell and author as integers."""

    def __init__(self, cells: NDArray[np.int32], authors: NDArray[np.uint64]) -> None:
        author = pa.array(authors).dictionary_encode().indices.to_numpy()
        order = np.argsort(cells.astype(np.int64) * len(author) + author)
        self._cells, starts = np.unique(cells[order], return_index=True)
        self._posts, self._authors = np.split(order, starts[1:]), np.split(author[order], starts[1:])

    def of(self, terms: Tokens) -> pa.Table:
        """A row for each cell and term used in it, in that order: cell, term, posts, authors."""
        tallies, arrays = np.zeros((len(terms.spellings), 4), np.int32), _arrays(terms)
        used, counts = [], []
        for posts, authors in zip(self._posts, self._authors, strict=True):
            used.append(np.sort(_tally(*arrays, posts, authors, tallies)))
            counts.append(tallies[used[-1], :_LAST_POST])
            tallies[used[-1]] = 0
        posts, authors = np.concatenate(counts).T
        cell, term = np.repeat(self._cells, list(map(len, used))), terms.spellings.take(np.concatenate(used))
        return pa.table({"cell": cell, "term": term, "posts": posts, "authors": authors})


def posts_using(terms: Tokens) -> NDArray[np.int32]:
    """For each spelling, the number of posts that hold it."""
    tallies = np.zeros((len(terms.spellings), 4), np.int32)
    _tally(*_arrays(terms), np.arange(len(terms)), np.zeros(len(terms), np.int32), tallies)
    return tallies[:, _POSTS]


def _arrays(terms: Tokens) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Always of one type, so that the kernel is compiled once. Arrow's arrays cannot be written to."""
    return np.require(terms.offsets, np.int64, "W"), np.require(terms.ids, np.int32, "W")


@njit(cache=True, nogil=True)
def _tally(
    offsets: NDArray[np.int64],
    terms: NDArray[np.int32],
    posts: NDArray[np.intp],
    authors: NDArray[np.int32],
    tallies: NDArray[np.int32],
) -> NDArray[np.int32]:
    """Count these posts, which come author by author, into zeroed `tallies`. Returns the terms met."""
    used, found = np.empty(len(tallies), np.int32), 0
    for place, post in enumerate(posts):
        for token in range(offsets[post], offsets[post + 1]):
            term = terms[token]
            if not tallies[term, _POSTS]:
                used[found] = term
                found += 1
            # One is added to each mark, since zero means that there is none.
            tallies[term, _POSTS] += tallies[term, _LAST_POST] != post + 1
            tallies[term, _AUTHORS] += tallies[term, _LAST_AUTHOR] != authors[place] + 1
            tallies[term, _LAST_POST], tallies[term, _LAST_AUTHOR] = post + 1, authors[place] + 1
    return used[:found]
