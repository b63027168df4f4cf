"""Filling days or gaps through X's search.

Search gives the newest posts first, so stopping at the cap would leave only the end of a period.
When the posts would not fit, each page is therefore followed by a jump back in time, in proportion
to the time that the page took up. Busy and quiet hours then keep their weights.
"""

from dataclasses import replace
from datetime import date

from trinos.collection.api import Api, Page
from trinos.collection.backoff import BRIEF, Backoff, Setback, seconds_until
from trinos.collection.clock import Clock
from trinos.collection.loading import Loader, load_leftovers, sole_collector
from trinos.collection.meter import Meter
from trinos.collection.pacing import HOUR, MAX_TURN_SECONDS
from trinos.collection.periods import Period, read_periods
from trinos.collection.rules import collection_rule
from trinos.collection.spans import SETTLE_SECONDS, Span, day_span, describe, nothing_to_search, open_spans
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.settings import Settings
from trinos.workspace import Workspace

MIN_PAGE, RECENT_PAGE, ARCHIVE_PAGE = 10, 100, 500
RECENT_SECONDS = 7 * 24 * HOUR


class _Spent(Exception):
    """Not even the smallest page fits in what may be spent."""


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
        if not (spans := open_spans(read_periods(workspace), days)):
            return nothing_to_search(days)
        meter, loader = Meter(workspace, settings, clock), Loader(workspace, settings, "search")
        meter.require_room(MIN_PAGE)
        search = Search(api, meter, loader, clock, max_posts or meter.cap)
        log.info(f"Searching {describe(spans)}")
        with loader.running():
            is_done = search.run(spans)
    share = search.seconds / sum(span.seconds for span in spans)
    limit = "" if is_done else " No more fit the limit; a later run goes on from here."
    return f"Stored {loader.new_posts:,} new posts, from {share:.1%} of the time asked for.{limit} {meter}"


class Search:
    def __init__(self, api: Api, meter: Meter, loader: Loader, clock: Clock, max_posts: int) -> None:
        self.seconds = 0  # searched so far
        self._api, self._meter, self._loader, self._clock = api, meter, loader, clock
        self._max_posts = max_posts
        self._posts = 0  # found in those seconds
        self._spent = 0
        self._ahead = 0.0  # seconds still to search in this pass, were there no cap
        self._not_before = {False: 0.0, True: 0.0}  # by whether the request is to the archive

    def run(self, spans: list[Span]) -> bool:
        """Returns whether all was searched. Each pass goes back over the jumps that the cap forced."""
        self._clock.sleep(max(0, min(spans[0].end - self._clock.now(), 1) + SETTLE_SECONDS))
        try:
            while spans:
                self._ahead = sum(span.seconds * span.sample_rate for span in spans)
                spans = [jump for span in spans for part in self._parts(span) for jump in self._search(part)]
        except _Spent:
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
        jumps, spool = [], self._loader.spool
        while span.seconds:
            reached, jump = self._read_until_jump(span)
            span = replace(span, end=max(span.start, reached - jump))
            if span.end < reached:
                self._ahead -= (reached - span.end) * span.sample_rate
                # A page cannot stand for more time than one of the stream's windows does.
                start = max(span.end, reached - MAX_TURN_SECONDS)
                spool.begin(Period("skipped", start, reached, span.rule, span.sample_rate))
                jumps.append(replace(span, start=span.end, end=reached))
        # A gap is thinned as the stream was, or its hours would outweigh the rest of the month.
        return jumps if span.sample_rate == 1 else []

    def _read_until_jump(self, span: Span) -> tuple[int, int]:
        """Page back from the span's end. Returns the time reached, and the seconds to jump from there."""
        spool, reached, token = self._loader.spool, span.end, None
        archive = span.start < self._clock.now() - RECENT_SECONDS + HOUR / 4
        spool.begin(Period("searched", span.end, span.end, span.rule))
        while True:
            page = self._fetch(span, token, archive)
            spool.write([page.line] if page.posts else [], page.posts)
            before = reached
            if not page.next_token:
                reached = span.start
            elif page.next_token == token:
                raise TrinosError("X's search gives the same page again and again. Try again later.")
            elif page.oldest and span.start <= page.oldest < reached:
                reached = int(page.oldest) + 1  # More posts of that second may be on the next page.
            spool.stretch(reached)
            self._posts += page.posts
            self.seconds += before - reached
            self._ahead -= (before - reached) * span.sample_rate
            if not (token := page.next_token):
                return reached, 0
            expected = self._ahead * self._posts / max(self.seconds, 1)
            share = span.sample_rate * min(1, max(self._left(), 1) / max(expected, 1))
            if jump := int((before - reached) * (1 / share - 1)):
                return reached, jump

    def _left(self) -> int:
        return min(self._meter.left(), self._max_posts - self._spent)

    def _fetch(self, span: Span, token: str | None, archive: bool) -> Page:
        backoff = Backoff(BRIEF)
        while True:
            self._loader.check()
            self._clock.sleep(max(0, self._not_before[archive] - self._clock.now()))
            try:
                page = self._buy(span, token, archive)
            except Setback as setback:
                wait = backoff.next_wait(setback)
                wait = seconds_until(setback.reset_at, self._clock.now()) or wait
                self._not_before[archive] = self._clock.now() + max(wait, archive)
            else:
                if wait := seconds_until(page.reset_at, self._clock.now()):
                    log.info(f"Waiting {wait:,.0f} seconds for X's rate limit")
                # The archive takes one request a second.
                self._not_before[archive] = self._clock.now() + max(wait, archive)
                return page

    def _buy(self, span: Span, token: str | None, archive: bool) -> Page:
        """Count a full page before asking, so that a kill at any moment errs on the safe side."""
        left = self._left()
        # Smaller pages when thinning: more of them, spread more evenly.
        size = min(max(left // 100, RECENT_PAGE), ARCHIVE_PAGE if archive else RECENT_PAGE)
        size = min(max(round(size * span.sample_rate), MIN_PAGE), left)
        account = self._meter.account()
        size, _ = self._meter.take(size)
        billed = 0
        try:
            if size < MIN_PAGE:
                raise _Spent
            billed = size
            page = self._api.search(span.rule, span.start, span.end, size, token, archive=archive)
            billed = page.posts
            return page
        except (Setback, TrinosError) as error:
            billed = size if isinstance(error, Setback) and error.billed else 0
            raise
        finally:
            self._spent += billed
            self._meter.add(billed - size, account)
