"""Runs a command as a user would, and measures it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

TRINOS = Path(sys.executable).with_name("trinos")


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # The peak of its largest process.

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s{self.megabytes:7,} MB"


def measure(*command: object, stdin: Path = Path(os.devnull), **environment: str) -> Cost:
    start = time.perf_counter()
    with stdin.open("rb") as lines:
        process = subprocess.Popen(
            list(map(str, command)),
            env=os.environ | environment,
            stdin=lines,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
    with process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{errors.decode()}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
