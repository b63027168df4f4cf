"""Loading JSON lines, beside a json.loads loop over the same file.

    python benchmarks/reading.py DATA_DIR [POSTS]

Each file repeats the records of one of DATA_DIR/exports with new ids, authors and texts. The loop only
parses and keeps nothing. Trinos also checks, hashes, finds repeats and stores. Each runs in a new process,
imports left out, and the best of three runs counts.
"""

import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from trinos.settings import Settings
from trinos.sources.ingest import ImportOptions, ingest_file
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


def parse_only(path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return sum(1 for line in file if json.loads(line))


def load(path: Path) -> int:
    with tempfile.TemporaryDirectory(dir=path.parent) as home:
        return ingest_file(Workspace(Path(home)), path, ImportOptions(), Settings()).new


def measure(work: str, path: Path) -> tuple[float, float, int, int]:
    wall, cpu = time.perf_counter(), time.process_time()
    posts = {"json.loads": parse_only, "trinos": load}[work](path)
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
            for work in ("json.loads", "trinos"):
                wall, cpu, megabytes, done = min(pool.submit(measure, work, path).result() for _ in range(3))
                assert done == posts
                seconds[work] = wall
                print(
                    f"  {work:<11}{wall:6.2f} s{cpu:7.2f} s of CPU{posts / wall:10,.0f} a second{megabytes:6} MB"
                )
            print(f"  ratio {seconds['json.loads'] / seconds['trinos']:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 300_000)
