"""From users' files to the warehouse."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from trinos.progress import log
from trinos.settings import load_settings
from trinos.sources.imports import FileReport, ImportOptions
from trinos.sources.ingest import ingest_paths
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def load_files(home: Path, paths: list[Path], options: ImportOptions) -> list[FileReport]:
    """Load each file that can be loaded, and say what became of its rows."""
    workspace = Workspace(home)
    reports = []
    for report in ingest_paths(workspace, paths, options, load_settings(workspace)):
        (log.error if report.refused else log.info)(str(report))
        reports.append(report)
    return reports
