"""What an import is told, and what it reports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, field_validator

from trinos.errors import TrinosError
from trinos.sources.fields import named_field

Origin = Literal["file", "stream", "search"]


class ImportOptions(BaseModel):
    """How to read files. Ordinary ones need none of this."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    collection: str = Field(default="files", description="Months are compared within one collection.")
    columns: dict[str, str] = Field(
        default={}, description="The header that holds a field, as in text: documento."
    )
    day_order: Literal["day-first", "month-first"] | None = Field(
        default=None, description="How to read 03/06/2021."
    )
    zone: str | None = Field(
        default=None, description="The zone of dates that name none, as in America/Bogota."
    )

    @field_validator("columns")
    @classmethod
    def _known_fields(cls, columns: dict[str, str]) -> dict[str, str]:
        return dict(sorted((named_field(name), header) for name, header in columns.items()))

    @field_validator("zone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        try:
            return None if zone is None else ZoneInfo(zone).key
        except (KeyError, ValueError, OSError) as error:
            raise TrinosError(f"--zone: no zone is called {zone}. Try UTC or America/Bogota.") from error


@dataclass
class FileReport:
    """read = new + repeated + deleted + the sum of quarantined. Notices are not rows."""

    path: Path
    refused: str | None = None
    read: int = 0
    new: int = 0
    deleted: int = 0
    quarantined: dict[str, int] = field(default_factory=dict)  # rows for each reason
    removed: int = 0  # posts stored earlier
    notices: int = 0
    notes: list[str] = field(default_factory=list)  # what was assumed

    @property
    def repeated(self) -> int:
        return self.read - self.new - self.deleted - sum(self.quarantined.values())

    def __str__(self) -> str:
        if self.refused:
            return f"{printable(self.path)}: refused: {self.refused}"
        reasons = ", ".join(f"{reason}: {rows}" for reason, rows in sorted(self.quarantined.items()))
        counts = [
            f"read {self.read}, new {self.new}, repeated {self.repeated}",
            f"quarantined {sum(self.quarantined.values())}" + (f" ({reasons})" if reasons else ""),
        ]
        rare = {
            "deleted, edited, forgotten or expired": self.deleted,
            "notices": self.notices,
            "stored posts removed": self.removed,
        }
        counts += [f"{name} {count}" for name, count in rare.items() if count]
        return f"{printable(self.path)}: " + "; ".join([", ".join(counts), *self.notes])


def printable(path: Path) -> str:
    """A path as text, even if its name is in another encoding than the system's."""
    return str(path).encode(errors="surrogateescape").decode(errors="replace")
