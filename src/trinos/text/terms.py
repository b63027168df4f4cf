"""From a corpus's tokens to its post-by-term counts. Per-token arrays are made a batch of posts at a time."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from trinos.text.cleaning import fold, tokenise
from trinos.text.lemmas import group_spellings, merit, read_spellings
from trinos.text.phrases import are_phrases, take_from_left
from trinos.text.tokens import Tokens

# A rarer term cannot be placed in a topic, nor rank in any list.
MIN_POSTS = 5

Columns = NDArray[np.int32]  # A term's number for each token, or -1.


@dataclass(frozen=True)
class TermCounts:
    counts: csr_matrix  # a row per post, a column per term
    terms: list[str]  # as shown, in alphabetical order


def count_terms(texts: Sequence[str]) -> TermCounts:
    """What the topic model sees of these posts under default settings."""
    tokens = tokenise(texts)
    return CorpusTerms(tokens, read_spellings(tokens.spellings.to_pylist())).for_topics()


def count_tokens(tokens: Tokens) -> TermCounts:
    """Each spelling as a term of its own."""
    return _tally(((batch, batch.ids) for batch in tokens.batches()), tokens.spellings.to_pylist())


class CorpusTerms:
    """A corpus's words and pairs of words. `readings` has a row for each of the tokens' spellings."""

    def __init__(self, tokens: Tokens, readings: pa.Table, stop_words: Collection[str] = ()) -> None:
        self._tokens, self._uses = tokens, tokens.uses()
        words = group_spellings(tokens.spellings, readings, self._uses, stop_words)
        self._word, self._shown = words.of_spelling, words.shown
        self._is_tag = pc.starts_with(tokens.spellings, "#").to_numpy(zero_copy_only=False)
        self._plain_word = np.where(self._is_tag, -1, self._word).astype(np.int32)
        self._find_pairs()

    def for_topics(self) -> TermCounts:
        """Words and hashtags, with phrases joined."""
        phrase_of_pair = np.where(self._is_phrase, np.cumsum(self._is_phrase) - 1 + len(self._shown), -1)

        def columns(batch: Tokens) -> Columns:
            terms, pairs = self._word[batch.ids], self._pair_at(batch)
            joined = np.flatnonzero(take_from_left(np.append(self._is_phrase, False)[pairs]))
            terms[joined], terms[joined + 1] = phrase_of_pair[pairs[joined]], -1
            return terms

        phrases = [self._pair_names[pair].replace(" ", "_") for pair in np.flatnonzero(self._is_phrase)]
        return _tally(((batch, columns(batch)) for batch in self._tokens.batches()), self._shown + phrases)

    def words(self) -> TermCounts:
        return _tally(((batch, self._plain_word[batch.ids]) for batch in self._tokens.batches()), self._shown)

    def bigrams(self) -> TermCounts:
        return _tally(((batch, self._pair_at(batch)) for batch in self._tokens.batches()), self._pair_names)

    def hashtags(self) -> TermCounts:
        """As written, since #marcha and #marchas are different tags; only accents are let go."""
        places = np.flatnonzero(self._is_tag)
        tags = self._tokens.spellings.take(places).to_pylist()
        numbers = pa.array(map(fold, tags), "string").dictionary_encode().indices.to_numpy()
        tag_of_spelling = np.full(len(self._uses), -1, np.int32)
        tag_of_spelling[places] = numbers
        names = _most_prominent(numbers, tags, self._uses[places])
        return _tally(((batch, tag_of_spelling[batch.ids]) for batch in self._tokens.batches()), names)

    def _openings(self, batch: Tokens) -> NDArray[np.intp]:
        """The tokens that open a pair: two different words side by side in a post. Hashtags form none."""
        words = self._plain_word[batch.ids]
        opens = (words >= 0) & (np.roll(words, -1) >= 0) & (words != np.roll(words, -1))
        opens[batch.offsets[batch.offsets > 0] - 1] = False
        return np.flatnonzero(opens)

    def _pair_key(self, first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.int64]:
        return self._word[first].astype(np.int64) * len(self._shown) + self._word[second]

    def _find_pairs(self) -> None:
        """Keep the pairs that are common enough, named as written: derechos humanos, not derecho humano."""
        size = len(self._uses)
        written = csr_matrix((size, size), dtype=np.int32)
        for batch in self._tokens.batches():
            at = self._openings(batch)
            written += csr_matrix(
                (np.ones(len(at), np.int32), (batch.ids[at], batch.ids[at + 1])), (size, size)
            )
        wordings = written.tocoo()
        keys, pair = np.unique(self._pair_key(wordings.row, wordings.col), return_inverse=True)
        pair_uses = np.bincount(pair, wordings.data, len(keys)).astype(np.int64)
        common = pair_uses >= MIN_POSTS
        self._pair_keys = pa.array(keys[common])

        kept, spellings = common[pair], self._tokens.spellings
        space = pa.scalar(" ", spellings.type)
        texts = pc.binary_join_element_wise(
            spellings.take(wordings.row[kept]), spellings.take(wordings.col[kept]), space
        )
        self._pair_names = _most_prominent(pair[kept], texts.to_pylist(), wordings.data[kept])

        counted = self._word >= 0
        word_uses = np.bincount(self._word[counted], self._uses[counted], len(self._shown)).astype(np.int64)
        pairs = np.column_stack(np.divmod(keys[common], max(len(self._shown), 1)))
        self._is_phrase = are_phrases(pairs, pair_uses[common], word_uses)

    def _pair_at(self, batch: Tokens) -> Columns:
        at, pairs = self._openings(batch), np.full(len(batch.ids), -1, np.int32)
        keys = self._pair_key(batch.ids[at], batch.ids[at + 1])
        pairs[at] = pc.index_in(keys, self._pair_keys).fill_null(-1).to_numpy()
        return pairs


def _most_prominent(groups: NDArray[np.intp], texts: list[str], uses: NDArray[np.integer]) -> list[str]:
    """The text that stands for each group, in the groups' order."""
    rows = pa.table(
        {
            "group": groups,
            "weight": uses * np.array(list(map(merit, texts)), np.int64),
            "text": pa.array(texts, "string"),
        }
    ).sort_by([("group", "ascending"), ("weight", "descending"), ("text", "descending")])
    return rows["text"].take(np.flatnonzero(np.diff(rows["group"].to_numpy(), prepend=-1))).to_pylist()


def _tally(batches: Iterable[tuple[Tokens, Columns]], names: list[str]) -> TermCounts:
    """Count each post's columns, passing over -1 and the terms of too few posts."""
    parts, posts = [], np.zeros(len(names), np.int64)
    for batch, columns in batches:
        at = np.flatnonzero(columns >= 0)
        shape = len(batch), len(names)
        part = csr_matrix((np.ones(len(at), np.int32), columns[at], at.searchsorted(batch.offsets)), shape)
        part = part.tocsc()  # Sorts in linear time, which leaves a post's repeats side by side.
        part.sum_duplicates()
        posts += np.diff(part.indptr)
        parts.append(part)
    kept = sorted(np.flatnonzero(posts >= MIN_POSTS).tolist(), key=names.__getitem__)
    for place, part in enumerate(parts):
        parts[place] = part[:, kept].tocsr()
    return TermCounts(vstack(parts, "csr"), [names[column] for column in kept])
