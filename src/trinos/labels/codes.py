"""What people and corpora write for each polarity."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from trinos.errors import TrinosError
from trinos.text.cleaning import fold

SKIP = "skip"
_WORDS = {
    "negative": "n, n+, neg, negative, negativo, negativa, very negative, muy negativo, muy negativa",
    "neutral": "neu, neut, neutral, neutro, neutra, none, ninguno, ninguna",
    "positive": "p, p+, pos, positive, positivo, positiva, very positive, muy positivo, muy positiva",
    SKIP: ", ?, na, n/a, #n/a, nan, null, skip",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split(", ")}
_SIGNED = {"-1": "negative", "0": "neutral", "1": "positive"}


def plain_code(cell: str) -> str:
    """Without case, accents or padding, and whole numbers without decimals: " +1,0" is 1."""
    letters = fold(unicodedata.normalize("NFKC", cell[:500]).lower()).replace("−", "-").replace("_", " ")
    code = " ".join(letters.split()).strip("'.")
    return re.sub(r"^\+?(-?\d+)([.,]0*)?(e\+0+)?$", r"\1", code)


def is_label(cell: str) -> bool:
    """Whether it is a word for a polarity, or a digit that could be a code."""
    code = plain_code(cell)
    return bool(re.fullmatch(r"-?\d", code)) or _MEANINGS.get(code, SKIP) != SKIP


def parse_codes(choices: Mapping[str, str]) -> dict[str, str]:
    """The user's own codes, such as {"4": "positive"}, with each meaning checked."""
    for meaning in choices.values():
        if plain_code(meaning) not in _MEANINGS:
            raise TrinosError(f"--code: {meaning!r} is not negative, neutral, positive or skip.")
    return {plain_code(code): _MEANINGS[plain_code(meaning)] for code, meaning in choices.items()}


def decide_meanings(first_lines: Mapping[str, int], chosen: Mapping[str, str]) -> dict[str, str]:
    """The meaning of each plain code in a file, given the line where it first stands. No guessing."""
    open_codes = [code for code in first_lines if code not in chosen]
    meanings = _MEANINGS | (_SIGNED if _is_signed(open_codes) else {})
    others = {meanings.get(code) for code in first_lines if code not in ("n", "n+")}
    if "negative" in others and "neutral" not in others:
        del meanings["n"]  # Beside "neg", N may well stand for neutral.
    if unclear := [code for code in open_codes if code not in meanings]:
        shown = ", ".join(f"{code[:30]!r} (line {first_lines[code]})" for code in unclear[:6])
        raise TrinosError(
            f"unknown or ambiguous labels: {shown}{', …' * (len(unclear) > 6)}. Write negative, neutral or "
            "positive, or say what each code means, as in --code 0=negative --code 1=positive --code 9=skip."
        )
    return meanings | dict(chosen)


def _is_signed(codes: Collection[str]) -> bool:
    """0 is negative in 0/1 and 0/1/2, and -1 is mild in a scale from -2 to 2."""
    numbers = {code for code in codes if re.fullmatch(r"-?[\d.,]+", code)}
    return "-1" in numbers and numbers <= _SIGNED.keys()
