"""`trinos topics compare`."""

import math
from typing import Annotated

import typer

from trinos.cli.options import DEFAULT_HOME, Home
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.results import open_results
from trinos.sql import read_sql
from trinos.workspace import Workspace

_COLUMNS = {"npmi": ".3f", "c_v": ".3f", "diversity": ".0%", "perplexity": ".0f", "seconds": ".2f"}


def compare(
    k: Annotated[
        int | None, typer.Option("--k", min=2, max=500, help="Topics for each. Default: as published.")
    ] = None,
    home: Home = DEFAULT_HOME,
) -> None:
    """Fit every topic method to your posts, and print how each scores. Nothing is changed.

    Example: trinos topics compare --k 20
    """
    from trinos.released_terms import read_space, tally  # scikit-learn is slow to import.
    from trinos.settings import load_settings
    from trinos.topics.comparison import METHODS, Comparison

    workspace = Workspace(home)
    seed = load_settings(workspace).seed
    with open_results(workspace) as results:
        terms, _ = read_space(results)
        months, term_ids = results.sql(read_sql("released/distinct_posts")).to_arrow_table().columns
        [(published,)] = results.execute("select count(*) from topics").fetchall()
    comparison = Comparison(tally(term_ids, len(terms)), months.to_numpy(), seed)
    k, (n_posts, n_terms) = k or published, comparison.training.shape
    if k > min(n_posts, n_terms):
        raise TrinosError(
            f"{n_posts:,} posts and {n_terms:,} terms cannot hold {k} topics. Give a lower --k."
        )
    log.info(f"K = {k}, learning from {n_posts:,} posts and {n_terms:,} terms")
    print(f"{'method':12}", *(f"{column:>10}" for column in _COLUMNS))
    for name, method in METHODS.items():
        scores = zip(comparison.run(method, k, seed), _COLUMNS.values(), strict=True)
        cells = ["-" if math.isnan(score) else format(score, style) for score, style in scores]
        print(f"{name:12}", *(f"{cell:>10}" for cell in cells), flush=True)
