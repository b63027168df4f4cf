"""What a collector would ask X for, and the most it could cost, from the workspace alone."""

from datetime import date
from random import Random

from trinos.collection.clock import Clock
from trinos.collection.meter import DOLLARS_PER_POST, Meter
from trinos.collection.pacing import observed_volume, plan_turn
from trinos.collection.periods import read_periods
from trinos.collection.rules import collection_rule, sampled
from trinos.collection.spans import day_span, describe, nothing_to_search, open_spans, retained
from trinos.collection.timeline import listened_periods
from trinos.settings import Settings
from trinos.workspace import Workspace


def preview_stream(workspace: Workspace, settings: Settings) -> str:
    rule, meter = collection_rule(settings), Meter(workspace, settings, Clock())
    volume = observed_volume(listened_periods(read_periods(workspace), rule))
    turn = plan_turn(max(meter.left(), 1), meter.seconds_left(), volume, Random(0))
    sample = (
        "all at first, then thinned to last the month"
        if volume is None
        else f"{100 * turn.sample_rate:.3g}% of about {volume * 86400:,.0f} posts a day"
    )
    return _lines(
        Rule=sampled(rule, turn.percent),
        Sample=sample,
        Cost=f"{meter} A whole month costs at most US${meter.cap * DOLLARS_PER_POST:,.2f}.",
    )


def preview_backfill(
    workspace: Workspace, settings: Settings, start: date | None, end: date | None, max_posts: int | None
) -> str:
    rule, meter = collection_rule(settings), Meter(workspace, settings, Clock())
    days = day_span(start, end, rule, settings.timezone, Clock().now())
    spans = open_spans(read_periods(workspace), days)
    spans, left_out = retained(spans, settings.retention_days, Clock().now())
    search = ". ".join(filter(None, [describe(spans) if spans else "", left_out]))
    posts = min(meter.left(), max_posts or meter.cap) if spans else 0
    return _lines(
        Rule="; ".join(sorted({span.rule for span in spans})) or rule,
        Search=search or nothing_to_search(days),
        Cost=f"At most {posts:,} posts, US${posts * DOLLARS_PER_POST:,.2f}, of a cap of {meter.cap:,}.",
    )


def _lines(**facts: str) -> str:
    return "\n".join(f"{name:<8}{fact}" for name, fact in facts.items())
