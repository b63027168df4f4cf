"""Which posts a request takes, which it leaves, and what imports may bring afterwards."""

import json
import random

import pytest
from privacy.traces import sql, texts, x_id

from pipeline import load, load_files, post
from trinos.erasure.blocks import open_for_erasure
from trinos.erasure.names import Author, find_author
from trinos.erasure.requests import erase_posts, forget
from trinos.errors import TrinosError
from trinos.labels.reading import LabelFile
from trinos.labels.storage import store_files
from trinos.sql import read_sql

SAID = "mi vecino guarda un loro que canta boleros cada madrugada"
LONG = f"{SAID} y por eso nadie del edificio ha podido dormir una noche entera desde marzo del año pasado"


def by(handle, account="", text=None, **fields):
    return post(text, author="", handle=handle, author_id=account, **fields)


def load_messages(workspace, *messages):
    path = workspace.home.parent / f"messages{len(list(workspace.home.parent.iterdir()))}.jsonl"
    path.write_text("".join(json.dumps(message) + "\n" for message in messages))
    return load_files(workspace, path)[0]


def message(number, text, edit_of=(), **fields):
    history = [x_id(earlier) for earlier in (*edit_of, number)]
    data = {"id": x_id(number), "text": text, "author_id": "77", "created_at": "2021-06-15T12:00:00Z"}
    return {"data": data | {"edit_history_tweet_ids": history} | fields}


def test_a_post_takes_its_copies_and_retweets_and_none_comes_back(workspace):
    gone = [
        by("ana", text=LONG, id=x_id(1)),
        by("ana", text=LONG.replace(" y ", "\ny "), id="", created_at="2021-06-15T17:00:00Z"),
        by("", text=LONG, id="", created_at="2021-06-15T05:00:00Z"),
        by("luis", text=f"RT @Ana: {LONG[:125]}…", id=x_id(2)),
    ]
    kept = [
        by("ana", text=LONG, id=x_id(3)),
        by("eva", text=LONG, id=""),
        by("ana", text=LONG, id="", created_at="2021-07-15T12:00:00Z"),
        by("luis", text=f"RT @eva: {LONG}", id=x_id(4)),
    ]
    load(workspace, gone + kept)
    assert forget(workspace, [f" https://x.com/ana/status/{x_id(1)}?s=20 "], []).posts == {
        "post": 1,
        "copy": 2,
        "retweet": 1,
    }
    assert texts(workspace) == sorted(row["text"] for row in kept)

    rounded = [by("", text="otro", id=x_id(1)[:15] + "0000"), by("", text="más", id="1.40477000100000E+18")]
    [report] = load(workspace, [*gone, *rounded, by("eva", text=f"RT @ana: {LONG}", id=x_id(5))])
    assert (report.new, report.deleted) == (0, 7)
    assert len(texts(workspace)) == len(kept)


def test_a_request_may_come_before_the_post_and_holds_for_its_edits(workspace):
    load(workspace, [by("ana", text=SAID, id=""), by("eva", text="queda")])
    assert "arrives later" in forget(workspace, [x_id(1)], []).notes[0]
    assert load_messages(workspace, message(2, SAID, edit_of=[1]), message(3, "sigue")).new == 1
    load_messages(workspace, message(4, "antes"), message(5, "luego", edit_of=[4]))
    assert forget(workspace, [x_id(4)], []).posts["post"] == 1
    assert load_messages(workspace, message(6, "al fin", edit_of=[4, 5]), message(4, "antes")).new == 0
    assert texts(workspace) == ["queda", "sigue"]
    assert not sql(workspace, "from deleted_posts")


def test_an_author_goes_under_every_id_and_handle(workspace):
    theirs = [by("Ana_1", "501"), by("ana_1"), by("", "501"), by("ana_2", "501"), by("ana_2")]
    load(workspace, [*theirs, by("luis", text="RT @ana_2: algo"), by("ana_12", "5011", "hola @ana_1")])
    [(pseudonym,)] = sql(workspace, "select author_id_hash from posts where author_handle_hash is null")
    names = ["ANA_1", " @ana_2", "https://twitter.com/Ana_1/with_replies?s=21", "x.com/i/user/501", "501"]
    with open_for_erasure(workspace) as db:
        db.execute(read_sql("erasure/people"))
        assert {find_author(db, name) for name in [*names, pseudonym.upper()]} == {Author(pseudonym)}
    assert forget(workspace, [], ["ANA_1"]).posts == {"author": 5, "retweet": 1}
    later = [
        by("ana_3", "501"),
        by("ana_3"),
        by("@ANA_1"),
        by("", "501"),
        theirs[0] | {"handle": "", "author_id": ""},
    ]
    assert load(workspace, [*later, by("ana_1", "502", "otra cuenta")])[0].new == 1
    assert texts(workspace) == ["hola @ana_1", "otra cuenta"]


def test_a_handle_says_when_it_needs_the_id_and_learns_it_from_a_later_import(workspace):
    load(workspace, [by("", "501", "suyo"), by("", "502", "ajeno")])
    forgotten = forget(workspace, [], ["@ana"])
    assert not forgotten.posts
    assert "2 stored posts carry no handle" in forgotten.notes[1]
    assert load(workspace, [by("ana", "501")])[0].new == 0
    assert erase_posts(workspace, [], "blocked") == 1
    assert texts(workspace) == ["ajeno"]


def test_a_retweet_ties_a_handle_to_the_id_that_the_stream_gives(workspace):
    mention = {"mentions": [{"id": "77", "username": "ana"}]}
    load_messages(workspace, message(1, "suyo"), message(2, "RT @ana: x", author_id="78", entities=mention))
    assert forget(workspace, [], ["ana"]).posts == {"author": 1, "retweet": 1}


def test_a_name_that_fits_several_erases_nothing_until_one_is_chosen(workspace):
    shared = [by("sol", "1", "primera"), by("sol", "2", "segunda"), by("sol", "", "de quién")]
    digits = [by("2024", "3", "por nombre"), by("luna", "2024", "por número")]
    load(workspace, [*shared, *digits, by("a", text="uno", id="7"), by("b", text="dos", id="7")])
    for posts, authors, said in [
        ([], ["luna", "sol"], "2 accounts have held"),
        ([], ["2024"], "as id and as handle"),
        (["7"], [], "2 posts came with that id.*7-[0-9a-f]+, 7-"),
        (["https://x.com/sol"], [], "use --author"),
        ([], [" @ "], "is empty"),
    ]:
        with pytest.raises(TrinosError, match=said):
            forget(workspace, posts, authors)
    assert len(texts(workspace)) == 7

    [(shown,)] = sql(workspace, "select '7-' || lower(hex(post_key)) from posts where text = 'uno'")
    [note] = forget(workspace, [shown], ["id:1", "@2024"]).notes
    assert texts(workspace) == ["de quién", "dos", "por número", "segunda"]
    with pytest.raises(TrinosError, match="2 accounts have held"):
        forget(workspace, [], ["sol"])
    forget(workspace, [], [note.split()[-1].rstrip(".")])
    assert texts(workspace) == ["dos", "por número", "segunda"]


def test_ids_made_up_in_a_row_do_not_block_each_other_when_rounded(workspace):
    load(workspace, [post(id=str(14 * 10**17 + number)) for number in (1, 2)])
    assert erase_posts(workspace, [14 * 10**17 + 1], "deleted") == 1
    assert load(workspace, [post(id=str(14 * 10**17))])[0].new == 1


def test_labels_that_quote_an_erased_post_go_and_cannot_be_added_again(workspace, tmp_path):
    load(workspace, [by("ana", text=SAID)])
    quoted = [SAID.replace(" ", "  "), f"RT @otro: {SAID}", "RT @ana: nunca guardado", "otra cosa"]
    found = LabelFile(tmp_path / "labels.csv", quoted, [None] * 4, ["neutral"] * 4)
    assert store_files(workspace, [found])[0].new == 4
    assert forget(workspace, [], ["ana"]).labels == 3
    assert store_files(workspace, [found])[0].erased == 3
    assert sql(workspace, "select text from labels") == [("otra cosa",)]


def test_just_the_named_posts_and_authors_stay_out_whenever_the_request_comes(workspace):
    draw = random.Random(0)
    rows = [by(f"user{draw.randrange(12)}", id=x_id(number)) for number in range(150)]
    posts, authors = set(), set()
    for _ in range(3):
        load(workspace, rows[: draw.randrange(50, 100)] + draw.sample(rows, 30))
        named, author = draw.sample([row["id"] for row in rows], 10), f"user{draw.randrange(12)}"
        forget(workspace, named, [author])
        posts, authors = posts | set(named), authors | {author}
    load(workspace, rows)
    kept = [row["text"] for row in rows if row["id"] not in posts and row["handle"] not in authors]
    assert texts(workspace) == sorted(kept)
