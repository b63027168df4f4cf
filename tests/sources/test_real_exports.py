import pytest

# The posts that each file holds, and how many of them name an author.
EXPORTS = {
    "rtweet.csv": (40, 40),
    "snscrape.jsonl": (40, 40),
    "spanish_headers.xlsx": (3606, 3606),
    "title_row.csv": (40, 40),
    "twarc.csv": (102, 102),
    "tweets.js": (30, 30),
    "twint.csv": (40, 40),
    "utf16_semicolons.csv": (1018, 0),
    "v1_notices.jsonl": (3, 3),
    "v1_stream.jsonl": (40, 40),
    "v1_stream_places.jsonl": (40, 40),
    "v2_flattened.jsonl": (30, 30),
    "v2_page.jsonl": (100, 100),
    "v2_places.jsonl": (2, 2),
    "v2_stream_broken_line.jsonl": (7, 7),
    "zeeschuimer.ndjson": (20, 20),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_its_posts(real_data, store, name):
    [report] = store.ingest(real_data / "exports" / name)
    assert report.quarantined == ({"not valid JSON": 1} if "broken" in name else {})
    assert store.sql("select count(*), count(coalesce(author_id_hash, author_handle_hash)) from posts") == [
        EXPORTS[name]
    ]
    assert not store.sql(r"select post_id from posts where regexp_matches(text, '<U\+|\\n|Ã')")
    far_from_id = "abs(epoch_ms(created_at) - (post_key >> 22) - 1288834974657) >= 60000"
    assert not store.sql(f"select post_id from posts where post_key > 1e15 and {far_from_id}")


def test_three_exports_of_one_search_agree(real_data, new_store):
    def posts(name):
        store = new_store()
        store.ingest(real_data / "exports" / name)
        columns = "post_key, epoch(created_at), author_id_hash, author_handle_hash, user_location, is_retweet"
        return set(store.sql(f"select {columns}, case when not is_retweet then text end from posts"))

    assert posts("v2_flattened.jsonl") < posts("v2_page.jsonl") < posts("twarc.csv")


def test_day_first_dates_under_spanish_headers(real_data, store):
    store.ingest(real_data / "exports" / "utf16_semicolons.csv")
    assert store.times()[0] == "2020-06-03 22:43:00"
