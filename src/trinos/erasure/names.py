"""From what somebody typed to the post or the author that it names."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sql import read_sql

_STATUS = re.compile(r"/status(?:es)?/([0-9]{1,19})(?![0-9])", re.I)
_ID_ADDRESS = re.compile(r"(?:/i/user/|[?&]user_id=)([0-9]+)", re.I)
_HANDLE_ADDRESS = re.compile(
    r"(?:screen_name=|\.com/(?:#!/)?(?!(?:i|intent|hashtag)/|search\?)@?)(\w+)", re.I
)
_WRAPPING = " \t\r\n\"'<>\u00a0\u200e\u200f\u202a\u202c\u2066\u2069"  # Copying from X brings direction marks.
# Below this, a number that matches no stored post may be a row number.
_LEAST_X_ID = 10**10
_CHOICES_SHOWN = 10


@dataclass(frozen=True)
class Author:
    """Keyed hashes. A `shared` handle stands only for its posts that carry no id."""

    account: str | None
    handle: str | None = None
    shared: bool = False
    stored: bool = True


def find_post(db: Connection, typed: str) -> int | None:
    """Its key, even if it is an id of X's that is not stored. None if it is neither."""
    name = _cleaned("--post", typed)
    if address := _STATUS.search(name):
        name = address[1]
    elif "://" in name or ".com/" in name:
        raise TrinosError(
            f"--post {typed}: a post's address has /status/ and its id. For a profile, use --author."
        )
    number = int(name) if re.fullmatch("[0-9]{1,19}", name) and 0 < int(name) < 2**63 else None
    found = db.execute(read_sql("erasure/named_posts"), {"name": name, "number": number}).fetchall()
    if number and (address or (number >= _LEAST_X_ID and (not found or found[0][0] == number))):
        return number
    if found[1:]:
        raise TrinosError(
            f"--post {typed}: {len(found):,} posts came with that id, so nothing was erased. Name one as the "
            f"results do: {', '.join(shown for _, shown in found[:_CHOICES_SHOWN])}."
        )
    return found[0][0] if found else None


def find_author(db: Connection, typed: str) -> Author:
    """The author among those in the table `people`, or else the likeliest reading of the name."""
    readings = _readings(db, _cleaned("--author", typed))
    found = {
        kind: author
        for kind, (account, handle) in readings.items()
        if (author := _stored_author(db, typed, kind, account, handle))
    }
    if len(set(found.values())) > 1:
        raise TrinosError(
            f"--author {typed}: it fits different authors, as {' and as '.join(found)}, "
            "so nothing was erased. Write @ before a handle, or id: before an id."
        )
    return next(iter(found.values()), None) or Author(*next(iter(readings.values())), stored=False)


def _cleaned(option: str, typed: str) -> str:
    name = typed.strip(_WRAPPING).encode(errors="replace").decode()
    if not name.lstrip("@"):
        raise TrinosError(f"{option} is empty. See `trinos forget --help`.")
    return name


def _readings(db: Connection, name: str) -> dict[str, tuple[str | None, str | None]]:
    """What the name may be, the likeliest first, each as the hashes of an account and of a handle."""
    if given := _ID_ADDRESS.search(name) or re.fullmatch(r"id: ?(\S+)", name, re.I):
        name, kinds = given[1], ["id"]
    elif given := _HANDLE_ADDRESS.search(unquote(name)):
        name, kinds = given[1], ["handle"]
    elif "/" in name:
        raise TrinosError(
            f"--author {name}: that address names no author. Give the profile's, or the handle."
        )
    elif name.startswith("@"):
        kinds = ["handle"]
    elif name.isdecimal():
        kinds = ["id", "handle", "pseudonym"]
    elif re.fullmatch("[0-9a-f]{16}", name, re.I):
        kinds = ["pseudonym", "handle", "id"]
    else:
        kinds = ["handle", "id"]
    [(account, handle)] = db.execute("select id_hash($1), handle_hash($1)", [name]).fetchall()
    hashes = {"id": (account, None), "handle": (None, handle), "pseudonym": (name.lower(), name.lower())}
    return {kind: hashes[kind] for kind in kinds}


def _stored_author(
    db: Connection, typed: str, kind: str, account: str | None, handle: str | None
) -> Author | None:
    if db.execute("from people where account = ? limit 1", [account]).fetchall():
        return Author(account)
    holders = db.execute("select distinct account from people where handle = ?", [handle]).fetchall()
    accounts = [account for (account,) in holders if account]
    if len(accounts) < 2:
        return Author(accounts[0]) if accounts else Author(None, handle) if holders else None
    if kind == "pseudonym":
        return Author(None, handle, shared=True)
    choices = [choice for (choice,) in db.execute(read_sql("erasure/holders"), [handle]).fetchall()]
    raise TrinosError(
        f"--author {typed}: {len(accounts)} accounts have held that handle, so nothing was erased. "
        f"Give the numeric id, or one of these pseudonyms: {'; '.join(choices[:_CHOICES_SHOWN])}."
    )
