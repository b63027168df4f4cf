"""Adds a workspace of invented posts, as this version writes it, to formats/.

Run it before releasing a version that stores anything differently, and never replace an archive:

    PYTHONPATH=tests python tests/keeping/make_format.py
"""

import csv
import json
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from labelling import invented, trinos, write_labels
from topics.subjects import SUBJECTS, posts_on, topic_on

from collecting import RULE, START
from pipeline import configure, load, post, run
from trinos.collection.loading import Loader
from trinos.collection.periods import Period
from trinos.settings import load_settings
from trinos.sql import list_sql
from trinos.topic_names import name_topic
from trinos.workspace import Workspace
from x_server import message, x_post

NOTICE = "Every post, author and label here is invented, and the pseudonym key protects nobody.\n"


def fill(workspace):
    folder = workspace.home.parent
    configure(workspace, f"# {NOTICE}k_values = [5]\nsweep_seeds = 1\nseed = 7\nthreads = 1\n")
    workspace.pseudonym_key.write_bytes(b"an invented key, for tests alone")
    june = posts_on(SUBJECTS.values(), 30)
    run(workspace, [*june, post(author="invented_regular"), post(created_at="no date")])

    name_topic(workspace, topic_on(workspace, SUBJECTS["sport"])[0], "Fútbol")
    trinos(workspace, "labels", "add", write_labels(folder / "labels.csv", invented(90)))
    sheet = folder / "sample.csv"
    trinos(workspace, "labels", "sample", "--size", 12, "--out", sheet)
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    write_labels(sheet, [[*row[:-1], "neutral"] for row in rows[:8]], header)
    trinos(workspace, "labels", "add", sheet)

    loader = Loader(workspace, load_settings(workspace), "stream")
    spool(loader, START)
    loader.load()
    july = posts_on(SUBJECTS.values(), 12, seed=1)
    load(workspace, [row | {"created_at": "2021-07-15T12:00:00Z"} for row in july])
    run(workspace)

    spool(loader, START + 60)  # As a killed stream leaves it.
    workspace.spending.mkdir()
    (workspace.spending / "2024-03.txt").write_text(f"{6:<20}\n")


def spool(loader, start):
    loader.spool.begin(Period("listened", start, start + 60, RULE))
    loader.spool.write([json.dumps(message(x_post(start + second))).encode() for second in range(3)], 3)
    loader.spool.begin(None)


def impersonal(entry):
    if Path(entry.name).parts[1:2] not in [("work",), ("scratch",)]:
        return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def bare_name(path):
    return f"/invented/{path.name}"


if __name__ == "__main__":
    number = Path(list_sql("migrations")[-1]).name[:3]
    with (
        TemporaryDirectory() as folder,
        # The archive holds neither this machine's paths nor the charting library.
        patch("trinos.sources.ledger.printable", bare_name),
        patch("trinos.labels.storage.printable", bare_name),
        patch("trinos.tasks.publish.vega_script", return_value=""),
    ):
        fill(Workspace(Path(folder, "home")))
        with tarfile.open(
            Path(__file__).parent / f"formats/invented_{number}.tar.xz", "x:xz", preset=9
        ) as archive:
            archive.add(Path(folder, "home"), "home", filter=impersonal)
