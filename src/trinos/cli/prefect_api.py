"""The Prefect server that a command's flows report to."""

import gc
import os
import signal
import threading
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from urllib.request import getproxies

import typer

from trinos.cli.local_server import client_settings, served_api, start_server
from trinos.errors import TrinosError
from trinos.file_faults import blame_a_full_disk
from trinos.progress import log
from trinos.workspace import Workspace


@contextmanager
def prefect_api(workspace: Workspace, meanwhile: Iterable[object] = ()) -> Iterator[None]:
    """The user's own server, else this workspace's `trinos serve`, else one that ends with the block.

    Import flows inside the block: Prefect's logging is set up then. While a new server boots, the
    steps of `meanwhile` are taken, and the rest of them never are.
    """
    workspace.create()
    # What importing the flows makes is there to stay, so searching it often for cycles is wasted.
    gc.set_threshold(200_000)
    with _plain_errors(workspace), ExitStack() as stack:
        keep_local()
        # It takes Prefect over a second to say whether the user has a server, so ours starts at once.
        api, login = served_api(workspace) or stack.enter_context(start_server(workspace))[1:]
        if own_api := configured_api():
            stack.close()
            _configure({})
            _check_reachable(own_api)
        else:
            log.info("Starting Prefect")
            for name in [name for name in os.environ if name.startswith("PREFECT_")]:
                del os.environ[name]
            _configure(client_settings(workspace, api, login))
            _while_booting(api, login, iter(meanwhile))
        stack.callback(_send_the_rest)
        yield


def keep_local() -> None:
    """No analytics, and no proxy between processes of this machine. Requests to X still use one."""
    os.environ["DO_NOT_TRACK"] = "1"
    if proxies := getproxies():
        proxies["no"] = ",".join(filter(None, [proxies.get("no"), "127.0.0.1", "localhost"]))
        if not proxies["no"].startswith("*,"):
            # All of them, because one variable in the environment hides the system's own settings.
            os.environ.update({f"{scheme}_proxy": address for scheme, address in proxies.items()})


def configured_api() -> str | None:
    """The address of the user's own server, from the environment or a Prefect profile."""
    keep_local()
    with warnings.catch_warnings(action="ignore"):  # Such as that of a home folder that is read-only.
        from prefect.settings import get_current_settings

    return get_current_settings().api.url


def _configure(settings: dict[str, str]) -> None:
    from prefect.context import refresh_global_settings_context

    # Prefect's own lines still reach the run's log in the UI.
    quiet = ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "PREFECT_INTERNAL_LOGGING_LEVEL"]
    os.environ.update(settings | dict.fromkeys(quiet, "CRITICAL"))
    refresh_global_settings_context()


def _while_booting(api: str, login: str, steps: Iterator[object]) -> None:
    import httpx

    def wait() -> None:
        with suppress(httpx.HTTPError), client:  # The flow will report a server that has gone.
            client.post("/flow_runs/count")

    user, _, password = login.partition(":")
    client = httpx.Client(base_url=api, auth=(user, password), timeout=None, trust_env=False)
    # The steps stay in this thread, because two that import at once can see half-made modules.
    booting = threading.Thread(target=wait, daemon=True)
    booting.start()
    for _ in steps:
        if not booting.is_alive():
            return


def _check_reachable(api: str) -> None:
    import httpx
    from prefect.client.orchestration import get_client
    from prefect.settings import temporary_settings

    try:
        with (
            temporary_settings({"client.max_retries": 0, "api.request_timeout": 10}),
            get_client(sync_client=True) as client,
        ):
            client.request("POST", "/flows/count")
    except (httpx.HTTPError, RuntimeError) as error:
        refused = isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403)
        remedy = "Check PREFECT_API_AUTH_STRING or PREFECT_API_KEY" if refused else "Start it"
        raise TrinosError(
            f"Your Prefect server at {httpx.URL(api).copy_with(userinfo=b'')} "
            f"{'refused the login' if refused else 'cannot be reached'}. "
            f"{remedy}, or set PREFECT_API_URL to nothing for Trinos to start its own."
        ) from error


def _send_the_rest() -> None:
    """Task states and log lines travel in the background, and must arrive before the server stops."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=5)
    APILogWorker.drain_all(timeout=5)
    gc.freeze()  # Spares Python one more search for cycles as it exits.


@contextmanager
def _plain_errors(workspace: Workspace) -> Iterator[None]:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception as error:
        # DuckDB and pydantic turn Ctrl-C into errors of their own.
        if interrupted:
            raise KeyboardInterrupt from error
        if isinstance(error, TrinosError | typer.Exit):
            raise
        blame_a_full_disk(workspace.home)
        workspace.prefect.mkdir(exist_ok=True)
        with workspace.prefect_log.open("a", encoding="utf-8", errors="replace") as file:
            traceback.print_exception(error, file=file)
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        raise TrinosError(f"The run failed ({cause}). The details are in {workspace.prefect_log}.") from error
