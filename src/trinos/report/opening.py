"""The report's first sentences: what changed and where, from flagged differences alone."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from trinos.report.wording import Wording
from trinos.settings import OTHER_CITY

Row = dict[str, Any]

_MOST_CHANGES = 3
_MOST_STORIES = 4


def opening(overview: Row, changes: list[Row], cities: list[str | None], say: Wording) -> list[str]:
    """Paragraphs, the newest news first. `changes` are the flagged rows, newest and then largest first."""
    if overview["last_full_slot"] is None:
        return [say("opening.all_withheld"), say("opening.why_withheld", reasons=overview["withheld"])]
    moves = _stories(row for row in changes if row["comparison"] == "previous_month")
    # That a city talks less of some topic is mostly another city talking more of it.
    contrasts = _stories(
        row for row in changes if row["comparison"] == "rest" and (not row["label"] or row["difference"] > 0)
    )
    # A city that has just moved also stands out from the rest, and moves the total: that is one story.
    moved = {month for city_id, month in moves if city_id}
    told = [rows for (city_id, month), rows in moves.items() if city_id or month not in moved][:_MOST_CHANGES]
    latest = {key[0]: key for key in reversed(contrasts) if key not in moves and cities[key[0]] != OTHER_CITY}
    told += [rows for key, rows in contrasts.items() if key in latest.values()][: _MOST_STORIES - len(told)]

    paragraphs = [_tell(rows, cities[rows[0]["city_id"]], say) for rows in told]
    if overview["months"] == 1:
        return [say("opening.one_month"), *paragraphs]
    if not overview["compared"]:
        return [
            say("opening.not_compared"),
            say("opening.why", reasons=overview["not_compared"]),
            *paragraphs,
        ]
    if not moves:
        return [say("opening.no_change"), *paragraphs]
    if overview["last_compared"] not in {month for _, month in moves}:
        return [say("opening.no_recent_change", month=overview["last_compared"]), *paragraphs]
    return paragraphs


def _stories(changes: Iterable[Row]) -> dict[tuple[int, object], list[Row]]:
    stories = defaultdict(list)
    for row in changes:
        stories[row["city_id"], row["month"]].append(row)
    return dict(stories)


def _tell(rows: list[Row], city: str | None, say: Wording) -> str:
    """One place and month: its mood and the topic that moved most, if each is flagged."""
    moods = sorted((row for row in rows if row["label"] is None), key=lambda row: row["measure"] != "net")
    topics = [row for row in rows if row["label"] is not None]
    clauses = []
    for row in moods[:1] + topics[:1]:
        measure = row["measure"] if row["measure"] in ("net", "topic_share") else "share"
        key = f"{row['comparison']}.{measure}_{'up' if row['difference'] > 0 else 'down'}"
        clauses.append(say(key, **row, polarity=say.texts["plurals"].get(row["measure"])))
    story = "opening.partial_story" if rows[0]["partial"] else "opening.story"
    lead = say(story, city=city, month=rows[0]["month"], clause=clauses[0])
    return " ".join([lead, *(f"{clause[0].upper()}{clause[1:]}." for clause in clauses[1:])])
