"""The process of a workspace's own Prefect server. It ends, with its runs, when its input closes.

It reads one line of JSON, and answers with lines of [ok, message]: first its address, then, if it
serves the deployments, whether it is collecting.
"""

import gc
import json
import os
import socket
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

from filelock import FileLock

from trinos.cli.local_server import GRACE_SECONDS, client_settings, end_group
from trinos.errors import TrinosError
from trinos.workspace import Workspace

_DATABASE = "prefect.db"
# The UI's page may load nothing from elsewhere. It would fetch logos, and it holds an analytics client.
_OWN_ORIGIN_ONLY = ("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
_started, _stop = threading.Event(), threading.Event()


def _run(home: str, port: int, login: str, deploy: bool) -> None:
    workspace = Workspace(Path(home))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise TrinosError(f"Port {port} cannot be used ({reason}). Choose another with --port.") from error
    # Otherwise each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    _say(True, f"{origin}/api")
    os.environ.update(client_settings(workspace, f"{origin}/api", login))
    os.environ.update(_server_settings(workspace, origin, login, deploy))
    # Prefect's runner makes a folder of a fixed name there, which would shut out the machine's other users.
    tempfile.tempdir = str(workspace.prefect)

    gc.disable()
    import uvicorn
    from prefect.server.api.collections import KNOWN_VIEWS
    from prefect.server.api.server import create_app

    from trinos.cli.server_history import migrate
    from trinos.cli.server_trimming import keep_trimming_files, trim_runs

    with FileLock(workspace.lock("prefect")):
        migrate(Path(_DATABASE))
        if not deploy:
            trim_runs()
    threading.Thread(target=keep_trimming_files, args=[workspace], daemon=True).start()
    # The UI's page on work pools would have it call GitHub. With no address, it reads its own copy.
    KNOWN_VIEWS.update(dict.fromkeys(KNOWN_VIEWS, ""))
    app = create_app(ephemeral=not deploy)
    config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=2, headers=[_OWN_ORIGIN_ONLY])
    server = uvicorn.Server(config)
    gc.freeze()
    gc.enable()

    # In a thread, to leave this one to the deployments.
    serving = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    serving.start()
    while not server.started:
        if not serving.is_alive():
            return
        time.sleep(0.02)
    if deploy:
        from trinos.cli.deployments import serve_deployments

        # For the runs, which have their logs in the UI.
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        serve_deployments(workspace, _announce, _stop)
    else:
        _started.set()
        _stop.wait()
    server.should_exit = True
    serving.join()


def _server_settings(workspace: Workspace, origin: str, login: str, deploy: bool) -> dict[str, str]:
    server = {
        "ANALYTICS_ENABLED": False,
        "API_AUTH_STRING": login,
        "API_CORS_ALLOWED_ORIGINS": origin,
        # Relative, because a folder's name could hold characters that mean something in a URL.
        "DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{_DATABASE}",
        "DATABASE_MIGRATE_ON_START": False,
        "REGISTER_BLOCKS_ON_START": deploy,
        "MEMOIZE_BLOCK_AUTO_REGISTRATION": deploy,
        "SERVICES_TRIGGERS_ENABLED": deploy,
        "SERVICES_EVENT_PERSISTER_ENABLED": deploy,
        "SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
        "SERVICES_DB_VACUUM_RETENTION_PERIOD": "P30D",
        "UI_API_URL": "/api",
        "UI_SHOW_PROMOTIONAL_CONTENT": False,
        # By default the UI is unpacked into the installation, which may be read-only.
        "UI_STATIC_DIRECTORY": workspace.prefect / "ui",
    }
    return {f"PREFECT_SERVER_{name}": str(value) for name, value in server.items()} | {
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
        "PREFECT_RUNNER_POLL_FREQUENCY": "3",
    }


def _announce(message: str) -> None:
    _started.set()
    _say(True, message)


def _say(ok: bool, message: str) -> None:
    print(json.dumps([ok, message]), file=_parent, flush=True)


def _outlive_nobody() -> None:
    """The system closes our input however the command ends, kill -9 included."""
    sys.stdin.read()
    _stop.set()
    if _started.is_set():
        time.sleep(GRACE_SECONDS)
    end_group(os.getpid())


if __name__ == "__main__":
    # What the runs print goes to the log, and not between our messages.
    _parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        order = json.loads(sys.stdin.readline())
        threading.Thread(target=_outlive_nobody, daemon=True).start()
        _run(**order)
    except TrinosError as error:
        _say(False, str(error))
    except Exception:
        traceback.print_exc()
    finally:
        end_group(os.getpid())
