import csv
import html
import re
from collections import defaultdict

import pyarrow.parquet as pq
import pytest
from report.reading import remake

from pipeline import query

_RUN = 7


def contents(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return f"{table.schema.metadata} {table.to_pydict()}"
    return html.unescape(
        re.sub(r'(?s)<script id="library">.*?</script>|<style>.*?</style>', "", path.read_text("utf-8"))
    )


def runs_of_words(text):
    words = text.lower().split()
    return set(zip(*(words[start:] for start in range(_RUN)), strict=False))


@pytest.fixture(scope="module")
def source(real_data):
    with (real_data / "colombia_tweets.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def leaks(source, real_run, real_data):
    """Names the kinds of private thing that a file holds."""
    wording = set().union(*(runs_of_words(row["text"]) for row in source))
    secrets = {
        "post id": {row["id"] for row in source},
        "handle": {row["author"] for row in source}
        | {handle for row in source for handle in re.findall(r"@(u[0-9a-f]{8})", row["text"])},
        "pseudonym": {author for (author,) in query(real_run, "select distinct author from posts")},
    }

    def find(path):
        text = contents(path)
        words = set(re.findall(r"(?<![\w.])\w+", text))
        found = {kind for kind, private in secrets.items() if words & private}
        found |= {"text"} if runs_of_words(text) & wording else set()
        places = (str(real_data), str(real_run.home.parents[2]), "colombia_tweets")
        return found | ({"path"} if any(place in text for place in places) else set())

    return find


def test_no_public_file_holds_a_post_an_account_an_id_or_a_path(real_run, leaks):
    files = list(real_run.public.iterdir())
    assert {file.suffix for file in files} == {".csv", ".parquet", ".html"}
    assert {file.name: found for file in files if (found := leaks(file))} == {}


def test_the_same_search_finds_them_in_the_private_page(real_run, leaks):
    assert leaks(real_run.review) >= {"text", "handle", "post id"}


def test_no_public_hashtag_has_fewer_than_ten_authors_in_the_source(real_run, source):
    plain = str.maketrans("áéíóúü", "aeiouu")
    users = defaultdict(set)
    for row in source:
        text = row["text"].lower().translate(plain)
        for term in re.findall(r"#\w+", text) + re.findall(r"\w+", text):
            users[term].add(row["author"])

    listed = pq.read_table(real_run.public / "corpus_terms.parquet").to_pylist()
    tags = {row["term"].translate(plain) for row in listed if row["kind"] == "hashtag"}
    assert len(tags) > 20
    assert {tag for tag in tags if len(users[tag]) < 10} == set()
    # Elsewhere a term such as #news also stands for the bare word.
    text = " ".join(map(contents, real_run.public.iterdir())).lower().translate(plain)
    assert {tag for tag in re.findall(r"#\w+", text) if tag in users and len(users[tag[1:]]) < 10} == set()


def test_every_public_term_has_ten_authors_in_its_cell(real_run):
    for name in ("corpus_terms", "city_month_terms"):
        table = pq.read_table(real_run.public / f"{name}.parquet").to_pydict()
        assert min(table["authors"]) == 10
        assert set(table["kind"]) == {"word", "bigram", "hashtag"}


def test_rare_terms_and_private_columns_reach_no_public_file(demo, tmp_path):
    def mark(db):
        columns = "select table_name from duckdb_columns() where column_name = ? and not internal"
        counted = set(db.execute(columns, ["authors"]).fetchall())
        for (table,) in counted & set(db.execute(columns, ["term"]).fetchall()):
            db.execute(f"update {table} set term = 'canary', authors = 9 where rowid % 3 = 0")
        db.execute("update term_links set other = 'canary' where authors < 10")
        db.execute("update topics set top_terms = 'canary'")
        db.execute(
            """update runs set message = 'canary', settings = json_merge_patch(settings, '{"x": "canary"}')"""
        )
        db.execute("update example_posts set text = 'canary'")
        db.execute("insert into quarantine values ('canary', 1, 'no text')")

    marked = remake(demo, tmp_path, mark)
    assert [file.name for file in marked.public.iterdir() if "canary" in contents(file)] == []
    assert "canary" in contents(marked.review)


def test_with_every_month_withheld_no_polarity_is_published(scene):
    workspace = scene("too_few_posts")
    assert query(workspace, "select sum(posts) from polarity_histogram") == [(5,)]
    assert pq.read_table(workspace.public / "polarity_histogram.parquet").num_rows == 0
