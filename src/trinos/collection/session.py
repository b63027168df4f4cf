"""How tweepy's requests reach X: the address, the token, time limits, and what each failure means."""

from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from pydantic import SecretStr

from trinos.collection.backoff import Kind, Setback
from trinos.collection.token import TOKEN_BLOCK, TOKEN_VARIABLE
from trinos.errors import TrinosError

REQUEST_SECONDS = 60
_PASSING: dict[int, Kind] = {408: "server", 409: "no rules", 420: "rate limit", 429: "rate limit"}
_ADVICE = {
    400: "Check country, language, keywords and areas in trinos.toml.",
    401: f"Check the token in {TOKEN_VARIABLE} or the Secret block {TOKEN_BLOCK}.",
    402: "Check the credits and the spending limit in X's developer console.",
    403: "Check in X's developer console that the token's app may use this endpoint.",
}


class Session(requests.Session):
    """tweepy logs its headers at DEBUG, so it never gets the token: this session adds it."""

    def __init__(self, url: str, token: SecretStr) -> None:
        super().__init__()
        self._url, self._token = url.rstrip("/").removesuffix("/2"), token

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        """A successful response, else a Setback or a TrinosError."""
        options |= {"auth": self.sign, "allow_redirects": False}
        options.setdefault("timeout", REQUEST_SECONDS)
        try:
            response = super().request(method, self._url + urlsplit(url).path, **options)
            if response.status_code >= 300:
                raise self._failure(response)
        except requests.RequestException as error:
            unsent = bool(error.args) and isinstance(error.args[0], urllib3.exceptions.MaxRetryError)
            cause = f"no answer from {self._url} ({type(error).__name__})"
            raise Setback("network", cause, billed=not unsent) from None
        return response

    def explain(self, answer: object) -> str:
        """X's own words on what went wrong, as one short line."""
        problem = answer if isinstance(answer, dict) else {}
        errors = problem.get("errors")
        words = [
            " ".join(map(str, value)) if isinstance(value, list) else str(value)
            for part in [problem, *(errors if isinstance(errors, list) else [])]
            if isinstance(part, dict)
            for key in ("title", "detail", "details", "message")
            if (value := part.get(key))
        ]
        line = "; ".join(dict.fromkeys(words)).replace(self._token.get_secret_value(), "(the token)")
        return "".join(filter(str.isprintable, line))[:400].rstrip(".") or "no reason given"

    def sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Add the token, if the request goes to exactly X's scheme, host and port."""
        home = urlsplit(requests.Request("GET", self._url).prepare().url or "")
        if str(request.url).startswith(f"{home.scheme}://{home.netloc}/"):
            request.headers["Authorization"] = f"Bearer {self._token.get_secret_value()}"
        return request

    def _failure(self, response: requests.Response) -> Exception:
        status = response.status_code
        try:
            answer = response.json()
        except ValueError:
            answer = None
        cause = f"X answered {status} ({self.explain(answer)})"
        if "usage-capped" in response.text:
            return TrinosError(f"{cause}. {_ADVICE[402]}")
        if status in _PASSING or status >= 500:
            return Setback(_PASSING.get(status, "server"), cause, reset_at=reset_time(response))
        # Only the search and the stream take a rule.
        advice = _ADVICE.get(status) if status != 400 or "/tweets/search/" in response.url else None
        return TrinosError(f"{cause}. {advice or 'Check the setting x_api_url.'}")


def reset_time(response: requests.Response) -> float | None:
    """When requests may go on, if this response says that they are used up."""
    reset = response.headers.get("x-rate-limit-reset", "")
    used_up = response.status_code == 429 or response.headers.get("x-rate-limit-remaining") == "0"
    return float(reset) if used_up and reset.isdecimal() else None
