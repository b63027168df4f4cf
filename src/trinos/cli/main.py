"""The `trinos` command."""

import io
import logging
import sys

import duckdb
import typer

from trinos.cli import (
    backup,
    classify,
    collect,
    forget,
    ingest,
    labels,
    run,
    serve,
    similar,
    sql,
    status,
    topics,
)
from trinos.errors import TrinosError
from trinos.file_faults import explain_file_faults
from trinos.progress import log

app = typer.Typer(
    help="What Colombian cities talk about on X and how they feel, month by month.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    run.demo,
    run.run,
    ingest.ingest,
    collect.stream,
    collect.backfill,
    collect.compliance,
    serve.serve,
    sql.sql,
    status.status,
    backup.backup,
    classify.classify,
    similar.similar,
    forget.forget,
):
    app.command()(command)
app.add_typer(labels.labels, name="labels")
app.add_typer(topics.topics, name="topics")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal shows its locale's encoding; whatever reads a pipe gets the same bytes anywhere.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        with explain_file_faults():
            app()
    except (TrinosError, OSError, duckdb.OperationalError) as error:
        sys.exit(f"Error: {error}")
