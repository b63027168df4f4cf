"""Failures that may pass, and how long to wait after each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from trinos.errors import TrinosError
from trinos.progress import log

Kind = Literal["network", "server", "rate limit", "no rules"]
Waits = Mapping[Kind, Sequence[float]]

# X's schedules. Each ends after about half an hour, and then the run fails.
PATIENT: Waits = {
    "network": [min(step / 4, 16) for step in range(130)],
    "server": [min(5 * 2**step, 320) for step in range(10)],
    "rate limit": [60 * 2**step for step in range(5)],
    "no rules": [0, 5],
}
# For when stopping misses no posts: a search, or a stream that has not reached X yet.
BRIEF: Waits = {**PATIENT, "network": PATIENT["network"][:10], "server": PATIENT["server"][:4]}


class Setback(Exception):
    """A request failed in a way that another may not."""

    def __init__(self, kind: Kind, cause: str, *, reset_at: float | None = None, billed: bool = False):
        super().__init__(cause)
        self.kind = kind
        self.reset_at = reset_at  # when X says that its rate limit starts afresh
        self.billed = billed  # whether X may have sent an answer that never arrived


def seconds_until(reset_at: float | None, now: float) -> float:
    """The wait for a rate limit. X's windows last 15 minutes, so a longer one comes of a wrong clock."""
    return min(max(reset_at - now, 0) + 1, 16 * 60) if reset_at else 0


class Backoff:
    def __init__(self, waits: Waits) -> None:
        self.waits = waits
        self._failures: Counter[Kind] = Counter()

    def next_wait(self, setback: Setback) -> float:
        """Seconds until the next try. Raises when the tries are used up."""
        waits, failures = self.waits[setback.kind], self._failures[setback.kind]
        if failures >= len(waits):
            raise TrinosError(
                f"Gave up on X after {failures + 1} tries: {setback}. What is stored is kept; "
                "run the command again when X can be reached."
            )
        self._failures[setback.kind] += 1
        log.warning(f"Will try again: {setback}")
        return waits[failures]

    def reset(self, *, keep: Kind | None = None) -> None:
        self._failures = Counter({keep: self._failures[keep]} if keep else {})
