"""X's rules and search endpoints, through tweepy."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import requests
import tweepy
from pydantic import SecretStr

from trinos.collection.backoff import Setback
from trinos.collection.session import Session, reset_time
from trinos.errors import TrinosError

RULE_TAG = "trinos"
# No expansion of authors: a user costs twice what a post does. Edit histories come unasked.
FIELDS = {
    "tweet_fields": ["author_id", "created_at", "geo", "lang", "note_tweet"],
    "expansions": ["geo.place_id"],
    "place_fields": ["country_code", "full_name", "geo", "place_type"],
}

RuleKey = tuple[str, str]


@dataclass(frozen=True)
class Page:
    line: bytes  # the whole answer
    posts: int
    oldest: float | None
    next_token: str | None
    reset_at: float | None  # set when the rate limit allows no further request before then


@dataclass(frozen=True)
class Api:
    url: str
    token: SecretStr
    # X sends a blank line every 20 seconds, so a longer silence is a stall.
    stall_seconds: float = 21

    def session(self) -> Session:
        return Session(self.url, self.token)

    def check_token(self) -> None:
        """Raise unless X accepts the token. It costs nothing."""
        with self.session() as session:
            session.get("/2/tweets/search/stream/rules", timeout=10)

    def set_rule(self, value: str) -> set[RuleKey]:
        """Make this our only stream rule. Returns the app's other rules, which are left alone."""
        client = tweepy.StreamingClient("", return_type=requests.Response)
        with self.session() as client.session:
            rules = json_answer(client.get_rules()).get("data") or []
            others = [rule for rule in rules if rule["value"] != value]
            # Add before deleting: with no rule at all, an open stream would miss posts.
            if len(others) == len(rules):
                added = json_answer(client.add_rules(tweepy.StreamRule(value, RULE_TAG)))
                if added.get("errors") and not added.get("data"):
                    raise TrinosError(
                        f"X rejected the rule {value} ({client.session.explain(added)}). "
                        "Check country, language, keywords and areas in trinos.toml."
                    )
            stale = [rule["id"] for rule in others if rule.get("tag") == RULE_TAG]
            if stale and (deleted := json_answer(client.delete_rules(stale))).get("errors"):
                raise Setback("server", f"X kept an old rule ({client.session.explain(deleted)})")
        return {rule_key(rule) for rule in others if rule.get("tag") != RULE_TAG}

    def search(self, rule: str, start: int, end: int, size: int, token: str | None, *, archive: bool) -> Page:
        """The newest `size` posts from `start` up to but not including `end`."""
        client = tweepy.Client("", return_type=requests.Response)
        with self.session() as client.session:
            response = (client.search_all_tweets if archive else client.search_recent_tweets)(
                rule,
                start_time=datetime.fromtimestamp(start, UTC),
                end_time=datetime.fromtimestamp(end, UTC),
                max_results=size,
                next_token=token,
                **FIELDS,
            )
        answer = json_answer(response)
        posts = answer.get("data") or []
        if not posts and (answer.get("errors") or "meta" not in answer):
            raise Setback("server", f"X's search failed ({client.session.explain(answer)})")
        times = [datetime.fromisoformat(post["created_at"]) for post in posts if "created_at" in post]
        return Page(
            line=response.content.translate(None, b"\r\n"),
            posts=len(posts),
            oldest=min(times).timestamp() if times else None,
            next_token=answer.get("meta", {}).get("next_token"),
            reset_at=reset_time(response),
        )


def rule_key(rule: dict[str, Any]) -> RuleKey:
    """What a message's `matching_rules` say of a rule."""
    return str(rule.get("id")), rule.get("tag") or ""


def json_answer(response: requests.Response) -> dict[str, Any]:
    try:
        return dict(response.json())
    except (ValueError, TypeError):
        raise Setback("server", "X's answer is not a JSON object", billed=True) from None
