"""A compliance check that would remove too much stops, and a code lets it go ahead once.

A plain yes could be left in a crontab or in a deployment's parameters, and would then agree to anything.
"""

import secrets
from dataclasses import astuple, dataclass

from trinos.database import Connection
from trinos.errors import TrinosError

MAX_REMOVED_SHARE = 0.2
# People go on deleting posts while a check waits to be confirmed.
_LEEWAY = 1.05


@dataclass(frozen=True)
class Removal:
    """What a check would take away."""

    imported: bool  # whether it takes in imported posts
    asked: int
    erased: int
    hidden: int

    @property
    def posts(self) -> int:
        return self.erased + self.hidden

    def covers(self, other: "Removal") -> bool:
        """Whether agreeing to this is agreeing to the other."""
        return other.erased <= _LEEWAY * self.erased and other.posts <= _LEEWAY * self.posts


def stopped_checks(db: Connection) -> dict[str, Removal]:
    """By the code that confirms each."""
    rows = db.execute("select code, imported, asked, erased, hidden from stopped_checks").fetchall()
    return {code: Removal(*removal) for code, *removal in rows}


def confirmed_removal(db: Connection, code: str | None) -> Removal | None:
    return stopped_checks(db).get((code or "").strip().lower())


def require_consent(db: Connection, removal: Removal, confirmed: Removal | None) -> None:
    """Raise, with the code to give, if this is over the limit and more than was confirmed."""
    if removal.posts <= MAX_REMOVED_SHARE * removal.asked or (confirmed and confirmed.covers(removal)):
        return
    code = _code_for(db, removal)
    raise TrinosError(
        f"X's answer would erase {removal.erased:,} and hide {removal.hidden:,} of the {removal.asked:,} "
        f"posts asked about, which is over {MAX_REMOVED_SHARE:.0%}. No post was changed, and erasing cannot "
        f"be undone. To go ahead, run `trinos compliance --confirm {code}`, or the compliance deployment "
        f"with confirm set to {code}."
    )


def clear_stops(db: Connection, imported: bool) -> None:
    """A check that went through answers any stopped one on the same posts, or on fewer."""
    db.execute("delete from stopped_checks where imported <= ?", [imported])


def _code_for(db: Connection, removal: Removal) -> str:
    """A code stays good from day to day, for as long as it stands for much the same."""
    for code, earlier in stopped_checks(db).items():
        if earlier.imported == removal.imported and earlier.covers(removal) and removal.covers(earlier):
            return code
    code = "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(6))
    db.execute("insert or replace into stopped_checks values (?, ?, ?, ?, ?)", [*astuple(removal), code])
    return code
