import datetime

import numpy as np
import pytest
from simulation import Classifier, invent, summarised

from pipeline import query
from trinos.demo.sample import SCRIPT

USUAL = [0.35, 0.3, 0.35]
PERFECT = Classifier(np.arange(3), np.eye(3))
MONTHLY_NET = "from changes where comparison = 'previous_month' and measure = 'net'"


def steady(seed=0, authors=100, grid=(2, 2), classifier=PERFECT, labels=0):
    return invent(np.random.default_rng(seed), np.tile(USUAL, (*grid, 1)), authors, classifier, labels)


def one_post_each(month, voice, truth, topic=0):
    columns = dict(
        zip(
            ("city", "month", "voice", "truth", "topic", "weight"),
            map(np.array, np.broadcast_arrays(0, month, voice, truth, topic, 0.0)),
            strict=True,
        )
    )
    return {**columns, "chances": np.eye(3)[truth]}


@pytest.mark.parametrize("labels", [0, 500], ids=["counted", "calibrated"])
def test_when_nothing_changed_p_values_are_honest_and_nothing_is_flagged(labels):
    db = summarised(steady(0, 400, (20, 15), Classifier.invented(), labels))
    [(small,)] = db.execute("""
        select avg((p < 0.05)::integer) from comparisons join polarity_differences using (pair)""").fetchall()
    assert 0.025 < small < 0.07
    assert db.execute("select count(p_adjusted) > 7000, bool_or(flagged) from changes").fetchall() == [
        (True, False)
    ]


def test_thirty_points_between_cells_of_500_authors_are_flagged():
    shares = np.tile([USUAL, [0.5, 0.3, 0.2]], (40, 1, 1))
    db = summarised(invent(np.random.default_rng(0), shares, 500, PERFECT))
    [(flagged, difference)] = db.execute(
        f"select avg(flagged::integer), avg(difference) {MONTHLY_NET}"
    ).fetchall()
    assert flagged > 0.95
    assert difference == pytest.approx(-0.3, abs=0.02)


def test_a_change_is_surer_when_the_same_authors_are_on_both_sides():
    before = np.arange(300) % 3
    after = np.where(np.arange(300) < 60, 0, before)

    def flagged(later_authors):
        posts = one_post_each(
            np.repeat([0, 1], 300), np.r_[np.arange(300), later_authors], np.r_[before, after]
        )
        return (
            summarised(posts)
            .execute(f"select difference_high - difference_low, p_adjusted {MONTHLY_NET}")
            .fetchall()[0]
        )

    (same_width, same_p), (other_width, other_p) = flagged(np.arange(300)), flagged(np.arange(300, 600))
    assert same_width < other_width / 2
    assert same_p < other_p / 1000


def test_identical_months_show_no_change():
    db = summarised(
        one_post_each(np.repeat([0, 1], 60), np.tile(np.arange(60), 2), np.tile(np.arange(60) % 3, 2))
    )
    rows = db.execute(
        "select distinct difference, p_adjusted, difference_low < 0 from changes where not_compared is null"
    )
    assert rows.fetchall() == [(0, 1, True)]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("update months set coverage = 0.5", None),
        ("update months set coverage = 0.49 where month = '2020-01-01'", "a month is less than half covered"),
        ("update months set coverage = 0.49 where month = '2020-02-01'", "a month is less than half covered"),
        (
            "update months set collections = ['files', 'search'] where month = '2020-02-01'",
            "the months come from different collections",
        ),
        (
            "update invented set month = 2 where month = 1; "
            "update months set month = '2020-03-01' where month = '2020-02-01'",
            "the months are not consecutive",
        ),
        (
            "update invented set voice = voice % 29 where month = 0",
            "the previous month has fewer than 30 authors",
        ),
        ("update invented set voice = voice % 29 where month = 1", "this month has fewer than 30 authors"),
    ],
)
def test_a_pair_that_cannot_be_compared_says_why(change, reason):
    db = summarised(steady(), change=change)
    rows = db.execute("""
        select distinct not_compared, coalesce(value, baseline, difference, p_adjusted) is null, flagged
        from changes where comparison = 'previous_month'""")
    assert rows.fetchall() == [(reason, bool(reason), False)]
    drivers = db.execute("from change_drivers where comparison = 'previous_month'").fetchall()
    assert bool(drivers) != bool(reason)


def test_a_lone_city_has_no_rest():
    db = summarised(steady(grid=(1, 1)))
    assert db.execute("select not_compared from changes").fetchall() == [
        ("the rest has fewer than 30 authors",)
    ]


@pytest.mark.parametrize("labels", [0, 500], ids=["counted", "calibrated"])
def test_differences_agree_with_the_published_shares(labels):
    db = summarised(steady(0, 600, (2, 2), Classifier.invented(), labels))
    nets = {
        (city, month): net
        for city, month, net in db.sql("select city, month, net from polarity_shares").fetchall()
    }
    rows = db.sql(f"select city, month, baseline_month, difference {MONTHLY_NET}").fetchall()
    assert len(rows) == 3
    for city, month, earlier, difference in rows:
        assert difference == pytest.approx(nets[city, month] - nets[city, earlier])
    rest = db.sql(
        "select month, baseline from changes where comparison = 'rest' and measure = 'net' and city = '0'"
    )
    assert dict(rest.fetchall()) == pytest.approx(
        {month: net for (city, month), net in nets.items() if city == "1"}
    )


def test_drivers_add_up_to_the_difference_and_hide_thin_topics():
    posts = steady(0, 200, (3, 2))
    posts["topic"][::9] = -1
    db = summarised(posts)
    totals = db.execute("""
        select sum(contribution), any_value(difference) from change_drivers as d join changes as c
        on (d.comparison, d.month) = (c.comparison, c.month) and d.city is not distinct from c.city
        where measure = 'net' group by d.comparison, d.city, d.month""").fetchnumpy()
    found, expected = totals.values()
    assert len(found) == 10
    assert found == pytest.approx(expected)
    assert (
        db.execute("select max(abs(from_share + from_mood - contribution)) from change_drivers").fetchall()[
            0
        ][0]
        < 1e-12
    )
    named = db.execute(
        "select topic_id from change_drivers where city = '0' and comparison = 'previous_month'"
    ).fetchall()
    thick = db.execute(
        "select distinct topic_id from topic_shares where city = '0' and authors >= 30"
    ).fetchall()
    assert set(named) == {*thick, (None,)}
    assert len(thick) < 8


def test_drivers_tell_a_growing_topic_from_a_souring_one():
    # The first is negative and grows, the second turns negative, and the third is positive and shrinks.
    sizes = [40, 40, 120, 80, 40, 80]
    month, topic, truth = (
        np.repeat(v, sizes) for v in ([0, 0, 0, 1, 1, 1], [0, 1, 2] * 2, [0, 2, 2, 0, 0, 2])
    )
    db = summarised(one_post_each(month, np.arange(400), truth, topic))
    rows = db.execute(
        "select from_share, from_mood from change_drivers where city = '0' order by topic_id"
    ).fetchall()
    assert np.array(rows) == pytest.approx(np.array([[-0.24, 0], [0, -0.4], [-0.16, 0]]))


def test_the_demos_shifts_are_flagged_and_explained(demo):
    expected = set()
    for shift in SCRIPT["shifts"]:
        edges = {min(shift["months"]), max(shift["months"]) + 1} & {7, 8, 9, 10}
        expected |= {("previous_month", shift["city"], datetime.date(2021, month, 1)) for month in edges}
        expected |= {("rest", shift["city"], datetime.date(2021, month, 1)) for month in shift["months"]}
    flagged = "select comparison, city, month from changes where flagged and city is not null and measure = ?"
    assert set(query(demo, flagged, "net")) >= expected
    assert set(query(demo, flagged, "topic_share")) >= expected
    monthly = set(query(demo, f"{flagged} and comparison = 'previous_month'", "net"))
    assert monthly <= expected
    [(label,)] = query(
        demo,
        "select arg_min(label, contribution) from change_drivers "
        "where city = 'Cali' and comparison = 'rest' and month = '2021-07-01'",
    )
    assert "paro" in label
    assert (demo.home / "public" / "change_drivers.csv").exists()


def test_the_real_tweets_months_are_never_compared(real_run):
    assert query(
        real_run,
        "select distinct flagged, not_compared is null from changes where comparison = 'previous_month'",
    ) == [(False, False)]
