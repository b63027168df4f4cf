"""Small files that would take minutes if any part of reading were quadratic."""

import pytest

HEADER, RECORD = "date,text,user\n", '{"created_at": "2021-06-01", "text": "a"}'
SOUND = "2021-06-01,hola,ana\n"
FILES = {
    "open quotes": (HEADER + '2021-06-01,a","b\n' * 100_000, "leaves a quote open"),
    "damaged records": ("[\n" + '{"a": x},\n' * 300_000 + RECORD + "]", "are not valid JSON"),
    "one name for every column": ("date" + ",text" * 5000 + "\n2021-06-01" + ",a" * 5000, "new 1,"),
    "a pile of accents": (HEADER + "2021-06-01,a" + "\u0301\u0316" * 400_000 + ",a\n" + SOUND, "new 1,"),
    "the same in a header": ("a" + "\u0301\u0316" * 45_000 + "\n" + HEADER + SOUND, "new 1,"),
    "broken escapes": (HEADER + "2021-06-01,<U+" + "<" * 190_000 + ",a\n", "new 1,"),
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_read_or_refused(store, name):
    content, outcome = FILES[name]
    assert outcome in str(store.load(content))


def test_a_crowd_that_posts_one_text_on_one_day_meets_its_twins_with_ids(store):
    rows = [
        [key, "2021-06-01", "hola", f"u{n}"] for n in range(10_000) for key in (n, 14 * 10**17 + 10 * n + 1)
    ]
    assert store.load([["id", "date", "text", "user"], *rows]).new == 10_000
    assert store.sql("select count(*) from posts where post_key > 0") == [(10_000,)]
