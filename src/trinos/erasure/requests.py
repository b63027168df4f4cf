"""The first step of an erasure: the posts leave the warehouse's tables, all or none."""

from collections.abc import Sequence

import pyarrow as pa

from trinos.database import Connection
from trinos.erasure.blocks import open_for_erasure, sweep
from trinos.sql import read_sql
from trinos.workspace import Workspace


def erase_posts(workspace: Workspace, post_keys: Sequence[int], reason: str) -> int:
    """Erase these posts with their edits, copies and retweets, and count all that were stored.

    The next nightly run clears the files of them; `finish_erasure` does it at once.
    """
    with open_for_erasure(workspace) as db:
        _block_posts(db, post_keys)
        return sum(sweep(db, reason).values())


def _block_posts(db: Connection, post_keys: Sequence[int]) -> None:
    db.register("named", pa.table({"post_key": pa.array(post_keys, pa.int64())}))
    db.execute(read_sql("erasure/block_ids"))
