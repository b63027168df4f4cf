"""X's bearer token. It is no setting, because each run records its settings."""

import os
import re

from pydantic import SecretStr

from trinos.errors import TrinosError

TOKEN_VARIABLE = "TRINOS_X_BEARER_TOKEN"
TOKEN_BLOCK = "trinos-x-bearer-token"
NO_TOKEN = (
    f"No token for X. Set {TOKEN_VARIABLE} to your app's bearer token, "
    f"or save it in your Prefect server as a Secret block named {TOKEN_BLOCK}."
)


def environment_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def checked_token(token: str) -> SecretStr:
    """Refuse what cannot be a token here, before a library quotes it in an error."""
    if not token:
        raise TrinosError(NO_TOKEN)
    if not re.fullmatch(r"[!-~]+", token):
        raise TrinosError("The token for X holds a space or an unusual character. Copy it again, by itself.")
    return SecretStr(token)
