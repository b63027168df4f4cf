"""Whole commands, as a user runs them, on posts from large_corpus.py. Elapsed time and peak memory.

    python benchmarks/job.py DATA_DIR [PART[=POSTS,POSTS…] …]

threads   a cold `trinos run` with one thread and with two; 100,000 posts
peer      that run beside usual_script.py, which is stopped at 21 times our time, or at PEER_RATIO times
scale     a cold run, then a night that adds 1%; 10,000 to 10 million posts
commands  each step of another night, each reader and every other command; 10,000 and a million posts

With none named, all run. Kernels are compiled beforehand, as they are after the first run of an install.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import startup
from commands import TRINOS, Cost, measure
from large_corpus import read_texts, write_formats, write_posts


@cache
def cold_run(data: Path, folder: Path, posts: int, threads: int) -> tuple[Path, Cost]:
    home, file = folder / f"home_{posts}_{threads}", folder / f"{posts}.csv"
    cost = measure(TRINOS, "run", write_posts(data, file, posts), "--home", home, TRINOS_THREADS=str(threads))
    print(f"{posts:>12,} posts, cold, {threads} threads {cost}")
    return home, cost


def peer(data: Path, folder: Path, posts: int) -> None:
    home, ours = cold_run(data, folder, posts, 2)
    command = [sys.executable, Path(__file__).with_name("usual_script.py"), folder / f"{posts}.csv", folder]
    start = time.perf_counter()
    with subprocess.Popen(command, start_new_session=True) as process:
        patience = float(os.environ.get("PEER_RATIO", 21)) * ours.seconds
        try:
            ending = f"ended with status {process.wait(patience)}"
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            ending = "was stopped"
    seconds = time.perf_counter() - start
    fits = [json.loads(line) for file in folder.glob("fits.jsonl") for line in file.read_text().splitlines()]
    print(f"The peer {ending} after {len(fits)} fits, at {seconds / ours.seconds:.1f} times our time")
    print("Its NPMI, on the posts that it learned from:", *(f"K={f['k']} {f['npmi']:.3f}" for f in fits))
    print("Ours, on held-out posts:")
    by_k = (
        "select k, round(avg(npmi), 3) as npmi, bool_or(chosen) as chosen from k_sweep group by k order by k"
    )
    subprocess.run([TRINOS, "sql", by_k, "--home", home], check=True)


def scale(data: Path, folder: Path, posts: int) -> None:
    home, cold = cold_run(data, folder, posts, 2)
    night = measure(
        TRINOS, "run", write_posts(data, folder / "more.csv", posts // 100, posts), "--home", home
    )
    print(f"{'then 1% more':>35} {night}  {cold.seconds / night.seconds:.1f} times as fast")


def threads(data: Path, folder: Path, posts: int) -> None:
    one, two = (cold_run(data, folder, posts, count)[1].seconds for count in (1, 2))
    print(f"Two threads are {one / two:.2f} times as fast")


def commands(data: Path, folder: Path, posts: int) -> None:
    home = cold_run(data, folder, posts, 2)[0]
    print(f"On {posts:,} posts")
    write_posts(data, folder / "more.csv", posts // 100, 2 * posts)
    for step, seconds in startup.measure(f"run more.csv --home {home.name}", folder)[0].items():
        print(f"  night: {step:36}{seconds:6.1f} s")

    floor = min(measure(sys.executable, "-c", "import duckdb") for _ in range(7))
    print(f"  {'import duckdb':26}{floor}")
    for words in (["--help"], ["status"], ["sql", "from city_month_polarity"], ["topics", "list"]):
        cost = min(measure(TRINOS, *words, TRINOS_HOME=str(home)) for _ in range(7))
        print(f"  {' '.join(words)[:25]:26}{cost}  {cost.seconds / floor.seconds:.1f} times the import")

    for name, file in write_formats(folder / f"{posts}.csv").items():
        print(f"  {f'ingest {name}':26}{measure(TRINOS, 'ingest', file, '--home', folder / 'read')}")
        shutil.rmtree(folder / "read")

    lines = folder / "lines.txt"
    lines.write_text("\n".join(read_texts(data)), encoding="utf-8")
    heavier = {
        "run, nothing new": ["run"],
        "similar": ["similar", "vacuna"],
        "similar --posts": ["similar", "vacuna", "--posts"],
        "topics export": ["topics", "export", "--out", folder / f"export_{posts}"],
        "topics compare": ["topics", "compare"],
        "labels sample": ["labels", "sample", "--out", folder / f"sample_{posts}.xlsx"],
        "labels add, 4,802": ["labels", "add", data / "labelled/tass2020_train.tsv"],
        "classify, 67,987": ["classify"],
        "backup": ["backup", folder / f"backup_{posts}"],
        "forget --author --no-run": ["forget", "--author", "u7", "--no-run"],
    }
    for name, words in heavier.items():
        print(f"  {name:26}{measure(TRINOS, *words, stdin=lines, TRINOS_HOME=str(home))}")


PARTS = {
    "threads": (threads, "100_000"),
    "peer": (peer, "100_000"),
    "scale": (scale, "10_000,100_000,1_000_000,10_000_000"),
    "commands": (commands, "10_000,1_000_000"),
}


def main(data: Path, parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for seed in ("0", "1"):  # The second run starts from the first's topics, which needs other kernels.
            measure(TRINOS, "demo", "--home", Path(folder, "demo"), TRINOS_SEED=seed)
        for name, _, sizes in (part.partition("=") for part in parts or PARTS):
            part, usual = PARTS[name]
            for posts in (sizes or usual).split(","):
                part(data, Path(folder), int(posts))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
