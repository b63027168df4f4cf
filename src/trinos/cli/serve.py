"""`trinos serve`."""

import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError
from trinos.workspace import Workspace


def serve(
    home: Home = DEFAULT_HOME,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 4200,
) -> None:
    """Run the Prefect server, its UI and the scheduled deployments, until stopped.

    Example: trinos serve --port 4300
    """
    from filelock import FileLock, Timeout

    from trinos.cli.local_server import new_login, next_message, start_server
    from trinos.cli.prefect_api import keep_local
    from trinos.settings import load_settings

    workspace = Workspace(home.absolute())
    load_settings(workspace)
    workspace.create()
    for folder in (workspace.inbox, workspace.prefect):
        folder.mkdir(mode=0o700, exist_ok=True)
    keep_local()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(workspace.lock("serve"), timeout=1))
        except Timeout:
            raise TrinosError(f"{home} is already being served. Stop that `trinos serve` first.") from None
        workspace.prefect_address.unlink(missing_ok=True)
        if not workspace.prefect_login.exists():
            _write_privately(workspace.prefect_login, new_login())
        login = workspace.prefect_login.read_text(encoding="utf-8").strip()

        typer.echo("Starting Prefect", err=True)
        server = stack.enter_context(start_server(workspace, port, login, deployments=True))
        _write_privately(workspace.prefect_address, server.api)
        stack.callback(workspace.prefect_address.unlink, missing_ok=True)
        try:
            streaming = next_message(workspace, server.process)
            # Output that is not a terminal usually ends up in a log.
            shown = f"{login} (kept in " if sys.stdout.isatty() else "(kept in "
            typer.echo(f"UI         {server.api.removesuffix('/api')}")
            typer.echo(f"Password   {shown}{workspace.prefect_login})")
            typer.echo(f"Inbox      {workspace.inbox}")
            typer.echo(f"Streaming  {streaming}")
            typer.echo("Serving the deployments. Stop with Ctrl-C.")
            next_message(workspace, server.process)
        except KeyboardInterrupt:
            typer.echo("Stopping", err=True)


def _write_privately(path: Path, line: str) -> None:
    fresh = path.with_suffix(".new")
    fresh.touch(mode=0o600)
    fresh.write_text(f"{line}\n", encoding="utf-8")
    fresh.replace(path)
