"""Generates the demo's sample: six cities, June to October 2021, with known topics and mood shifts."""

import calendar
import csv
import random
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from trinos.demo import DEMO_COLLECTION
from trinos.errors import TrinosError
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

SCRIPT: dict[str, Any] = tomllib.loads(files("trinos.demo").joinpath("script.toml").read_text("utf-8"))

_JOINS = [" y ", ", ", " con ", ", también ", " y luego ", ", además "]
_CAMPAIGN = "Gánate un celular nuevo compartiendo este mensaje con diez amigos"
_ENGLISH = "This is an invented post, and it is not in Spanish"


def write_sample(workspace: Workspace) -> Path:
    """Write the sample into a workspace that holds no real posts."""
    with open_warehouse(workspace) as db:
        if db.execute("from posts where collection <> ? limit 1", [DEMO_COLLECTION]).fetchall():
            raise TrinosError(f"{workspace.home} holds real posts. Give the demo another folder with --home.")
    path = workspace.home / "invented_posts.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "created_at", "author", "text", "user_location", "lang"])
        writer.writeheader()
        writer.writerows({"id": f"invented-{n}", **post} for n, post in enumerate(invent_posts(), start=1))
    return path


def invent_posts(seed: int = 2021) -> Iterator[dict[str, str]]:
    chance = random.Random(seed)
    for number, (city, plan) in enumerate(SCRIPT["cities"].items()):
        # A few authors post a lot, and most hardly at all.
        activity = [1 / (rank + 20) for rank in range(3 * plan["posts"])]
        for month in range(6, 11):
            shift = next((s for s in SCRIPT["shifts"] if s["city"] == city and month in s["months"]), None)
            for author in chance.choices(range(len(activity)), activity, k=plan["posts"]):
                day = chance.randint(1, calendar.monthrange(2021, month)[1])
                time = f"{chance.randrange(24):02}:{chance.randrange(60):02}:00-05:00"
                text = _text(chance, shift)
                yield {
                    "created_at": f"2021-{month:02}-{day:02}T{time}",
                    "author": f"invented_{number}_{author}",
                    "text": text,
                    "user_location": plan["locations"][author % len(plan["locations"])],
                    "lang": "en" if text == _ENGLISH else "es",
                }


def _text(chance: random.Random, shift: dict[str, Any] | None) -> str:
    topic = shift["topic"] if shift and chance.random() < 0.35 else chance.choice(list(SCRIPT["topics"]))
    # Weighted sampling without replacement.
    ranked = sorted(
        enumerate(SCRIPT["topics"][topic]), key=lambda item: chance.expovariate(1 / (item[0] + 3))
    )
    first, *others = [thing for _, thing in ranked[: chance.randint(3, 5)]]
    subject = first[0].upper() + first[1:] + "".join(chance.choice(_JOINS) + thing for thing in others)
    [phrases] = chance.choices(list(SCRIPT["moods"].values()), shift["moods"] if shift else None)
    text = f"{subject}: {chance.choice(phrases)}"
    forms = {
        text: 70,
        f"@invented_account {text}": 14,
        f"{text} https://example.org/invented": 10,
        f"RT @invented_account: {text}": 4,
        _CAMPAIGN: 1,
        _ENGLISH: 1,
    }
    return chance.choices(list(forms), list(forms.values()))[0]
