"""kill -9, or a full disk, at a chosen point of a command.

A command's steps are its calls on files, which include reading each SQL file. A point is a step and a
delay, so it falls in its stage however slow the machine is, and short stages get their share.
"""

import mmap
import os
import resource
import signal
import struct
import sys
import time
from itertools import pairwise
from typing import NamedTuple

from faults.children import Child

# The function that names each stage. The innermost one counts.
STAGES = {
    "_create": "migration",
    "_migrate": "migration",
    "ingest_file": "ingest",
    "add": "labels add",
    "forget": "forget",
    "recorded_run": "run record",
    "clean_posts": "cleaning",
    "check_posts": "cleaning",
    "count_terms": "cleaning",
    "train_polarity": "training",
    "train_topics": "training",
    "summarise": "summaries",
    "find_trends": "summaries",
    "check_summaries": "summaries",
    "publish": "publish",
    "new_release": "switch",
}
_NAMES = ["elsewhere", *dict.fromkeys(STAGES.values())]
_EVENTS = {"open", "os.rename", "os.remove", "os.symlink", "os.mkdir", "fcntl.flock"}
_STEP = struct.Struct("Bd")


class Point(NamedTuple):
    step: int
    stage: str
    seconds: float  # until the next step


def points_of(workspace, *command):
    """Run it to the end."""
    child, log = _watched(workspace, command, None, None)
    child.wait().succeeded()
    pairs = enumerate(pairwise(_steps(log)))
    return [Point(step, stage, later - then) for step, ((stage, then), (_, later)) in pairs]


def kill(workspace, command, point, random):
    """The stage that it died in, or None if it ended first."""
    delay, (reached, signalling) = random.choice([0, 1, 1]) * random.random() * point.seconds, os.pipe()

    def announce():
        os.write(signalling, b".") if delay else signal.raise_signal(signal.SIGKILL)

    child, log = _watched(workspace, command, point.step, announce)
    os.close(signalling)
    if os.read(reached, 1):
        time.sleep(delay)
        os.kill(child.pid, signal.SIGKILL)
    os.close(reached)
    outcome = child.wait()
    assert outcome.code in (0, -signal.SIGKILL), outcome.output
    return _steps(log)[-1][0] if outcome.code else None


def fill_disk(workspace, command, point, random):
    """From this point no file may pass a size. The stage, or None if the command had room enough."""
    limit = (random.choice([0, 0, 5000, 300_000]),) * 2
    child, _ = _watched(
        workspace, command, point.step, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    if (outcome := child.wait()).code:
        assert "File too large" in outcome.explained().splitlines()[-1], outcome.output
        return point.stage
    return None


def _watched(workspace, command, chosen, action):
    log = mmap.mmap(-1, _STEP.size * 100_000)

    def note(event, _):
        if event in _EVENTS and (stage := _stage(sys._getframe())):
            log.write(_STEP.pack(_NAMES.index(stage), time.monotonic()))
            if log.tell() // _STEP.size - 1 == chosen:
                action()

    return Child(workspace, *command, prepare=lambda: sys.addaudithook(note)), log


def _steps(log):
    return [(_NAMES[stage], then) for stage, then in _STEP.iter_unpack(log) if then]


def _stage(frame):
    """None for what a library does by itself, such as an import."""
    calls = []
    while frame := frame.f_back:
        calls.append((frame.f_globals.get("__name__", "").partition(".")[0], frame.f_code.co_name))
    if (
        not any(package in ("trinos", "filelock") for package, _ in calls[:5])
        or ("importlib", "_find_and_load") in calls
    ):
        return None
    return next(
        (STAGES[name] for package, name in calls if package == "trinos" and name in STAGES), "elsewhere"
    )
