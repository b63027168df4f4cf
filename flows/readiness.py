"""What `trinos serve` can tell about collection before any flow has run."""

from pathlib import Path

from trinos.collection.backoff import Setback
from trinos.errors import TrinosError
from trinos.settings import load_settings
from trinos.tasks.collect import find_token, x_api
from trinos.workspace import Workspace


def has_token() -> bool:
    return bool(find_token())


def token_trouble(home: Path) -> str | None:
    """Why X does not accept the token just now, if it does not."""
    try:
        x_api(load_settings(Workspace(home))).check_token()
    except (Setback, TrinosError) as error:
        return str(error)
    return None
