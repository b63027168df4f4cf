"""Making the cap last the month: how much of the stream to take, and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from trinos.collection.periods import Period

HOUR = 3600
# About two days, so that the estimate spans mornings and nights.
REMEMBERED_PERIODS = 48
# A shorter window would be mostly connecting.
MIN_WINDOW_SECONDS = 20
# Windows any further apart would not stand for the time between them.
MAX_TURN_SECONDS = 24 * HOUR


@dataclass(frozen=True)
class Turn:
    """Pause, listen, pause, and then plan again."""

    percent: int  # for X's sample operator
    pause_before: float
    listen: float
    pause_after: float
    max_posts: int  # more than this means that the volume was misjudged, and ends the listening

    @property
    def sample_rate(self) -> float:
        return self.percent / 100 * self.listen / (self.pause_before + self.listen + self.pause_after)


def observed_volume(listened: Sequence[Period]) -> float | None:
    """Posts a second that the rule matches, or None while there is too little to tell."""
    recent = listened[-REMEMBERED_PERIODS:]
    posts = sum(period.posts for period in recent)
    exposure = sum(period.seconds * period.sample_rate for period in recent)
    known = posts >= 30 or sum(period.seconds for period in recent) >= 600
    return posts / exposure if known and exposure else None


def plan_turn(posts_left: int, seconds_left: float, volume: float | None, random: Random) -> Turn:
    """Spend the posts that are left evenly over the seconds that are left."""
    trial = max(30, posts_left // 100)
    if not volume:
        return Turn(100, 0, HOUR, 0, trial)
    share = min(1, posts_left / (volume * seconds_left))
    if share >= 0.01:
        # X takes whole percents. Rounding by lot gives 1.5% on average, where either whole one is far off.
        percent = int(share * 100 + random.random())
        return Turn(percent, 0, HOUR, 0, max(trial, round(3 * volume * share * HOUR)))
    length = min(max(HOUR, MIN_WINDOW_SECONDS / (share * 100)), MAX_TURN_SECONDS)
    listen = length * share * 100
    before = random.uniform(0, length - listen)
    return Turn(1, before, listen, length - listen - before, max(30, round(3 * volume * share * length)))
