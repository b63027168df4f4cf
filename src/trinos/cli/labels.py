"""trinos labels"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError
from trinos.workspace import Workspace

if TYPE_CHECKING:
    from trinos.labels.reading import LabelFile
    from trinos.labels.storage import Stored

labels = typer.Typer(
    help="Teach the polarity classifier, and calibrate its shares.\n\nExample: trinos labels sample",
    no_args_is_help=True,
)


@labels.command()
def add(
    paths: Annotated[
        list[Path], typer.Argument(help="TASS XML or TSV, tables of text and label, or sheets.")
    ],
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=NAME", help="The column that holds text or label.")
    ] = None,
    code: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE=LABEL", help="What a code means: negative, neutral, positive or skip."),
    ] = None,
    home: Home = DEFAULT_HOME,
) -> None:
    """Store labels and retrain. If any file is refused, nothing is stored.

    Example: trinos labels add opiniones.csv --code 0=negative --code 1=positive
    """
    from trinos.labels.codes import parse_codes
    from trinos.labels.reading import read_labels
    from trinos.labels.storage import store_files

    columns, codes = _pairs("--column", column), parse_codes(_pairs("--code", code))
    if not columns.keys() <= {"text", "label"}:
        raise TrinosError("--column takes text=NAME or label=NAME.")
    files = [read_labels(path, columns, codes) for path in paths]
    workspace = Workspace(home)
    for found, outcome in zip(files, store_files(workspace, files), strict=True):
        typer.echo(_describe(found, outcome))
    _retrain(workspace)


@labels.command()
def remove(
    path: Annotated[Path, typer.Argument(help="A file that was added. It need not exist any more.")],
    home: Home = DEFAULT_HOME,
) -> None:
    """Take back the labels that came from a file, and retrain.

    Example: trinos labels remove opiniones.csv
    """
    from trinos.labels.storage import remove_labels
    from trinos.warehouse import open_warehouse

    workspace = Workspace(home)
    if not workspace.warehouse.exists():
        raise TrinosError(f"{home} holds no labels. Name the workspace with --home.")
    with open_warehouse(workspace) as db:
        typer.echo(f"{path}: {remove_labels(db, path):,} labels removed.")
    _retrain(workspace)


@labels.command()
def sample(
    size: Annotated[int, typer.Option("--size", "-n", min=1, max=100_000, help="Posts to draw.")] = 500,
    out: Annotated[Path, typer.Option("--out", "-o", help="A new .xlsx or .csv file.")] = Path("sample.xlsx"),
    home: Home = DEFAULT_HOME,
) -> None:
    """Draw a random sample of your analysed posts into a sheet to label. Only such a sample calibrates.

    Example: trinos labels sample --size 500 --out sample.xlsx
    """
    from trinos.labels.sampling import write_sample

    drawn = write_sample(Workspace(home), out, size)
    typer.echo(
        f"{out}: {drawn:,} posts. Label them from the top as negative, neutral or positive, skipping none; "
        "you may stop at any row. Then give the sheet to `trinos labels add`."
    )


def _pairs(option: str, values: list[str] | None) -> dict[str, str]:
    pairs = [value.partition("=") for value in values or []]
    if not all(left and right for left, _, right in pairs):
        raise TrinosError(f"{option} takes two parts with = between them. See `trinos labels add --help`.")
    return {left: right for left, _, right in pairs}


def _describe(found: "LabelFile", stored: "Stored") -> str:
    classes = ", ".join(f"{count:,} {label}" for label, count in sorted(Counter(found.labels).items()))
    lines = ", ".join(map(str, found.unreadable_lines[:5]))
    notes = {
        "replacing earlier labels": stored.replaced,
        "without a label": found.unlabelled,
        "left out, as not among this workspace's drawn posts": stored.strangers,
        "left out, as the words of erased posts": stored.erased,
        f"left out, as unreadable or empty (first at line {lines})": len(found.unreadable_lines),
    }
    remarks = "".join(f"; {count:,} {note}" for note, count in notes.items() if count)
    return f"{found.path}: {len(found.labels):,} labels ({classes}), {stored.new:,} new{remarks}."


def _retrain(workspace: Workspace) -> None:
    from trinos.labels.retraining import STARTER, retrain
    from trinos.polarity.evaluation import scores

    trained = retrain(workspace)
    typer.echo(f"The classifier now learns from the starter data and {trained.used.sum():,} of your labels.")
    for file, count in Counter(trained.labels["file"].filter(~trained.used).to_pylist()).items():
        typer.echo(
            f"{count:,} labels from {file} made it worse on held-out labels, as a few can by chance. "
            "They are kept, and tried again with the next ones; if they are wrong, "
            "take them back with `trinos labels remove`."
        )
    for name, measured in trained.measurements().items():
        if name != STARTER:
            overall = scores(*measured).to_pylist()[-1]
            typer.echo(
                f"On {name} ({overall['posts']:,}, held out): "
                f"macro-F1 {overall['f1']:.3f}, accuracy {overall['accuracy']:.3f}."
            )
