"""Runs the collectors against the stand-in, with a clock that skips their waiting."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import SecretStr

from trinos.collection.api import Api
from trinos.collection.clock import Clock
from trinos.collection.compliance import check_compliance
from trinos.collection.meter import Meter
from trinos.collection.periods import read_periods
from trinos.collection.searching import search_posts
from trinos.collection.streaming import stream_posts
from trinos.settings import load_settings
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace
from x_server import TOKEN, XServer

RULE = "place_country:CO lang:es -is:retweet"
START = datetime(2024, 3, 20, 17, tzinfo=UTC).timestamp()


class Stop(BaseException):
    """Stands for Ctrl-C."""


class SkippingClock(Clock):
    """Runs at the usual speed from START, but a sleep takes no time."""

    def __init__(self):
        self._offset = START - time.time()
        self.stop_when = lambda: False

    def now(self):
        return time.time() + self._offset

    def sleep(self, seconds):
        self._offset += seconds
        if self.stop_when():
            raise Stop


@dataclass
class Collector:
    workspace: Workspace
    x: XServer
    clock: SkippingClock

    def stream(self, seconds=0.4, token=TOKEN, **options):
        api = Api(self.x.url, SecretStr(token), **options)
        stream_posts(self.workspace, load_settings(self.workspace), api, seconds, self.clock)

    def backfill(self, start=None, end=None, max_posts=None):
        api, settings = Api(self.x.url, SecretStr(TOKEN)), load_settings(self.workspace)
        return search_posts(self.workspace, settings, api, start, end, max_posts, self.clock)

    def comply(self, imported=False, confirm=None):
        api, settings = Api(self.x.url, SecretStr(TOKEN)), load_settings(self.workspace)
        return check_compliance(self.workspace, settings, api, imported, confirm, self.clock)

    def stored(self, columns="post_id"):
        return stored(self.workspace, columns)

    def periods(self, kind=None):
        return [period for period in read_periods(self.workspace) if kind in (None, period.kind)]

    def spent(self):
        meter = Meter(self.workspace, load_settings(self.workspace), self.clock)
        return int(meter.account().read_text())


def stored(workspace, columns="post_id"):
    with open_warehouse(workspace) as db:
        rows = db.execute(f"select {columns} from posts order by post_key").fetchall()
    return rows if "," in columns else [value for (value,) in rows]


def ids(posts):
    return sorted((post["id"] for post in posts), key=int)
