"""Buying pages of search results, within the cap and X's rate limits."""

from collections.abc import Iterator

from trinos.collection.api import Api, Page
from trinos.collection.backoff import BRIEF, Backoff, Setback, seconds_until
from trinos.collection.clock import Clock
from trinos.collection.meter import Meter
from trinos.collection.pacing import HOUR
from trinos.collection.spans import Span
from trinos.errors import TrinosError
from trinos.progress import log

MIN_PAGE, RECENT_PAGE, ARCHIVE_PAGE = 10, 100, 500
RECENT_SECONDS = 7 * 24 * HOUR


class Spent(Exception):
    """Not even the smallest page fits in what may be spent."""


class Pages:
    def __init__(self, api: Api, meter: Meter, clock: Clock, max_posts: int) -> None:
        self._api, self._meter, self._clock = api, meter, clock
        self._unspent = max_posts
        self._not_before = {False: 0.0, True: 0.0}  # by whether the request is to the archive

    def left(self) -> int:
        return min(self._meter.left(), self._unspent)

    def read(self, span: Span, size: int | None = None) -> Iterator[Page]:
        """The span's pages, newest first, each bought when it is asked for."""
        archive = span.start < self._clock.now() - RECENT_SECONDS + HOUR / 2
        # Small pages unless the cap is large: a sample of many small stretches is the more even one.
        usual = min(max(self.left() // 100, RECENT_PAGE), ARCHIVE_PAGE if archive else RECENT_PAGE)
        size = size or max(round(usual * span.sample_rate), MIN_PAGE)
        token = None
        while True:
            yield (page := self._fetch(span, size, token, archive))
            if not page.next_token:
                return
            if page.next_token == token:
                raise TrinosError("X's search gives the same page again and again. Try again later.")
            token = page.next_token

    def _fetch(self, span: Span, size: int, token: str | None, archive: bool) -> Page:
        backoff, spacing = Backoff(BRIEF), 1 if archive else 0  # The archive takes a request a second.
        while True:
            self._clock.sleep(max(0, self._not_before[archive] - self._clock.now()))
            try:
                page = self._buy(span, size, token, archive)
            except Setback as setback:
                scheduled = backoff.next_wait(setback)
                wait = seconds_until(setback.reset_at, self._clock.now()) or scheduled
                self._not_before[archive] = self._clock.now() + max(wait, spacing)
            else:
                if wait := seconds_until(page.reset_at, self._clock.now()):
                    log.info(f"X's rate limit allows the next page in {wait:,.0f} seconds")
                self._not_before[archive] = self._clock.now() + max(wait, spacing)
                return page

    def _buy(self, span: Span, size: int, token: str | None, archive: bool) -> Page:
        """Count a full page before asking, so that a kill at any moment errs on the safe side."""
        account = self._meter.account()
        size, _ = self._meter.take(min(size, self._unspent))
        billed = size
        try:
            if size < MIN_PAGE:
                raise Spent
            page = self._api.search(span.rule, span.start, span.end, size, token, archive=archive)
            billed = page.posts
            return page
        except (Setback, Spent, TrinosError) as error:
            billed = size if isinstance(error, Setback) and error.billed else 0
            raise
        finally:
            self._unspent -= billed
            self._meter.add(billed - size, account)
