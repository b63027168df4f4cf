"""Groups a corpus's spellings into words for the topic model, and picks how each is shown."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from simplemma.strategies import (
    CliticDecompositionStrategy,
    DefaultDictionaryFactory,
    DictionaryLookupStrategy,
)

from trinos.database import connect
from trinos.sql import read_sql
from trinos.text.cleaning import fold, is_word
from trinos.text.stems import stem
from trinos.text.word_lists import word_list

# People drop accents far more often than they invent them, and a word reads better than its hashtag.
# So a spelling's uses count this many times over for having an accent, and again for having no #.
_MERIT = 5
_LONGEST_WORD = 60
_PRONOUNS = ("me", "te", "se", "le", "la", "lo", "les", "las", "os")  # The ends of those that join a verb.
_READING = pa.schema({"variant": pa.string(), "lemma": pa.string(), "stem": pa.string(), "merit": pa.int32()})

_dictionaries = DefaultDictionaryFactory()
_clitics = CliticDecompositionStrategy(DictionaryLookupStrategy(_dictionaries))


class Words(NamedTuple):
    of_spelling: NDArray[np.int32]  # each spelling's word, or -1 for stop words, numbers and symbols
    shown: pa.LargeStringArray


def read_spellings(spellings: Sequence[str], *, stems_only: bool = False) -> pa.Table:
    """What each spelling says by itself, whatever the corpus. All but `merit` are null for a non-word.

    `variant` is shared by Medellín, medellin and #medellin. `stem` is null where `lemma` will do.
    """
    # One flat list, because a tuple kept for each spelling would set off the garbage collector.
    cells = [cell for spelling in spellings for cell in _read(spelling, stems_only)]
    return pa.table([cells[column :: len(_READING)] for column in range(len(_READING))], schema=_READING)


def _read(spelling: str, stems_only: bool) -> tuple[str | None, str | None, str | None, int]:
    word = spelling.lstrip("#")
    plain = fold(word)
    merit = _MERIT ** ((plain != word) + (word == spelling))
    if not (is_word(spelling) and 1 < len(word) <= _LONGEST_WORD) or word.isdigit():
        return None, None, None, merit
    known = lemma(word)
    variant = word if known and word[-1] == "ó" else plain  # Trabajó is not trabajo.
    return variant, known and fold(known), fold(stem(word)) if stems_only or not known else None, merit


def group_spellings(
    spellings: pa.Array, readings: pa.Table, uses: NDArray[np.int64], stop_words: Collection[str] = ()
) -> Words:
    """Group by lemma, or by Snowball stem where there is one. The order of the spellings does not matter."""
    stopped = {fold(word.lower().lstrip("#")) for word in (*word_list("stop_words.txt"), *stop_words)}
    columns = {"place": np.arange(len(uses)), "spelling": spellings, "uses": uses}
    with connect() as db:
        db.register("readings", pa.table(columns | {name: readings[name] for name in _READING.names}))
        db.register("stop_words", pa.table({"word": list(stopped)}))
        words = db.sql(read_sql("clean/words")).to_arrow_table().combine_chunks()
    of_spelling = np.full(len(uses), -1, np.int32)
    places = pc.list_flatten(words["places"]).to_numpy()
    of_spelling[places] = pc.list_parent_indices(words["places"]).to_numpy()
    return Words(of_spelling, words["shown"].cast(pa.large_string()).combine_chunks())


def lemma(word: str) -> str | None:
    """The dictionary form of a lower-case word, or None if it is unknown."""
    corrections, look_up = _sources()
    if word in corrections:
        return corrections[word]
    found = look_up(word) or (word.endswith(_PRONOUNS) and _clitics.get_lemma(word, "es"))
    return found.lower() if found else None


@cache
def _sources() -> tuple[dict[str, str], Callable[[str], str | None]]:
    """Our corrections, which cover their plurals too, and simplemma's dictionary."""
    cells = word_list("lemmas.tsv")
    corrections = dict(zip(cells[::2], cells[1::2], strict=True))
    plurals = {f"{word}s": correct for word, correct in corrections.items()}
    return plurals | corrections, _dictionaries.get_dictionary("es").get
