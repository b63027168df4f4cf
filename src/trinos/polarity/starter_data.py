"""The model-written lexicon and posts that ship in starter/."""

from functools import cache
from importlib.resources import files

CLASSES = ("negative", "neutral", "positive")


@cache
def starter_posts() -> tuple[list[str], list[int]]:
    """Texts, and the place of each one's label in CLASSES."""
    rows = _rows("everyday_posts.tsv") + _rows("public_posts.tsv")
    return [text for _, text in rows], [("N", "NEU", "P").index(label) for label, _ in rows]


def starter_lexicon() -> tuple[list[str], list[int]]:
    """Entries, and their scores from -3 to 3."""
    rows = _rows("lexicon.tsv")
    return [entry for entry, _ in rows], [int(score) for _, score in rows]


def _rows(name: str) -> list[list[str]]:
    lines = files("trinos.polarity").joinpath("starter", name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[2:]]  # A comment and a header come first.
