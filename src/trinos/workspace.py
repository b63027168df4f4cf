"""Where a workspace keeps each of its files."""

from dataclasses import dataclass
from pathlib import Path

from trinos.errors import TrinosError
from trinos.permissions import make_private


@dataclass(frozen=True)
class Workspace:
    home: Path

    def create(self) -> None:
        """Make the folder if it is missing, for its owner alone: it holds other people's words."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._refuse_foreign_folders()
            places = [getattr(self, name) for name, kind in vars(Workspace).items() if type(kind) is property]
            make_private(self.home, [*places, self.lock("run")])
        except OSError as error:
            raise TrinosError(
                f"{self.home}: cannot be a workspace ({error.strerror}). Name another folder with --home."
            ) from error

    def _refuse_foreign_folders(self) -> None:
        """Trinos empties or replaces these, so they must be of its own making."""
        for folder in (self.work, self.scratch, self.releases, self.models, self.public):
            if any(folder.glob("*")) and not (self.warehouse.exists() or self.lock("run").parent.exists()):
                raise TrinosError(
                    f"{self.home}: cannot be a workspace, because Trinos would overwrite the folder "
                    f"{folder.name} in it. Name a new folder with --home."
                )

    @property
    def settings(self) -> Path:
        return self.home / "trinos.toml"

    @property
    def warehouse(self) -> Path:
        return self.home / "warehouse.duckdb"

    @property
    def work(self) -> Path:
        return self.home / "work"

    @property
    def term_counts(self) -> Path:
        return self.work / "term_counts.npz"

    @property
    def topic_model(self) -> Path:
        return self.work / "topic_model.npz"

    @property
    def results(self) -> Path:
        return self.home / "results.duckdb"

    @property
    def public(self) -> Path:
        return self.home / "public"

    @property
    def report(self) -> Path:
        return self.public / "report.html"

    @property
    def review(self) -> Path:
        return self.home / "review.html"

    @property
    def releases(self) -> Path:
        return self.home / "releases"

    @property
    def models(self) -> Path:
        return self.home / "models"

    @property
    def pseudonym_key(self) -> Path:
        return self.home / "pseudonym.key"

    @property
    def scratch(self) -> Path:
        return self.home / "scratch"

    @property
    def polarity_model(self) -> Path:
        return self.models / "polarity.npz"

    @property
    def topic_models(self) -> Path:
        return self.models / "topics"

    def topic_model_of(self, run_id: int) -> Path:
        return self.topic_models / f"{run_id}.npz"

    @property
    def inbox(self) -> Path:
        return self.home / "inbox"

    @property
    def prefect(self) -> Path:
        return self.home / "prefect"

    @property
    def prefect_log(self) -> Path:
        return self.prefect / "errors.log"

    @property
    def prefect_login(self) -> Path:
        return self.prefect / "login"

    @property
    def prefect_address(self) -> Path:
        return self.prefect / "address"

    @property
    def spool(self) -> Path:
        return self.home / "spool"

    @property
    def spending(self) -> Path:
        return self.home / "spending"

    def lock(self, name: str) -> Path:
        return self.home / "locks" / f"{name}.lock"
