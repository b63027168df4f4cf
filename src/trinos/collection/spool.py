"""Where X's messages wait on disk until the warehouse has them.

A folder for each origin holds PERIOD.json, a period as last saved, and PERIOD.N.jsonl, a segment of
messages that began in that period and share its rule. A segment is deleted only after it is loaded, and
loading one twice changes nothing.
"""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pydantic import TypeAdapter, ValidationError

from trinos.collection.periods import Period
from trinos.errors import TrinosError

_PERIOD = TypeAdapter(Period)
# The most that a power cut loses. A killed process loses nothing that was written.
_SYNC_SECONDS = 1
# Loading takes memory in proportion, so a backlog becomes more segments and not larger ones.
_SEGMENT_BYTES = 8 << 20


class Spool:
    """One thread writes, and another takes what is finished."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._period: Period | None = None
        self._segment: BinaryIO | None = None
        self._segments_ended = 0
        self._saved_seconds = 0.0
        self._mutex = threading.Lock()

    def begin(self, period: Period | None) -> None:
        """Finish the current period. What is written from now on belongs to this one."""
        with self._writing():
            if period and self._period and period.rule == self._period.rule:
                self._save()
            else:
                self._end_segment()
            self._period = period
            self._save()

    def write(self, lines: Sequence[bytes], posts: int) -> None:
        """Add messages to the current period, and the number of posts that they cost."""
        with self._writing():
            assert self._period
            self._period.posts += posts
            if lines:
                name = f"{self._period.period_id}.{self._segments_ended}.jsonl"
                self._segment = self._segment or (self.folder / name).open("xb")
                self._segment.write(b"\n".join(lines) + b"\n")
                self._segment.flush()
                if self._segment.tell() > _SEGMENT_BYTES:
                    self._end_segment()

    def stretch(self, to: float) -> None:
        """Widen the current period to this time, later or earlier, once its messages are written."""
        with self._writing():
            if period := self._period:
                period.start, period.end = min(period.start, to), max(period.end, to)
                if period.seconds - self._saved_seconds >= _SYNC_SECONDS:
                    self._save()

    def take(self) -> tuple[list[Path], dict[str, Period], str | None]:
        """The finished segments, the periods by id, and the id of the period that is still going on."""
        with self._writing():
            if self._segment:
                self._end_segment()
            periods = {}
            for path in self.folder.glob("*.json"):
                if period := _read_period(path):
                    periods[path.stem] = period
                else:
                    path.unlink()  # Its time then counts as not covered; its posts still load.
            current = self._period.period_id if self._period else None
            return sorted(self.folder.glob("*.jsonl")), periods, current

    def discard(self, period_id: str) -> None:
        (self.folder / f"{period_id}.json").unlink()

    def _end_segment(self) -> None:
        self._save()
        if segment := self._segment:
            self._segment = None
            self._segments_ended += 1
            segment.close()

    def _save(self) -> None:
        """Messages first, so that a period never claims time whose posts could be lost."""
        if self._segment:
            os.fsync(self._segment.fileno())
        if self._period:
            draft = self.folder / "period.tmp"
            draft.write_bytes(_PERIOD.dump_json(self._period))
            draft.replace(self.folder / f"{self._period.period_id}.json")
            self._saved_seconds = self._period.seconds

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._mutex:
            try:
                yield
            except OSError as error:
                raise TrinosError(
                    f"{self.folder}: cannot be written ({error.strerror}), so collection stopped. "
                    "Put that right and start it again; what was spooled will be loaded then."
                ) from error


def _read_period(path: Path) -> Period | None:
    """None if the file is damaged."""
    try:
        period = _PERIOD.validate_json(path.read_bytes())
    except ValidationError:
        return None
    storable = all(0 <= number < 1e10 for number in (period.start, period.end, period.posts))
    return period if storable and 0 <= period.sample_rate <= 1 and period.period_id == path.stem else None
