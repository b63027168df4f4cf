"""`trinos forget`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError
from trinos.workspace import Workspace

if TYPE_CHECKING:
    from trinos.erasure.requests import Forgotten

_CAUSES = {
    "post": "named",
    "author": "by the author",
    "copy": "as copies",
    "retweet": "as retweets",
    "age": "by age",
}
_SOURCES_SHOWN = 10


def forget(
    post: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A post's id or address. May be repeated.")
    ] = None,
    author: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A handle, profile address, numeric id or pseudonym. May be repeated."
        ),
    ] = None,
    retention: Annotated[
        int | None,
        typer.Option(
            metavar="DAYS", min=1, help="Apply retention_days now. Repeat its value here to confirm it."
        ),
    ] = None,
    no_run: Annotated[
        bool,
        typer.Option("--no-run", help="Leave no results until the next run, in place of publishing again."),
    ] = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Erase posts or authors from every file of the workspace, for good, and publish again without them.

    Example: trinos forget --post 1400000000000000001 --author @handle
    """
    if not (post or author or retention):
        raise typer.BadParameter("say what to erase, with --post or --author.")
    from filelock import FileLock

    from trinos.erasure import requests
    from trinos.erasure.finishing import finish_erasure, withdraw_results
    from trinos.erasure.spooled import drain_spool
    from trinos.releases import current_release
    from trinos.settings import load_settings

    workspace = Workspace(home.absolute())
    if not workspace.warehouse.exists():
        raise TrinosError(f"{home} has no posts. Name the workspace with --home.")
    days = load_settings(workspace).retention_days
    if retention and retention != days:
        raise TrinosError(
            f"--retention {retention} does not repeat the setting retention_days, which is {days}, "
            f"so nothing was erased. Set it in {workspace.settings}."
        )
    with FileLock(workspace.lock("forget")):
        drain_spool(workspace)
        forgotten = requests.forget(workspace, post or [], author or [], retention or 0)
        typer.echo(_describe(forgotten))
        withdraw_results(workspace)
        withdrawn = current_release(workspace) is not None and not workspace.results.exists()
        failure = None
        try:
            if withdrawn and forgotten.remaining and not no_run:
                _publish(workspace)
        except TrinosError as error:
            failure = error
        finally:
            finish_erasure(workspace)
    if withdrawn:
        published = workspace.results.exists()
        typer.echo(
            "The results were published again." if published else "There are no results until the next run."
        )
    typer.echo(_out_of_reach(forgotten, workspace))
    if failure:
        raise TrinosError(f"The erasure is complete, but publishing again failed. {failure}")
    if not (any(forgotten.posts.values()) or forgotten.labels):
        raise TrinosError("Nothing matched.")


def _publish(workspace: Workspace) -> None:
    from trinos.cli.prefect_api import prefect_api
    from trinos.cli.warm_up import warm_up

    with prefect_api(workspace, meanwhile=warm_up(workspace)):
        from trinos.flows.nightly import nightly

        nightly(workspace.home)


def _describe(forgotten: "Forgotten") -> str:
    total = sum(forgotten.posts.values())
    causes = [
        f"{forgotten.posts[cause]:,} {name}" for cause, name in _CAUSES.items() if forgotten.posts.get(cause)
    ]
    posts = _counted(total, "post") + (f" ({', '.join(causes)})" if causes[1:] else "")
    labels = f" and {_counted(forgotten.labels, 'label')}" if forgotten.labels else ""
    return "\n".join([f"Erased {posts}{labels}.", *dict.fromkeys(forgotten.notes)])


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _out_of_reach(forgotten: "Forgotten", workspace: Workspace) -> str:
    sources = [file for file in forgotten.sources if Path(file).exists()]
    more = len(sources) - _SOURCES_SHOWN
    return "\n".join(
        [
            "Trinos cannot reach these; erase them yourself:",
            "- backups of the workspace",
            "- copies already shared or exported: results, reports, label sheets and topic models",
            f"- your source files, also those in {workspace.inbox}" + (", such as:" if sources else ""),
            *(f"    {file}" for file in sources[:_SOURCES_SHOWN]),
            *([f"    and {more:,} more"] if more > 0 else []),
        ]
    )
