"""One spelling for a place name, however it was typed."""

import re
import unicodedata
from functools import cache

_STYLED_LETTER = re.compile(r"(?:LATIN|SYMBOL) .*(?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$")
_INITIALS = re.compile(r"\b\w(?:(?!\.? y \w\w)[. ]{1,2}\w\b)+")


@cache
def _plain_letters(character: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", character) if not unicodedata.combining(c))
    # Unicode does not decompose small capitals, filled squares or letters with a stroke.
    styled = _STYLED_LETTER.search(unicodedata.name(character, ""))
    return styled[1] if styled and not letters.isascii() else letters


def phrases(text: str) -> list[list[str]]:
    """The plain, lower-case words of each stretch between punctuation. "D.C." and "C A L I" are one word."""
    if not text.isascii():
        text = "".join(map(_plain_letters, text))
    text = text.casefold()
    if text.isalpha():
        return [[text]]
    text = _INITIALS.sub(lambda initials: re.sub(r"\W", "", initials[0]), text)
    return [words for phrase in re.split(r"[^\w ]|[\d_]", text) if (words := phrase.split())]


def fold(name: str) -> str:
    """The key under which a name is looked up. Unlike a post's words, it loses its ñ too."""
    return " ".join(word for phrase in phrases(name) for word in phrase)


def slips(name: str) -> set[str]:
    """Every spelling one keystroke from a folded name, keeping its first letter."""
    letters = ["", *"abcdefghijklmnopqrstuvwxyz"]
    cuts = [(name[:at], name[at:]) for at in range(1, len(name) + 1)]
    changed = {head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)}
    return changed | {head + tail[1::-1] + tail[2:] for head, tail in cuts}
