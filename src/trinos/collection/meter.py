"""The posts bought this month, against the cap.

The count is a small file for each month, not a table: it must change before a post is kept, in step
between processes, and even while the warehouse is busy.
"""

import os
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock

from trinos.collection.clock import Clock
from trinos.errors import TrinosError
from trinos.settings import Settings
from trinos.workspace import Workspace

DOLLARS_PER_POST = 0.005


class Meter:
    def __init__(self, workspace: Workspace, settings: Settings, clock: Clock) -> None:
        self.cap = settings.monthly_cap
        self._folder, self._zone, self._clock = workspace.spending, settings.timezone, clock
        self._lock = FileLock(workspace.lock("spending"))

    def account(self) -> Path:
        """This month's file."""
        return self._folder / f"{self._month():%Y-%m}.txt"

    def left(self) -> int:
        if not self._folder.exists():
            return self.cap
        with self._lock:
            return max(0, self.cap - _read(self.account()))

    def seconds_left(self) -> float:
        return (self._month() + timedelta(days=32)).replace(day=1).timestamp() - self._clock.now()

    def take(self, posts: int) -> tuple[int, int]:
        """Count as many of these posts as the cap allows. Returns how many, and what is then left."""
        with self._lock:
            left = self.left()
            if allowed := min(posts, left):
                self.add(allowed, self.account())
        return allowed, left - allowed

    def add(self, posts: int, account: Path) -> None:
        """Correct a count, whatever the cap."""
        with self._lock:
            self._folder.mkdir(exist_ok=True)
            count = f"{_read(account) + posts:<20}\n".encode()
            # One write over the old bytes: no kill can leave half a number, nor a full disk none.
            with open(os.open(account, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:  # noqa: PTH123
                file.write(count)

    def __str__(self) -> str:
        left = self.left()
        return (
            f"{left:,} posts are left of the monthly cap of {self.cap:,}: "
            f"at most US${left * DOLLARS_PER_POST:,.2f} more this month."
        )

    def require_room(self, posts: int = 1) -> None:
        if self.left() < posts:
            raise TrinosError(
                f"The monthly cap of {self.cap:,} posts is used up, so nothing was collected. "
                "Wait for next month, or raise monthly_cap in trinos.toml."
            )

    def _month(self) -> datetime:
        now = datetime.fromtimestamp(self._clock.now(), self._zone)
        return datetime(now.year, now.month, 1, tzinfo=self._zone)


def _read(account: Path) -> int:
    try:
        return int(account.read_bytes() or 0)
    except FileNotFoundError:
        return 0
    except ValueError as error:
        raise TrinosError(
            f"{account} is damaged. Write in it the number of posts that X's developer console shows "
            "for this month."
        ) from error
