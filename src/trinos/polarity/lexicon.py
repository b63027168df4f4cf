"""Looking words and phrases up in the polarity lexicon."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trinos.polarity.starter_data import starter_lexicon
from trinos.polarity.stems import plain_forms, stems, without_gender_and_number
from trinos.text.cleaning import tokenise

LONGEST_PHRASE = 4
# A shorter root is shared by too many unrelated words to borrow their score.
_SHORTEST_ROOT, _SHORTEST_STEM = 4, 5


class Lexicon:
    def __init__(self, entries: Sequence[str], scores: Sequence[int]) -> None:
        tokens = tokenise(entries)
        texts = tokens.respell(plain_forms(tokens.spellings)).join().to_pylist()
        self.entries = {text: score for text, score in zip(texts, scores, strict=True) if text}
        words = {entry: score for entry, score in self.entries.items() if " " not in entry}
        forms, word_scores = pa.array(words.keys()), list(words.values())
        self.words: dict[str, float] = dict(words)
        self.roots = _agreed(without_gender_and_number(forms), word_scores, _SHORTEST_ROOT)
        self.stems = _agreed(stems(forms), word_scores, _SHORTEST_STEM)

        phrases = [entry.split() for entry in self.entries if " " in entry]
        self._phrase_words = sorted({word for phrase in phrases for word in phrase})
        self._base = len(self._phrase_words) + 1
        digits = {word: digit for digit, word in enumerate(self._phrase_words, start=1)}
        # A phrase is a number, with one digit for each of its words.
        self._phrases = {
            sum(digits[word] * self._base**place for place, word in enumerate(phrase)): self.entries[
                " ".join(phrase)
            ]
            for phrase in phrases
            if len(phrase) <= LONGEST_PHRASE
        }

    def score_words(self, forms: pa.Array, form_stems: pa.Array) -> NDArray[np.float64]:
        """Each form's own score, else that of its closest relatives, else 0."""
        found = pc.coalesce(
            _look_up(forms, self.words),
            _look_up(without_gender_and_number(forms), self.roots),
            _look_up(form_stems, self.stems),
        )
        return found.fill_null(0).to_numpy()

    def phrase_digits(self, forms: pa.Array) -> NDArray[np.int64]:
        """What `score_phrases` takes for each form: 0 if no phrase uses it."""
        return pc.index_in(forms, pa.array(self._phrase_words)).fill_null(-1).to_numpy().astype(np.int64) + 1

    def score_phrases(self, digits: NDArray[np.int64], scores: NDArray[np.float64]) -> NDArray[np.bool_]:
        """In a run of tokens, put each phrase's score in place of its words' and flag those words.

        Longer phrases go first. The run must end with a 0.
        """
        starts = np.flatnonzero(digits)
        codes, matches = digits[starts], []
        for length in range(2, LONGEST_PHRASE + 1):
            following = digits[starts + length - 1]
            goes_on = following > 0
            starts, codes = starts[goes_on], (codes + following * self._base ** (length - 1))[goes_on]
            found = _look_up(pa.array(codes), self._phrases)
            places = starts[found.is_valid().to_numpy(zero_copy_only=False), None] + np.arange(length)
            matches.append((places, found.drop_null().to_numpy()))
        taken = np.zeros(len(digits), bool)
        for places, phrase_scores in reversed(matches):
            free = ~taken[places].any(axis=1)
            taken[places[free]], scores[places[free]] = True, 0
            scores[places[free, 0]] = phrase_scores[free]
        return taken


@cache
def lexicon() -> Lexicon:
    return Lexicon(*starter_lexicon())


def _agreed(roots: pa.Array, scores: Sequence[int], shortest: int) -> dict[str, float]:
    """The mean score of each root whose words all lean the same way."""
    families = defaultdict(list)
    for root, score in zip(roots.to_pylist(), scores, strict=True):
        if len(root) >= shortest:
            families[root].append(score)
    return {root: fmean(family) for root, family in families.items() if min(family) * max(family) > 0}


def _look_up(keys: pa.Array, scores: dict[str, float] | dict[int, int]) -> pa.Array:
    places = pc.index_in(keys, pa.array(scores.keys(), keys.type))
    return pa.array(scores.values(), pa.float64()).take(places)
