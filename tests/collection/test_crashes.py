"""Real processes, killed at seeded random moments. TRINOS_KILLS sets how many."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import date
from random import Random

import pytest

from collecting import RULE, ids, stored
from pipeline import configure
from trinos.collection.loading import load_leftovers
from trinos.collection.periods import Period, read_periods
from trinos.collection.spool import Spool
from trinos.settings import load_settings
from x_server import ARCHIVE, RECENT, STREAM, TOKEN, XServer, message, x_post

KILLS = int(os.environ.get("TRINOS_KILLS", 2))
COLLECTOR = """
import datetime, pathlib, sys
from pydantic import SecretStr
from trinos.collection import api, loading, searching, streaming
from trinos.settings import load_settings
from trinos.workspace import Workspace
loading.BATCH_SECONDS = 0.01  # So that most kills find a load under way.
home, url, token, *day = sys.argv[1:]
workspace = Workspace(pathlib.Path(home))
arguments = workspace, load_settings(workspace), api.Api(url, SecretStr(token))
if day:
    searching.search_posts(*arguments, datetime.date.fromisoformat(day[0]))
else:
    streaming.stream_posts(*arguments, 600)
"""


@pytest.fixture
def x():
    with XServer() as server:
        yield server


def start(workspace, x, *day):
    return subprocess.Popen([sys.executable, "-c", COLLECTOR, workspace.home, x.url, TOKEN, *map(str, day)])


def kill_soon(process, has_begun, seconds):
    try:
        while not has_begun() and process.poll() is None:
            time.sleep(0.01)
        time.sleep(seconds)
    finally:
        process.kill()
        process.wait()


def spooled(workspace):
    for segment in workspace.spool.glob("stream/*.jsonl"):
        for line in segment.read_bytes().splitlines():
            with suppress(ValueError):
                yield json.loads(line)["data"]["id"]


def spent(workspace):
    return sum(int(file.read_text() or 0) for file in workspace.spending.iterdir())


def test_every_spooled_post_is_stored_exactly_once(workspace, x):
    def script(sent):
        while True:
            sent.append(x_post())
            yield from (message(sent[-1]), 0.002)

    configure(workspace, "monthly_cap = 1_000_000_000_000")
    random, connections, seen = Random(0), [[] for _ in range(KILLS)], set()
    for sent in connections:
        x.scripts = [script(sent)]
        kill_soon(start(workspace, x), lambda sent=sent: len(sent) > 20, random.uniform(0, 1.5))
        seen.update(spooled(workspace))
    load_leftovers(workspace, load_settings(workspace))
    kept = stored(workspace)
    unique = set(kept)
    assert len(kept) == len(unique) <= spent(workspace)
    assert seen and seen <= unique
    for sent in connections:
        arrived = [post["id"] in unique for post in sent]
        assert arrived == sorted(arrived, reverse=True)  # Nothing is missing before the last to arrive.
    assert not list(workspace.spool.glob("stream/*.json*"))
    assert any(period.cause == "not running" for period in read_periods(workspace))


def test_the_cap_holds_when_stream_and_backfill_are_killed_side_by_side(workspace, x):
    def slow_search(request, search=x.routes["GET", RECENT]):
        answer = search(request)
        time.sleep(0.15)  # So that kills find a page paid for but not delivered.
        return answer

    configure(workspace, "monthly_cap = 1000")
    x.routes["GET", RECENT] = slow_search
    x.archive = [x_post(time.time() - 60 - 10 * number) for number in range(5000)]
    random, day = Random(1), date.fromtimestamp(time.time() - 2 * 86400)
    for last in (False, True):
        x.scripts = [[step for _ in range(1100) for step in (message(), 0.005)]]
        x.requests.clear()
        stream, search = start(workspace, x), start(workspace, x, day)
        kill_soon(search, lambda: x.calls(RECENT), random.uniform(0.2, 0.5))
        kill_soon(stream, lambda last=last: x.calls(STREAM) and not last, 0)
    load_leftovers(workspace, load_settings(workspace))
    origins = stored(workspace, "origin")
    assert not x.calls(ARCHIVE) and "search" in origins and "stream" in origins
    assert origins.count("stream") + x.posts_served <= spent(workspace) == 1000


@pytest.mark.parametrize("cut", [0, 20, -20, -1])
def test_a_truncated_spool_gives_up_only_the_cut_message(workspace, cut):
    posts = [x_post() for _ in range(3)]
    spool = Spool(workspace.spool / "stream")
    spool.begin(Period("listened", 0, 1, RULE))
    spool.write([json.dumps(message(post)).encode() for post in posts], 3)
    spool.begin(None)
    for file in spool.folder.iterdir():
        file.write_bytes(file.read_bytes()[:cut])
    load_leftovers(workspace, load_settings(workspace))
    assert stored(workspace) == ids(posts[: {0: 0, 20: 0, -20: 2, -1: 3}[cut]])
    assert not list(spool.folder.iterdir())
