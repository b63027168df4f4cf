"""A small workspace of invented posts, what is about to be added to it, and how to compare two outcomes."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from labelling import invented, write_labels
from labelling import trinos as in_process
from topics.subjects import SUBJECTS, posts_on

from pipeline import configure, load_files, run, write_csv
from trinos.results import open_results
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

SETTINGS = "k_values = [3, 4]\nsweep_seeds = 1\nthreads = 1"
FIGURES = ("posts", "city_month_polarity", "city_month_topics", "topics", "topic_terms", "classifier_scores")


@dataclass
class Scene:
    first: Path  # posts
    second: Path  # more posts, some of them among the first
    labels: Path
    published: Workspace  # after a run on the first
    due: Workspace  # the same, with the second and the labels added


def make_scene(folder):
    subjects = list(SUBJECTS.values())
    posts = posts_on(subjects[:3], 50)
    first = write_csv(folder / "first.csv", posts)
    second = write_csv(folder / "second.csv", posts[:20] + posts_on(subjects[:3], 10, seed=1))
    labels = write_labels(folder / "labels.csv", invented(30))
    published = blank(folder / "published")
    load_files(published, first)
    due = copy(run(published), folder / "due")
    load_files(due, second)
    in_process(due, "labels", "add", labels)
    return Scene(first, second, labels, published, due)


def blank(home):
    configure(workspace := Workspace(home), SETTINGS)
    return workspace


def copy(workspace, home):
    shutil.rmtree(home, ignore_errors=True)
    return Workspace(shutil.copytree(workspace.home, home, symlinks=True))


def record(workspace):
    """The posts and labels that are stored, with any repeats."""
    with open_warehouse(workspace) as db:
        return (
            db.execute("select post_id, text from posts order by all").fetchall(),
            db.execute("select text, label from labels order by all").fetchall(),
            db.execute("select coalesce(sum(rows_read), 0) from imports").fetchall(),
        )


def figures(workspace):
    """What readers see, less the pseudonyms, which depend on the key. None before the first release."""
    if not workspace.results.exists():
        assert not workspace.report.exists() and not workspace.review.exists()
        return None
    assert (
        len({path.resolve().parent for path in (workspace.results, workspace.public, workspace.review)}) == 1
    )
    for page in (workspace.report, workspace.review):
        assert page.read_bytes().rstrip().endswith(b"</html>")
    with open_results(workspace) as db:
        select = "select columns(lambda name: name <> 'author')::varchar from {} order by all"
        tables = {name: db.execute(select.format(name)).fetchall() for name in FIGURES}
    return tables | {name: (workspace.public / f"{name}.csv").read_bytes() for name in FIGURES[1:]}
