"""Keyed hashes that stand for authors, and the workspace's key for them."""

import hashlib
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
        warehouse.execute("delete from key_digest")
        draft.replace(path)
    if not path.exists() or len(key := path.read_bytes()) != KEY_BYTES or not _is_in_use(key, warehouse):
        raise TrinosError(
            f"{path} is missing or damaged, or is another workspace's. A new key would count each stored "
            "author twice and let erased posts back in. "
            "Restore it from a backup, or load the posts into a new workspace."
        )
    return key


def _is_in_use(key: bytes, warehouse: Connection) -> bool:
    """The warehouse notes the first key that it sees."""
    digest = hashlib.sha256(key).hexdigest()
    if not (noted := warehouse.execute("from key_digest").fetchall()):
        warehouse.execute("insert into key_digest values (?)", [digest])
    return noted in ([], [(digest,)])


def define_pseudonyms(db: Connection, key: bytes) -> None:
    """Give a connection the macros `id_hash(id)` and `handle_hash(handle)`."""
    db.execute("set variable pseudonym_key = ?", [key])
    db.execute(read_sql("ingest/pseudonyms"))
