"""Loading files and folders of posts into the warehouse."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from trinos.erasure.screening import prepare_screening
from trinos.errors import TrinosError
from trinos.file_faults import cause
from trinos.pseudonyms import load_key
from trinos.settings import Settings
from trinos.sources.files import READ_ERRORS, digest_file, list_files
from trinos.sources.imports import FileReport, ImportOptions, Origin
from trinos.sources.ledger import Source, cut_copy_report, earlier_report, merge_import, with_earlier_options
from trinos.sources.parsing import limit_resources, open_scratch, parse_file
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

__all__ = ["FileReport", "ImportOptions", "ingest_file", "ingest_paths"]


def ingest_paths(
    workspace: Workspace, paths: Sequence[Path], options: ImportOptions, settings: Settings
) -> Iterator[FileReport]:
    """Load each file, and each folder's files. One that is refused does not stop the others."""
    for path in paths:
        files = list(list_files(path)) if path.is_dir() else [path]
        if not files:
            yield FileReport(path, refused="the folder holds no table, JSON or tweets.js file.")
        for file in files:
            yield ingest_file(workspace, file, options, settings)


def ingest_file(
    workspace: Workspace, path: Path, options: ImportOptions, settings: Settings, origin: Origin = "file"
) -> FileReport:
    """Load one file, whole or not at all. Trouble with the workspace is raised, not reported."""
    if not path.is_file():
        return FileReport(path, refused="not a regular file." if path.exists() else "no such file or folder.")
    try:
        size = path.stat().st_size
        source = Source(path, size, digest_file(path, size), options, settings.timezone.key, origin)
    except OSError as error:
        return _unreadable(path, error)
    with open_warehouse(workspace) as warehouse:
        key = load_key(workspace, warehouse)
        prepare_screening(warehouse, key, settings)
        source = with_earlier_options(warehouse, source)
        if earlier := earlier_report(warehouse, source) or cut_copy_report(warehouse, source):
            return earlier
    with _explain_failures(path), open_scratch(workspace, origin, settings, key) as scratch:
        try:
            report = parse_file(scratch, path, source.options, settings)
        except TrinosError as error:
            return FileReport(path, refused=str(error))
        except (pa.ArrowException, duckdb.DataError, duckdb.NotImplementedException, *READ_ERRORS) as error:
            return _unreadable(path, error)
        with open_warehouse(workspace) as warehouse:
            limit_resources(warehouse, settings)
            prepare_screening(warehouse, key, settings)
            # Another command may have loaded the file meanwhile.
            return earlier_report(warehouse, source) or merge_import(warehouse, scratch, source, report)


@contextmanager
def _explain_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.IOException, duckdb.OutOfMemoryException, duckdb.TransactionException) as error:
        raise TrinosError(
            f"{path} was not loaded ({cause(error)}). Free some disk space or memory, and load it again."
        ) from error


def _unreadable(path: Path, error: BaseException) -> FileReport:
    return FileReport(path, refused=f"cannot be read ({getattr(error, 'strerror', None) or error}).")
