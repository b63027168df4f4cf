"""Keyed hashes that stand for authors, and the workspace's key for them."""

import os
import secrets

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.sql import read_sql
from trinos.workspace import Workspace

KEY_BYTES = 32


def load_key(workspace: Workspace, warehouse: Connection) -> bytes:
    """The key, made on first use. The open warehouse's lock keeps two commands from making two."""
    path = workspace.pseudonym_key
    in_use = "select 1 from posts union all select 1 from blocks limit 1"
    if not path.exists() and not warehouse.execute(in_use).fetchall():
        draft = path.with_suffix(".new")
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_bytes(KEY_BYTES))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    if not path.exists() or len(key := path.read_bytes()) != KEY_BYTES:
        raise TrinosError(
            f"{path} is missing or damaged, and a new key would count each stored author twice "
            "and let erased posts back in. Restore it from a backup, or load the posts into a new workspace."
        )
    return key


def define_pseudonyms(db: Connection, key: bytes) -> None:
    """Give a connection the macros `id_hash(id)` and `handle_hash(handle)`."""
    db.execute("set variable pseudonym_key = ?", [key])
    db.execute(read_sql("ingest/pseudonyms"))
