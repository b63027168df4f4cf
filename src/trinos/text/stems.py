"""NLTK's Snowball stems."""

from collections.abc import Callable
from functools import lru_cache

from nltk.stem.snowball import SpanishStemmer

# What a word ends in once an earlier step has cut a pronoun from it.
_VERB_ENDINGS = ("ar", "er", "ir", "ndo")


def stem(word: str) -> str:
    """The stem of a lower-case word."""
    return _stemmer(word[-2:])(word)


@lru_cache(maxsize=4096)
def _stemmer(ending: str) -> Callable[[str], str]:
    """NLTK tries each of 180 suffixes in turn. This stemmer holds only those that can fit such an ending."""
    stemmer = SpanishStemmer()
    for step in ("0", "1", "2a", "2b"):
        name = f"_SpanishStemmer__step{step}_suffixes"
        fitting = (s for s in getattr(stemmer, name) if s[-2:] in ending or s.endswith(_VERB_ENDINGS))
        setattr(stemmer, name, tuple(fitting))
    return stemmer.stem
