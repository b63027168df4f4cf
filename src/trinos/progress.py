"""What a run says while it works. The command line and Prefect each listen to this logger."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger("trinos")

_QUIET_SECONDS = 3


def progress(step: str, unit: str) -> Callable[[int, int], None]:
    """A callback for (done, total) that speaks only while a step is taking long."""
    last = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last
        if done < total and time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            log.info(f"{step}: {done:,} of {total:,} {unit}")

    return report
