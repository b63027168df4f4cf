"""Deciding a file's order of day and month, and the zone of its dates."""

from dataclasses import dataclass

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sources.imports import ImportOptions
from trinos.sql import read_sql

# The share of rows that must agree: it leaves room for a few mistyped dates and ids.
AGREEMENT = 0.95


@dataclass(frozen=True)
class DateRules:
    day_first: bool
    east: int | None  # minutes east of UTC; without it, the zone applies
    zone: str
    notes: list[str]


def decide_dates(db: Connection, options: ImportOptions, home_zone: str, *, spanish: bool) -> DateRules:
    """The rules for the staged file: from the user, else from the file, else from the workspace."""
    notes = []
    day_first = options.day_order != "month-first"
    if options.day_order is None and (order := _day_order(db, spanish)):
        day_first, evidence = order
        notes.append(f"dates read {'day' if day_first else 'month'} first ({evidence})")
    if options.zone:
        return DateRules(day_first, None, options.zone, notes)
    values = {"day_first": day_first, "agreement": AGREEMENT}
    [(unzoned, by_ids, by_column)] = db.execute(read_sql("ingest/zone"), values).fetchall()
    east = by_column if by_ids is None else by_ids
    if east is not None:
        offset = f"{'-' if east < 0 else '+'}{abs(east) // 60:02}:{abs(east) % 60:02}" if east else ""
        notes.append(f"times read as UTC{offset} (from the {'zone column' if by_ids is None else 'ids'})")
    elif unzoned:
        notes.append(f"times assumed to be in {home_zone} (change with --zone)")
    return DateRules(day_first, east, home_zone, notes)


def _day_order(db: Connection, spanish: bool) -> tuple[bool, str] | None:
    if not db.execute(
        "from rare_times where rare.day_first is distinct from rare.month_first limit 1"
    ).fetchall():
        return None
    [counts] = db.execute(read_sql("ingest/day_order")).fetchall()
    open_dates, as_day, as_month, with_ids, day_ids, month_ids = counts
    if day_ids != month_ids and max(day_ids, month_ids) >= AGREEMENT * with_ids:
        return day_ids > month_ids, "from the ids"
    if as_day != as_month and max(as_day, as_month) >= AGREEMENT * open_dates:
        return as_day > as_month, "from the values"
    if spanish and as_day == open_dates:
        return True, "Spanish headers"
    problem = "could be day first or month first" if as_day == open_dates else "mix day first and month first"
    raise TrinosError(
        f"its dates {problem}. Say which with --day-order day-first or --day-order month-first."
    )
