import itertools
from collections import Counter
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collecting import RULE, START, ids
from pipeline import configure
from trinos.collection.loading import sole_collector
from trinos.collection.periods import Period, store_periods
from trinos.collection.spans import Span, open_spans
from trinos.errors import TrinosError
from x_server import ARCHIVE, CLOSE, DROP, RECENT, STREAM, message, problem, seconds, x_post

DAY = 86400
YESTERDAY = date(2024, 3, 19)
MIDNIGHT = START - DAY - DAY / 2  # when it began, in Bogotá


def spread(count, start, length):
    return [x_post(start + length * number / count) for number in range(count)]


def test_days_are_whole_local_days_and_are_bought_once(collector, x):
    wanted = spread(250, MIDNIGHT, DAY)
    x.archive = [x_post(MIDNIGHT - 1), *wanted, x_post(MIDNIGHT + DAY)]
    assert "250 new posts, from 100.0%" in collector.backfill(YESTERDAY, YESTERDAY)
    assert collector.stored() == ids(wanted)
    assert collector.stored("place, origin, collection")[0] == ("Cali, Colombia", "search", RULE)
    assert "collected already" in collector.backfill(YESTERDAY, YESTERDAY)
    assert len(x.requests) == 3 and collector.spent() == 250


def test_old_days_come_from_the_archive_at_its_pace(collector, x):
    x.archive = spread(600, START - 12 * DAY, 12 * DAY - 60)
    collector.backfill(date(2024, 3, 1))
    assert collector.stored() == ids(x.archive)
    assert (len(x.calls(RECENT)), len(x.calls(ARCHIVE))) == (4, 3)  # None was refused and repeated.


def test_a_failed_run_is_resumed(collector, x):
    x.archive = spread(350, MIDNIGHT, DAY)
    x.refuse(RECENT, None, None, *[503] * 5)
    with pytest.raises(TrinosError, match=r"Gave up.*503"):
        collector.backfill(YESTERDAY, YESTERDAY)
    assert len(collector.stored()) == collector.spent() == 200
    collector.backfill(YESTERDAY, YESTERDAY)
    assert collector.stored() == ids(x.archive)
    assert x.posts_served == 351  # The second in which it stopped is read again.


def test_rate_limits_are_waited_out(collector, x, clock):
    empty = {"meta": {"result_count": 0, "next_token": "t0"}}
    x.archive = spread(5, MIDNIGHT, DAY)
    x.answers[RECENT] = [
        problem(429, "Too Many Requests", x_rate_limit_reset=int(START) + 300),
        (200, empty, {"x-rate-limit-remaining": 0, "x-rate-limit-reset": int(START) + 900}),
    ]
    collector.backfill(YESTERDAY, YESTERDAY)
    assert [request.at - START for request in x.requests[1:]] == pytest.approx([302, 902], abs=2)
    assert len(collector.stored()) == 5


def test_an_answer_of_errors_is_not_an_empty_day(collector, x):
    x.answers[RECENT] = [(200, {"errors": [{"title": "Over capacity"}]})] * 5
    with pytest.raises(TrinosError, match="Over capacity"):
        collector.backfill(YESTERDAY, YESTERDAY)
    assert not collector.periods()


def test_a_lost_answer_is_counted_as_bought(collector, x):
    x.archive = spread(5, MIDNIGHT, DAY)
    x.answers[RECENT] = [(DROP, None)]
    collector.backfill(YESTERDAY, YESTERDAY)
    assert collector.spent() == 105


def test_under_the_cap_each_day_keeps_its_weight(collector, x, workspace):
    volumes = [1500, 4500, 1500, 4500]
    for day, volume in enumerate(volumes):
        x.archive += spread(volume, MIDNIGHT - day * DAY, DAY)
    configure(workspace, "monthly_cap = 3000")
    assert "No more fit" in collector.backfill(date(2024, 3, 16), YESTERDAY)
    assert 2990 < x.posts_served == collector.spent() <= 3000
    days = Counter((MIDNIGHT + DAY - 1 - at) // DAY for at in collector.stored("epoch(created_at)"))
    assert [days[day] for day in range(4)] == pytest.approx([volume / 4 for volume in volumes], rel=0.35)


def test_a_burst_that_fits_the_cap_is_taken_whole(collector, x):
    x.archive = spread(450, START - 200, 150)
    collector.backfill(date(2024, 3, 15))
    assert collector.stored() == ids(x.archive)
    assert len(x.requests) < 40


def test_stream_and_backfill_share_the_cap(collector, x, workspace):
    configure(workspace, "monthly_cap = 150")
    x.archive = spread(500, MIDNIGHT, DAY)
    with sole_collector(workspace, "stream"):
        collector.backfill(YESTERDAY, YESTERDAY, max_posts=120)
    assert x.posts_served == 120
    x.scripts = [[message() for _ in range(100)]]
    collector.stream(60)
    assert len(collector.stored("origin")) <= collector.spent() == 150
    assert collector.stored("origin").count("stream") == 30
    requests = len(x.requests)
    for collect in (collector.stream, lambda: collector.backfill(YESTERDAY)):
        with pytest.raises(TrinosError, match="cap of 150 posts is used up"):
            collect()
    assert len(x.requests) == requests


def test_the_streams_gap_is_filled_once(collector, x, workspace):
    configure(workspace, "monthly_cap = 1")
    x.scripts = [[CLOSE], [message()]]
    x.refuse(STREAM, None, 429)
    collector.stream(600)
    missed = spread(20, START + 15, 30)
    x.archive = [x_post(START - 60), *missed, x_post(START + 600)]
    configure(workspace, "monthly_cap = 1000")
    collector.backfill()
    assert set(ids(missed)) < set(collector.stored()) and len(collector.stored()) == 21
    assert "No gaps" in collector.backfill()


def test_a_gap_is_thinned_as_the_stream_was_and_a_pause_is_left_alone(collector, x, workspace):
    x.archive = spread(4000, MIDNIGHT, DAY)
    noon = MIDNIGHT + DAY / 2
    store_periods(
        workspace, [Period("paused", MIDNIGHT, noon, RULE), Period("gap", noon, noon + DAY / 2, RULE, 0.05)]
    )
    collector.backfill()
    assert len(collector.stored()) == pytest.approx(100, abs=15)
    assert all(seconds(request.query["start_time"]) >= noon for request in x.requests)
    assert "collected already" in collector.backfill(YESTERDAY, YESTERDAY)


@pytest.mark.parametrize(
    ("start", "end", "complaint"),
    [
        (None, YESTERDAY, "needs a first"),
        (YESTERDAY, date(2024, 3, 1), "before the first"),
        (date(2024, 3, 21), None, "to today"),
        (date(1999, 1, 1), None, "to today"),
    ],
)
def test_impossible_days_are_refused(collector, x, start, end, complaint):
    with pytest.raises(TrinosError, match=complaint):
        collector.backfill(start, end)
    assert not x.requests


stretches = st.tuples(
    st.sampled_from(["listened", "paused", "gap", "searched"]), st.integers(0, 60), st.integers(0, 20)
)


@settings(derandomize=True, deadline=None)
@given(st.lists(stretches, max_size=10), st.booleans())
def test_open_spans_hold_each_missing_second_once(rows, by_days):
    def during(*kinds):
        return {at for kind, start, length in rows if kind in kinds for at in range(start, start + length)}

    periods = [Period(kind, start, start + length, RULE) for kind, start, length in rows]
    spans = open_spans(periods, Span(10, 50, RULE) if by_days else None)
    wanted = set(range(10, 50)) - (during("listened", "paused") - during("gap")) if by_days else during("gap")
    found = itertools.chain.from_iterable(range(span.start, span.end) for span in spans)
    assert sorted(found) == sorted(wanted - during("searched"))
