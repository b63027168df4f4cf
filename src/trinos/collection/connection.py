"""One connection to X's filtered stream."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, Queue
from threading import Event
from typing import Any

import requests
import tweepy
from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError

from trinos.collection.api import FIELDS, Api
from trinos.collection.backoff import Setback

# Past this, a slow disk holds X back instead of filling memory.
_QUEUED_LINES = 1000
# The longest post, with its place, is a tenth of this.
MAX_MESSAGE_BYTES = 4 << 20


class Connection(tweepy.StreamingClient):
    """Reads in a thread, and ends at its first failure: tweepy's own retries would never stop."""

    def __init__(self, api: Api) -> None:
        super().__init__("", daemon=True, chunk_size=1 << 16)
        self.session = api.session()
        self.session.hooks["response"].append(self._take_response)
        self.is_open = False  # whether X has accepted it, whatever happened since
        self.failure: Exception = Setback("network", "the connection ended")
        self._answered = Event()
        self._stall_seconds = api.stall_seconds
        self._lines: Queue[bytes | None] = Queue(_QUEUED_LINES)
        self._raw: HTTPResponse | None = None
        self._closing = self.has_ended = False
        self.filter(threaded=True, **FIELDS)

    def wait_for_answer(self, seconds: float) -> bool:
        """Whether it has opened or failed within this time."""
        return self._answered.wait(seconds)

    def receive(self, seconds: float) -> list[bytes]:
        """The lines that have come, waiting this long for the first. A keep-alive is an empty one."""
        try:
            lines = [self._lines.get(timeout=seconds)]
        except Empty:
            return []
        lines += [self._lines.get() for _ in range(self._lines.qsize())]
        self.has_ended = lines[-1] is None
        return [line for line in lines if line is not None]

    def close(self) -> list[bytes]:
        """Hang up, and return the lines that were still waiting: they are paid for."""
        self._closing = True
        with suppress(OSError, RuntimeError, ValueError):  # It may be closed already.
            if self._raw:
                self._raw.shutdown()
        lines = []
        while self.is_open and not self.has_ended:
            lines += self.receive(1)
        return lines

    def _connect(self, method: str, endpoint: str, **options: Any) -> None:
        super()._connect(method, endpoint, timeout=self._stall_seconds, **options)

    def _take_response(self, response: requests.Response, **_: object) -> None:
        if response.status_code == 200:
            self._raw = response.raw
            response.iter_lines = partial(self._read_lines, response.raw)  # type: ignore[method-assign]

    def _read_lines(self, raw: HTTPResponse, chunk_size: int) -> Iterator[bytes]:
        """Unlike requests' own, never waits for a chunk to fill, and never yields half a line."""
        rest = b""
        try:
            while not self._closing and (chunk := raw.read1(chunk_size, decode_content=True)):
                *lines, rest = (rest + chunk).split(b"\n")
                yield from map(bytes.strip, lines)
                if len(rest) > MAX_MESSAGE_BYTES:
                    raise Setback("server", f"X sent a message of over {MAX_MESSAGE_BYTES >> 20} MB")
        except HTTPError as error:
            stalled = isinstance(error.__cause__, TimeoutError)
            raise Setback("network", f"the connection {'stalled' if stalled else 'dropped'}") from None
        raise Setback("network", "X closed the connection")

    def on_connect(self) -> None:
        self.is_open = True
        self._answered.set()

    def on_data(self, raw_data: bytes) -> None:
        self._lines.put(raw_data)

    def on_keep_alive(self) -> None:
        self._lines.put(b"")

    def on_request_error(self, status_code: int) -> None:
        raise Setback("server", f"X answered {status_code} instead of opening the stream")

    def on_exception(self, exception: Exception) -> None:
        self.failure = exception

    def on_disconnect(self) -> None:
        self._lines.put(None)
        self._answered.set()
