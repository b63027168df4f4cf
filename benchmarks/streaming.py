"""Whether the collector keeps up with a stream 20 times as fast as X's limit, in flat memory.

    python benchmarks/streaming.py DATA_DIR [--rate 5000] [--seconds 60]

The tests' stand-in for X sends the texts of DATA_DIR/colombia_text.txt over loopback, from a process
of its own. A rate of 0 sends as fast as the collector reads. Memory is read from /proc, so on Linux.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import statistics
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from trinos.collection.api import Api
from trinos.collection.streaming import stream_posts
from trinos.settings import Settings
from trinos.warehouse import open_warehouse
from trinos.workspace import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from x_server import PLACE, TOKEN, XServer, message, x_post

# Posts in one write to the socket.
CHUNK = 10


def serve(texts, rate, seconds, pipe):
    """Send for this long, then report how many posts went and how far behind schedule it ever fell."""

    def script():
        start, sent, behind = time.monotonic(), 0, 0.0
        cycle = itertools.cycle(texts)
        while (elapsed := time.monotonic() - start) < seconds:
            if rate:
                behind = max(behind, elapsed - sent / rate)
                yield max(0.0, sent / rate - elapsed)
            messages = (message(x_post(text=next(cycle)), includes={"places": [PLACE]}) for _ in range(CHUNK))
            yield "".join(json.dumps(each) + "\r\n" for each in messages).encode()
            sent += CHUNK
        pipe.send((sent, behind))

    with XServer() as x:
        x.scripts = [script()]
        pipe.send(x.url)
        pipe.recv()


def watch(workspace, samples, done):
    """Each half second: resident megabytes, and the age of the oldest segment that is not yet loaded."""
    first_seen = {}
    while not done.wait(0.5):
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        now = time.monotonic()
        first_seen = {path: first_seen.get(path, now) for path in workspace.spool.glob("stream/*.jsonl")}
        samples.append(
            (pages * os.sysconf("SC_PAGE_SIZE") / 1e6, now - min(first_seen.values(), default=now))
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rate", type=int, default=5000)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    texts = (options.data / "colombia_text.txt").read_text(encoding="utf-8").split("\n")
    pipe, far_end = multiprocessing.Pipe()
    arguments = [text for text in texts if text.strip()], options.rate, options.seconds, far_end
    multiprocessing.get_context("spawn").Process(target=serve, args=arguments, daemon=True).start()
    api, samples, done = Api(pipe.recv(), SecretStr(TOKEN)), [], threading.Event()
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        threading.Thread(target=watch, args=(workspace, samples, done), daemon=True).start()
        cpu, start = time.process_time(), time.monotonic()
        stream_posts(workspace, Settings(monthly_cap=10**13), api, options.seconds + 2)
        cpu, elapsed = time.process_time() - cpu, time.monotonic() - start
        done.set()
        with open_warehouse(workspace) as db:
            [(rows, distinct)] = db.sql("select count(*), count(distinct post_key) from posts").fetchall()
    sent, behind = pipe.recv()
    pipe.send("stop")
    quarters = [samples[len(samples) * at // 4 : len(samples) * (at + 1) // 4] for at in range(4)]
    print(f"sent      {sent:,} posts, {sent / options.seconds:,.0f} a second, at most {behind:.2f} s late")
    print(f"stored    {rows:,} rows, {distinct:,} distinct, all within {elapsed:.1f} s of the start")
    print(f"spooled   for at most {max(age for _, age in samples):.1f} s")
    print(f"processor {cpu / elapsed:.2f} cores")
    for name, summary in (("median", statistics.median), ("peak", max)):
        sizes = ", ".join(f"{summary(size for size, _ in quarter):.0f}" for quarter in quarters)
        print(f"memory    {sizes} MB: the {name} of each quarter")
    if not sent == rows == distinct:
        sys.exit("Posts were lost or repeated.")


if __name__ == "__main__":
    main()
