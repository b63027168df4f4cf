"""The passing of time, as an object, so that tests can skip the waiting."""

import time


class Clock:
    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
