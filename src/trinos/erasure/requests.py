"""The first step of an erasure: the posts leave the warehouse's tables, all or none."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from trinos.database import Connection
from trinos.erasure import unfinished
from trinos.erasure.blocks import has_rows, open_for_erasure, sweep
from trinos.erasure.names import Author, find_author, find_post
from trinos.erasure.retention import expire, set_cutoff
from trinos.sql import read_sql
from trinos.workspace import Workspace


@dataclass(frozen=True)
class Forgotten:
    posts: dict[str, int]  # By cause: post, author, copy, retweet or age.
    labels: int
    remaining: int
    sources: list[str]  # The user's files that the posts came from.
    notes: list[str]


def erase_posts(workspace: Workspace, post_keys: Sequence[int], reason: str) -> int:
    """Erase these posts with their edits, copies and retweets, and count all that were stored.

    The next nightly run clears the files of them; `finish_erasure` does it at once.
    """
    with open_for_erasure(workspace) as db:
        _block_posts(db, post_keys)
        return sum(sweep(db, reason).values())


def forget(workspace: Workspace, posts: Sequence[str], authors: Sequence[str], days: int = 0) -> Forgotten:
    """Erase the posts and authors that somebody typed, and with `days` the posts older than that."""
    with open_for_erasure(workspace) as db:
        labels = _count(db, "labels")
        keys = {typed: find_post(db, typed) for typed in posts}
        if authors:
            db.execute(read_sql("erasure/people"))
        found = {typed: find_author(db, typed) for typed in authors}
        notes = [note for typed, author in found.items() for note in _block_author(db, typed, author)]
        _block_posts(db, [key for key in keys.values() if key])
        notes += _unmatched_posts(db, keys)
        erased = sweep(db, "forgotten")
        if days:
            set_cutoff(db, days, confirmed=True)
            erased["age"] = expire(db, days)
        if has_rows(db, "pending_erasures"):
            unfinished(workspace).touch()
        sources = [
            file for (file,) in db.execute("select distinct file from erased_sources order by 1").fetchall()
        ]
        return Forgotten(erased, labels - _count(db, "labels"), _count(db, "posts"), sources, notes)


def _count(db: Connection, table: str) -> int:
    return db.execute(f"select count(*) from {table}").fetchall()[0][0]


def _block_posts(db: Connection, post_keys: Sequence[int]) -> None:
    db.register("named", pa.table({"post_key": pa.array(post_keys, pa.int64())}))
    db.execute(read_sql("erasure/block_ids"))


def _unmatched_posts(db: Connection, keys: dict[str, int | None]) -> list[str]:
    absent = {key for (key,) in db.execute("from named anti join posts using (post_key)").fetchall()}
    return [
        f"No stored post has exactly the id in {typed}. It will be left out if it arrives later."
        if key
        else f"No stored post has the id {typed}. Give X's id or address, or post_id from the results."
        for typed, key in keys.items()
        if not key or key in absent
    ]


def _block_author(db: Connection, typed: str, author: Author) -> list[str]:
    """Returns what the user should know of the posts that this does not reach."""
    hashes = {"account": author.account, "handle": author.handle}
    db.execute(read_sql("erasure/block_author"), hashes | {"shared": author.shared})
    [(no_handle, no_id, no_author, shared)] = db.execute(read_sql("erasure/out_of_reach"), hashes).fetchall()
    notes = {
        f"No stored post is by {typed}. Posts by that {'handle' if author.handle else 'id'} will be left out "
        "if they arrive later.": not author.stored,
        f"{no_handle:,} stored posts carry no handle, as X's stream and search send none. "
        f"To reach those by {typed}, give --author their numeric id.": no_handle and not author.account,
        f"{no_id:,} stored posts carry no author's id. "
        f"To reach those by {typed}, give --author their handle.": no_id and author.account,
        f"{no_author:,} stored posts name no author. Only --post reaches those.": no_author,
    }
    return [note for note, applies in notes.items() if applies] + [
        f"Some posts carry only a handle that {typed} and another account both held, and were kept. "
        f"To erase them too, give --author {handle}."
        for handle in shared
    ]
