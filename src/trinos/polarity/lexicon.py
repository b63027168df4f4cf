"""Looking words and phrases up in the polarity lexicon."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trinos.polarity.forms import inflections, plain_forms
from trinos.polarity.starter_data import starter_lexicon
from trinos.text.cleaning import tokenise

LONGEST_PHRASE = 4


class Lexicon:
    def __init__(self, entries: Sequence[str], scores: Sequence[int]) -> None:
        tokens = tokenise(entries)
        texts = tokens.respell(plain_forms(tokens.spellings)).join().to_pylist()
        listed = {tuple(text.split()): score for text, score in zip(texts, scores, strict=True)}
        self.phrases = {words: score for words, score in listed.items() if len(words) > 1}
        self.words = _with_inflections(
            {words[0]: score for words, score in listed.items() if len(words) == 1}
        )
        self._words = _Scores(self.words)

        # A phrase is a number, with one digit for each of its words.
        phrase_words = sorted({word for phrase in self.phrases for word in phrase})
        digits = {word: digit for digit, word in enumerate(phrase_words, start=1)}
        self._phrase_words, self._base = pa.array(phrase_words), len(digits) + 1
        codes = [sum(digits[w] * self._base**at for at, w in enumerate(phrase)) for phrase in self.phrases]
        self._phrases = _Scores(dict(zip(codes, self.phrases.values(), strict=True)))

    def score_words(self, forms: pa.Array) -> NDArray[np.float64]:
        return self._words.look_up(forms).fill_null(0).to_numpy()

    def phrase_digits(self, forms: pa.Array) -> NDArray[np.int64]:
        """What `score_phrases` takes for each form: 0 if no phrase uses it."""
        return pc.index_in(forms, self._phrase_words).fill_null(-1).to_numpy().astype(np.int64) + 1

    def score_phrases(self, digits: NDArray[np.int64], scores: NDArray[np.float64]) -> NDArray[np.bool_]:
        """In a run of tokens, put each phrase's score in place of its words' and flag those words.

        Longer phrases go first. The run must end with a 0.
        """
        starts = np.flatnonzero(digits)
        codes, matches = digits[starts], []
        for length in range(2, LONGEST_PHRASE + 1):
            following = digits[starts + length - 1]
            goes_on = np.flatnonzero(following)
            starts, codes = starts[goes_on], (codes + following * self._base ** (length - 1))[goes_on]
            found = self._phrases.look_up(pa.array(codes))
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


class _Scores:
    def __init__(self, scores: dict[str, float] | dict[int, int]) -> None:
        self._keys, self._scores = pa.array(scores.keys()), pa.array(scores.values(), pa.float64())

    def look_up(self, keys: pa.Array) -> pa.Array:
        return self._scores.take(pc.index_in(keys, self._keys))


def _with_inflections(words: dict[str, int]) -> dict[str, float]:
    """An unlisted form takes the mean score of the entries that it may come from, if they agree in sign."""
    sources = defaultdict(list)
    for word, score in words.items():
        for form in inflections(word):
            sources[form].append(score)
    agreed = {form: sum(found) / len(found) for form, found in sources.items() if min(found) * max(found) > 0}
    return agreed | words
