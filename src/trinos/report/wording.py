"""A language's sentences, and its way of writing numbers and dates."""

import re
import tomllib
from collections.abc import Iterable
from datetime import date
from importlib.resources import files
from string import Formatter
from typing import Any

from trinos.settings import OTHER_CITY


class Wording(Formatter):
    """The texts of languages/CODE.toml. A field names the method that writes it, as in `{share:percent}`."""

    def __init__(self, language: str) -> None:
        self.language = language
        source = files("trinos.report").joinpath("languages", f"{language}.toml")
        self.texts = tomllib.loads(source.read_text(encoding="utf-8"))
        self.formats = self.texts["formats"]
        self._marks = str.maketrans({".": self.formats["decimal"], ",": self.formats["thousands"], "-": "−"})

    def __call__(self, key: str, **fields: object) -> str:
        """The text under `section.name`. Of a singular and a plural, the field `n` chooses."""
        section, name = key.split(".")
        text = self.texts[section][name]
        return self.format(text if isinstance(text, str) else text[fields["n"] != 1], **fields)

    def format_field(self, value: object, format_spec: str) -> str:
        return getattr(self, format_spec)(value) if format_spec else str(value)

    def number(self, value: float | None, places: int = 0) -> str:
        return "–" if value is None else f"{value:z,.{places}f}".translate(self._marks)

    def percent(self, share: float | None) -> str:
        if share is None:
            return "–"
        return self.number(100 * share, 1 if 0 < share < 0.0095 else 0) + self.formats["percent"]

    def points(self, net: float | None) -> str:
        """A net or a difference, from -1 to 1, in signed percentage points."""
        if net is None:
            return "–"
        return ("+" if round(100 * net) > 0 else "") + self.number(100 * net)

    def month(self, day: date) -> str:
        return self("formats.month", name=self.formats["months"][day.month - 1], year=day.year)

    def short_month(self, day: date) -> str:
        return f"{self.formats['months'][day.month - 1][:3]}\N{NO-BREAK SPACE}{day.year}"

    def day(self, day: date) -> str:
        return self("formats.day", day=day.day, month=day)

    def city(self, name: str | None) -> str:
        return self("places.all") if name is None else self("places.other") if name == OTHER_CITY else name

    def in_city(self, name: str | None) -> str:
        key = "in_all" if name is None else "in_other" if name == OTHER_CITY else "in_city"
        return self(f"places.{key}", city=name)

    def terms(self, listed: str) -> str:
        """A term or a list of them, with its phrases spaced. A name that the user gave a topic is kept."""
        if unnamed := re.fullmatch(r"Topic (\d+)", listed):
            return self("topics.unnamed", id=unnamed[1])
        return ", ".join(
            term.replace("_", " ") if term.isidentifier() and term.islower() else term
            for term in listed.split(", ")
        )

    def phrase(self, english: str) -> str:
        """A reason or description, which the tables hold in English."""
        return self.texts["phrases"].get(english, english)

    def either(self, english: Iterable[str]) -> str:
        return self.formats["either"].join(map(self.phrase, english))

    def for_vega(self) -> dict[str, Any]:
        return {key: self.formats[key] for key in ("decimal", "thousands", "percent")} | {"grouping": [3]}
