"""Many posts' tokens as flat arrays, so that Python only ever sees each distinct spelling once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Tokens:
    """Post `p` holds the tokens `spellings[i] for i in ids[offsets[p]:offsets[p + 1]]`."""

    offsets: NDArray[np.int64]
    ids: NDArray[np.int32]
    spellings: pa.LargeStringArray

    @classmethod
    def split(cls, batches: Iterable[pa.Array]) -> "Tokens":
        """Split texts at white space. Only one batch is held as text at a time."""
        spellings = pa.array([], pa.large_string())
        lengths, ids = [np.zeros(1, np.int64)], [np.zeros(0, np.int32)]
        for texts in batches:
            lists = pc.utf8_split_whitespace(texts.cast(pa.large_string()).fill_null(""))
            encoded = lists.flatten().dictionary_encode()
            merged = pa.concat_arrays([spellings, encoded.dictionary]).dictionary_encode()
            ids.append(merged.indices.to_numpy()[len(spellings) :][encoded.indices.to_numpy()])
            lengths.append(pc.list_value_length(lists).to_numpy())
            spellings = merged.dictionary
        tokens = cls(np.cumsum(np.concatenate(lengths)), np.concatenate(ids), spellings)
        return tokens.respell(spellings)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def respell(self, spellings: pa.Array | Sequence[str]) -> "Tokens":
        """Replace each spelling with its counterpart. Equal ones merge and empty ones drop out."""
        column = pa.array(spellings, pa.large_string())
        encoded = pc.if_else(pc.equal(column, ""), None, column).dictionary_encode()
        ids = encoded.indices.fill_null(-1).to_numpy()[self.ids]
        dropped = np.flatnonzero(ids < 0)
        return Tokens(self.offsets - dropped.searchsorted(self.offsets), ids[ids >= 0], encoded.dictionary)

    def join(self) -> pa.LargeStringArray:
        """Each post's tokens, separated by spaces."""
        lists = pa.LargeListArray.from_arrays(self.offsets, self.spellings.take(self.ids))
        return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))

    def count(self, wanted: ArrayLike) -> NDArray[np.int64]:
        """How many of each post's tokens are wanted, given a flag for each spelling."""
        found = np.flatnonzero(np.asarray(wanted, bool)[self.ids])
        return np.diff(found.searchsorted(self.offsets))
