"""Keeping labels in the warehouse."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.labels.reading import LabelFile
from trinos.sources.imports import printable
from trinos.sql import read_sql


@dataclass(frozen=True)
class Stored:
    new: int
    replaced: int  # earlier labels of the same texts or posts
    strangers: int  # a sheet's posts that were not drawn in this workspace, or are no longer in it


def store_labels(db: Connection, found: LabelFile) -> Stored:
    """Storing twice changes nothing. The labels wait until `retrain` admits them."""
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
