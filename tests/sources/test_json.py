import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trinos.sources import json_records

ID, OLD_TIME, TIME = "1400000000000012345", "Wed Jun 02 08:00:00 +0000 2021", "2021-06-02T08:00:00.000Z"
TEXT = "Un trino inventado, entero\ny con ñ"
PLACE = {"full_name": "Cali, Colombia", "place_type": "city", "country_code": "CO"}
V1_PLACE = PLACE | {"bounding_box": {"coordinates": [[[-77, 3], [-77, 4], [-76, 4], [-76, 3]]]}}
V2_PLACE = PLACE | {"id": "p", "geo": {"bbox": [-77, 3, -76, 4]}}
USER = {"id": "77", "username": "Cuenta", "location": "Chía"}
V1 = {
    "created_at": OLD_TIME,
    "id_str": ID,
    "text": "Un trino…",
    "extended_tweet": {"full_text": TEXT},
    "user": {"id_str": "77", "screen_name": "cuenta", "location": "Chía"},
    "place": V1_PLACE,
    "lang": "es",
}
V2 = {
    "id": ID,
    "created_at": TIME,
    "text": "Un…",
    "note_tweet": {"text": TEXT},
    "author_id": "77",
    "lang": "es",
}
PLACED = V2 | {"geo": {"place_id": "p"}}
INCLUDES = {
    "users": [{"id": "1", "username": "otra"}, USER],
    "places": [V2_PLACE],
    "tweets": [V2 | {"id": "5"}],
}
CAPTURE = {
    "rest_id": ID,
    "core": {"user_results": {"result": {"rest_id": "77", "legacy": V1["user"]}}},
    "legacy": {"created_at": OLD_TIME, "full_text": TEXT, "lang": "es", "place": V1_PLACE},
}
SHAPES = {
    "v1.1 array": "// inventado\n" + json.dumps([V1], indent=2),
    "v1.1 search": json.dumps({"statuses": [V1]}),
    "v1.1 in UTF-16": json.dumps(V1, ensure_ascii=False).encode("utf-16"),
    "v2 page": [{"data": [PLACED], "includes": INCLUDES}, {"meta": {"result_count": 0}}],
    "v2 stream": [{"errors": [{"title": "x"}]}, {"data": PLACED, "includes": INCLUDES}],
    "v2 stream, author second": [{"data": PLACED, "includes": INCLUDES}],
    "v2 stream, author first": [{"data": PLACED, "includes": INCLUDES | {"users": [USER]}}],
    "twarc flattened": [V2 | {"author": USER, "geo": V2_PLACE}],
    "Zeeschuimer": [{"id": 1, "data": {"tweet": CAPTURE}}],
    "mixed": [V1 | {"user": None, "place": None}, {"data": PLACED, "includes": INCLUDES}],
}


@pytest.fixture(scope="module")
def from_v1(new_store):
    store = new_store()
    store.load([V1])
    assert store.sql(
        "select text, place, place_type, place_country, place_longitude, place_latitude from posts"
    ) == [(TEXT, "Cali, Colombia", "city", "CO", -76.5, 3.5)]
    return store.posts()


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_post(new_store, from_v1, shape):
    store = new_store()
    assert store.load(SHAPES[shape], "posts.json").quarantined == {}
    assert store.posts() == from_v1


def test_names_are_found_in_any_record(store):
    first = {"Fecha": TIME, "Texto": "uno", "id": 1}
    store.load([first, {"Fecha": TIME, "a/b": "dos", "id": 2, "Ciudad": "Cali"}], columns={"lang": "a/b"})
    assert store.sql("select line, reason from quarantine") == [(2, "no text")]
    store.load([first, first | {"id": 2, "Ciudad": "Cali"}], "other.jsonl")
    assert store.column("place") == [None, "Cali"]


def test_damaged_lines_are_quarantined_by_their_physical_line(store):
    good = [json.dumps(V1 | {"id_str": str(n)}).encode() for n in (1, 2)]
    deep = b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}"
    report = store.load(b"\r\n".join([good[0], b"", good[0][:50], b'{"text": "\xff"}', deep, b"7", good[1]]))
    assert report.new == 2
    assert store.sql("select line, reason from quarantine order by line") == [
        (3, "not valid JSON"),
        (4, "not valid JSON"),
        (5, "no text"),
        (6, "no text"),
    ]


def test_a_damaged_array_never_loses_records_unseen(store):
    posts = [V1 | {"id_str": str(n), "lang": f"l{n}"} for n in (1, 2, 3)]
    assert "hides the records" in store.load(json.dumps(posts).replace('"l1"', "l1")).refused
    assert "nests too deeply" in store.load('[{"a":' + "[" * 200_000).refused
    report = store.load(json.dumps(posts, indent=1).replace('"l1"', "l1")[:-30])
    assert (store.column("post_id"), report.quarantined) == (["2"], {"not valid JSON": 2})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.dictionaries(st.text(), st.lists(st.dictionaries(st.text(), st.text()))), max_size=5),
    st.data(),
)
def test_an_array_splits_into_its_records_across_reads(tmp_path_factory, records, data):
    path = tmp_path_factory.getbasetemp() / "array.json"
    path.write_text(json.dumps(records, indent=data.draw(st.sampled_from([None, 2]))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "HEAD_BYTES", 7)
        assert [json.loads(record) for _, record in json_records.read_records(path)] == records


def test_an_archive_has_one_author_whom_account_js_names(new_store):
    tweets = [{"tweet": {"id_str": str(n), "created_at": OLD_TIME, "full_text": "hola"}} for n in (1, 2)]
    script = "window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2)
    alone, whole = new_store(), new_store()
    alone.load(script, "tweets.js")
    assert alone.sql("select count(author_id_hash), count(distinct author_id_hash) from posts") == [(2, 1)]
    whole.write(
        'window.YTD.account.part0 = [{"account": {"accountId": "77", "username": "cuenta"}}]', "d/account.js"
    )
    assert len(whole.ingest(whole.write(script, "d/tweets.js").parent)) == 1
    whole.load([V1])
    assert whole.sql("select count(*) from posts group by author_id_hash, author_handle_hash") == [(3,)]


def test_retweets_keep_hashes_of_the_retweeted_author(store):
    retweet = {"created_at": TIME, "author_id": "5", "text": "RT @Cuenta: hola"}
    store.load(
        [
            V1,
            {"id_str": "2", "created_at": TIME, "text": "hola", "retweeted_status": V1 | {"id": 1}},
            {"data": retweet | {"id": "3", "entities": {"mentions": [{"id": "77"}]}}},
            {"data": V2 | {"id": "4", "referenced_tweets": [{"type": "quoted"}]}},
        ]
    )
    assert store.column("is_retweet") == [False, True, True, False]
    author = store.column("(author_id_hash, author_handle_hash)")[0]
    assert store.column("(retweeted_id_hash, retweeted_handle_hash)") == [
        (None, None),
        author,
        author,
        (None, None),
    ]
