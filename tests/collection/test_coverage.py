from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from collecting import RULE
from pipeline import load, post, query, run
from trinos.collection.periods import Period, store_periods
from x_server import x_post


def at(month, day):
    return datetime(2023, month, day, tzinfo=ZoneInfo("America/Bogota")).timestamp()


@pytest.mark.parametrize(("daily_imports", "coverage"), [(1, 0.5), (3, 1)])
def test_stray_imported_posts_do_not_fill_the_days_that_collection_missed(
    collector, x, workspace, daily_imports, coverage
):
    x.archive = [x_post(at(6, day) + 3600) for day in range(1, 16) for _ in range(6)]
    collector.backfill(date(2023, 6, 1), date(2023, 6, 15))
    days = [day for day in range(16, 31) for _ in range(daily_imports)]
    run(workspace, [post(created_at=f"2023-06-{day}T12:00:00Z") for day in days])
    assert query(workspace, "select coverage, partial from month_polarity") == [(coverage, coverage < 1)]


def test_coverage_is_time_accounted_for_or_days_with_posts(collector, x, workspace):
    x.archive = [x_post(at(month, 15) + 3600) for month in (4, 6, 9)]
    for month in (4, 6, 9):
        collector.backfill(date(2023, month, 15), date(2023, month, 15))
    store_periods(
        workspace,
        [
            # April: pauses count as covered, and a period may start in the month before.
            Period("listened", at(3, 30), at(4, 2), RULE),
            Period("paused", at(4, 2), at(5, 1), RULE),
            # June: half is a gap, less the day searched above.
            Period("gap", at(6, 1), at(6, 16), RULE, cause="not running"),
            Period("listened", at(6, 16), at(7, 1), RULE),
            # September: its gap is filled below.
            Period("gap", at(9, 1), at(9, 21), RULE, cause="not running"),
            Period("listened", at(9, 21), at(10, 1), RULE),
        ],
    )
    collector.backfill(date(2023, 9, 1), date(2023, 9, 30))
    load(workspace, [post(created_at=f"2023-11-{day:02}T12:00:00Z") for day in (1, 2, 2, 9)])
    run(workspace)
    months = query(workspace, "select month(month), coverage, partial from month_polarity order by month")
    assert months == [(4, 1, False), (6, pytest.approx(16 / 30), True), (9, 1, False), (11, 0.1, True)]
    assert query(workspace, "select count(*) from collection_periods where kind = 'gap'") == [(2,)]
    assert not any(
        RULE.encode() in file.read_bytes() for file in workspace.public.rglob("*") if file.is_file()
    )
