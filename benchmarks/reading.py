"""Loading JSON lines, beside a json.loads loop over the same file.

    python benchmarks/reading.py DATA_DIR [POSTS]

Each file repeats the records of one of DATA_DIR/exports with new ids, authors and texts. Two comparisons:
reading alone (a bare loop that keeps nothing, against our fields in a scratch table), and a whole load (a
loop that also parses dates, hashes authors, drops repeats and stores eight columns, against `trinos ingest`).
Each runs in a new process, imports left out, and the better of two runs counts.
"""

import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pyarrow as pa

from trinos.database import connect
from trinos.settings import Settings
from trinos.sources.ingest import ImportOptions, ingest_file
from trinos.sources.parsing import limit_resources
from trinos.sources.staging import stage_file
from trinos.workspace import Workspace

SAMPLES = {"v1.1 stream": "v1_stream.jsonl", "v2 stream": "v2_stream_broken_line.jsonl"}


def write_lines(sample: Path, path: Path, posts: int) -> None:
    lines = sample.read_text(encoding="utf-8").splitlines()
    records: list[dict[str, Any]] = [json.loads(line) for line in lines if line.endswith("}")]
    texts = [record.get("data", record)["text"] for record in records]
    with path.open("w", encoding="utf-8") as file:
        for number, (record, text) in enumerate(islice(cycle(zip(records, texts, strict=True)), posts)):
            post_id, author = str(10**18 + 7919 * number + 1), str(10**6 + number // 4)
            if "data" in record:
                record["data"] |= {"id": post_id, "author_id": author, "text": f"{text} {number}"}
                record["includes"]["users"][0] |= {"id": author, "username": f"u{author}"}
            else:
                record |= {"id_str": post_id, "text": f"{text} {number}"}
                record["user"] |= {"id_str": author, "screen_name": f"u{author}"}
            file.write(json.dumps(record, separators=(",", ":")) + "\n")


def loop_reads(path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return sum(1 for line in file if json.loads(line))


def trinos_reads(path: Path) -> int:
    with connect() as db:
        limit_resources(db, Settings())
        stage_file(db, path, {})
        return db.execute("select count(text) from found").fetchall()[0][0]


def plain_post(record: dict[str, Any]) -> tuple[Any, ...]:
    if "data" in record:
        post, user = record["data"], record["includes"]["users"][0]
        ids, handle, moment = (
            (post["id"], user["id"]),
            user["username"],
            datetime.fromisoformat(post["created_at"]),
        )
    else:
        post, user = record, record["user"]
        ids, handle = (post["id_str"], user["id_str"]), user["screen_name"]
        moment = parsedate_to_datetime(post["created_at"])  # Faster than strptime.
    text = post.get("extended_tweet", {}).get("full_text", post["text"])
    hashes = (sha256(b"key" + name.encode()).hexdigest()[:16] for name in (ids[1], handle.lower()))
    return int(ids[0]), moment, text, post.get("lang"), text.startswith("RT @"), user.get("location"), *hashes


def loop_loads(path: Path) -> int:
    with tempfile.TemporaryDirectory(dir=path.parent) as home, connect(Path(home) / "loop.duckdb") as db:
        with path.open(encoding="utf-8") as file:
            posts = {post[0]: post for post in map(plain_post, map(json.loads, file))}
        db.register("parsed", pa.table(list(zip(*posts.values(), strict=True)), names=list("abcdefgh")))
        db.execute("create table posts as from parsed")
        return len(posts)


def trinos_loads(path: Path) -> int:
    with tempfile.TemporaryDirectory(dir=path.parent) as home:
        return ingest_file(Workspace(Path(home)), path, ImportOptions(), Settings()).new


def measure(work: Callable[[Path], int], path: Path) -> tuple[float, float, int, int]:
    pa.array([0])  # Arrow imports pandas on first use.
    wall, cpu = time.perf_counter(), time.process_time()
    posts = work(path)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return time.perf_counter() - wall, time.process_time() - cpu, megabytes, posts


def main(data: Path, posts: int) -> None:
    for name, sample in SAMPLES.items():
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
        ):
            path = Path(folder) / "posts.jsonl"
            write_lines(data / "exports" / sample, path, posts)
            print(f"{name}: {posts:,} posts, {path.stat().st_size >> 20:,} MB")
            seconds = {}
            for work in (loop_reads, trinos_reads, loop_loads, trinos_loads):
                wall, cpu, megabytes, done = min(pool.submit(measure, work, path).result() for _ in range(2))
                assert done == posts
                seconds[work] = wall
                print(f"  {work.__name__:<13}{wall:6.2f} s{cpu:7.2f} s of CPU{megabytes:6} MB", flush=True)
            for loop, ours in (
                (loop_reads, trinos_reads),
                (loop_loads, trinos_loads),
                (loop_reads, trinos_loads),
            ):
                print(f"  {loop.__name__} / {ours.__name__}: {seconds[loop] / seconds[ours]:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 300_000)
