"""Starts, finds and stops a workspace's own Prefect server, which runs server_process.py."""

import json
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from trinos.errors import TrinosError
from trinos.file_faults import blame_a_full_disk
from trinos.workspace import Workspace

# How long the runs in progress get to end by themselves.
GRACE_SECONDS = 15


class Server(NamedTuple):
    process: "subprocess.Popen[str]"
    api: str
    login: str


def client_settings(workspace: Workspace, api: str, login: str) -> dict[str, str]:
    return {
        "PREFECT_HOME": str(workspace.prefect.absolute()),
        "PREFECT_API_URL": api,
        "PREFECT_API_AUTH_STRING": login,
        "PREFECT_SERVER_EPHEMERAL_ENABLED": "false",
        "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false",
        # Enough for a busy database. The default takes minutes to see that the server has gone.
        "PREFECT_CLIENT_MAX_RETRIES": "3",
        # Prefect saves a failed run's exception, by default as a pickle.
        "PREFECT_RESULTS_DEFAULT_SERIALIZER": "json",
    }


def new_login() -> str:
    return f"trinos:{secrets.token_urlsafe(18)}"


@contextmanager
def start_server(
    workspace: Workspace, port: int = 0, login: str | None = None, *, deployments: bool = False
) -> Iterator[Server]:
    """A server that is still booting: its port is open, so a request waits for it. It dies with us."""
    workspace.create()
    workspace.prefect.mkdir(mode=0o700, exist_ok=True)
    login = login or new_login()
    with workspace.prefect_log.open("ab") as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", "trinos.cli.server_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            # Away from any .env or prefect.toml that is meant for another server.
            cwd=workspace.prefect,
            env={name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")},
            # Ctrl-C reaches only us, and the server outlives the flow that has to report it.
            start_new_session=True,
        )
    assert process.stdin and process.stdout
    try:
        order = {"home": str(workspace.home.absolute()), "port": port, "login": login, "deploy": deployments}
        print(json.dumps(order), file=process.stdin, flush=True)
        yield Server(process, next_message(workspace, process), login)
    finally:
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS + 5)
        end_group(process.pid)
        process.wait()
        process.stdout.close()


def next_message(workspace: Workspace, process: "subprocess.Popen[str]") -> str:
    """Wait for the server's next line. Raises its error, or that it has stopped."""
    assert process.stdout
    if not (line := process.stdout.readline()):
        blame_a_full_disk(workspace.home)
        raise TrinosError(f"The Prefect server stopped. The details are in {workspace.prefect_log}.")
    ok, message = json.loads(line)
    if not ok:
        raise TrinosError(message)
    return message


def end_group(leader: int) -> None:
    """End a server and every run that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def served_api(workspace: Workspace) -> tuple[str, str] | None:
    """The address and login of this workspace's `trinos serve`, if it is running."""
    try:
        # The wait tells its lock from that of another command which is only looking.
        with FileLock(workspace.lock("serve"), timeout=0.2):
            return None
    except Timeout:
        with suppress(FileNotFoundError):
            return _read(workspace.prefect_address), _read(workspace.prefect_login)
        return None


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8").strip()
