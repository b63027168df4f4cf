"""Groups a corpus's spellings into words for the topic model, and picks how each is shown."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from nltk.stem.snowball import SpanishStemmer
from numpy.typing import NDArray
from simplemma.strategies import CliticDecompositionStrategy, DefaultDictionaryFactory

from trinos.text.cleaning import fold, is_word
from trinos.text.word_lists import word_list

# People drop accents far more often than they invent them, and a word reads better than its hashtag.
# So a spelling's uses count this many times over for having an accent, and again for having no #.
_MERIT = 5
# The lemma is shown if people write it at least this often, relative to the word's commonest spelling.
# That keeps the dictionary's odd readings (bosa as a form of bosar) out of sight.
_LEMMA_IN_USE = 0.2
_LONGEST_WORD = 60

_dictionaries = DefaultDictionaryFactory()
_clitics = CliticDecompositionStrategy()
_stem = SpanishStemmer().stem


@dataclass(frozen=True)
class Words:
    of_spelling: NDArray[np.int32]  # each spelling's word, or -1 for stop words, numbers and symbols
    shown: list[str]


def group_spellings(
    spellings: Sequence[str],
    uses: Sequence[int],
    *,
    stems_only: bool = False,
    stop_words: Collection[str] = (),
) -> Words:
    """Group by lemma, or by Snowball stem where the dictionary knows none. The order given does not matter."""
    stopped = {fold(word.lower().lstrip("#")) for word in (*word_list("stop_words.txt"), *stop_words)}

    def commonest(members: list[int]) -> int:
        if len(members) == 1:
            return members[0]
        return max(members, key=lambda i: prominence(spellings[i], uses[i]))

    # Medellín, medellin and #medellin are one word, read as the commonest of them.
    variants = defaultdict(list)
    for index, spelling in enumerate(spellings):
        bare = spelling.lstrip("#")
        if is_word(spelling) and 1 < len(bare) <= _LONGEST_WORD and not bare.isdigit():
            # But trabajó is not trabajo.
            variants[bare if bare.endswith("ó") and lemma(bare) else fold(bare)].append(index)

    groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for folded, members in variants.items():
        lemmas = {i: lemma(spellings[i].lstrip("#")) for i in members}
        reading = commonest([i for i in members if lemmas[i]] or members)
        word, known = spellings[reading].lstrip("#"), lemmas[reading]
        if folded in stopped or (known and fold(known) in stopped):
            continue
        by_lemma = known is not None and not stems_only
        groups[fold(known if known and by_lemma else _stem(word)), by_lemma] += members

    of_spelling = np.full(len(spellings), -1, np.int32)
    shown = []
    for number, ((key, by_lemma), members) in enumerate(sorted(groups.items())):
        of_spelling[members] = number
        best = commonest(members)
        in_use = [i for i in members if fold(spellings[i]) == key and uses[i] >= _LEMMA_IN_USE * uses[best]]
        shown.append(spellings[commonest(in_use) if by_lemma and in_use else best])
    return Words(of_spelling, shown)


def prominence(spelling: str, uses: int) -> tuple[int, str]:
    """Sorts the spelling that should stand for the others last."""
    merits = (fold(spelling) != spelling) + (spelling[0] != "#")
    return uses * _MERIT**merits, spelling


def lemma(word: str) -> str | None:
    """The dictionary form of a lower-case word, or None if it is unknown."""
    corrections, dictionary = _corrections(), _dictionaries.get_dictionary("es")
    if word in corrections:
        return corrections[word]
    if word.endswith("s") and word[:-1] in corrections:
        return corrections[word[:-1]]
    found = dictionary.get(word) or _clitics.get_lemma(word, "es")
    return found.lower() if found else None


@cache
def _corrections() -> dict[str, str]:
    cells = word_list("lemmas.tsv")
    return dict(zip(cells[::2], cells[1::2], strict=True))
