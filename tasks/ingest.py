"""From users' files to the warehouse."""

from collections.abc import Iterable
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.errors import TrinosError
from trinos.inbox import ingest_inbox
from trinos.progress import log
from trinos.settings import load_settings
from trinos.sources.imports import FileReport, ImportOptions
from trinos.sources.ingest import ingest_paths
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def load_files(home: Path, paths: list[Path], options: ImportOptions) -> list[FileReport]:
    """Load each file that can be loaded, and say what became of its rows."""
    workspace = Workspace(home)
    return _logged(ingest_paths(workspace, paths, options, load_settings(workspace)))


@task(cache_policy=NO_CACHE)
def load_inbox(home: Path) -> None:
    """Load the inbox's new files. A refused one fails this run, and is then left alone until it changes."""
    if refused := [str(report) for report in _logged(ingest_inbox(Workspace(home))) if report.refused]:
        others = f" {len(refused) - 1} more were refused; see the log." if refused[1:] else ""
        raise TrinosError(f"{refused[0]} Replace the file, or load it with `trinos ingest`.{others}")


def _logged(reports: Iterable[FileReport]) -> list[FileReport]:
    done = []
    for report in reports:
        (log.error if report.refused else log.info)(str(report))
        done.append(report)
    return done
