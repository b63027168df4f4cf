"""A request takes nobody else's posts or labels. Every post here is invented."""

from datetime import UTC, datetime
from pathlib import Path

from privacy.traces import sql, texts, x_id

from pipeline import load, post
from trinos.erasure.requests import forget
from trinos.labels.reading import LabelFile
from trinos.labels.storage import store_files

SAID = "todos a marchar mañana por el agua de nuestro barrio"


def by(handle, account="", text=None, **fields):
    usual = {"retweet_user_id": "", "is_retweet": ""}
    return post(text, author="", handle=handle, author_id=account, **usual | fields)


def test_fillers_and_a_files_own_numbers_tie_no_authors_together(workspace):
    def numbered(name):
        return [by(f"{name}{number}", str(number)) for number in range(1, 11)]

    fillers = [
        by(f"{name}{n}", id_) for n, id_ in enumerate(["0", "-1", "unknown"]) for name in ("ana", "eva")
    ]
    retweets = [by("luis", text=f"RT @{name}: algo", retweet_user_id="0") for name in ("ana0", "eva0")]
    load(workspace, [*fillers, *retweets, by("@", "7700")])
    load(workspace, numbered("sol"))
    store_files(workspace, [LabelFile(Path("labels.csv"), ["otra cosa"], [None], ["neutral"])])
    forgotten = forget(workspace, [], ["ana0", "ana1", "ana2", "sol5", "7700"])
    assert (forgotten.posts, forgotten.labels) == ({"author": 5, "retweet": 1}, 0)
    assert load(workspace, numbered("luna"))[0].new == 10


def test_of_a_crowd_with_the_same_words_only_the_post_of_that_minute_goes(workspace):
    def crowd(handle):
        times = [f"2021-06-15T12:0{minute}:00Z" for minute in range(3)]
        return [by(handle.format(n), text=SAID, id=str(n), created_at=time) for n, time in enumerate(times)]

    retweets = [by("luis", text=f"RT @user{n}: {SAID}") for n in (1, 2)]
    load(workspace, [by("", "501", SAID, id=x_id(1)), *crowd("user{}"), *retweets])
    assert forget(workspace, [x_id(1)], []).posts == {"post": 1, "copy": 1}
    assert load(workspace, crowd(""))[0].new == 2
    assert len(texts(workspace)) == 6


def test_a_retweet_whose_text_does_not_say_so_stays_out_as_a_plain_post(workspace):
    load(workspace, [by("luis", "502", SAID, id=x_id(1), is_retweet="true", retweet_user_id="501")])
    assert forget(workspace, [], ["501"]).posts == {"retweet": 1}
    assert load(workspace, [by("luis", text=SAID), by("eva", text=SAID)])[0].new == 1


def test_a_label_outlives_an_expired_post_while_a_kept_one_has_its_text(workspace):
    today = datetime.now(UTC).isoformat(timespec="seconds")
    load(workspace, [post(SAID), post("gracias"), post("gracias", created_at=today)])
    store_files(workspace, [LabelFile(Path("labels.csv"), [SAID, "gracias"], [None] * 2, ["neutral"] * 2)])
    assert forget(workspace, [], [], days=30).posts == {"age": 2}
    assert sql(workspace, "select text from labels") == [("gracias",)]
