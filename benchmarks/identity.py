"""How many topic ids and names outlive a night that adds 5% more posts, and what that night costs.

    python benchmarks/identity.py DATA_DIR [FILE [SEED]]

FILE is colombia_text.txt (the default) or colombia_tweets.csv. A random 90% of its posts is run cold and
every topic is named. Then come a night with 5% more, a night with 5% more and an invented theme, and a full
sweep. Times are of the whole topic step, kernels compiled.
"""

import csv
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from prefect import Task

from trinos.flows.nightly import nightly
from trinos.results import open_results
from trinos.settings import load_settings
from trinos.sources.imports import ImportOptions
from trinos.sources.ingest import ingest_paths
from trinos.topic_names import name_topic
from trinos.topics import GibbsLda
from trinos.workspace import Workspace

THEME = ("volcán", "ceniza", "erupción", "cráter", "lava", "azufre", "fumarola", "magma", "albergue")
THEME_POSTS = 100


def read_texts(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)] if path.suffix == ".csv" else list(file)


def night(workspace: Workspace, texts: list[str], full_sweep: bool = False) -> dict[str, float]:
    """Load the texts and run the flow's steps, timing the topic step."""
    if texts:
        path = workspace.home / "posts.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = [(random.getrandbits(60), "2021-06-15T12:00:00Z", text) for text in texts]
            csv.writer(file).writerows([("id", "created_at", "text"), *rows])
        list(ingest_paths(workspace, [path], ImportOptions(), load_settings(workspace)))
    times = {}

    def call(task: Task, *arguments: object) -> None:
        wall, cpu = time.perf_counter(), time.process_time()
        task.fn(*arguments)
        if task.name == "train_topics":
            times.update(wall=time.perf_counter() - wall, cpu=time.process_time() - cpu)

    with patch.object(Task, "__call__", call):
        nightly.fn(workspace.home, full_sweep)
    return times


def topics(workspace: Workspace) -> dict[int, tuple[str, str, float]]:
    with open_results(workspace) as db:
        rows = db.execute("select topic_id, label, top_terms, npmi from topics").fetchall()
    return {row[0]: row[1:] for row in rows}


def main(data: str, name: str = "colombia_text.txt", seed: str = "0") -> None:
    random.seed(int(seed))
    texts = read_texts(Path(data, name))
    random.shuffle(texts)
    first = round(len(texts) / 1.1)
    step = round(first * 0.05)
    # Half of each is the theme's words, and half the start of a real post.
    planted = [" ".join(random.sample(THEME, 5) + text.split()[:5]) for text in texts[:THEME_POSTS]]
    GibbsLda(2, 5).fit_transform([[1, 2], [2, 1]])
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        cold = night(workspace, texts[:first])
        print(f"{first:,} cold: K {len(topics(workspace))}, {cold['wall']:.1f} s ({cold['cpu']:.1f} CPU)")
        for title, new, full_sweep in (
            ("5% more", texts[first : first + step], False),
            ("5% more and a theme", texts[first + step :] + planted, False),
            ("full sweep", [], True),
        ):
            before = topics(workspace)
            for topic_id in before:
                name_topic(workspace, topic_id, f"Named {topic_id}")
            times, after = night(workspace, new, full_sweep), topics(workspace)
            kept = before.keys() & after.keys()
            named = sum(after[topic_id][0] == f"Named {topic_id}" for topic_id in kept)
            npmi = [sum(row[2] for row in each.values()) / len(each) for each in (before, after)]
            print(
                f"{title}: K {len(after)}, {len(kept)} of {len(before)} ids, {named} names, "
                f"NPMI {npmi[0]:.3f} to {npmi[1]:.3f}, {times['wall']:.2f} s, "
                f"{cold['wall'] / times['wall']:.1f} times as fast ({cold['cpu'] / times['cpu']:.1f} by CPU)"
            )
            for topic_id, (_, terms, _) in after.items():
                if topic_id not in kept or len(set(terms.split(", ")) & set(THEME)) > 4:
                    print(f"    {'kept' if topic_id in kept else 'new'} {topic_id}: {terms}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
