import json
import logging
import shutil

import pytest

from pipeline import configure, load, load_files, post, query, run

COPY = "vota por el cambio este domingo"


def statuses(workspace, posts):
    found = dict(query(run(workspace, posts), "select post_id, status from posts"))
    return [found[each["id"]] for each in posts]


def test_retweets_and_other_languages_are_kept_but_not_counted(workspace):
    english = "the bus was late and I missed the game"
    expected = [
        (post("RT @alguien: hola"), "retweet"),
        (post("hola a todos", lang="pt"), "other_language"),
        (post(english), "other_language"),
        (post(english, lang="und"), "other_language"),
        (post(english, lang="es"), "analysed"),
        (post("hola", lang="ES-co"), "analysed"),
        (post("hola", lang="Spanish"), "analysed"),
        (post("😍", lang="qme"), "analysed"),
        (post("hola", lang="ESP"), "analysed"),
        (post("hola", lang="un"), "analysed"),
    ]
    assert statuses(workspace, [each for each, _ in expected]) == [status for _, status in expected]
    assert query(workspace, "select sum(posts) from city_month_polarity") == [(6,)]
    assert query(workspace, "select count(polarity) from posts where status <> 'analysed'") == [(0,)]


def test_a_campaign_needs_six_words_and_five_authors_in_one_month(workspace):
    variants = [COPY.upper(), f"@alguien {COPY}!", f"{COPY} https://t.co/a", f"{COPY} #Ya 😀"]
    campaign = [post(COPY, created_at="2021-06-01T12:00:00Z"), *map(post, variants)]
    innocent = [
        post(COPY, created_at="2021-07-15T12:00:00Z"),
        *(post("buenos días a toda Cali") for _ in range(6)),
        *(post("otra vez se fue la luz aquí", author=f"invented_{n % 4}") for n in range(8)),
    ]
    assert statuses(workspace, campaign + innocent) == ["analysed"] + ["campaign"] * 4 + ["analysed"] * 15


def test_a_later_file_can_complete_a_campaign_and_only_its_posts_are_cleaned(workspace, caplog):
    run(workspace, [post(COPY) for _ in range(4)])
    with caplog.at_level(logging.INFO, "trinos"):
        run(workspace, [post(COPY)])
    assert "Cleaning 1 new post" in caplog.text
    assert query(workspace, "select count(*) from posts where status = 'campaign'") == [(4,)]


def test_a_run_that_builds_on_the_last_equals_one_from_scratch(workspace):
    cut = post(
        "qué rabia con el…", id="1405000000000000001", created_at="2021-06-16T03:10:00Z", user_location=""
    )
    run(workspace, [cut, *(post(f"buses llenos {n} #Cali @cuenta") for n in range(20))])
    whole = {**cut, "text": "qué rabia con el trancón de esta mañana", "user_location": "Pereira"}
    run(workspace, [whole, *(post(f"@otra trancón, buses {n}") for n in range(20))])
    tables = ["posts", "corpus_terms", "city_month_terms", "city_month_polarity"]
    built_on = [query(workspace, f"from {table}") for table in tables]
    assert query(workspace, "select text from posts where city = 'Pereira'") == [(whole["text"],)]

    shutil.rmtree(workspace.work)
    run(workspace, full_sweep=True)
    assert [query(workspace, f"from {table}") for table in tables] == built_on


def test_months_are_cut_in_the_workspaces_zone_and_cities_follow_the_settings(workspace):
    where = "select month::varchar, city, city_source from posts"
    run(workspace, [post(created_at="2021-07-01T04:59:00Z", user_location="Manizales")])
    assert query(workspace, where) == [("2021-06-01", "Other", "profile")]
    configure(workspace, 'timezone = "UTC"\ncities = ["Manizales"]')
    assert query(run(workspace), where) == [("2021-07-01", "Manizales", "profile")]


def test_rows_read_equal_those_analysed_plus_each_reason(workspace):
    twice = post()
    posts = [twice, twice, post(created_at="never"), post("RT @a: b"), post(lang="en"), post("CanciÃ³n")]
    run(workspace, posts + [post(COPY) for _ in range(5)])
    assert dict(query(workspace, "select outcome, rows from funnel where rows > 0")) == {
        "quarantined": 1,
        "repeated": 1,
        "retweet": 1,
        "other_language": 1,
        "set_aside": 1,
        "campaign": 4,
        "analysed": 2,
    }


def test_different_posts_with_one_row_number_get_different_ids(workspace):
    load(workspace, [post("uno", id="1")])
    run(workspace, [post("otro", id="1")])
    assert query(workspace, "select count(distinct post_id) from posts") == [(2,)]


@pytest.mark.parametrize(("holders", "authors"), [(["700100"], 1), (["700100", "700200"], 3)])
def test_a_handle_joins_its_id_unless_two_accounts_have_held_it(workspace, tmp_path, holders, authors):
    lines = [
        {
            "id_str": f"9{n}",
            "created_at": "2021-06-15T12:00:00Z",
            "text": "hola",
            "user": {"id_str": n, "screen_name": "Invented"},
        }
        for n in holders
    ]
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, lines)))
    load_files(workspace, tmp_path / "posts.jsonl")
    run(workspace, [post(author="@invented")])
    assert query(workspace, "select authors from month_polarity") == [(authors,)]
