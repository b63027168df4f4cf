"""Time past the retention period is neither covered nor bought."""

import time
from datetime import date

from pipeline import configure
from trinos.collection.periods import Period, read_periods, store_periods
from trinos.collection.preview import preview_backfill
from trinos.collection.searching import search_posts
from trinos.erasure.requests import forget
from trinos.settings import load_settings

DAY = 86400


def test_periods_are_cut_at_the_cutoffs_day(workspace):
    now = int(time.time())
    edges = [(70, 50), (50, 20), (20, 0)]
    store_periods(workspace, [Period("listened", now - a * DAY, now - b * DAY, "rule") for a, b in edges])
    forget(workspace, [], [], days=39)
    cut, whole = read_periods(workspace)
    assert cut.start % DAY == 0 and abs(now - cut.start - 39.5 * DAY) < 0.51 * DAY
    assert (cut.end, whole.seconds) == (now - 20 * DAY, 20 * DAY)


def test_a_backfill_buys_nothing_that_would_be_erased(workspace):
    configure(workspace, "retention_days = 10")
    settings, first = load_settings(workspace), date(2021, 6, 1)
    assert "240.0 hours. Time over 10 days ago" in preview_backfill(workspace, settings, first, None, None)
    assert "At most 0 posts" in preview_backfill(workspace, settings, first, first, None)
    assert search_posts(workspace, settings, None, first, first).startswith("Time over 10 days ago")
