"""From a corpus's tokens to its post-by-term counts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.text.cleaning import fold, tokenise
from trinos.text.lemmas import group_spellings, prominence
from trinos.text.phrases import are_phrases, take_from_left
from trinos.text.tokens import Tokens

# A rarer term cannot be placed in a topic, nor rank in any list.
MIN_POSTS = 5


@dataclass(frozen=True)
class TermCounts:
    counts: csr_matrix  # a row per post, a column per term
    terms: list[str]  # as shown, in alphabetical order


@dataclass(frozen=True)
class CorpusTerms:
    for_topics: TermCounts  # words, with phrases joined
    words: TermCounts
    bigrams: TermCounts
    hashtags: TermCounts


def count_terms(texts: Sequence[str]) -> TermCounts:
    """What the topic model sees of these posts under default settings."""
    return find_terms(tokenise(texts)).for_topics


def find_terms(tokens: Tokens, *, stems_only: bool = False, stop_words: Collection[str] = ()) -> CorpusTerms:
    spellings = tokens.spellings.to_pylist()
    uses = np.bincount(tokens.ids, minlength=len(spellings))
    vocabulary = group_spellings(spellings, uses.tolist(), stems_only=stems_only, stop_words=stop_words)
    size = len(vocabulary.shown)

    # From here on, arrays run over the tokens that are not stopped.
    at = np.flatnonzero((vocabulary.of_spelling >= 0)[tokens.ids])
    offsets = at.searchsorted(tokens.offsets)
    written = tokens.ids[at]
    words = vocabulary.of_spelling[written]
    hashtag = np.array([spelling[0] == "#" for spelling in spellings], bool)

    # A bigram is two words side by side in one post. A row of hashtags is a list, not a phrase.
    opens = np.diff(at, append=-1) == 1
    opens[offsets[offsets > 0] - 1] = False
    opens &= ~hashtag[written]
    opens[:-1] &= ~hashtag[written[1:]] & (words[:-1] != words[1:])
    first = np.flatnonzero(opens)
    del at

    keys, pair, pair_uses = np.unique(
        words[first].astype(np.int64) * size + words[first + 1], return_inverse=True, return_counts=True
    )
    pairs = np.column_stack(np.divmod(keys, size))
    phrase = are_phrases(pairs, pair_uses, np.bincount(words, minlength=size), len(words))
    common = pair_uses[pair] >= MIN_POSTS
    first = first[common]
    kept, pair = np.unique(pair[common], return_inverse=True)
    pair_names = _commonest_wording(pair, written[first], written[first + 1], spellings)

    bigrams = np.full(len(words), -1, np.int32)
    bigrams[first] = pair
    opens[:] = False
    opens[first] = phrase[kept][pair]
    joined = np.flatnonzero(take_from_left(opens))
    topic_terms = words.copy()
    topic_terms[joined] = size + bigrams[joined]
    topic_terms[joined + 1] = -1

    phrase_names = [name.replace(" ", "_") for name in pair_names]
    return CorpusTerms(
        for_topics=_tally(topic_terms, offsets, vocabulary.shown + phrase_names),
        words=_tally(np.where(hashtag[written], -1, words), offsets, vocabulary.shown),
        bigrams=_tally(bigrams, offsets, pair_names),
        hashtags=_tally_hashtags(tokens, spellings, uses),
    )


def _commonest_wording(
    pair: NDArray[np.int64], first: NDArray[np.int32], second: NDArray[np.int32], spellings: list[str]
) -> list[str]:
    """Each pair as people write it: derechos humanos, not derecho humano."""
    wordings, where, uses = np.unique(
        first.astype(np.int64) * len(spellings) + second, return_index=True, return_counts=True
    )
    texts = [
        f"{spellings[a]} {spellings[b]}" for a, b in zip(*np.divmod(wordings, len(spellings)), strict=True)
    ]
    ranked = sorted(zip(pair[where].tolist(), map(prominence, texts, uses.tolist()), strict=True))
    return [text for _, text in dict(ranked).values()]


def _tally_hashtags(tokens: Tokens, spellings: list[str], uses: NDArray[np.int64]) -> TermCounts:
    """Hashtags as written, since #marcha and #marchas are different tags; only accents are let go."""
    ranked = sorted(
        prominence(s, use) for s, use in zip(spellings, uses.tolist(), strict=True) if s[0] == "#"
    )
    shown = {fold(tag): tag for _, tag in ranked}
    return count_tokens(tokens.respell([shown[fold(s)] if s[0] == "#" else "" for s in spellings]))


def count_tokens(tokens: Tokens) -> TermCounts:
    """Each spelling as a term of its own."""
    return _tally(tokens.ids, tokens.offsets, tokens.spellings.to_pylist())


def _tally(columns: NDArray[np.int32], offsets: NDArray[np.int64], names: list[str]) -> TermCounts:
    """Count each post's columns, passing over -1 and the terms of too few posts."""
    present = columns >= 0
    counts = csr_matrix(
        (np.ones(present.sum(), np.int32), columns[present], np.flatnonzero(present).searchsorted(offsets)),
        shape=(len(offsets) - 1, len(names)),
    )
    counts.sum_duplicates()
    common = np.flatnonzero(np.bincount(counts.indices, minlength=len(names)) >= MIN_POSTS)
    kept = sorted(common.tolist(), key=names.__getitem__)
    return TermCounts(counts[:, kept].sorted_indices(), [names[column] for column in kept])
