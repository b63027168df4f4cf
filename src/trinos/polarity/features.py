"""What the classifier sees of a post: stems, pairs of stems, and the lexicon's two totals.

Each distinct spelling is looked at once. The rest is arithmetic on a flat run of tokens, in which an
empty token, the edge, stands before and after each post.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from trinos.polarity.forms import plain_forms, stems
from trinos.polarity.lexicon import lexicon
from trinos.text.cleaning import tokenise
from trinos.text.tokens import Tokens

NEGATORS = ("no", "ni", "nunca", "jamas", "sin", "tampoco", "nada", "nadie", "ningun", "ninguna", "ninguno")
CLAUSE_ENDS = (".", ",", "!", "?", "…", "pero", "aunque", "porque", "sino")
NEGATION_REACH = 3
# "No es bueno" is mildly negative, while "no es malo" is no praise.
NEGATED_PRAISE = -0.5
# In "bonito pero caro" the verdict comes last.
BEFORE_BUT = 0.5

EDGE = ""
# What an ignored name turns into. No token is spelled like this, and no vocabulary holds it.
NAME = " "
# Posts at a time: their arrays stay in the processor's cache.
_BLOCK = 10_000


@dataclass(frozen=True)
class Features:
    """One row per post."""

    words: sparse.csr_array  # stems, negated stems and pairs; counts over the root of the post's length
    moods: NDArray[np.float64]  # the roots of the lexicon's negative and positive totals, and a constant 1

    def __getitem__(self, rows: NDArray[np.bool_] | slice) -> "Features":
        return Features(self.words[rows], self.moods[rows])


@dataclass(frozen=True)
class Vocabulary:
    stems: NDArray[np.str_]
    pairs: NDArray[np.int64]  # see _pair_codes
    names: NDArray[np.str_]  # words that say nothing about a post's mood, whatever the labels suggest

    @classmethod
    def learn(cls, tokens: Tokens, names: Sequence[str] = ()) -> "Vocabulary":
        """Every stem and pair in these posts. A name of several words is known by its last."""
        name_tokens = tokenise(names)
        ignored = plain_forms(
            name_tokens.spellings.take(name_tokens.ids[np.unique(name_tokens.offsets)[1:] - 1])
        )
        found = stems(_forms(tokens, ignored))
        known = sorted(set(found.to_pylist()) - {NAME})
        run, _ = _run(tokens, 0, len(tokens))
        numbers = _places(found, pa.array(known))[run]
        both_known = (numbers[:-1] >= 0) & (numbers[1:] >= 0)
        pairs = np.unique(_pair_codes(numbers)[both_known])
        return cls(np.array(known, str), pairs, np.array(ignored.to_pylist(), str))

    def describe(self, tokens: Tokens, block: int = _BLOCK) -> Iterator[Features]:
        """The posts' features, a block of posts at a time."""
        forms = _forms(tokens, pa.array(self.names.tolist(), pa.string()))

        numbers = _places(stems(forms), pa.array(self.stems.tolist()))
        scores, digits = lexicon().score_words(forms), lexicon().phrase_digits(forms)
        is_negator, is_but = _among(forms, NEGATORS), _among(forms, ["pero"])
        in_clause = ~_among(forms, [EDGE, *CLAUSE_ENDS])
        is_word = pc.utf8_is_alnum(forms).to_numpy(zero_copy_only=False)

        for first in range(0, len(tokens), block):
            run, edges = _run(tokens, first, min(first + block, len(tokens)))
            token_scores = scores[run]
            in_phrase = lexicon().score_phrases(digits[run], token_scores)
            # A phrase such as "no aguanto" has used its negator up.
            negated = _negated(is_negator[run] & ~in_phrase, in_clause[run]) & is_word[run]
            yield Features(
                self._count_words(numbers[run], negated, edges),
                _total_moods(token_scores, negated, is_but[run], edges),
            )

    def _count_words(
        self, numbers: NDArray[np.int64], negated: NDArray[np.bool_], edges: NDArray[np.int64]
    ) -> sparse.csr_array:
        size = len(self.stems)
        pairs = _places(pa.array(_pair_codes(numbers)), pa.array(self.pairs))
        columns = np.column_stack([(numbers + size * negated)[:-1], pairs + 2 * size])
        known = np.column_stack([numbers[:-1] > 0, pairs >= 0])  # Stem 0 is the edge.
        kept = np.flatnonzero(known)
        offsets = kept.searchsorted(2 * edges)
        # A long post repeats its evidence, which Naive Bayes would take for more of it.
        values = np.repeat(np.diff(edges) ** -0.5, np.diff(offsets))
        shape = (len(edges) - 1, 2 * size + len(self.pairs))
        return sparse.csr_array((values, columns.ravel()[kept], offsets), shape)


def _forms(tokens: Tokens, names: pa.Array) -> pa.Array:
    """The plain form of each spelling, then the edge."""
    forms = pa.concat_arrays([plain_forms(tokens.spellings), pa.array([EDGE])])
    return pc.if_else(pc.is_in(forms, names), NAME, forms)


def _run(tokens: Tokens, first: int, last: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The spellings of these posts with the edges put in, and where the edges are."""
    offsets = tokens.offsets[first : last + 1]
    ids, offsets = tokens.ids[offsets[0] : offsets[-1]], offsets - offsets[0]
    return np.insert(ids, offsets, len(tokens.spellings)).astype(np.intp), offsets + np.arange(len(offsets))


def _pair_codes(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """One number for each token and the next; negative if either stem is unknown."""
    return numbers[:-1] << 32 | numbers[1:]


def _negated(is_negator: NDArray[np.bool_], in_clause: NDArray[np.bool_]) -> NDArray[np.bool_]:
    negated = np.zeros_like(is_negator)
    for _ in range(NEGATION_REACH):
        negated[1:] = (is_negator | negated)[:-1] & in_clause[1:]
    return negated


def _total_moods(
    scores: NDArray[np.float64],
    negated: NDArray[np.bool_],
    is_but: NDArray[np.bool_],
    edges: NDArray[np.int64],
) -> NDArray[np.float64]:
    scored = np.flatnonzero(scores)
    values, posts = scores[scored], edges.searchsorted(scored) - 1
    values = np.where(negated[scored], NEGATED_PRAISE * np.maximum(values, 0), values)
    buts = np.append(np.flatnonzero(is_but), len(scores))
    values[buts[buts.searchsorted(scored)] < edges[posts + 1]] *= BEFORE_BUT
    totals = [np.bincount(posts, np.maximum(sign * values, 0), len(edges) - 1) for sign in (-1, 1)]
    return np.column_stack([*np.sqrt(totals), np.ones(len(edges) - 1)])


def _places(values: pa.Array, known: pa.Array) -> NDArray[np.int64]:
    return pc.index_in(values, known).fill_null(-1).to_numpy().astype(np.int64)


def _among(forms: pa.Array, words: Sequence[str]) -> NDArray[np.bool_]:
    return pc.is_in(forms, pa.array(words)).to_numpy(zero_copy_only=False)
