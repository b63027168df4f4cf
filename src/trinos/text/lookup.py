"""From words as somebody types them to the terms of a corpus."""

from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

import numpy as np
import pyarrow as pa

from trinos.errors import TrinosError
from trinos.text.cleaning import fold, is_word, tokenise
from trinos.text.lemmas import group_spellings, lemma, read_spellings
from trinos.text.roots import roots
from trinos.text.terms import MIN_POSTS

_LONGEST_QUERY = 1000


def look_up(
    text: str, terms: Sequence[str], *, stop_words: Collection[str] = ()
) -> tuple[list[int], list[str]]:
    """The places in `terms` of a text's words and phrases, and why any word has none."""
    if len(text) > _LONGEST_QUERY:
        raise TrinosError(f"That is over {_LONGEST_QUERY:,} characters. Give a few words, or --post ID.")
    tokens = tokenise([text.replace("_", " ") if "#" not in text else text])
    words = [word for word in tokens.spellings.take(tokens.ids).to_pylist() if is_word(word)]
    places = {_bare(term): place for place, term in enumerate(terms)}
    places |= {term: place for place, term in enumerate(terms)}  # Trabajó is not trabajo.
    found, reasons = [], []
    for word in _join_phrases(words, places):
        place = places.get(word, places.get(_bare(word)))
        if place is None and _is_stopped(word, stop_words):
            reasons.append(f'"{word}" is a stop word or a number, which the models leave out.')
        elif place is not None or (place := _other_form(word, terms)) is not None:
            found.append(place)
        else:
            reasons.append(_unknown(word, terms))
    return found, reasons


def _bare(word: str) -> str:
    return fold(word.lstrip("#"))


def _join_phrases(words: list[str], known: Collection[str]) -> Iterator[str]:
    while words:
        size = 2 if _bare("_".join(words[:2])) in known else 1
        yield "_".join(words[:size])
        words = words[size:]


def _is_stopped(word: str, stop_words: Collection[str]) -> bool:
    words = group_spellings(pa.array([word]), read_spellings([word]), np.ones(1, int), stop_words)
    return len(words.shown) == 0


def _other_form(word: str, terms: Sequence[str]) -> int | None:
    """Of the terms with the same root, the one spelled most like its dictionary form."""
    root = roots(word)
    alike = [term for term in terms if _bare(term)[:1] == "".join(root)[:1] and roots(term) == root]
    return terms.index(get_close_matches(lemma(word) or word, alike, 1, cutoff=0)[0]) if alike else None


def _unknown(word: str, terms: Sequence[str]) -> str:
    phrases = [term for term in terms if _bare(word) in _bare(term).split("_")]
    near = ", ".join(phrases[:3] or get_close_matches(word, terms))
    return f'"{word}" is no term: fewer than {MIN_POSTS} analysed posts use it outside a phrase.' + (
        near and f" Try: {near}."
    )
