"""The commands that talk to X: `trinos stream`, `trinos backfill` and `trinos compliance`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError
from trinos.workspace import Workspace

if TYPE_CHECKING:
    from trinos.collection.loading import Origin

DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show the rule and the most it could cost, without contacting X.")
]


def stream(
    home: Home = DEFAULT_HOME,
    seconds: Annotated[
        int | None, typer.Option(min=1, max=10**9, metavar="N", help="Listen at once, for this long.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Collect posts from X as they are written, until stopped. X charges for each.

    The token comes from TRINOS_X_BEARER_TOKEN. The setting monthly_cap limits the spending.

    Example: trinos stream --seconds 60
    """
    from trinos.cli.prefect_api import prefect_api
    from trinos.collection.preview import preview_stream
    from trinos.settings import load_settings

    workspace = Workspace(home.absolute())
    preview = preview_stream(workspace, load_settings(workspace))
    if dry_run:
        typer.echo(preview)
        return
    _check_ready(workspace, "stream")
    with prefect_api(workspace):
        from trinos.flows.stream import stream as flow

        flow(workspace.home, seconds)


def _day_option(description: str) -> object:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=description)


def backfill(
    home: Home = DEFAULT_HOME,
    start: Annotated[datetime | None, _day_option("The first day. Without it, the stream's gaps.")] = None,
    end: Annotated[datetime | None, _day_option("The last day, included. Without it, up to now.")] = None,
    max_posts: Annotated[
        int | None, typer.Option(min=10, metavar="N", help="Buy no more posts than this.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Fetch past days, or the stream's gaps, through X's search. X charges for each post.

    It shares the stream's token and monthly cap. A second run goes on where the first stopped.

    Example: trinos backfill --start 2026-03-01 --end 2026-03-31 --max-posts 2000
    """
    from trinos.cli.prefect_api import prefect_api
    from trinos.collection.preview import preview_backfill
    from trinos.settings import load_settings

    workspace = Workspace(home.absolute())
    first, last = (day.date() if day else None for day in (start, end))
    preview = preview_backfill(workspace, load_settings(workspace), first, last, max_posts)
    if dry_run:
        typer.echo(preview)
        return
    _check_ready(workspace, "search")
    with prefect_api(workspace):
        from trinos.flows.backfill import backfill as flow

        flow(workspace.home, first, last, max_posts)


def compliance(
    home: Home = DEFAULT_HOME,
    imported: Annotated[
        bool, typer.Option("--imported", help="Also ask about the posts from files that have an exact X id.")
    ] = False,
    confirm: Annotated[
        str | None, typer.Option(metavar="CODE", help="Let a check that stopped at over 20% go ahead, once.")
    ] = None,
) -> None:
    """Ask X about the collected posts. Erase the deleted ones, and hide the protected or suspended.

    If any post changes, the results are published again.

    Example: trinos compliance --imported
    """
    from trinos.cli.prefect_api import prefect_api
    from trinos.collection.confirmation import confirmed_removal
    from trinos.settings import load_settings
    from trinos.warehouse import open_warehouse

    workspace = Workspace(home.absolute())
    load_settings(workspace)
    if not workspace.warehouse.exists():
        raise TrinosError(f"{home} has no posts to ask X about. Name another workspace with --home.")
    with open_warehouse(workspace) as db:
        if confirm is not None and not confirmed_removal(db, confirm):
            raise TrinosError("No stopped check has that code. `trinos status` shows any that is waiting.")
    _check_token(workspace)
    with prefect_api(workspace):
        from trinos.flows.compliance import compliance as flow

        state = flow(workspace.home, imported, confirm, return_state=True)
        state.result()
        if state.name == "Skipped":
            raise TrinosError(state.message)


def _check_ready(workspace: Workspace, origin: "Origin") -> None:
    """Fail now on what would otherwise cost the wait for Prefect."""
    from trinos.collection.loading import sole_collector

    _check_token(workspace)
    with sole_collector(workspace, origin):
        pass


def _check_token(workspace: Workspace) -> None:
    from trinos.cli.local_server import served_api
    from trinos.cli.prefect_api import configured_api
    from trinos.collection.token import checked_token, environment_token

    # Only a server that outlives this command can hold a Secret block.
    if environment_token() or not ((workspace.home.exists() and served_api(workspace)) or configured_api()):
        checked_token(environment_token())
