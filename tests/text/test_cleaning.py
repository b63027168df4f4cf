import re

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trinos.text.cleaning import clean_chunk, fold, tokenise, tokenise_with_mentions
from trinos.text.language import is_foreign
from trinos.text.tokens import Tokens


def clean_texts(texts):
    return tokenise(texts).join()


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("Pan &amp; circo &amp;lt;3 educaci&oacute;n", "pan circo <3 educación"),
        ("mira https://t.co/Ab1?x=@y y www.example.org/a", "mira y"),
        ("mira:https://t.co/Ab1", "mira ,"),
        ("foto pic.twitter.com/Ab1 en example.com.co, sí", "foto en sí"),
        ("escribe a alguien@example.org", "escribe a"),
        (".@Cuenta_1: gracias@otra", ". @ , gracias @"),
        ("hola &#64;cuenta_1 y @𝐨𝐭𝐫𝐚", "hola @ y @"),
        ("tod@s l@s amig@s", "todos los amigos"),
        ("#ParoNacional#SOS_Cali", "#paronacional #sos_cali"),
        ("bien😍😍 👍🏽 ❤️ 🇨🇴 🤦‍♀️", "bien 😍 😍 👍 ❤ 🇨🇴 🤦"),
        (":))) :( :D hora:día", ":) :( :d hora , día"),
        (":-D ;-) =D :-/ -_- ^_^ 🆘", ":d ;) =d :/ -_- ^^ 🆘"),
        ("holaaaa síííí goooool perrrro calllle", "hola sí gol perro calle"),
        ("acción leer carro 2000 EEUU mmmmm", "acción leer carro 2000 eeuu mmm"),
        ("JAJAJAJA jajsjaja jejeje hahaha jijiji", "jaja jaja jaja jaja jaja"),
        ("hijo hoja hija ojo deja Jojoy", "hijo hoja hija ojo deja jojoy"),
        ("An\u0303o Bogota\u0301 𝐂𝐚𝐥𝐢", "año bogotá cali"),
        ("¿No vienes?! Ni modo… nunca\nfin", "no vienes ? ni modo … nunca . fin"),
        ("  ", ""),
    ],
)
def test_clean_text(written, clean):
    assert clean_texts([written]).to_pylist() == [clean]


@given(st.lists(st.text('ajhkáeéolrñ3d#.,:;!?)("¿…-_ ', max_size=12), max_size=20))
@settings(derandomize=True, deadline=None, max_examples=150)
def test_the_short_cut_for_plain_words_changes_nothing(texts):
    the_long_way = [" ".join(" ".join(map(clean_chunk, text.split())).split()) for text in texts]
    assert clean_texts(texts).to_pylist() == the_long_way


def test_folding_keeps_the_tilde():
    assert [fold(word) for word in ("medellín", "pingüino", "año")] == ["medellin", "pinguino", "año"]


def test_mentions_leave_out_addresses_and_inclusive_endings():
    texts = pa.array(["@Uno y (@dos_2), tod@s", "a@example.org https://example.org/@tres", "nada"])
    assert [found.split() for found in tokenise_with_mentions(texts)[1].join().to_pylist()] == [
        ["@uno", "@dos_2"],
        [],
        [],
    ]


PIECES = [
    "@",
    "#",
    "&",
    "amp;",
    "http://",
    "www.",
    "t.co/",
    "ja",
    "a",
    "é",
    " ",
    "\n",
    ":",
    ")",
    "😀",
    "ﷺ",
    "_",
]
TEXTS = st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=3)), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(TEXTS, max_size=6))
def test_any_text_cleans_alone_as_in_company_and_leaves_no_link_or_handle(texts):
    together = clean_texts(texts).to_pylist()
    assert together == [clean_texts([text])[0].as_py() for text in texts]
    assert not any(re.search(r"https?:|www\.|t\.co/|@[^ ]", clean) for clean in together)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab ", max_size=6), max_size=8))
def test_tokens_split_like_their_texts(texts):
    tokens = Tokens.split(pa.array(texts, pa.string()))
    assert tokens.join().to_pylist() == [" ".join(text.split()) for text in texts]
    assert tokens.count([s == "a" for s in tokens.spellings.to_pylist()]).tolist() == [
        text.split().count("a") for text in texts
    ]


@pytest.mark.parametrize("unit", ["ja", "j", "a", "ha", "a.", "@", ":", "&", "-", "#", "<", "k"])
def test_a_huge_run_of_one_pattern_is_cleaned(unit):
    assert len(clean_texts([unit * 50_000 + "z"])) == 1


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("The bus was late again and I missed the start of the game", True),
        ("Hoje eu não vou sair de casa, está chovendo muito", True),
        ("Je ne sais pas pourquoi il est parti avec elle", True),
        ("今日はとても良い天気ですね", True),
        ("Сегодня очень хорошая погода", True),
        ("Hoy vi The Lord of the Rings con mi hermana y me gustó", False),
        ("good morning", False),
        ("😍😍", False),
        ("", False),
    ],
)
def test_only_clear_evidence_makes_a_post_foreign(text, foreign):
    assert is_foreign(tokenise([text])).tolist() == [foreign]
