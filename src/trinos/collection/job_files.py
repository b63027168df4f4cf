"""A compliance job's two files, at the addresses that X returns.

Each address holds a key of its own, so it is used as it is and is in no message. One on X's own host
wants the token too. One on any other never gets it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import requests
from urllib3.exceptions import LocationValueError

from trinos.collection.api import Api
from trinos.collection.backoff import Setback
from trinos.collection.session import REQUEST_SECONDS
from trinos.errors import TrinosError

_EVENT = pa.schema(dict.fromkeys(["id", "action", "reason", "error"], pa.string()))


@dataclass(frozen=True)
class Answer:
    events: pa.Table  # a row for each line. X leaves out the posts that are in order.
    is_whole: bool  # whether its end is known to have arrived


class JobFiles:
    def __init__(self, api: Api, folder: Path) -> None:
        """The files pass through this folder without a name, so a kill leaves nothing behind."""
        self._api, self._folder = api, folder

    def upload(self, address: str, post_keys: pa.Table) -> None:
        with TemporaryFile(dir=self._folder) as file:
            pyarrow.csv.write_csv(post_keys, file, pyarrow.csv.WriteOptions(include_header=False))
            file.seek(0)
            with self._request("upload", address, data=file, headers={"Content-Type": "text/plain"}):
                pass

    def download(self, address: str) -> Answer:
        with TemporaryFile(dir=self._folder) as file, self._request("download", address) as response:
            if response.status_code != 200:
                raise Setback("server", f"X answered {response.status_code} instead of giving the results")
            file.writelines(response.iter_content(1 << 20))
            # With either, a download that stops short has raised.
            return Answer(_read_events(file), response.raw.chunked or "Content-Length" in response.headers)

    @contextmanager
    def _request(self, step: str, address: str, **options: Any) -> Iterator[requests.Response]:
        # Plain http only where the settings allow it, for a stand-in on this machine.
        if not address.startswith(("https://", self._api.url.partition(":")[0] + "://")):
            raise TrinosError(f"X gave no https address for the {step}. Check the setting x_api_url.")
        sign = self._api.session().sign
        options |= {"auth": sign, "allow_redirects": False, "stream": True, "timeout": REQUEST_SECONDS}
        try:
            with requests.request("PUT" if step == "upload" else "GET", address, **options) as response:
                cause = f"X answered {response.status_code} to the {step}"
                if response.status_code in (408, 429) or response.status_code >= 500:
                    raise Setback("server", cause)
                if response.status_code >= 300:
                    raise TrinosError(f"{cause}. Its address may have expired; try again later.")
                yield response
        except (requests.RequestException, LocationValueError) as error:
            raise Setback("network", f"the {step} broke off ({type(error).__name__})") from None


def _read_events(file: IO[bytes]) -> pa.Table:
    if not file.tell():
        return _EVENT.empty_table()
    file.seek(0)
    options = pyarrow.json.ParseOptions(explicit_schema=_EVENT, unexpected_field_behavior="ignore")
    try:
        events = pyarrow.json.read_json(file, parse_options=options)
        events.validate(full=True)
    except pa.ArrowInvalid:
        raise Setback("server", "X's results are cut short or are not JSON lines") from None
    if events["id"].null_count:
        raise Setback("server", "X's results hold a line that names no post")
    return events
