"""The word lists that ship in words/."""

from functools import cache
from importlib.resources import files


@cache
def word_list(name: str) -> tuple[str, ...]:
    """A file's words in order, less its comment lines."""
    lines = files("trinos.text").joinpath("words", name).read_text(encoding="utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())
