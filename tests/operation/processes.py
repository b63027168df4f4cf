"""Runs the installed commands as a user would, and looks at what they leave running."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

PATIENCE_SECONDS = 180


@contextmanager
def started(command, *arguments, cwd=None, **environment):
    """The command's process, with both outputs in one pipe. It knows nothing of the tester's Prefect.

    A command is one of this environment's, or an absolute path.
    """
    clean = {
        name: value for name, value in os.environ.items() if not name.startswith(("PREFECT_", "TRINOS_"))
    }
    with subprocess.Popen(
        [Path(sys.executable).parent / command, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        cwd=cwd,
        env=clean | {"PREFECT_PROFILES_PATH": os.devnull} | {k: str(v) for k, v in environment.items()},
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process):
    output = process.stdout.read()
    assert "Traceback" not in output, output
    return process.wait(), output


def command(*arguments, **options):
    with started(*arguments, **options) as process:
        return finish(process)


def read_until(process, words):
    output = ""
    while words not in output:
        line = process.stdout.readline()
        assert line, output
        output += line
    return output


def eventually(look):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def _parents():
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(process):
    parents, family = _parents(), {process.pid}
    while younger := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= younger
    return family - {process.pid}


def alive(pids):
    return pids & _parents().keys()


class Api:
    def __init__(self, address, login):
        self.address, self.login = address, login

    def __call__(self, path, method="POST", **body):
        auth = tuple(self.login.split(":"))
        response = httpx.request(
            method, self.address + path, json=body, auth=auth, trust_env=False, timeout=60
        )
        if response.status_code == 503:  # Prefect's way of saying that its database is busy.
            return self(path, method, **body)
        return response.raise_for_status().json() if response.content else None

    def deployment(self, name):
        [found] = self("/deployments/filter", deployments={"name": {"any_": [name]}})
        return found

    def start(self, name, **parameters):
        return self(f"/deployments/{self.deployment(name)['id']}/create_flow_run", parameters=parameters)[
            "id"
        ]

    def runs(self, name, *states):
        return self(
            "/flow_runs/filter",
            deployments={"name": {"any_": [name]}},
            flow_runs={"state": {"type": {"any_": states}}},
        )

    def ended(self, run_id):
        """The run's last state, once it has one."""

        def look():
            state = self(f"/flow_runs/{run_id}", "GET")["state"]
            return state["type"] not in ("SCHEDULED", "PENDING", "RUNNING") and state

        return eventually(look)

    def artifacts(self, run_id):
        found = self("/artifacts/filter", artifacts={"flow_run_id": {"any_": [run_id]}})
        return {artifact["key"]: artifact for artifact in found if artifact["key"]}
