"""Whatever a file holds, it is read or refused with a reason."""

import json
from contextlib import suppress
from dataclasses import asdict

import pyarrow as pa
import pytest
from faults.mutations import mutants
from faults.samples import LABELS, POSTS

from pipeline import configure
from trinos.collection.loading import load_leftovers
from trinos.collection.periods import Period, read_periods
from trinos.errors import TrinosError
from trinos.labels.reading import read_labels
from trinos.settings import Settings, load_settings
from trinos.sources.ingest import ImportOptions, ingest_file
from trinos.warehouse import open_warehouse

SETTINGS = b"""cities = ["Cali", {name = "Chia", radius_km = 5.0, aliases = ["chia"]}]
timezone = "America/Bogota"
k_values = [3, 4]
threads = 2
areas = [[-77.0, 3.0, -76.0, 4.0]]
stop_words = ["hola"]
"""


def load(workspace, path, content):
    path.write_bytes(content)
    return ingest_file(workspace, path, ImportOptions(), Settings(threads=1))


@pytest.mark.parametrize("name", POSTS)
def test_posts(workspace, tmp_path, name):
    assert load(workspace, tmp_path / name, POSTS[name]).new == 3
    for content in mutants(POSTS[name], 1):
        report = load(workspace, tmp_path / name, content)
        assert report.repeated >= 0 and "Traceback" not in str(report)
        str(report).encode()


@pytest.mark.parametrize("name", LABELS)
def test_labels(tmp_path, name):
    (path := tmp_path / name).write_bytes(LABELS[name])
    assert len(read_labels(path, {}, {}).labels) >= 2
    for content in mutants(LABELS[name], 40):
        path.write_bytes(content)
        with suppress(TrinosError):
            found = read_labels(path, {}, {})
            assert len(pa.array(found.texts, pa.string())) == len(found.labels) > 0


def test_a_number_too_long_for_python_in_a_labelled_text(tmp_path):
    (path := tmp_path / "tass.xml").write_bytes(LABELS["tass.xml"].replace(b"&amp;", b"&#" + b"9" * 5000))
    assert read_labels(path, {}, {}).labels == ["positive", "neutral"]


def test_a_parquet_file_with_a_damaged_text_is_refused(workspace, tmp_path):
    damaged = POSTS["posts.parquet"].replace(b"invent", b"inv\xffnt")
    assert "cannot be read" in load(workspace, tmp_path / "posts.parquet", damaged).refused


@pytest.mark.parametrize("value", ["[" * 5000, "9" * 5000, "99999999999"], ids=len)
def test_an_extreme_setting_is_refused(workspace, value):
    configure(workspace, f"threads = {value}")
    with pytest.raises(TrinosError, match=r"trinos\.toml"):
        load_settings(workspace)


def test_settings(workspace):
    configure(workspace, SETTINGS.decode())
    assert load_settings(workspace).threads == 2
    for content in mutants(SETTINGS, 150):
        workspace.settings.write_bytes(content)
        with suppress(TrinosError):
            assert json.loads(load_settings(workspace).model_dump_json())


def test_a_damaged_spool_never_stops_a_run_nor_costs_a_sound_message(workspace):
    folder, (first, *others) = workspace.spool / "stream", POSTS["v2.jsonl"].splitlines(keepends=True)
    folder.mkdir(parents=True)
    period = json.dumps(asdict(Period("listened", 1.6e9, 1.6e9 + 60, "rule", period_id="a"))).encode()
    for number, (line, saved) in enumerate(zip(mutants(first, 4), mutants(period, 4), strict=True)):
        sound = [message.replace(b"14000000", b"14%06d" % (number + 1)) for message in others]
        (folder / "a.0.jsonl").write_bytes(b"".join([line, b"\n", *sound]))
        (folder / "a.json").write_bytes(saved)
        load_leftovers(workspace, Settings(threads=1))
        assert not list(folder.iterdir())
        with open_warehouse(workspace) as db:
            ids = {post_id for (post_id,) in db.execute("select post_id from posts").fetchall()}
        assert ids >= {json.loads(message)["data"]["id"] for message in sound}
        assert all(0 <= stored.seconds < 1e10 for stored in read_periods(workspace))
