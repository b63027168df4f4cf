"""Runs a command as a user would, and measures it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TRINOS = Path(sys.executable).with_name("trinos")

# A child's peak memory starts from its parent's, so each command gets a parent that holds nothing.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # The peak of its largest process.

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s{self.megabytes:7,} MB"


def measure(*command: object, stdin: Path = Path(os.devnull), **environment: str) -> Cost:
    with stdin.open("rb") as lines:
        words = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)]
        ended = subprocess.run(words, env=os.environ | environment, stdin=lines, capture_output=True)
    if ended.returncode:
        sys.exit(f"{command} failed:\n{ended.stderr.decode()}")
    seconds, peak = ended.stdout.split()
    return Cost(float(seconds), int(peak) >> (20 if sys.platform == "darwin" else 10))
