"""Loading files."""

from pathlib import Path

from prefect import flow

from trinos.sources.imports import FileReport, ImportOptions
from trinos.tasks.ingest import load_files


@flow
def ingest(home: Path, paths: list[Path], options: ImportOptions) -> list[FileReport]:
    """Load files and folders of posts into the warehouse.

    Args:
        home: The workspace folder, as an absolute path.
        paths: The files and folders.
        options: How to read them.
    """
    return load_files(home, paths, options)
