"""Whole commands, as a user runs them, on posts from large_corpus.py. Elapsed time and peak memory.

    python benchmarks/job.py DATA_DIR PART [POSTS…]

peer      `trinos run` on 100,000 posts beside usual_script.py. The peer is stopped at 21 times our time,
          or at PEER_RATIO times if that variable is set.
scale     a cold `trinos run` at each size (10,000 to 1,000,000 by default), then a night that adds 1%
threads   a cold run with one thread and with two (100,000 posts by default)
commands  every other command at each size (10,000 and 100,000 by default), and the light ones beside
          `python -c "import duckdb"`

Kernels are compiled beforehand, as they are after the first run of an install.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands import TRINOS, Cost, measure
from large_corpus import read_texts, write_posts


def cold_run(data: Path, folder: Path, posts: int, threads: int = 2) -> tuple[Path, Cost]:
    home, file = folder / f"home_{posts}_{threads}", folder / f"{posts}.csv"
    cost = measure(TRINOS, "run", write_posts(data, file, posts), "--home", home, TRINOS_THREADS=str(threads))
    print(f"{posts:>12,} posts, cold, {threads} threads {cost}", flush=True)
    return home, cost


def peer(data: Path, folder: Path, sizes: list[int]) -> None:
    [posts] = sizes or [100_000]
    home, ours = cold_run(data, folder, posts)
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
    print("Ours, on held-out posts:", flush=True)
    by_k = (
        "select k, round(avg(npmi), 3) as npmi, bool_or(chosen) as chosen from k_sweep group by k order by k"
    )
    subprocess.run([TRINOS, "sql", by_k, "--home", home], check=True)


def scale(data: Path, folder: Path, sizes: list[int]) -> None:
    for posts in sizes or [10_000, 100_000, 1_000_000]:
        home, cold = cold_run(data, folder, posts)
        night = measure(
            TRINOS, "run", write_posts(data, folder / "more.csv", posts // 100, posts), "--home", home
        )
        print(f"{'then 1% more':>35} {night}  {cold.seconds / night.seconds:.1f} times as fast", flush=True)


def threads(data: Path, folder: Path, sizes: list[int]) -> None:
    for posts in sizes or [100_000]:
        one, two = (cold_run(data, folder, posts, count)[1].seconds for count in (1, 2))
        print(f"Two threads are {one / two:.2f} times as fast")


def commands(data: Path, folder: Path, sizes: list[int]) -> None:
    floor = min(measure(sys.executable, "-c", "import duckdb") for _ in range(7))
    print(f"{'import duckdb':28}{floor}")
    lines = folder / "lines.txt"
    lines.write_text("\n".join(read_texts(data)), encoding="utf-8")
    for posts in sizes or [10_000, 100_000]:
        home = {"TRINOS_HOME": str(cold_run(data, folder, posts)[0])}
        for words in (["--help"], ["status"], ["sql", "from city_month_polarity"], ["topics", "list"]):
            cost = min(measure(TRINOS, *words, **home) for _ in range(7))
            print(f"  {' '.join(words)[:25]:26}{cost}  {cost.seconds / floor.seconds:.1f} times the import")
        heavier = {
            "run, nothing new": ["run"],
            "ingest": ["ingest", folder / f"{posts}.csv", "--home", folder / f"ingest_{posts}"],
            "similar": ["similar", "vacuna"],
            "similar --posts": ["similar", "vacuna", "--posts"],
            "topics export": ["topics", "export", "--out", folder / f"export_{posts}"],
            "topics compare": ["topics", "compare"],
            "labels sample": ["labels", "sample", "--out", folder / f"sample_{posts}.xlsx"],
            "labels add, 4,802": ["labels", "add", data / "labelled/tass2020_train.tsv"],
            "classify, 67,987": ["classify"],
        }
        for name, words in heavier.items():
            print(f"  {name:26}{measure(TRINOS, *words, stdin=lines, **home)}", flush=True)


def main(data: Path, part: str, sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(TRINOS, "demo", "--home", Path(folder, "demo"))
        {"peer": peer, "scale": scale, "threads": threads, "commands": commands}[part](
            data, Path(folder), sizes
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], list(map(int, sys.argv[3:])))
