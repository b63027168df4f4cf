import numpy as np
import pytest
from simulation import Classifier, covered, invent, polarity_figures, summarised, with_net

from trinos.database import connect

USUAL = np.array([0.35, 0.3, 0.35])
CLASSIFIER = Classifier.invented()
TABLES = ("polarity_shares", "topic_shares", "changes", "change_drivers", "calibration")


def varied(seed, authors, labels, grid=(4, 3), classifier=CLASSIFIER):
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet(20 * USUAL, grid)
    return shares, invent(rng, shares, authors, classifier, labels)


@pytest.mark.parametrize("labels", [0, 500], ids=["counted", "calibrated"])
@pytest.mark.parametrize("authors", [50, 100])
def test_intervals_cover_as_they_say(authors, labels):
    runs = [varied(seed, authors, labels, (20, 10)) for seed in range(5)]
    coverage = np.mean([covered(summarised(posts), shares, CLASSIFIER) for shares, posts in runs], axis=0)
    assert ((coverage > 0.92) & (coverage < 0.98)).all(), coverage


def test_intervals_of_large_cells_allow_for_the_samples_error():
    runs = [varied(seed, 2000, 200, (2, 1)) for seed in range(20)]
    assert np.mean([covered(summarised(posts), shares, CLASSIFIER) for shares, posts in runs]) > 0.9


def test_calibrating_beats_counting_and_the_samples_own_shares():
    shares, posts = varied(0, 500, 500, (6, 5))
    calibrated, counted = (
        np.abs(polarity_figures(summarised(each))[0] - with_net(shares)).mean()
        for each in (posts, {**posts, "weight": 0 * posts["weight"]})
    )
    assert calibrated < 0.6 * counted
    assert calibrated < 0.6 * np.abs(with_net(shares - USUAL)).mean()


def test_a_sample_drawn_before_the_mood_changed_still_calibrates():
    shares = np.array([[USUAL, [0.7, 0.2, 0.1]]])
    posts = invent(np.random.default_rng(0), shares, 5000, CLASSIFIER, 3000)
    posts["weight"][posts["month"] == 1] = 0
    assert polarity_figures(summarised(posts))[0] == pytest.approx(with_net(shares), abs=0.06)


@pytest.mark.parametrize(("grouping", "comparison"), [("month", "previous_month"), ("city", "rest")])
def test_a_classifier_that_errs_otherwise_in_one_place_makes_no_change(grouping, comparison):
    shares = np.tile(USUAL, (2, 2, 1))
    posts = invent(np.random.default_rng(0), shares, 2000, CLASSIFIER, 800)
    gloomy = posts["chances"] * np.where(posts[grouping][:, None] == 1, [4, 1, 1], 1)
    posts["chances"] = gloomy / gloomy.sum(axis=1, keepdims=True)
    db = summarised(posts)
    assert polarity_figures(db)[0][..., :3] == pytest.approx(shares, abs=0.08)
    assert covered(db, shares, CLASSIFIER).mean() > 0.8
    assert not db.execute("from changes where flagged and comparison = ?", [comparison]).fetchall()


def test_a_perfect_classifier_and_unanimous_cells_give_sound_figures():
    shares = np.eye(3)[:, None, :]
    perfect = Classifier(np.arange(3), np.eye(3))
    value, low, high = polarity_figures(
        summarised(invent(np.random.default_rng(0), shares, 200, perfect, 150))
    )
    assert value == pytest.approx(with_net(shares), abs=0.02)
    assert ((low <= value) & (value <= high) & (low < high)).all()


def test_sampled_posts_calibrate_only_through_their_out_of_fold_probabilities():
    _, posts = varied(0, 200, 300)
    memorised = """
        create or replace view post_polarity as
        select position, ['negative', 'neutral', 'positive'][said + 1] as polarity,
            if(weight > 0, 1, p_negative) as p_negative, p_neutral, p_positive
        from invented"""
    assert np.array_equal(
        polarity_figures(summarised(posts)), polarity_figures(summarised(posts, change=memorised))
    )


@pytest.mark.parametrize(
    ("labels", "change", "reason"),
    [
        (0, None, "no sample of your posts has been labelled"),
        (
            600,
            "update invented set weight = 0 where month = 2; "
            "update months set collections = ['search'] where month = '2020-03-01'",
            "leaves out the posts collected from March 2020",
        ),
        (
            600,
            "update invented set weight = 0, month = 5 where month = 2; "
            "update months set month = '2020-06-01' where month = '2020-03-01'",
            "leaves out the posts collected from June 2020",
        ),
        (99, None, "99 of the 100 labels needed"),
        (300, "update invented set weight = 0 where truth = 1", "0 of the 15 neutral labels needed"),
        (300, "update invented set truth = position % 3", "too weakly"),
        (300, "update invented set p_negative = 0.2, p_neutral = 0.5, p_positive = 0.3", "too weakly"),
        (300, "update invented set p_negative = 1 - p_positive, p_neutral = 0", "too weakly"),
    ],
)
def test_an_unusable_sample_leaves_shares_counted_and_says_why(labels, change, reason):
    _, posts = varied(0, 100, labels)
    db = summarised(posts, change=change)
    assert db.execute("select distinct method from polarity_shares").fetchall() == [("counted",)]
    assert reason in db.execute("select note from calibration").fetchall()[0][0]


def test_a_calibrated_cell_with_a_wide_interval_shows_nothing():
    _, posts = varied(0, (40, 1000, 1000), 500, (3, 1))
    db = summarised(posts)
    wide = "an interval wider than 40 points"
    for table in ("polarity_shares", "topic_shares"):
        rows = db.execute(
            f"select distinct city, withheld, net is null from {table} where city < '2' order by city"
        )
        assert rows.fetchall() == [("0", wide, True), ("1", None, False)]
    assert db.execute("select not_compared from changes where city = '0'").fetchall() == [
        (f"this month has {wide}",)
    ]


def test_topic_figures_weigh_authors_alike_and_their_net_stays_as_classified():
    _, posts = varied(0, 300, 400, (2, 1))
    posts["topic"][::7] = -1
    db = summarised(posts)
    expected = db.execute("""
        with own as (
            select topic, count(*) as posts, count(*) / sum(count(*)) over (partition by voice) as share,
                avg(said - 1) as net, count(distinct voice) over () as speakers
            from invented where city = 0 and topic >= 0 group by voice, topic
        )
        select sum(posts), count(*), sum(share / speakers), if(count(*) >= 30, avg(net), null)
        from own group by topic order by topic""").fetchall()
    found = db.execute(
        "select posts, authors, share, net from topic_shares where city = '0' order by topic_id"
    )
    assert found.fetchall() == [pytest.approx(row) for row in expected]
    assert {row[-1] is None for row in expected} == {True, False}


@pytest.mark.parametrize("labels", [0, 500], ids=["counted", "calibrated"])
def test_figures_keep_their_bits_whatever_the_row_order_threads_or_pseudonyms(labels):
    _, posts = varied(0, 400, labels)
    first, second = connect(), connect()
    first.execute("set threads = 1")
    second.execute("set threads = 4")
    summarised(posts, first)
    shuffle = "create or replace table invented as select * replace (hash(voice) as voice) from invented"
    summarised(posts, second, f"{shuffle} order by hash(position)")
    for table in TABLES:
        assert (
            first.sql(f"from {table} order by all").fetchall()
            == second.sql(f"from {table} order by all").fetchall()
        )
