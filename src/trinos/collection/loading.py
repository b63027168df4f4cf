"""From the spool to the warehouse, in a thread, so that a busy warehouse never holds up X."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Literal, get_args

from filelock import FileLock, Timeout

from trinos.collection.periods import store_periods
from trinos.collection.rules import collection_rule
from trinos.collection.spool import Spool
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.settings import Settings
from trinos.sources.imports import ImportOptions
from trinos.sources.ingest import ingest_file
from trinos.versions import refuse_newer
from trinos.workspace import Workspace

Origin = Literal["stream", "search"]

BATCH_SECONDS = 2
# How often a period without posts is brought up to date in the warehouse.
IDLE_SECONDS = 60
# How long posts may pile up in the spool while another program has the warehouse open.
BUSY_SECONDS = 3600
# One refused segment is a damaged message. This many in a row is money spent on nothing.
MAX_REFUSALS = 10


class AlreadyCollecting(TrinosError):
    """The workspace has a collector of this kind."""


class Loader:
    def __init__(self, workspace: Workspace, settings: Settings, origin: Origin) -> None:
        self.spool = Spool(workspace.spool / origin)
        self.new_posts = 0
        self._workspace, self._settings, self._origin = workspace, settings, origin
        self._refusals = 0
        self._stored_at = time.monotonic()
        self._work: Future[None] = Future()

    def load(self) -> None:
        """Move all that is finished into the warehouse."""
        segments, periods, current = self.spool.take()
        for segment in segments:
            period = periods.get(segment.name.partition(".")[0])
            self._load_segment(segment, period.rule if period else collection_rule(self._settings))
        finished = periods.keys() - {current}
        if periods and (segments or finished or time.monotonic() - self._stored_at > IDLE_SECONDS):
            store_periods(self._workspace, list(periods.values()))
            self._stored_at = time.monotonic()
        for period_id in finished:
            self.spool.discard(period_id)

    def check(self) -> None:
        """Raise whatever stopped the thread."""
        if self._work.done():
            self._work.result()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Load in the background, and once more at the end, however the block ends."""
        stop = Event()
        try:
            with ThreadPoolExecutor(1, "trinos-loader") as pool:
                self._work = pool.submit(self._keep_loading, stop)
                try:
                    yield
                finally:
                    stop.set()
        except BaseException:
            with suppress(Exception):  # The first cause is the one to report.
                self._finish()
            raise
        self._finish()
        self.check()

    def _finish(self) -> None:
        self.spool.begin(None)
        self.load()

    def _keep_loading(self, stop: Event) -> None:
        failing_since, began = None, time.monotonic()
        while not stop.wait(max(BATCH_SECONDS / 10, began + BATCH_SECONDS - time.monotonic())):
            began = time.monotonic()
            try:
                self.load()
                failing_since = None
            except TrinosError as error:
                if not failing_since:
                    failing_since = time.monotonic()
                    log.warning(f"Posts are waiting in the spool. {error}")
                if time.monotonic() - failing_since > BUSY_SECONDS:
                    raise
            if self._refusals >= MAX_REFUSALS:
                raise TrinosError(
                    f"What X sends cannot be read as posts. See {self._workspace.spool}/refused."
                )

    def _load_segment(self, segment: Path, rule: str) -> None:
        if segment.stat().st_size:
            options = ImportOptions(collection=rule)
            report = ingest_file(self._workspace, segment, options, self._settings, self._origin)
            self.new_posts += report.new
            self._refusals = self._refusals + 1 if report.refused else 0
            if report.refused:
                kept = self._workspace.spool / "refused" / segment.name
                kept.parent.mkdir(exist_ok=True)
                segment.replace(kept)
                log.warning(f"Messages from X were kept in {kept}: {report.refused}")
        segment.unlink(missing_ok=True)


@contextmanager
def sole_collector(workspace: Workspace, origin: Origin) -> Iterator[None]:
    """Be the workspace's only collector of this kind. The system frees the locks if the process dies."""
    refuse_newer(workspace)
    workspace.create()
    try:
        held = FileLock(workspace.lock(origin)).acquire(blocking=False)
    except Timeout:
        command = "stream" if origin == "stream" else "backfill"
        raise AlreadyCollecting(
            f"A {command} is already running in {workspace.home}. Stop it first."
        ) from None
    with held, _spool_lock(workspace, origin):
        yield


def load_leftovers(workspace: Workspace, settings: Settings) -> None:
    """Load what collectors that were killed left in the spool. A running one loads its own."""
    refuse_newer(workspace)
    for origin in get_args(Origin):
        if any((workspace.spool / origin).glob("*.json*")):
            with suppress(Timeout), _spool_lock(workspace, origin).acquire(blocking=False):
                Loader(workspace, settings, origin).load()


def _spool_lock(workspace: Workspace, origin: Origin) -> FileLock:
    """A lock apart, so that a collector waits for whoever is loading leftovers and is not turned away."""
    return FileLock(workspace.lock(f"spool-{origin}"))
