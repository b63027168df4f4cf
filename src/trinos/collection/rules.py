"""The settings as a rule in X's query language."""

import re

from trinos.errors import TrinosError
from trinos.settings import Settings

# Recent search's limit. The stream takes more, but then its gaps could not be filled.
MAX_RULE_LENGTH = 512


def collection_rule(settings: Settings) -> str:
    """What to collect. Stream and search share it, and it is the name of their posts' collection."""
    boxes = [f"bounding_box:[{' '.join(f'{side:.5f}' for side in area)}]" for area in settings.areas]
    places = boxes or ([f"place_country:{settings.country.upper()}"] if settings.country else [])
    terms = [_any_of(group) for group in ([*map(_literal, settings.keywords)], places) if group]
    if not terms:
        raise TrinosError("Nothing says what to collect. Set country, keywords or areas in trinos.toml.")
    rule = " ".join([*terms, f"lang:{settings.language}", "-is:retweet"])
    if len(rule) > MAX_RULE_LENGTH:
        raise TrinosError(
            f"The rule for X has {len(rule):,} characters, and its search takes {MAX_RULE_LENGTH}. "
            "List fewer keywords or areas in trinos.toml."
        )
    return rule


def sampled(rule: str, percent: int) -> str:
    return rule if percent == 100 else f"{rule} sample:{percent}"


def _any_of(terms: list[str]) -> str:
    """Sorted, so that reordering a list does not start a new collection."""
    joined = " OR ".join(sorted(set(terms)))
    return f"({joined})" if len(set(terms)) > 1 else joined


def _literal(keyword: str) -> str:
    """X ignores case, and lower case keeps a keyword from being read as OR."""
    keyword = " ".join(keyword.lower().split())
    is_word = re.fullmatch(r"[#@$]?\w+", keyword) and keyword not in ("and", "or")
    return keyword if is_word else '"' + keyword.replace("\\", "\\\\").replace('"', '\\"') + '"'
