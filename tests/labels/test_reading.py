from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelling import write_labels
from xlsxwriter import Workbook

from trinos.errors import TrinosError
from trinos.labels import reading
from trinos.labels.codes import parse_codes
from trinos.labels.reading import read_labels

TEXTS = ["horrible", 'dijo "ya", y salió', "qué día tan lindo"]
EXPECTED = list(zip(TEXTS, ["negative", "neutral", "positive"], strict=True))


def pairs(path, columns=None, codes=None):
    found = read_labels(path, columns or {}, parse_codes(codes or {}))
    return list(zip(found.texts, found.labels, strict=True))


def coded(tmp_path, codes, **options):
    return write_labels(tmp_path / "labels.csv", zip(TEXTS, codes, strict=False), **options)


@pytest.mark.parametrize("header", [("text", "label"), ("Texto", "POLARIDAD"), ("frase", "parecer"), None])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "codes", ["N NEU P", "n+ NONE P+", "Negativo neutra positiva", "neg neutral POS", "-1 0 1", "−1,0 0.0 +1"]
)
def test_any_table_of_text_and_label(tmp_path, codes, header, delimiter):
    assert pairs(coded(tmp_path, codes.split(), header=header, delimiter=delimiter)) == EXPECTED


@pytest.mark.parametrize("codes", ["0 1", "0 1 2", "0 2 4", "1 3 5", "-2 -1 2", "neg N pos", "N mixto P"])
def test_ambiguous_codes_are_refused_with_their_line(tmp_path, codes):
    with pytest.raises(
        TrinosError, match=r"labels.csv: unknown or ambiguous labels: .*\(line [23]\).*--code"
    ):
        pairs(coded(tmp_path, codes.split()))


def test_codes_and_columns_can_be_named(tmp_path):
    path = coded(tmp_path, "024", header=("a", "b"))
    codes = {"0": "N", "2": "neutro", "4": "positive"}
    assert pairs(path, {"text": "a", "label": "b"}, codes) == EXPECTED
    assert pairs(path, codes=codes | {"2": "skip"}) == EXPECTED[::2]
    with pytest.raises(TrinosError, match="--column"):
        pairs(path, {"label": "c"})


def test_two_unnamed_label_columns_are_not_guessed_between(tmp_path):
    with pytest.raises(TrinosError, match="--column"):
        pairs(
            write_labels(tmp_path / "two.csv", [("buen día", "P", "N"), ("mal día", "N", "N")], header=None)
        )


def test_a_spaced_number_is_not_taken_for_the_text(tmp_path):
    rows = [("1\xa0234\xa0567\xa0890", "😍", "P"), ("1 234 567 891", "horrible", "N")]
    assert pairs(write_labels(tmp_path / "a.csv", rows, header=None)) == [("😍", "positive"), EXPECTED[0]]


def test_tass_tsv_has_no_quoting(tmp_path):
    path = tmp_path / "tass.tsv"
    path.write_text('1\t"abre\tN\n2\tsigue, 1, igual\tNEU\n\n3\tcierra"\tP\n4\tcorta', encoding="utf-8")
    assert pairs(path) == [('"abre', "negative"), ("sigue, 1, igual", "neutral"), ('cierra"', "positive")]
    assert read_labels(path, {}, {}).unreadable_lines == [5]


def test_tass_xml_may_be_ill_formed_or_cut_short(tmp_path):
    path = tmp_path / "tass.xml"
    path.write_text(
        """<?xml version="1.0"?><tweets>
        <tweet><content><![CDATA[a <3 b]]></content><sentiments><polarity><value>P+</value></polarity>
          <polarity><entity>b</entity><value>N</value></polarity></sentiments></tweet>
        <tweet><content>pan & café &lt;</content>
          <sentiment><polarity><value>NONE</value></polarity></sentiment></tweet>
        <tweet><content>sin etiqueta</content>
          <sentiment><polarity><value></value></polarity></sentiment></tweet>
        <tweet><content>cortado</content><sentiment><polarity><value>N""",
        encoding="utf-8",
    )
    assert pairs(path) == [("a <3 b", "positive"), ("pan & café <", "neutral")]
    found = read_labels(path, {}, {})
    assert (found.unlabelled, found.unreadable_lines) == (1, [8])


def test_every_sheet_of_labels_is_read(tmp_path):
    with Workbook(tmp_path / "labels.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["Notas"])
        for text, code in zip(TEXTS, (-1, 0, 1), strict=True):
            sheet = book.add_worksheet()
            sheet.write_row(2, 1, ["Etiqueta", "Trino"])
            sheet.write_row(3, 1, [code, text])
    assert pairs(tmp_path / "labels.xlsx") == EXPECTED


def test_missing_empty_and_huge_files_are_refused(tmp_path, monkeypatch):
    (tmp_path / "empty").touch()
    monkeypatch.setattr(reading, "MAX_ROWS", 2)
    for path, message in (
        (tmp_path / "none", "cannot be read"),
        (tmp_path, "cannot be read"),
        (tmp_path / "empty", "no text and label"),
        (write_labels(tmp_path / "blank.csv", [("hola", "")]), "no labels"),
        (coded(tmp_path, "NPN"), "over 2 rows"),
    ):
        with pytest.raises(TrinosError, match=message):
            pairs(path)


_PIECES = [
    *b"text label trinos_sample post_1 N P -1 <tweet> </tweet> <content> </content> <value>".split(),
    *map(str.encode, ',;\t\n\r"é\0'),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(_PIECES) | st.binary(max_size=3)))
def test_any_bytes_give_labels_or_a_message(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(b"".join(pieces))
    with suppress(TrinosError):
        assert {label for _, label in pairs(path)} <= {"negative", "neutral", "positive"}


@pytest.mark.parametrize(
    ("name", "total"),
    [("tass2020_train.tsv", 4802), ("tass_general_train.xml", 7219), ("intertass2019_es_dev.xml", 581)],
)
def test_tass_as_distributed(real_data, name, total):
    found = read_labels(real_data / "labelled" / name, {}, {})
    assert len(found.labels) + len(found.unreadable_lines) == total
    assert len(found.unreadable_lines) <= 1  # One post of the general corpus has no text.
    assert len(Counter(found.labels)) == 3


@pytest.mark.parametrize("footer", ["Total,1", "TOTAL:,25", "Suma,0\nPromedio,0.3", "#NAME?,1", "NA,1"])
def test_sums_and_placeholders_are_not_labelled_texts(tmp_path, footer):
    path = tmp_path / "labels.csv"
    path.write_text(f"texto,etiqueta\ntotal,0\nmal día,-1\nbuen día,1\n{footer}\n", encoding="utf-8")
    assert pairs(path) == [("total", "neutral"), ("mal día", "negative"), ("buen día", "positive")]
