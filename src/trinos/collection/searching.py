"""Filling days or gaps through X's search.

Search gives the newest posts first, so stopping at the cap would leave only the end of a period.
When the posts would not fit, each page is therefore followed by a jump back in time, in proportion
to the time that the page took up. Busy and quiet hours then keep their weights.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from random import Random
from statistics import fmean

from trinos.collection.api import Api, Page
from trinos.collection.clock import Clock
from trinos.collection.loading import Loader, load_leftovers, sole_collector
from trinos.collection.meter import Meter
from trinos.collection.pacing import HOUR, MAX_TURN_SECONDS
from trinos.collection.pages import MIN_PAGE, RECENT_SECONDS, Pages, Spent
from trinos.collection.periods import Period, read_periods
from trinos.collection.rules import collection_rule
from trinos.collection.spans import (
    SETTLE_SECONDS,
    Span,
    day_span,
    describe,
    nothing_to_search,
    open_spans,
    retained,
)
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.settings import Settings
from trinos.workspace import Workspace

# Smallest pages, to learn the volume before thinning: one for every hundred posts that may be bought.
MAX_PROBES = 30
# So little of the budget is spent before judging the volume, which one burst should not decide.
TRIAL_SHARE = 0.03


def search_posts(
    workspace: Workspace,
    settings: Settings,
    api: Api,
    start: date | None = None,
    end: date | None = None,
    max_posts: int | None = None,
    clock: Clock | None = None,
) -> str:
    """Search these days, or else the stream's gaps. Returns a line on what came of it."""
    clock = clock or Clock()
    if max_posts is not None and max_posts < MIN_PAGE:
        raise TrinosError(f"max_posts must be at least {MIN_PAGE}, the smallest page that X gives.")
    days = day_span(start, end, collection_rule(settings), settings.timezone, clock.now())
    load_leftovers(workspace, settings)
    with sole_collector(workspace, "search"):
        spans = open_spans(read_periods(workspace), days)
        spans, left_out = retained(spans, settings.retention_days, clock.now())
        if not spans:
            return left_out or nothing_to_search(days)
        if left_out:
            log.info(left_out)
        meter, loader = Meter(workspace, settings, clock), Loader(workspace, settings, "search")
        meter.require_room(MIN_PAGE)
        search = Search(Pages(api, meter, clock, max_posts or meter.cap), loader, clock)
        log.info(f"Searching {describe(spans)}")
        with loader.running():
            is_done = search.run(spans)
    share = search.seconds / sum(span.seconds for span in spans)
    limit = "" if is_done else " No more fit the limit; a later run goes on from here."
    return f"Stored {loader.new_posts:,} new posts, from {share:.1%} of the time asked for.{limit} {meter}"


class Search:
    def __init__(self, pages: Pages, loader: Loader, clock: Clock) -> None:
        self.seconds = 0  # searched so far
        self._pages, self._loader, self._clock = pages, loader, clock
        self._posts = 0  # found in those seconds
        self._spans: list[Span] = []  # of this pass
        self._ahead = 0.0  # seconds still to search in this pass, were there no cap
        self._probes: dict[float, float] | None = None  # posts a second, by the seconds ahead of the probe

    def run(self, spans: list[Span]) -> bool:
        """Returns whether all was searched. Each pass goes back over the jumps that the cap forced."""
        self._clock.sleep(max(0, min(spans[0].end - self._clock.now(), 1) + SETTLE_SECONDS))
        try:
            while spans:
                self._spans = [part for span in spans for part in self._parts(span)]
                self._ahead = sum(span.seconds * span.sample_rate for span in spans)
                spans = [jump for span in self._spans for jump in self._search(span)]
                self._probes = {}
        except Spent:
            return False
        return True

    def _parts(self, span: Span) -> list[Span]:
        """Split where recent search ends, which keeps what it can off the slower archive."""
        edge = int(self._clock.now()) - RECENT_SECONDS + HOUR
        return (
            [replace(span, start=edge), replace(span, end=edge)] if span.start < edge < span.end else [span]
        )

    def _search(self, span: Span) -> list[Span]:
        """Returns the jumps that are worth a second pass."""
        jumps = []
        while span.seconds:
            reached, jump = self._read_until_jump(span)
            span = replace(span, end=max(span.start, reached - jump))
            if span.end < reached:
                self._ahead -= (reached - span.end) * span.sample_rate
                # A page cannot stand for more time than one of the stream's windows does.
                start = max(span.end, reached - MAX_TURN_SECONDS)
                self._loader.spool.begin(Period("skipped", start, reached, span.rule, span.sample_rate))
                jumps.append(replace(span, start=span.end, end=reached))
        # A gap is thinned as the stream was, or its hours would outweigh the rest of the month.
        return jumps if span.sample_rate == 1 else []

    def _read_until_jump(self, span: Span) -> tuple[int, int]:
        """Page back from the span's end. Returns the time reached, and the seconds to jump from there."""
        self._loader.spool.begin(Period("searched", span.end, span.end, span.rule))
        reached = span.end
        for page in self._pages.read(span):
            before, reached = reached, self._keep(page, replace(span, end=reached))
            self._loader.spool.stretch(reached)
            self._posts += page.posts
            self.seconds += before - reached
            self._ahead -= (before - reached) * span.sample_rate
            if page.next_token and reached < before:
                share = span.sample_rate * self._affordable_share()
                if jump := int((before - reached) * (1 / share - 1)):
                    return reached, jump
        return reached, 0

    def _keep(self, page: Page, span: Span) -> int:
        """Spool a page, and return the time back to which the span is now complete."""
        self._loader.spool.write([page.line] if page.posts else [], page.posts)
        self._loader.check()
        if not page.next_token:
            return span.start
        # More posts of the oldest second may be on the next page.
        return int(page.oldest) + 1 if page.oldest and span.start <= page.oldest < span.end else span.end

    def _affordable_share(self) -> float:
        if self._posts < self._pages.left() * TRIAL_SHARE:
            return 1
        volume = self._posts / max(self.seconds, 1)
        if self._probes is None and volume * self._ahead > self._pages.left():
            self._probes = dict(self._probe())
        volumes = [found for ahead, found in (self._probes or {}).items() if ahead < self._ahead]
        expected = self._ahead * (fmean(volumes) if len(volumes) > 2 else volume)
        return min(1, max(self._pages.left(), 1) / max(expected, 1))

    def _probe(self) -> Iterator[tuple[float, float]]:
        """The volume at points all along what lies ahead, which the latest hours alone would misjudge."""
        count, random = min(self._pages.left() // 100, MAX_PROBES), Random(0)
        for number in range(count):
            rest = ahead = self._ahead * (number + random.random()) / count
            for span in reversed(self._spans):
                if rest <= span.seconds * span.sample_rate:
                    span = replace(span, end=span.start + max(1, int(rest / span.sample_rate)))
                    page = next(self._pages.read(span, MIN_PAGE))
                    seconds = span.end - self._keep(page, span)
                    # The oldest post of a full page only marks where the stretch begins.
                    yield ahead, (page.posts - bool(page.next_token)) / (seconds + 0.5)
                    break
                rest -= span.seconds * span.sample_rate
