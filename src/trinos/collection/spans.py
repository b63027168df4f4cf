"""What a backfill has left to search."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from trinos.collection.periods import Period
from trinos.errors import TrinosError

FIRST_DAY = date(2006, 3, 22)
# X refuses a search that ends within the last 10 seconds.
SETTLE_SECONDS = 12


@dataclass(frozen=True)
class Span:
    """Whole seconds, as X's search takes them. The end is not included."""

    start: int
    end: int
    rule: str
    sample_rate: float = 1.0

    @property
    def seconds(self) -> int:
        return self.end - self.start


def day_span(start: date | None, end: date | None, rule: str, zone: ZoneInfo, now: float) -> Span | None:
    """From the start of one day to the end of another, or None without days."""
    today = datetime.fromtimestamp(now, zone).date()
    if not start:
        if end:
            raise TrinosError("A last day needs a first one. Give --start too.")
        return None
    if not FIRST_DAY <= start <= today:
        raise TrinosError(f"The first day, {start}, must be from {FIRST_DAY} to today.")
    if end and end < start:
        raise TrinosError(f"The last day, {end}, is before the first, {start}.")
    days = start, min(end or today, today) + timedelta(days=1)
    first, last = (datetime.combine(day, time(), zone).timestamp() for day in days)
    return Span(int(first), int(min(last, now - SETTLE_SECONDS)), rule)


def open_spans(periods: list[Period], days: Span | None) -> list[Span]:
    """The unfilled gaps, or else what is still missing of these days. Latest first."""
    wanted = [
        Span(math.floor(period.start), math.ceil(period.end), period.rule, period.sample_rate)
        for period in periods
        if period.kind == "gap" and period.seconds
    ]
    searched = [
        Span(int(period.start), int(period.end), period.rule)
        for period in periods
        if period.kind == "searched" or (period.kind == "skipped" and period.sample_rate < 1)
    ]
    if days:
        streamed = [
            Span(math.floor(period.start), math.ceil(period.end), period.rule)
            for period in periods
            if period.kind in ("listened", "paused", "gap")
        ]
        gaps = [
            replace(gap, start=max(gap.start, days.start), end=min(gap.end, days.end))
            for gap in wanted
            if gap.rule == days.rule
        ]
        wanted = [*gaps, *_without([days], streamed)]
    return sorted(_without(wanted, searched), key=lambda span: -span.end)


def retained(spans: list[Span], retention_days: int, now: float) -> tuple[list[Span], str]:
    """The parts whose posts would be kept, and a sentence on the rest if there is any."""
    first = math.ceil(now) - retention_days * 86400 if retention_days else 0
    kept = [replace(span, start=max(span.start, first)) for span in spans if span.end > first]
    note = f"Time over {retention_days:,} days ago is left out, as retention_days would erase its posts."
    return kept, "" if kept == spans else note


def describe(spans: list[Span]) -> str:
    seconds = sum(span.seconds for span in spans)
    length = f"{seconds / 3600:,.1f} hours" if seconds >= 3600 else f"{seconds:,} seconds"
    return length if len(spans) == 1 else f"{length} in {len(spans):,} stretches"


def nothing_to_search(days: Span | None) -> str:
    return "Those days are collected already." if days else "No gaps to fill. For past days, give --start."


def _without(spans: Iterable[Span], taken: list[Span]) -> Iterator[Span]:
    """The parts of these spans, each part once, that no taken span of the same rule overlaps."""
    spans = sorted(spans, key=lambda span: span.start)
    for rule in {span.rule for span in spans}:
        others = iter(sorted((span.start, span.end) for span in taken if span.rule == rule and span.seconds))
        other, reached = next(others, None), 0
        for span in (span for span in spans if span.rule == rule):
            reached = max(reached, span.start)
            while reached < span.end:
                if other and other[0] <= reached:
                    reached, other = max(reached, other[1]), next(others, None)
                else:
                    start, reached = reached, min(span.end, other[0]) if other else span.end
                    yield replace(span, start=start, end=reached)
