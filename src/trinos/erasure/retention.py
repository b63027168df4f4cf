"""Erasing posts by age."""

from trinos.database import Connection
from trinos.erasure.blocks import remove
from trinos.sql import read_sql

# A new or shorter period that takes more of the posts than this may be a slip, such as 36 for 365.
MOST_UNASKED = 0.5


def set_cutoff(db: Connection, days: int, *, confirmed: bool = False) -> str | None:
    """Set the variable `cutoff`, from which posts are kept. For a period in doubt, unset it and say why."""
    db.execute("set variable cutoff = case when $1 > 0 then now() - to_days($1::integer) end", [days])
    if not days or confirmed or db.execute("from retention where days <= ?", [days]).fetchall():
        return None
    [(old, stored)] = db.execute(
        "select count(*) filter (created_at < getvariable('cutoff')), count(*) from posts"
    ).fetchall()
    if old <= MOST_UNASKED * stored:
        return None
    db.execute("reset variable cutoff")
    return (
        f"retention_days = {days} would erase {old:,} of the {stored:,} posts for good, "
        f"so it was not applied. Correct the setting, or confirm it with `trinos forget --retention {days}`."
    )


def expire(db: Connection, days: int) -> int:
    """Erase the posts from before the cutoff, and count them. From now on this period is not in doubt."""
    db.execute("delete from retention")
    if not days:
        return 0
    db.execute("insert into retention values (?)", [days])
    db.execute(read_sql("erasure/expire"))
    remove(db, "expired")
    [(posts,)] = db.execute("select count(*) from gone").fetchall()
    return posts
