"""Many posts' tokens as flat arrays, so that Python only ever sees each distinct spelling once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

# Posts whose text, or arrays of a value per token, are held at one time.
BATCH = 100_000


@dataclass(frozen=True)
class Tokens:
    """Post `p` holds the tokens `spellings[i] for i in ids[offsets[p]:offsets[p + 1]]`."""

    offsets: NDArray[np.int64]
    ids: NDArray[np.int32]
    spellings: pa.LargeStringArray

    @classmethod
    def split(cls, texts: pa.Array) -> "Tokens":
        """Split texts at white space."""
        lists = pc.utf8_split_whitespace(texts.cast(pa.large_string()).fill_null(""))
        encoded = lists.flatten().dictionary_encode()
        tokens = cls(
            lists.offsets.to_numpy().astype(np.int64), encoded.indices.to_numpy(), encoded.dictionary
        )
        return tokens.respell(tokens.spellings)  # White space at either end leaves an empty one.

    @classmethod
    def concatenate(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """The posts of parts, at least one, that share their spellings."""
        offsets = np.concatenate([[0], *(part.lengths for part in parts)]).cumsum()
        return cls(offsets, np.concatenate([part.ids for part in parts]), parts[0].spellings)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def batches(self) -> Iterator["Tokens"]:
        """Consecutive runs of the posts, at least one, that share these spellings."""
        for first in range(0, max(len(self), 1), BATCH):
            offsets = self.offsets[first : first + BATCH + 1]
            yield Tokens(offsets - offsets[0], self.ids[offsets[0] : offsets[-1]], self.spellings)

    def uses(self) -> NDArray[np.int64]:
        """How often each spelling occurs."""
        return np.sum([np.bincount(b.ids, minlength=len(self.spellings)) for b in self.batches()], axis=0)

    def respell(self, spellings: pa.Array | Sequence[str]) -> "Tokens":
        """Replace each spelling with its counterpart. Equal ones merge and empty ones drop out."""
        column = pa.array(spellings, pa.large_string())
        encoded = pc.if_else(pc.equal(column, ""), None, column).dictionary_encode()
        return self.replace(encoded.indices.fill_null(-1).to_numpy().take(self.ids), encoded.dictionary)

    def replace(self, ids: NDArray[np.int32], spellings: pa.LargeStringArray) -> "Tokens":
        """The same posts, given a new id for each token. Those with -1 drop out."""
        kept = ids >= 0
        if kept.all():
            return Tokens(self.offsets, ids, spellings)
        at = np.flatnonzero(kept)
        return Tokens(at.searchsorted(self.offsets), ids[at], spellings)

    def expand(self, parts: "Tokens") -> "Tokens":
        """Replace each spelling with the tokens, none or several, of its counterpart among `parts`."""
        lists = pa.LargeListArray.from_arrays(parts.offsets, parts.ids).take(self.ids)
        return Tokens(lists.offsets.to_numpy()[self.offsets], lists.values.to_numpy(), parts.spellings)

    def join(self) -> pa.LargeStringArray:
        """Each post's tokens, separated by spaces."""
        lists = pa.LargeListArray.from_arrays(self.offsets, self.spellings.take(self.ids))
        return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))

    def count(self, wanted: ArrayLike) -> NDArray[np.int64]:
        """How many of each post's tokens are wanted, given a flag for each spelling."""
        found = np.flatnonzero(np.asarray(wanted, bool)[self.ids])
        return np.diff(found.searchsorted(self.offsets))
