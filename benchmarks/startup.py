"""Where the seconds of `trinos demo` go, and those of the small runs that follow it.

Run as `python benchmarks/startup.py`; it needs no data. Its columns are four commands in turn: the first
demo after installing, with nothing compiled; a demo in another workspace; a run there that adds 1% more
posts; and one with nothing new. The steps add up to the wall time. Imports and compilation happen inside
them, and the server works beside them.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

COMMANDS = {
    "first": "demo --home first",
    "later": "demo --home later",
    "night": "run --home later more.csv",
    "no news": "run --home later",
}


class Clock:
    """Gives each moment to the innermost step that is running."""

    def __init__(self, start):
        self.seconds, self._steps, self._last = Counter(), ["Python and the command line"], start

    def settle(self):
        self.seconds[self._steps[-1]] += (now := time.time()) - self._last
        self._last = now

    @contextmanager
    def step(self, name):
        self.settle()
        self._steps.append(name)
        try:
            yield
        finally:
            self.settle()
            self._steps.pop()

    def time(self, owner, attribute, name):
        setattr(owner, attribute, self.step(name)(getattr(owner, attribute)))


def compilation():
    """Numba's own record. A kernel that came from its cache, or that another calls, has none."""
    modules = [module for name, module in sys.modules.items() if name.startswith("trinos.")]
    kernels = {value for module in modules for value in vars(module).values() if hasattr(value, "py_func")}
    records = [record for kernel in kernels for record in kernel.get_metadata().values() if record]
    return sum(record["timers"].get("compiler_lock", 0) for record in records)


def observe(start, arguments):
    """In the measured process: run the real command with a clock on its parts."""
    from trinos.cli import main, prefect_api

    clock, boot, rest = Clock(start), prefect_api._while_booting, prefect_api._send_the_rest
    asides = {}

    def booting(api, login, steps):
        import httpx
        from prefect import Flow, Task

        with clock.step("Warming up, while the server boots"):
            boot(api, login, steps)
        with clock.step("Waiting for the server"):
            httpx.get(f"{api}/health", timeout=None, trust_env=False)

        def call(task, *arguments, plain=Task.__call__):
            clock.time(task, "fn", task.name)
            with clock.step("Prefect, around the tasks"):
                return plain(task, *arguments)

        Task.__call__ = call
        clock.time(Flow, "__call__", "Flows: imports left, records")

    def ending():
        asides["of which compilation"] = compilation()
        clock.settle()
        clock._steps = ["Stopping the server, and exit"]
        rest()

    clock.time(prefect_api, "configured_api", "Importing Prefect")
    prefect_api._while_booting, prefect_api._send_the_rest = booting, ending
    main.app(arguments, standalone_mode=False)
    clock.settle()
    user, system, *server, _ = os.times()
    asides |= {"CPU of the command": user + system, "CPU of the server": sum(server)}
    Path("seconds.json").write_text(json.dumps([clock.seconds, asides]))


def measure(command, folder):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PREFECT_", "TRINOS_"))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    environment["PREFECT_PROFILES_PATH"] = os.devnull
    start = time.time()
    program = [sys.executable, "-X", "importtime", Path(__file__).resolve(), "--observe", str(start)]
    program += command.split()
    done = subprocess.run(program, cwd=folder, env=environment, capture_output=True, text=True)
    wall = time.time() - start
    if done.returncode:
        sys.exit(done.stderr[-2000:])
    steps, asides = json.loads((folder / "seconds.json").read_text())
    steps["Stopping the server, and exit"] += wall - sum(steps.values())
    own = [line.split()[2] for line in done.stderr.splitlines() if line.startswith("import time:")][1:]
    return steps, {"wall": wall, "of which imports": sum(map(int, own)) / 1e6} | asides


def breakdown(folder):
    columns, os.environ["NUMBA_CACHE_DIR"] = [], str(folder / "numba")
    for command in COMMANDS.values():
        if "more.csv" in command:
            header, *rows = (folder / "later" / "invented_posts.csv").read_bytes().splitlines(keepends=True)
            (folder / "more.csv").write_bytes(header + b"".join(b"more-" + row for row in rows[::100]))
        columns.append(measure(command, folder))
    print(f"{'seconds':36}", *(f"{name:>8}" for name in COMMANDS))
    for part in zip(*columns, strict=True):
        for name in part[0]:
            print(f"{name:36}", *(f"{column.get(name, 0):8.1f}" for column in part))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--observe"]:
        observe(float(sys.argv[2]), sys.argv[3:])
    else:
        with TemporaryDirectory() as temporary:
            breakdown(Path(temporary))
