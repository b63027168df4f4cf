"""Any text can be cleaned, placed and classified."""

from random import Random

import pyarrow as pa
from faults.children import trinos
from faults.mutations import PIECES, ROUNDS, mutants

from pipeline import post, query, run
from trinos.settings import Settings
from trinos.text.cities import assign_cities

SEEDS = [
    "RT @alguien: ¡Qué trancón en #Bogotá!! jajaja tod@s &amp; https://t.co/x 😀🇨🇴 :-) no me gustaaa",
    "ÜT: 4.65,-74.08",
    "Chapinero, Bogotá D.C. - Colombia",
]
REPEATED = ["a", "ja", "k", "a.", "a@", "#", "-.", ":)", "&amp;", "1.", "cali, ", "\u0301\u0316", "ﷺ", "aaab"]


def texts():
    random = Random(0)
    yield from (content for seed in SEEDS for content in mutants(seed.encode(), 100))
    yield from PIECES
    yield from (("a" + unit * (40_000 // len(unit))).encode() for unit in REPEATED)
    for _ in range(200 * ROUNDS):
        points = [random.randrange(random.choice([128, 0x3000, 0x20000])) for _ in range(random.randrange(9))]
        yield "".join(map(chr, points)).encode(errors="ignore")


def test_a_run_gives_every_post_a_status(published):
    decoded = [text.decode(errors="replace") for text in texts()]
    published.settings.write_text(published.settings.read_text() + "\nset_aside_limit = 1")
    run(published, [post(f"y {text}", user_location=text) for text in decoded])
    assert query(published, "select count(status), count(city) from posts") == [(150 + len(decoded),) * 2]


def test_any_place_gets_a_city():
    names = [text.decode(errors="replace") for text in texts()]
    random, nothing = Random(0), pa.nulls(len(names), pa.float64())
    places = {
        "place": names,
        "place_type": random.choices(["poi", "city", "admin", None, *names[:4]], k=len(names)),
        "place_country": random.choices(["CO", None, *names[-4:]], k=len(names)),
        "user_location": names[::-1],
    } | dict.fromkeys(["longitude", "latitude", "place_longitude", "place_latitude"], nothing)
    assert {"Bogotá", "Other"} <= set(assign_cities(pa.table(places), Settings().cities)["city"].to_pylist())


def test_classify_answers_each_line_of_any_bytes(scene, tmp_path):
    (path := tmp_path / "lines").write_bytes(content := b"\n".join(texts()) + b"\n")
    answers = trinos(scene.published, "classify", stdin=path).succeeded().splitlines()
    assert len(answers) == content.count(b"\n")
    assert {answer.split("\t")[0] for answer in answers} <= {"negative", "neutral", "positive"}
    assert not any("nan" in answer for answer in answers)
