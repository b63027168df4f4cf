import random

import pytest
import typer
from typer.testing import CliRunner

from trinos.cli.ingest import ingest
from trinos.errors import TrinosError
from trinos.sources.ingest import ImportOptions

ID, TIME = 1400000000000012345, "2021-06-02T08:00:07Z"
HEADER = ["id", "created_at", "author", "text"]


def v1(post_id, text="hola", **more):
    user = {"id_str": "4242424242", "screen_name": "Cuenta_Inventada"}
    return {"id_str": str(post_id), "created_at": TIME, "text": text, "user": user} | more


def everything(store):
    tables = ["posts", "post_versions", "imports", "quarantine", "author_links"]
    return [store.sql(f"select columns(*)::varchar from {table} order by all") for table in tables]


def test_loading_twice_changes_nothing_under_any_name(store):
    content = "date,text\n2021-06-01,uno\n2021-06-01,dos\n2021-06-01,\n"
    store.load(content)
    before = everything(store)
    assert "read 3, new 0, repeated 2, quarantined 1 (no text: 1)" in str(store.load(content, "copy.csv"))
    assert everything(store) == before


def test_a_grown_file_loads_its_new_rows_and_completes_its_last(store):
    content = "date,text\n2021-06-01,\n2021-06-01,uno\n2021-06-01,dos\n2021-06-01,tres\n"
    store.load(content[:-18])
    report = store.load(content)
    assert (report.new, report.repeated, report.removed) == (2, 1, 1)
    assert sorted(store.column("text")) == ["dos", "tres", "uno"]
    assert store.sql("select (select count(*) from quarantine), count(*) from post_versions") == [(1, 0)]
    assert store.load(content[:-18], "old copy.csv").new == 0
    assert store.load("date,text\n2021-06-02,otro archivo con el mismo nombre" + "." * 50).removed == 0


def test_a_plain_reload_keeps_the_options_given_before(store):
    rows = [["fecha", "doc"], ["02/06/2021 03:00", "hola"]]
    store.load(rows, zone="UTC", collection="junio", columns={"text": "doc"})
    before = store.posts()
    assert store.load(rows, "renamed.csv").notes == ["loaded before"]
    assert store.posts() == before
    store.load([*rows, ["03/06/2021 03:00", "otro"]], day_order="day-first")
    assert store.column("(collection, hour(created_at))") == [("junio", 3)] * 2


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ({"zone": "UTC"}, {"zone": "America/Bogota"}),
        ({"day_order": "month-first"}, {"day_order": "day-first"}),
        ({"columns": {"text": "nota", "handle": "nota"}}, {"columns": {"text": "texto"}}),
        ({"collection": "x"}, {"collection": "files"}),
    ],
)
def test_corrected_options_leave_what_a_first_load_would(new_store, wrong, right):
    rows = [
        ["id", "fecha", "user_id", "usuario", "texto", "nota"],
        [ID, "02/06/2021 03:00", 7, "cuenta", "ho…", "una nota más larga que el texto"],
        ["", "03/06/2021 04:00", 8, "otra", "sin id", "nota"],
    ]
    corrected, direct = new_store(), new_store()
    corrected.load(rows, **wrong)
    for store in (corrected, direct):
        store.load([v1(ID, "hola entero")], "other.jsonl")
        store.load(rows, "renamed.csv", **right)
    assert corrected.posts() == direct.posts()
    assert corrected.sql("from author_links order by all") == direct.sql("from author_links order by all")
    assert corrected.column("text") == ["hola entero", "sin id"]


def test_order_split_and_threads_change_nothing(new_store):
    draw = random.Random(0)
    records = [
        v1(
            ID + draw.randrange(12),
            draw.choice(["un texto cortado por la mitad… https://t.co/x", "entero", "Entero"]),
            lang=draw.choice([None, "es", "und"]),
            place=draw.choice([None, {"full_name": "Cali", "place_type": "city"}, {"full_name": "Pasto"}]),
            created_at=draw.choice([TIME, "2021-06-02T08:00:00Z"]),
            edit_history={"edit_tweet_ids": [str(ID + 2), "0"] if draw.random() < 0.1 else []},
        )
        for _ in range(50)
    ]
    records += [{"delete": {"status": {"id": ID + 5}}}, {"created_at": TIME, "text": "sin id"}] * 2
    results = []
    for files in (1, 2, 5):
        store = new_store()
        draw.shuffle(records)
        store.ingest(*(store.write(records[n::files], f"{n}.jsonl") for n in range(files)), threads=files)
        results.append(store.posts())
    assert results[0] == results[1] == results[2]
    assert len(results[0]) == 11


@pytest.mark.parametrize("order", [1, -1])
def test_one_post_in_csv_and_json_is_one_post_with_the_best_of_each(store, order):
    rows = [
        [*HEADER, "city"],
        [ID, TIME, "", "un texto más largo pero cortado… https://t.co/x", "Cali"],
        ["1.4E+18", "2021-06-02T08:00Z", "cuenta_inventada", "con id redondeado", ""],
    ]
    files = [store.write(rows), store.write([v1(ID, "entero"), v1(ID + 1, "con id redondeado")], "a.jsonl")]
    store.ingest(*files[::order])
    assert store.sql("select post_key, text, place, author_id_hash is not null from posts order by all") == [
        (ID, "entero", "Cali", True),
        (ID + 1, "con id redondeado", None, True),
    ]


def test_a_whole_text_may_end_in_dots(store):
    store.load([v1(ID, "cortado sin av"), v1(ID, "cortado sin aviso…")])
    assert store.column("text") == ["cortado sin aviso…"]


@pytest.mark.parametrize("order", [1, -1])
def test_deletions_and_edits_apply_whichever_file_comes_first(store, order):
    edit = {"id": str(ID + 2), "author_id": "7", "created_at": TIME, "text": "corregido"}
    later = [
        {"delete": {"status": {"id_str": str(ID)}}},
        {"data": edit | {"edit_history_tweet_ids": [ID + 1, ID + 2]}},
    ]
    files = [
        store.write([HEADER, [ID, TIME, "a", "borrado"], [ID + 1, TIME, "a", "original"]]),
        store.write(later, "b"),
    ]
    last = store.ingest(*files[::order])[-1]
    assert store.column("text") == ["corregido"]
    assert (last.removed, last.deleted) == ((2, 0) if order == 1 else (0, 2))


@pytest.mark.parametrize(
    "shared", ["1", "1.40E+18", "1,4e+18", "1400000000000010000", "1400000000000010000.0", ""]
)
def test_rounded_ids_and_row_numbers_never_merge_posts(store, shared):
    store.load([HEADER, [shared, TIME, "a", "uno"], [shared, TIME, "b", "uno"]])
    store.load([HEADER, [shared, TIME, "a", "dos"]], "other.csv")
    assert store.sql("select count(*), max(post_key) < 0 from posts") == [(3, True)]


def test_an_accent_written_apart_makes_no_second_post(store):
    store.load([HEADER, ["", TIME, "a", "sí… 😍"], ["", TIME, "a", "si\u0301… 😍"]])
    assert len(store.posts()) == 1


def test_a_round_id_among_exact_ones_is_exact_unless_two_posts_share_it(store):
    ids = [ID + n for n in range(30)] + [1400000000000020000, 1400000000000030000, 1400000000000030000]
    store.load([HEADER, *([post_id, TIME, "a", f"texto {n}"] for n, post_id in enumerate(ids))])
    assert store.column("post_key > 0") == [True] * 31 + [False] * 2


def test_one_round_id_is_exact_in_a_file_of_a_few_rows(store):
    round_id = 1400000000000020000
    rows = [[ID, TIME, round_id, "uno"], [ID + 1, TIME, round_id, "dos"], [round_id, TIME, ID, "tres"]]
    store.load([HEADER, *rows])
    assert store.column("post_key > 0 and author_id_hash is not null") == [True] * 3


def test_authors_are_keyed_hashes_linked_only_by_exact_ids(store, new_store):
    rows = [[*HEADER, "user_id"], [1, TIME, "@CUENTA_inventada", "a", "8.39873E+17"], [2, TIME, "", "b", ""]]
    other = new_store()
    for each in (store, other):
        each.load(rows)
        each.load([v1(3)], "a.jsonl")
    [(by_id, by_handle)] = store.sql("from author_links")
    assert store.column("(author_id_hash, author_handle_hash)") == [
        (None, by_handle),
        (None, None),
        (by_id, by_handle),
    ]
    assert other.sql("from author_links") != [(by_id, by_handle)]
    assert other.column("post_key") == store.column("post_key")
    stored = str(everything(store)).lower()
    assert "inventada" not in stored and "4242424242" not in stored


def test_the_key_is_private_and_never_made_again(store):
    store.load([v1(1)])
    assert store.workspace.pseudonym_key.stat().st_mode & 0o777 == 0o600
    store.workspace.pseudonym_key.unlink()
    with pytest.raises(TrinosError, match="Restore it"):
        store.load([v1(2)])
    assert not store.workspace.pseudonym_key.exists()


@pytest.mark.parametrize("options", [{"zone": "Bogotá"}, {"zone": "../x"}, {"columns": {"mood": "x"}}])
def test_bad_options_are_named(options):
    with pytest.raises(TrinosError, match=r"--zone|--column"):
        ImportOptions(**options)


def test_the_command_prints_a_line_per_file_and_fails_on_a_refusal(store):
    app = typer.Typer()
    app.command()(ingest)
    bad, good = store.write("a,b\n1,2", "bad.csv"), store.write("doc,date\nhola,2021-06-01")
    options = ["--home", str(store.workspace.home), "--column", "text=doc", "--collection", "junio"]
    result = CliRunner().invoke(app, [str(bad), str(good), *options])
    assert result.exit_code == 1
    assert [line.split(": ")[1][:13] for line in result.output.splitlines()] == ["refused", "read 1, new 1"]
    assert store.column("collection") == ["junio"]
    assert CliRunner().invoke(app, [str(good), *options]).exit_code == 0
