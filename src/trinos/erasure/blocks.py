"""Taking posts out of the warehouse's tables and keeping them out. The caller holds a transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

from trinos.database import Connection, transaction
from trinos.pseudonyms import define_pseudonyms, load_key
from trinos.sql import read_sql
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

# Past this, DuckDB works on disk.
MEMORY = "2GB"


def define_blocks(db: Connection, key: bytes) -> None:
    define_pseudonyms(db, key)
    db.execute(read_sql("erasure/macros"))


@contextmanager
def open_for_erasure(workspace: Workspace) -> Iterator[Connection]:
    """The warehouse in one transaction, with the macros that make and read blocks."""
    with open_warehouse(workspace) as db:
        db.execute("set memory_limit = ?", [MEMORY])
        define_blocks(db, load_key(workspace, db))
        with transaction(db):
            yield db


def has_rows(db: Connection, rows: str) -> bool:
    return bool(db.execute(f"select 1 from {rows} limit 1").fetchall())


def follow_authors(db: Connection, accounts: str) -> None:
    """Block the other ids and handles of blocked authors, as far as these pairs of the two tell them."""
    if has_rows(db, "blocks where kind in ('account', 'holder')"):
        db.execute(f"create or replace temp table accounts as from {accounts}")
        db.execute(read_sql("erasure/follow_authors"))


def remember(db: Connection, candidates: str) -> None:
    """Block the posts in the table `hits`, whose rows are among the candidates."""
    db.execute(f"create or replace temp view candidates as from {candidates}")
    db.execute(read_sql("erasure/remember"))


def sweep(db: Connection, reason: str) -> dict[str, int]:
    """Erase the stored posts and labels that new blocks match.

    Returns the number of posts by cause: post, author, copy or retweet.
    """
    erased: dict[str, int] = {}
    # An erased post's words become blocks too, and those find its copies and retweets.
    while has_rows(db, "blocks where not swept"):
        if has_rows(db, "blocks where not swept and kind in ('account', 'holder')"):
            follow_authors(db, "stored_accounts")
        db.execute(read_sql("erasure/sweep"))
        remember(db, "all_versions")
        db.execute(read_sql("erasure/swept"))
        for cause, posts in db.execute(read_sql("erasure/causes")).fetchall():
            erased[cause] = erased.get(cause, 0) + posts
        db.execute("create or replace temp table gone as select distinct post_key from hits")
        remove(db, reason)
    return erased


def remove(db: Connection, reason: str) -> None:
    """Erase the stored posts in the table `gone`."""
    if has_rows(db, "gone"):
        db.execute("set variable reason = ?", [reason])
        db.execute(read_sql("erasure/remove"))
        queue(db)


def queue(db: Connection) -> None:
    """Delete what other tables hold on the posts in `gone`, and list them for the files to be cleared."""
    for (table,) in db.execute(read_sql("erasure/keyed_tables")).fetchall():
        db.execute(f'delete from "{table}" where post_key in (from gone)')
    db.execute("insert into pending_erasures (post_key) from gone")
