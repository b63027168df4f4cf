import random

import pytest

from pipeline import configure, load, post, query, run
from trinos.demo.sample import SCRIPT, invent_posts
from trinos.workspace import Workspace

HAPPY, ANGRY = "qué alegría, excelente 😍", "qué rabia, pésimo 😡"


def test_every_author_weighs_one_and_thin_cells_are_withheld(workspace):
    loud = [post(ANGRY, author="invented_loud") for _ in range(100)]
    thin = [post(HAPPY, user_location="Pereira") for _ in range(29)]
    run(workspace, loud + [post(HAPPY) for _ in range(39)] + thin)
    assert query(
        workspace, "select city, posts, authors, negative, net, withheld from city_month_polarity"
    ) == [
        ("Cali", 139, 40, pytest.approx(1 / 40), pytest.approx(38 / 40), None),
        ("Pereira", 29, 29, None, None, "fewer than 30 authors"),
    ]
    assert query(workspace, "select distinct city from city_month_terms") == [("Cali",)]


def test_without_authors_each_post_is_one_and_the_cell_says_so(workspace):
    run(workspace, [post(HAPPY, author="") for _ in range(30)])
    assert query(workspace, "select authors, unit, positive from city_month_polarity") == [(30, "post", 1)]


def test_a_corpus_too_small_for_topics_gets_its_polarity_and_the_reason(workspace):
    run(workspace, [post(HAPPY), post("😡")])
    assert query(workspace, "select polarity, topic_id from posts order by polarity") == [
        ("negative", None),
        ("positive", None),
    ]
    assert "Topics need at least" in query(workspace, "select message from runs")[0][0]


def test_figures_do_not_depend_on_row_order_files_threads_or_pseudonyms(tmp_path):
    posts = [{"id": str(n), **each} for n, each in enumerate(invent_posts()) if n % 4 == 0]
    posts.append({**posts[0], "id": "wordless", "text": "😍 jajaja"})
    first, second = Workspace(tmp_path / "first"), Workspace(tmp_path / "second")
    configure(first, "threads = 1\nk_values = [6, 8]")
    run(first, posts)
    configure(second, "threads = 3\nk_values = [6, 8]")
    random.Random(0).shuffle(posts)
    load(second, posts[:1000])
    run(second, posts[1000:])

    tables = {name for (name,) in query(first, "show tables")} - {"runs", "posts"}
    for table in [*tables, "(select * exclude (author) from posts)"]:
        assert query(first, f"from {table} order by all") == query(second, f"from {table} order by all"), (
            table
        )
    assert query(first, "select status, topic_id from posts where post_id = 'wordless'") == [
        ("analysed", None)
    ]


def planted_topics(demo):
    """Each planted topic's id: that of the found topic whose ten top terms are nearly all its own."""
    found = {}
    for topic_id, top_terms in query(demo, "select topic_id, top_terms from topics"):
        for name, things in SCRIPT["topics"].items():
            words = " ".join(things).lower()
            if sum(term.replace("_", " ") in words for term in top_terms.split(", ")) >= 8:
                found[name] = topic_id
    return found


def test_the_demos_topics_are_recovered(demo):
    assert set(planted_topics(demo)) == set(SCRIPT["topics"])
    assert query(demo, "select count(*) from topics")[0][0] <= 10
    assert query(demo, "select count(*) from topic_terms where term = 'paro_nacional' and rank <= 3") == [
        (1,)
    ]


@pytest.mark.parametrize("shift", SCRIPT["shifts"], ids=lambda shift: shift["city"])
def test_the_demos_shifts_are_recovered(demo, shift):
    def shifted_and_others(sql):
        rows = query(demo, f"{sql} and city = ?", shift["city"])
        assert len(rows) == 5
        return [
            [row[1:] for row in rows if (row[0].month in shift["months"]) == inside]
            for inside in (True, False)
        ]

    def above(high, low):
        return min(bottom for bottom, _ in high) > max(top for _, top in low)

    shifted, others = shifted_and_others(
        "select month, net_low, net_high from city_month_polarity where true"
    )
    negative, _, positive = shift["moods"]
    assert above(shifted, others) if positive > negative else above(others, shifted)
    topic = planted_topics(demo)[shift["topic"]]
    assert above(
        *shifted_and_others(
            f"select month, share_low, share_high from city_month_topics where topic_id = {topic}"
        )
    )


def test_the_real_tweets_add_up(real_run):
    assert query(real_run, "select sum(rows) from funnel") == [(15_441,)]
    assert query(real_run, "select count(*), count(distinct author) from posts") == [(15_441, 6_921)]
    recomputed = """
        select avg(net) from (
            select avg((polarity = 'positive')::int - (polarity = 'negative')::int) as net
            from posts where status = 'analysed' and city = 'Bogotá' and month = '2020-10-01' group by author
        )"""
    [(net,)] = query(
        real_run, "select net from city_month_polarity where city = 'Bogotá' and month = '2020-10-01'"
    )
    assert query(real_run, recomputed) == [(pytest.approx(net),)]
