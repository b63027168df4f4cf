import csv
import gzip
import io
import zipfile
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trinos.sources.tables import open_tables

ROWS = [
    ["ID", "Fecha de creación", "Usuario", "Texto", "Ciudad"],
    ["1", "03/06/2021 17:43", "@Cuenta_A", 'SÍ… el "año"; en Bogotá,\ny más', "Bogotá"],
    ["2", "04/06/2021 08:00", "cuenta_b", "¿Qué pasó en Cúcuta?", ""],
]


def saved(separator=",", ending="\n", above=(), between=(), **style):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", **style)
    writer.writerows([*above, *ROWS[:2], *between, ROWS[2]])
    return text.getvalue().replace("\n", ending)


def workbook(*sheets):
    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    numbers = range(len(sheets))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        names = "".join(f'<sheet name="Hoja{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="r"><sheets>{names}</sheets></workbook>')
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        links = "".join(
            f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        root = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        for n, rows in enumerate(sheets):
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")
    return content.getvalue()


SAVED = {
    "semicolons, byte-order mark, CRLF": saved(";", "\r\n").encode("utf-8-sig"),
    "cp1252": saved(";", "\r\n").encode("cp1252"),
    "UTF-16 with tabs": saved("\t", "\r\n").encode("utf-16"),
    "title and blank rows": saved(above=[["Tuits de junio; texto"], []], between=[[], [""] * 5, ["  "]]),
    "separator line, all quoted": "sep=|\n" + saved("|", quoting=csv.QUOTE_ALL),
    "gzip": gzip.compress(saved().encode()),
    "workbook": workbook([["Notas"]], [["Título"], *ROWS[:2]], [row[::-1] for row in (ROWS[0], ROWS[2])]),
}


@pytest.fixture(scope="module")
def plain(new_store):
    store = new_store()
    store.load(ROWS)
    assert store.column("text") == [ROWS[1][3], ROWS[2][3]]
    assert store.column("place") == ["Bogotá", None]
    assert store.times() == ["2021-06-03 22:43:00", "2021-06-04 13:00:00"]
    return store.posts()


@pytest.mark.parametrize("way", SAVED)
def test_the_way_a_table_was_saved_changes_nothing(new_store, plain, way):
    store = new_store()
    assert store.load(SAVED[way]).read == 2
    assert store.posts() == plain


def test_a_bad_row_costs_its_own_line_and_no_other(store):
    lines = [
        b"id,date,text",
        b'1,2021-06-01,"dos\nl\xc3\xadneas"',
        b"",
        b'2,2021-06-02,"sin cerrar',
        b"3,2021-06-03,entre comillas sueltas",
        b'4,2021-06-04,cierra sin abrir"',
        b"5,2021-06-05",
        b"6,2021-06-06,  ",
        b"7,ayer,hola",
        b"8,2005-01-01,hola",
        b"9,2999-01-01,hola",
        b"10,2021-06-10,byte \xff",
        b'11,2021-06-11,"Hola" dijo',
        b'12,2021-06-12,"hasta el final',
        b"13,2021-06-13,fin",
    ]
    report = store.load(b"\n".join(lines))
    assert store.sql("select line, reason from quarantine order by line") == [
        (5, "broken quote"),
        (8, "wrong number of fields"),
        (9, "no text"),
        (10, "unreadable date"),
        (11, "date before March 2006"),
        (12, "date in the future"),
        (13, "not valid text"),
        (15, "broken quote"),
    ]
    assert store.column("text") == [
        "dos\nlíneas",
        '"Hola" dijo',
        "fin",
        "entre comillas sueltas",
        'cierra sin abrir"',
    ]
    assert "read 13, new 5, repeated 0, quarantined 8 (broken quote: 2, " in str(report)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(*[st.text('añ,;"\n\t ').map(lambda text: "x" + text)] * 2), max_size=6))
def test_rows_come_back_as_written_with_their_lines(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("año", "b"), *rows])
    starts = [2 + at + sum("".join(row).count("\n") for row in rows[:at]) for at in range(len(rows))]
    with open_tables(path, lambda cells: "b" in cells) as [table]:
        assert list(table.rows) == [(line, list(row), None) for line, row in zip(starts, rows, strict=True)]


def test_escapes_of_tools_are_undone_and_nothing_else(store):
    texts = {
        "<U+0001F4E2> 1 < 2 <U+D83D>": "📢 1 < 2 <U+D83D>",
        r"b'Bogot\xc3\xa1\nit\'s \\n'": "Bogotá\nit's \\n",
        r"C:\nuevo &amp; m": r"C:\nuevo &amp; m",
    }
    store.load([["id", "date", "text"], *([n, "2021-06-01", text] for n, text in enumerate(texts))])
    store.load(
        [["id", "created_at", "text", "__twarc.version"], [7, "2021-06-01", r"a\nb", "2"]], "twarc.csv"
    )
    assert store.column("text") == [*texts.values(), "a\nb"]


@pytest.mark.parametrize(
    "row",
    [
        {  # TAGS
            "id_str": "1400000000000012345", "from_user": "cuenta", "text": "hola", "from_user_id_str": "77",
            "created_at": "Wed Jun 02 08:00:00 +0000 2021", "time": "02/06/2021 09:00:00",
            "geo_coordinates": "loc: 4.6,-74.1", "user_location": "Chía", "user_lang": "en",
        },
        {  # 4CAT
            "id": "1400000000000012345", "thread_id": "1", "timestamp": "2021-06-02 10:00:00", "subject": "",
            "unix_timestamp": "1622620800", "body": "hola", "author": "cuenta", "author_id": "77",
            "long_lat": "-74.1, 4.6", "author_location": "Chía", "is_retweet": "no",
        },
        {  # rtweet
            "user_id": "x77", "status_id": "x1400000000000012345", "created_at": "2021-06-02T08:00:00Z",
            "screen_name": "cuenta", "text": "hola", "is_retweet": "FALSE", "retweet_status_id": "NA",
            "coords_coords": "-74.1 4.6", "location": "Chía", "lang": "NA",
        },
        {  # twint
            "id": "1400000000000012345", "date": "2021-06-02", "time": "03:00:00", "timezone": "-0500",
            "user_id": "77.0", "username": "Cuenta", "tweet": "hola", "lat": "4,6", "lon": "−74,1",
            "Ubicación": "Chía",
        },
        {  # pandas, from API objects
            "": "0", "id": "1400000000000012345", "created_at": "2021-06-02 08:00:00+00:00", "text": "ho…",
            "full_text": "hola", "user": "{'id_str': '77', 'screen_name': 'cuenta', 'location': 'Chía'}",
            "coordinates": "{'type': 'Point', 'coordinates': [-74.1, 4.6]}",
        },
    ],
)  # fmt: skip
def test_tools_name_the_same_post_differently(new_store, row):
    store, reference = new_store(), new_store()
    store.load([list(row), list(row.values())])
    reference.load(
        "id,created_at,text,author_id,handle,longitude,latitude,user_location\n"
        "1400000000000012345,2021-06-02T08:00:00Z,hola,77,cuenta,-74.1,4.6,Chía"
    )
    assert store.posts() == reference.posts()
    assert store.sql("select post_key, longitude, user_location from posts") == [
        (1400000000000012345, -74.1, "Chía")
    ]


def test_of_two_location_columns_the_second_is_the_profile(store):
    store.load("Date,Tweet Text,Link(s),Location,Bio,Location\n2021-06-01,,https://example.org,Cali,x,Pasto")
    assert store.sql("select text, place, user_location from posts") == [
        ("https://example.org", "Cali", "Pasto")
    ]


def test_parquet_keeps_its_types_and_nested_names(store):
    path = store.folder / "posts.parquet"
    moment = datetime(2021, 6, 2, 8, tzinfo=UTC)
    columns = {
        "id": [1400000000000012345],
        "created_at": [moment],
        "text": ["hola"],
        "user": [{"location": "Chía"}],
    }
    pq.write_table(pa.table(columns), path)
    store.ingest(path)
    assert store.sql("select post_key, user_location from posts") == [(1400000000000012345, "Chía")]
    assert store.times() == ["2021-06-02 08:00:00"]


def test_numbers_in_a_workbook_are_dates_and_rounded_ids(store):
    store.load(
        workbook([["id", "user_id", "date", "text"], [1.40000000000001e18, 77, 44349.5, "hola"]]), zone="UTC"
    )
    assert store.sql("select post_key < 0, author_id_hash is not null from posts") == [(True, True)]
    assert store.times() == ["2021-06-02 12:00:00"]


def test_a_file_that_is_not_posts_is_refused_and_the_others_load(store):
    files = {
        "a.csv": ("documents,fecha\nhola,2021-06-01", "no text column among (documents, fecha)"),
        "b.csv": ("", "empty"),
        "c.csv": ("text,date\n", "no rows"),
        "d.xlsx": (b"PK\x03\x04 cut short", "not a workbook"),
        "e.csv.gz": (gzip.compress(saved().encode())[:-20], "cannot be read"),
        "f.parquet": (b"PAR1 cut short", "cannot be read"),
        "g.json": ('{"name": "x"}', "no text or created_at column among (name)"),
        "h.txt": (b"x" * (33 << 20), "over 32 MB"),
    }
    for name, (content, _) in files.items():
        store.write(content, f"in [1]/{name}")
    store.write(ROWS, "in [1]/z.CSV")
    store.write("ignored", "in [1]/photo.jpg")
    *refused, loaded, absent = store.ingest(store.folder / "in [1]", store.folder / "absent.csv")
    for report, (_, cause) in zip(refused, files.values(), strict=True):
        assert cause in report.refused
    assert (loaded.new, absent.refused) == (2, "no such file or folder.")
    assert store.ingest(refused[0].path, columns={"texto": "Documents"})[0].new == 1


def test_a_placeholder_is_no_value_and_hides_none(store):
    store.load(
        "id,created_at,text,extended_tweet.full_text,screen_name,place.full_name,city\n"
        "1,2021-06-15,corto,NA,#NAME?,NA,Cali\n"
        "2,2021-06-15,largo…,largo y entero,cuenta,nan,\n"
        "3,2021-06-15,#¿NOMBRE?,,cuenta,,\n"
    )
    assert store.column("(text, place, author_handle_hash is null)") == [
        ("corto", "Cali", True),
        ("largo y entero", None, False),
    ]
    assert store.sql("select line, reason from quarantine") == [(4, "no text")]


def test_a_filler_for_the_retweeted_id_marks_no_retweet(store):
    cells = ["0", "0.0", "-1", "False", "", "1400000000000012345"]
    store.load(
        [["id", "date", "text", "retweet_id"], *([n, "2021-06-15", "a", c] for n, c in enumerate(cells))]
    )
    assert store.column("is_retweet") == [False] * 5 + [True]


def test_coordinates_as_pandas_writes_snscrapes(store):
    cells = ["Coordinates(longitude=-74.08, latitude=4.65)", "{'longitude': -74.08, 'latitude': 4.65}"]
    store.load([["date", "content", "coordinates"], *(["2021-06-15", cell, cell] for cell in cells)])
    assert store.column("(longitude, latitude)") == [(-74.08, 4.65)] * 2


def test_coordinates_as_spreadsheets_and_keyboards_write_them(store):
    cells = ["-74.08", "-74,08", "−74.08", "(74.08)", " (74,08) ", "－７４．０８"]
    store.load(
        [["date", "text", "lon", "lat"], *(["2021-06-15", f"en {cell}", cell, "4.65"] for cell in cells)]
    )
    assert store.column("(longitude, latitude)") == [(-74.08, 4.65)] * len(cells)
