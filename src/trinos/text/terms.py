"""From a corpus's tokens to each post's terms. Per-token arrays are made a batch of posts at a time."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.text.cleaning import fold, tokenise
from trinos.text.lemmas import group_spellings, read_spellings
from trinos.text.phrases import are_phrases, take_from_left
from trinos.text.tokens import Tokens
from trinos.text.usage import posts_using

# A rarer term cannot be placed in a topic, nor rank in any list.
MIN_POSTS = 5


@dataclass(frozen=True)
class TermCounts:
    counts: csr_matrix  # a row per post, a column per term
    terms: list[str]  # as shown, in alphabetical order


class _Batch(NamedTuple):
    content: Tokens  # less stop words, numbers and symbols
    # The places in `content` that open a pair: two different words side by side, neither a hashtag.
    openings: NDArray[np.int32]


def count_terms(texts: Sequence[str]) -> TermCounts:
    """What the topic model sees of these posts under default settings."""
    tokens = tokenise(texts)
    terms = CorpusTerms(tokens, read_spellings(tokens.spellings.to_pylist())).for_topics()
    return TermCounts(as_matrix(terms), terms.spellings.to_pylist())


def as_matrix(terms: Tokens) -> csr_matrix:
    """Counts, with a row per post and a column per spelling."""
    cells = (np.ones(len(terms.ids), np.int32), terms.ids.copy(), terms.offsets.copy())
    counts = csr_matrix(cells, (len(terms), len(terms.spellings)))
    counts.sum_duplicates()
    return counts


def common_terms(batches: Iterable[Tokens]) -> Tokens:
    """The batches' posts together, with only the spellings of enough posts, in alphabetical order."""
    parts = list(batches)
    spellings = parts[0].spellings
    kept = np.flatnonzero(sum(map(posts_using, parts)) >= MIN_POSTS)
    kept = kept[pc.sort_indices(spellings.take(kept)).to_numpy()]
    numbers, spellings = np.full(len(spellings), -1, np.int32), spellings.take(kept)
    numbers[kept] = np.arange(len(kept))
    for place, part in enumerate(parts):
        parts[place] = part.replace(numbers[part.ids], spellings)
    return Tokens.concatenate(parts)


class CorpusTerms:
    """A corpus's words and pairs of words. `readings` has a row for each of the tokens' spellings."""

    def __init__(self, tokens: Tokens, readings: pa.Table, stop_words: Collection[str] = ()) -> None:
        self._spellings, self._uses = tokens.spellings, tokens.uses()
        self._merit = readings["merit"].to_numpy()
        self._word, self._shown = group_spellings(tokens.spellings, readings, self._uses, stop_words)
        is_tag = pc.starts_with(tokens.spellings, "#").to_numpy(zero_copy_only=False)
        self._plain_word = np.where(is_tag, -1, self._word).astype(np.int32)
        self._batches = list(map(self._read, tokens.batches()))
        self._find_pairs()

    def for_topics(self) -> Tokens:
        """Words and hashtags, with phrases joined."""
        phrase_of_pair = np.where(self._is_phrase, np.cumsum(self._is_phrase) - 1 + len(self._shown), -1)
        phrase_of_pair = np.append(phrase_of_pair, -1)
        phrases = pc.replace_substring(self._pair_names.filter(self._is_phrase), " ", "_")
        names = pa.concat_arrays([self._shown, phrases])

        def joined(batch: _Batch, pairs: NDArray[np.int32]) -> Tokens:
            terms, phrase = self._word[batch.content.ids], phrase_of_pair[pairs]
            at, phrase = batch.openings[phrase >= 0], phrase[phrase >= 0]
            taken = take_from_left(at)
            terms[at[taken]], terms[at[taken] + 1] = phrase[taken], -1
            return batch.content.replace(terms, names)

        return common_terms(map(joined, self._batches, self._pairs))

    def words(self) -> Tokens:
        return common_terms(
            content.replace(self._plain_word[content.ids], self._shown) for content, _ in self._batches
        )

    def bigrams(self) -> Tokens:
        return common_terms(
            Tokens(openings.searchsorted(content.offsets), pairs, self._pair_names).replace(
                pairs, self._pair_names
            )
            for (content, openings), pairs in zip(self._batches, self._pairs, strict=True)
        )

    def _read(self, batch: Tokens) -> _Batch:
        at = np.flatnonzero((self._word >= 0)[batch.ids])
        content = Tokens(at.searchsorted(batch.offsets), batch.ids[at], batch.spellings)
        words = self._plain_word[content.ids]
        opens = (np.diff(at, append=-1) == 1) & (words >= 0) & (np.roll(words, -1) >= 0)
        opens &= words != np.roll(words, -1)
        opens[content.offsets[content.offsets > 0] - 1] = False
        return _Batch(content, np.flatnonzero(opens).astype(np.int32))

    def _pair_key(self, first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.int64]:
        return self._word[first].astype(np.int64) * len(self._shown) + self._word[second]

    def _find_pairs(self) -> None:
        """Keep the pairs that are common enough, named as written: derechos humanos, not derecho humano."""
        size = len(self._uses)
        ends = [np.concatenate([content.ids[at + step] for content, at in self._batches]) for step in (0, 1)]
        wordings = csr_matrix((np.ones(len(ends[0]), np.int32), ends), (size, size)).tocoo()
        del ends
        keys, pair = np.unique(self._pair_key(wordings.row, wordings.col), return_inverse=True)
        pair_uses = np.bincount(pair, wordings.data, len(keys)).astype(np.int64)
        common = pair_uses >= MIN_POSTS
        in_posts = [self._pair_key(content.ids[at], content.ids[at + 1]) for content, at in self._batches]
        pairs = pc.index_in(pa.chunked_array(in_posts), pa.array(keys[common])).fill_null(-1).to_numpy()
        self._pairs = np.split(pairs, np.cumsum([len(at) for _, at in self._batches[:-1]], dtype=int))

        kept = common[pair]
        first, second = wordings.row[kept], wordings.col[kept]
        space = pa.scalar(" ", self._spellings.type)
        texts = pc.binary_join_element_wise(self._spellings.take(first), self._spellings.take(second), space)
        merit = np.maximum(self._merit[first], self._merit[second]).astype(np.int64)
        self._pair_names = _most_prominent(pair[kept], texts, wordings.data[kept] * merit)

        counted = self._word >= 0
        word_uses = np.bincount(self._word[counted], self._uses[counted], len(self._shown)).astype(np.int64)
        words = np.column_stack(np.divmod(keys[common], max(len(self._shown), 1)))
        self._is_phrase = are_phrases(words, pair_uses[common], word_uses)


def hashtags(tokens: Tokens, readings: pa.Table) -> Tokens:
    """As written, since #marcha and #marchas are different tags; only accents are let go."""
    places = np.flatnonzero(pc.starts_with(tokens.spellings, "#").to_numpy(zero_copy_only=False))
    tags = tokens.spellings.take(places)
    numbers = pa.array(map(fold, tags.to_pylist()), "string").dictionary_encode().indices.to_numpy()
    tag_of_spelling = np.full(len(tokens.spellings), -1, np.int32)
    tag_of_spelling[places] = numbers
    names = _most_prominent(numbers, tags, (tokens.uses() * readings["merit"].to_numpy())[places])
    return common_terms(batch.replace(tag_of_spelling[batch.ids], names) for batch in tokens.batches())


def _most_prominent(groups: NDArray[np.integer], texts: pa.Array, weights: NDArray[np.int64]) -> pa.Array:
    """The text that stands for each group, in the groups' order."""
    rows = pa.table({"group": groups, "weight": weights, "text": texts}).sort_by(
        [("group", "ascending"), ("weight", "descending"), ("text", "descending")]
    )
    firsts = np.flatnonzero(np.diff(rows["group"].to_numpy(), prepend=-1))
    return rows["text"].combine_chunks().take(firsts)
