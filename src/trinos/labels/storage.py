"""Keeping labels in the warehouse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import pyarrow as pa

from trinos.database import Connection
from trinos.erasure.blocks import open_for_erasure
from trinos.errors import TrinosError
from trinos.labels.reading import LabelFile
from trinos.sources.imports import printable
from trinos.sql import read_sql
from trinos.workspace import Workspace


@dataclass(frozen=True)
class Stored:
    new: int
    replaced: int  # earlier labels of the same texts or posts
    strangers: int  # a sheet's posts that were not drawn in this workspace, or are no longer in it
    erased: int = 0  # texts of posts that were erased


def store_files(workspace: Workspace, files: Sequence[LabelFile]) -> list[Stored]:
    """All or none. Storing twice changes nothing. The labels wait until `retrain` admits them."""
    with open_for_erasure(workspace) as db:
        return [_store_allowed(db, found) for found in files]


def _store_allowed(db: Connection, found: LabelFile) -> Stored:
    db.register("given", pa.table({"text": pa.array(found.texts, pa.string())}))
    erased = {text for (text,) in db.execute("from given where is_blocked_label(text)").fetchall()}
    kept = [text not in erased for text in found.texts]
    allowed = replace(
        found,
        texts=list(compress(found.texts, kept)),
        post_keys=list(compress(found.post_keys, kept)),
        labels=list(compress(found.labels, kept)),
    )
    stored = _store_labels(db, allowed) if any(kept) else Stored(0, 0, 0)
    return replace(stored, erased=kept.count(False))


def _store_labels(db: Connection, found: LabelFile) -> Stored:
    texts, keys = pa.array(found.texts, pa.string()), pa.array(found.post_keys, pa.int64())
    db.register("incoming", pa.table({"text": texts, "post_key": keys, "label": found.labels}))
    [(offered,)] = db.execute(read_sql("polarity/offered_labels")).fetchall()
    if not offered:
        raise TrinosError(
            f"{found.path}: none of its posts was drawn in this workspace. Name the right one with --home, "
            "or delete the sheet's first column to use it as plain labels, which do not calibrate."
        )
    [(replaced,)] = db.execute(read_sql("polarity/delete_corrected")).fetchall()
    [(new,)] = db.execute(
        read_sql("polarity/insert_labels"), {"file": printable(found.path.resolve())}
    ).fetchall()
    return Stored(
        new, replaced, len(set(zip(found.texts, found.post_keys, found.labels, strict=True))) - offered
    )


def remove_labels(db: Connection, path: Path) -> int:
    [(removed,)] = db.execute("delete from labels where file = ?", [printable(path.resolve())]).fetchall()
    if not removed:
        files = [file for (file,) in db.execute("select distinct file from labels order by file").fetchall()]
        raise TrinosError(f"No label came from {path}. Files with labels here: {', '.join(files) or 'none'}.")
    return removed
