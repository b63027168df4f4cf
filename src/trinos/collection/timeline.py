"""The stream's account of its time: each period starts where the last one ended."""

import math
from collections.abc import Sequence
from dataclasses import replace

from trinos.collection.clock import Clock
from trinos.collection.periods import Kind, Period
from trinos.collection.spool import Spool


def listened_periods(periods: list[Period], rule: str) -> list[Period]:
    return [period for period in periods if period.kind == "listened" and period.rule == rule]


class Timeline:
    def __init__(self, spool: Spool, rule: str, earlier: list[Period], clock: Clock) -> None:
        self.rule = rule
        self.listened = listened_periods(earlier, rule)
        self.is_listening = False
        self._spool, self._clock = spool, clock
        streamed = [period for period in earlier if period.kind in ("listened", "paused", "gap")]
        self._last = max(streamed, key=lambda period: period.end, default=None)
        # The share of the rule's posts that the stream means to take, pauses included.
        self.sample_rate = self._last.sample_rate if self._last else 1.0

    def resume(self) -> None:
        """Record the time since the last run."""
        if self._last:
            self._begin("gap", self._last.end, self.sample_rate, "not running")
            self.extend()

    def listen(self, sample_rate: float) -> None:
        self.extend()
        self.listened.append(self._begin("listened", self._end(), sample_rate))

    def pause(self) -> Period:
        self.extend()
        return self._begin("paused", self._end(), self.sample_rate)

    def disown(self, pause: Period, cause: str) -> None:
        """Record an earlier pause as a gap after all. Nothing may follow this."""
        self._spool.begin(replace(pause, kind="gap", cause=cause))

    def miss(self, cause: str) -> None:
        """A gap, which goes back to the last sign of life."""
        if not self._last or self._last.cause != cause:
            self._begin("gap", self._end(), self.sample_rate, cause)
        self.extend()

    def write(self, lines: Sequence[bytes], posts: int) -> None:
        self._spool.write(lines, posts)

    def extend(self, limit: float = math.inf) -> None:
        """The current period has lasted until now."""
        self._spool.stretch(min(self._clock.now(), limit))

    def silence(self) -> float:
        """Seconds since the current period was last extended."""
        return self._clock.now() - self._end()

    def _end(self) -> float:
        return self._last.end if self._last else self._clock.now()

    def _begin(self, kind: Kind, start: float, sample_rate: float, cause: str | None = None) -> Period:
        self._last = Period(kind, start, start, self.rule, sample_rate, cause)
        self._spool.begin(self._last)
        self.is_listening = kind == "listened"
        return self._last
