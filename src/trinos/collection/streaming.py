"""Listening to X's filtered stream, turn by turn, through its failures."""

import json
import math
from dataclasses import replace
from random import Random

from trinos.collection.api import Api, RuleKey, rule_key
from trinos.collection.backoff import BRIEF, PATIENT, Backoff, Setback, seconds_until
from trinos.collection.clock import Clock
from trinos.collection.connection import Connection
from trinos.collection.loading import Loader, load_leftovers, sole_collector
from trinos.collection.meter import Meter
from trinos.collection.pacing import HOUR, Turn, observed_volume, plan_turn
from trinos.collection.periods import Period, read_periods
from trinos.collection.rules import collection_rule, sampled
from trinos.collection.timeline import Timeline
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.settings import Settings
from trinos.workspace import Workspace

# A connection that lasts this long has recovered. Shorter ones keep backing off.
STEADY_SECONDS = 30
# A run of a set length is thinned anew only after this long: a short one is a look at the stream.
TRIAL_SECONDS = 60
_POLL_SECONDS = 0.1
_NAP_SECONDS = 60


def stream_posts(
    workspace: Workspace, settings: Settings, api: Api, seconds: float | None, clock: Clock | None = None
) -> None:
    """Collect for this long, or else until stopped."""
    if seconds is not None and seconds <= 0:
        raise TrinosError("seconds must be at least 1. Leave it out to listen until stopped.")
    load_leftovers(workspace, settings)
    with sole_collector(workspace, "stream"):
        loader = Loader(workspace, settings, "stream")
        listener = Listener(workspace, settings, api, loader, clock or Clock())
        try:
            with loader.running():
                listener.run(seconds)
        finally:
            log.info(f"Stored {loader.new_posts:,} new posts. {listener.meter}")


class Listener:
    def __init__(
        self, workspace: Workspace, settings: Settings, api: Api, loader: Loader, clock: Clock
    ) -> None:
        self.meter = Meter(workspace, settings, clock)
        self._api, self._loader, self._clock = api, loader, clock
        self._timeline = Timeline(loader.spool, collection_rule(settings), read_periods(workspace), clock)
        self._deadline = math.inf
        self._backoff = Backoff(BRIEF)
        self._connection: Connection | None = None
        self._other_rules: set[RuleKey] = set()
        self._complaint = ""  # X's last message, if that was an error
        self._has_heard = False  # a post or a keep-alive
        self._refusal: str | None = "X did not answer"  # why the last try to connect failed
        self._drop: str | None = None  # why the last open connection ended

    def run(self, seconds: float | None) -> None:
        if seconds:
            self.meter.require_room()
            self._deadline = self._clock.now() + seconds
        self._timeline.resume()
        try:
            while self._clock.now() < self._deadline:
                if posts_left := self.meter.left():
                    self._take_turn(posts_left)
                    continue
                self._hang_up()
                log.warning(f"The monthly cap of {self.meter.cap:,} posts is reached")
                if seconds:
                    return
                self._timeline.miss("monthly cap reached")
                while not self.meter.left():
                    self._wait(60)
        finally:
            self._hang_up()
        if cause := self._refusal or (not self._has_heard and (self._drop or self._complaint)):
            raise TrinosError(f"The stream was down when its time ended: {cause}. What it collected is kept.")

    def _take_turn(self, posts_left: int) -> None:
        listened = self._timeline.listened
        turn = plan_turn(posts_left, self.meter.seconds_left(), observed_volume(listened), Random())
        if self._deadline < math.inf:
            turn = replace(turn, pause_before=0, listen=HOUR, pause_after=0)
        self._timeline.sample_rate = turn.sample_rate
        pause = self._pause(turn.pause_before)
        first = len(listened)
        try:
            self._listen_through_setbacks(turn, first)
        except TrinosError:
            # Or a dead stream, started again and again, would cover the month with its pauses.
            if pause and len(listened) == first:
                self._timeline.disown(pause, "the window after this pause did not open")
            raise
        if self.meter.left():
            self._pause(turn.pause_after)

    def _listen_through_setbacks(self, turn: Turn, first: int) -> None:
        while self._clock.now() < self._deadline:
            try:
                self._listen(turn, first)
                self._backoff.reset()
                return
            except Setback as setback:
                self._recover(setback)

    def _listen(self, turn: Turn, first: int) -> None:
        """Until the turn, which began with listened period `first`, or the cap or the run is over.

        The connection stays open for the next turn: X applies a new rule to it.
        """
        timeline, rule = self._timeline, sampled(self._timeline.rule, turn.percent)
        self._other_rules = self._api.set_rule(rule)
        self._backoff.waits = PATIENT
        connection = self._connection = self._connection or Connection(self._api)
        while not connection.wait_for_answer(_POLL_SECONDS):
            if self._clock.now() >= self._deadline:
                return
        if connection.is_open:
            log.info(f"Listening for {rule}")
            if self._other_rules:
                log.warning("The app has other stream rules. Their posts count towards the cap, unstored.")
            self._refusal = None
            timeline.listen(turn.percent / 100)
        trial = TRIAL_SECONDS if self._deadline < math.inf else 0
        while True:
            lines = connection.receive(_POLL_SECONDS)
            # The socket's own limit does not count the time that the machine is asleep.
            if connection.is_open and timeline.silence() > self._api.stall_seconds + STEADY_SECONDS:
                self._keep(lines, are_fresh=False)
                raise Setback("network", "the connection stalled")
            has_room = self._keep(lines, are_fresh=True)
            self._loader.check()
            if has_room and connection.has_ended:
                raise connection.failure
            seconds = sum(period.seconds for period in timeline.listened[first:]) + timeline.silence()
            too_many = sum(period.posts for period in timeline.listened[first:]) >= turn.max_posts
            is_over = seconds >= turn.listen or (too_many and seconds >= trial)
            if is_over or not has_room or self._clock.now() >= self._deadline:
                timeline.extend()
                return

    def _keep(self, lines: list[bytes], *, are_fresh: bool) -> bool:
        """Count and spool what X sent. Returns whether the cap has room for more."""
        if not lines:
            return True
        bought: list[bytes | None] = []  # None stands for a post that only others' rules asked for
        for line in filter(None, lines):
            match _parse(line):
                case {"data": dict(), "matching_rules": [_, *_] as rules} if self._are_others(rules):
                    bought.append(None)
                case dict(message) if not message.get("data") and message.keys() & {"errors", "title"}:
                    self._complaint = self._api.session().explain(message)
                    log.warning(f"X says: {self._complaint}")
                case _:
                    bought.append(line)
                    self._complaint = ""
        allowed, left = self.meter.take(len(bought))
        self._timeline.write([line for line in bought[:allowed] if line], allowed)
        if are_fresh and (bought or b"" in lines):
            self._has_heard = True
            self._timeline.extend()
        return left > 0

    def _are_others(self, rules: list[object]) -> bool:
        return all(isinstance(rule, dict) and rule_key(rule) in self._other_rules for rule in rules)

    def _recover(self, setback: Setback) -> None:
        was_open = self._timeline.is_listening
        self._hang_up()
        cause = f"{setback} ({self._complaint})" if self._complaint else str(setback)
        self._complaint = ""
        if was_open:
            self._drop = cause
            is_steady = self._timeline.listened[-1].seconds >= STEADY_SECONDS
            self._backoff.reset(keep=None if is_steady else setback.kind)
        else:
            self._refusal = cause
        self._timeline.miss(cause)
        self._wait(max(self._backoff.next_wait(setback), seconds_until(setback.reset_at, self._clock.now())))

    def _hang_up(self) -> None:
        if connection := self._connection:
            self._connection = None
            lines = connection.close()
            if self._timeline.is_listening:
                self._keep(lines, are_fresh=False)

    def _pause(self, seconds: float) -> Period | None:
        if not seconds:
            return None
        self._hang_up()
        log.info(f"Pausing for {seconds / 60:,.0f} minutes, so that the cap lasts the month")
        pause = self._timeline.pause()
        self._wait(seconds)
        if self._timeline.silence() > STEADY_SECONDS:
            self._timeline.miss("not running")
        return pause

    def _wait(self, seconds: float) -> None:
        until = min(self._clock.now() + seconds, self._deadline)
        while (rest := until - self._clock.now()) > 0:
            self._clock.sleep(min(rest, _NAP_SECONDS))
            self._timeline.extend(until)
            self._loader.check()


def _parse(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None  # It is spooled all the same, and the reader quarantines it.
