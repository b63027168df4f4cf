"""Recognises a term in another run's vocabulary, where it may be spelled or joined differently."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from trinos.text.cleaning import fold
from trinos.text.stems import stem


@lru_cache(maxsize=10_000)
def roots(term: str) -> tuple[str, ...]:
    """One for each of its words: marchas, #marcha and marchar share theirs."""
    return tuple(stem(fold(word)) for word in term.lstrip("#").split("_") if word)


def find_again(terms: Sequence[str], earlier: Sequence[str]) -> NDArray[np.intp]:
    """Each term's place among the earlier ones: itself, else one with its roots that has gone, else -1."""
    places, kept = {term: place for place, term in enumerate(earlier)}, set(terms)
    gone = {roots(term): place for term, place in places.items() if term not in kept}
    return np.array(
        [places[term] if term in places else gone.get(roots(term), -1) for term in terms], np.intp
    )
