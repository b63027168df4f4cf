import math
from random import Random

import numpy as np
import pytest

from collecting import RULE, START, Stop
from pipeline import configure
from trinos.collection import pacing
from trinos.collection.meter import Meter
from trinos.collection.pacing import observed_volume, plan_turn
from trinos.collection.periods import Period, store_periods
from trinos.errors import TrinosError
from trinos.settings import load_settings
from x_server import STREAM, message

DAY = 86400


def simulated_month(volume, cap=10_000):
    """Posts bought on each day, when the rule matches `volume(time)` posts a second."""
    random, arrivals = Random(0), np.random.default_rng(0)
    now, listened, days = 0.0, [], np.zeros(31)
    while now < 30 * DAY and (left := cap - int(days.sum())):
        turn = plan_turn(left, 30 * DAY - now, observed_volume(listened), random)
        now += turn.pause_before
        arriving = arrivals.poisson(volume(now) * turn.percent / 100 * turn.listen)
        posts = min(arriving, turn.max_posts, left)
        seconds = turn.listen * (posts / arriving if arriving else 1)
        listened.append(Period("listened", now, now + seconds, RULE, turn.percent / 100, posts=posts))
        days[min(int(now // DAY), 30)] += posts
        now += seconds + turn.pause_after
    return days[:30]


@pytest.mark.parametrize("usual", [0.01, 0.2, 2, 250])
def test_the_cap_is_spread_over_the_month(usual):
    days = simulated_month(lambda now: usual * (1 + 0.8 * math.sin(2 * math.pi * now / DAY)))
    assert 9500 < days.sum() <= 10_000
    assert days.reshape(5, 6).sum(axis=1) == pytest.approx([2000] * 5, rel=0.3)


def test_a_tenfold_rise_does_not_end_the_month_early():
    assert simulated_month(lambda now: 0.1 if now < 10 * DAY else 1).min() > 100


def test_a_quiet_rule_is_not_thinned():
    turn = plan_turn(10_000, 30 * DAY, 0.001, Random(0))
    assert (turn.percent, turn.sample_rate) == (100, 1)


def test_windows_fall_anywhere_in_their_hour():
    random = Random(0)
    starts = [plan_turn(10_000, 30 * DAY, 2, random).pause_before for _ in range(200)]
    assert min(starts) < 300 and max(starts) > 2600


def observe(workspace, posts_a_second):
    store_periods(
        workspace, [Period("listened", START - 1000, START, RULE, posts=int(1000 * posts_a_second))]
    )


def test_a_timed_run_is_thinned_but_listens_at_once(collector, x, workspace):
    observe(workspace, 50)
    collector.stream()
    assert [rule["value"] for rule in x.rules] == [f"{RULE} sample:1"]
    assert [(period.kind, period.sample_rate) for period in collector.periods()[1:]] == [
        ("gap", 1),
        ("listened", 0.01),
    ]


def test_a_flood_is_thinned_and_then_heard_in_windows(collector, x, workspace, clock, monkeypatch):
    monkeypatch.setattr(pacing, "MAX_TURN_SECONDS", 7200)
    configure(workspace, "monthly_cap = 1000")
    x.scripts = [[message() for _ in range(80)] for _ in range(3)]
    clock.stop_when = lambda: len(x.calls(STREAM)) == 3
    with pytest.raises(Stop):
        collector.stream(None)
    assert [rule["value"] for rule in x.rules] == [f"{RULE} sample:1"]
    assert [period.sample_rate for period in collector.periods("listened")] == [1, 0.01, 0.01]
    assert sum(period.seconds for period in collector.periods("paused")) > 3600
    assert not collector.periods("gap")
    assert len(collector.stored()) == collector.spent()


@pytest.mark.parametrize("statuses", [[402], [503] * 11])
def test_a_dead_stream_covers_nothing_with_its_pauses(collector, x, workspace, statuses):
    observe(workspace, 50)
    x.refuse(STREAM, *statuses)
    with pytest.raises(TrinosError, match=str(statuses[0])):
        collector.stream(None)
    periods = collector.periods()[1:]
    assert {period.kind for period in periods} == {"gap"}
    assert sum(period.seconds for period in periods) == pytest.approx(periods[-1].end - START)


def test_at_the_cap_it_waits_for_the_next_month(collector, x, workspace, clock):
    configure(workspace, "monthly_cap = 2")
    clock.sleep(Meter(workspace, load_settings(workspace), clock).seconds_left() - 600)
    x.scripts = [[message() for _ in range(5)] for _ in range(2)]
    clock.stop_when = lambda: len(x.calls(STREAM)) == 2
    with pytest.raises(Stop):
        collector.stream(None)
    assert {file.name: int(file.read_text()) for file in workspace.spending.iterdir()} == {
        "2024-03.txt": 2,
        "2024-04.txt": 2,
    }
    assert len(collector.stored()) == 4
    assert collector.periods("gap")[0].cause == "monthly cap reached"
