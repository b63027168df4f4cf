"""`trinos status`."""

import json
from typing import Annotated, Any

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.sql import read_sql
from trinos.workspace import Workspace


def status(
    home: Home = DEFAULT_HOME,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object, for programs.")] = False,
) -> None:
    """Show the workspace at a glance.

    Example: trinos status --json
    """
    facts = _facts(Workspace(home))
    if as_json:
        typer.echo(json.dumps(facts, ensure_ascii=False))
        return
    span = f", from {facts['first_post'][:10]} to {facts['last_post'][:10]} (UTC)" if facts["posts"] else ""
    typer.echo(f"Workspace    {facts['home']}")
    typer.echo(f"Posts        {facts['posts']:,}{span}")
    if facts["hidden"]:
        typer.echo(f"Hidden       {facts['hidden']:,} of them, which X no longer shows")
    typer.echo(f"Quarantined  {facts['quarantined']:,}")
    typer.echo(f"Results      {facts['published_at'] or 'none; make them with `trinos run FILE`'}")
    if run := facts["last_run"]:
        typer.echo(f"Last run     {run['started_at']}, {run['status']}. {run['message'] or ''}".rstrip())
    for check in facts["stopped_checks"]:
        typer.echo(
            f"Compliance   stopped: it would erase {check['erased']:,} and hide {check['hidden']:,} "
            f"of {check['asked']:,} posts. To go ahead: trinos compliance --confirm {check['code']}"
        )


def _facts(workspace: Workspace) -> dict[str, Any]:
    from trinos.warehouse import open_warehouse

    home = {"home": str(workspace.home.absolute())}
    if not workspace.warehouse.exists():
        unknown = dict.fromkeys(["first_post", "last_post", "last_run", "published_at"])
        return {**home, "posts": 0, "hidden": 0, "quarantined": 0, "stopped_checks": [], **unknown}
    with open_warehouse(workspace) as db:
        row = db.sql(read_sql("status/status"))
        facts = home | dict(zip(row.columns, row.fetchall()[0], strict=True))
    # An erasure deletes the results, whether or not new ones follow.
    return facts if workspace.results.exists() else facts | {"published_at": None}
