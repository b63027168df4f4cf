"""`trinos run` and `trinos demo`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trinos.cli.ingest import Collection, Column, DayOrder, Zone, import_options
from trinos.cli.options import DEFAULT_HOME, Home, prepare_home
from trinos.errors import TrinosError
from trinos.workspace import Workspace

if TYPE_CHECKING:
    from trinos.sources.imports import ImportOptions


def run(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders of posts to load first.", readable=False)
    ] = None,
    home: Home = DEFAULT_HOME,
    collection: Collection = None,
    column: Column = None,
    day_order: DayOrder = None,
    zone: Zone = None,
    full_sweep: Annotated[
        bool, typer.Option("--full-sweep", help="Try every number of topics afresh, even if nothing is new.")
    ] = False,
) -> None:
    """Load any files given, retrain both models and publish the summaries.

    Example: trinos run tuits.csv
    """
    workspace = Workspace(home.absolute())
    if missing := [path for path in paths or [] if not path.exists()]:
        raise TrinosError(f"{missing[0]}: no such file or folder.")
    # Prefect records each name as text, and one in another encoding is not.
    if odd := [path for path in paths or [] if re.search(r"[\ud800-\udfff]", str(path))]:
        raise TrinosError(
            f"{odd[0]}: the name is not valid text. Rename it, or load it with `trinos ingest`."
        )
    if not paths and not workspace.warehouse.exists():
        raise TrinosError(f"{home} has no posts. Give a file, as in `trinos run tuits.csv`.")
    _run(workspace, paths or [], import_options(collection, column, day_order, zone), full_sweep)


def demo(
    # Deaf to TRINOS_HOME, which names the workspace of real posts.
    home: Annotated[
        Path, typer.Option(metavar="DIR", help="The demo's own workspace.", callback=prepare_home)
    ] = Path("trinos-demo"),
) -> None:
    """Run the whole pipeline on a generated sample of invented posts.

    Example: trinos demo
    """
    from trinos.demo import DEMO_COLLECTION
    from trinos.demo.sample import write_sample
    from trinos.sources.imports import ImportOptions

    workspace = Workspace(home.absolute())
    _run(workspace, [write_sample(workspace)], ImportOptions(collection=DEMO_COLLECTION))


def _run(workspace: Workspace, paths: list[Path], options: "ImportOptions", full_sweep: bool = False) -> None:
    from trinos.cli.closing import closing_summary
    from trinos.cli.prefect_api import prefect_api
    from trinos.cli.warm_up import warm_up
    from trinos.settings import load_settings

    load_settings(workspace)  # A mistake in them should not cost the wait for Prefect.
    with prefect_api(workspace, meanwhile=warm_up(workspace)):
        from trinos.flows.ingest import ingest
        from trinos.flows.nightly import nightly

        refused = [bool(report.refused) for report in ingest(workspace.home, paths, options)] if paths else []
        if refused and all(refused):
            raise TrinosError("No file could be loaded, so nothing was run.")
        nightly(workspace.home, full_sweep)
    typer.echo(closing_summary(workspace))
    if any(refused):
        raise TrinosError(f"The results leave out {sum(refused)} refused of {len(refused)} files; see above.")
