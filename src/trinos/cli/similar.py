"""`trinos similar`."""

from typing import Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError
from trinos.results import open_results
from trinos.workspace import Workspace


def similar(
    words: Annotated[list[str] | None, typer.Argument(help="A word, a phrase or a few words.")] = None,
    posts: Annotated[bool, typer.Option("--posts", help="List posts for the words, not terms.")] = False,
    post: Annotated[str | None, typer.Option(metavar="ID", help="List the posts nearest this one.")] = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, max=1000, help="How many to list.")] = 10,
    home: Home = DEFAULT_HOME,
) -> None:
    """List the terms or posts nearest in the LSA space, each after its cosine and a tab.

    Example: trinos similar vacunas --posts
    """
    if bool(words) == (post is not None):
        raise TrinosError("Give either words or --post ID, as in `trinos similar vacuna`.")
    typed = " ".join(words or [post or ""]).encode(errors="replace").decode()  # It may not be UTF-8.
    from trinos.neighbours import Neighbours  # scikit-learn is slow to import.
    from trinos.settings import load_settings

    workspace = Workspace(home)
    with open_results(workspace) as results:
        neighbours = Neighbours(results)
        if post is not None:
            rows = neighbours.posts(neighbours.terms_of_post(typed), count, leave_out=typed)
        else:
            query = neighbours.terms_of_text(typed, load_settings(workspace).stop_words)
            rows = (neighbours.posts if posts else neighbours.terms)(query, count)
    for cosine, *fields in rows:
        print(f"{cosine:.3f}", *map(_one_line, fields), sep="\t")


def _one_line(text: str) -> str:
    """A post may hold line breaks, tabs and terminal escapes."""
    return " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in text).split())
