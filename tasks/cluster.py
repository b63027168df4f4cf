"""No task: the `Map` that tasks hand to the models, on threads or on the user's Dask cluster."""

import operator
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from trinos.errors import TrinosError
from trinos.settings import Settings
from trinos.topics.jobs import Map, on_threads

_PATIENCE_SECONDS: float = 30
_ADVICE = "Remove the dask_scheduler setting to fit on this machine."


@contextmanager
def fitting_jobs(settings: Settings) -> Iterator[Map]:
    if not (address := settings.dask_scheduler):
        yield on_threads(settings.threads)
        return
    try:
        from prefect_dask.client import PrefectDaskClient
    except ImportError as error:
        raise TrinosError(f"A Dask cluster needs `pip install 'trinos[dask]'`. {_ADVICE}") from error
    try:
        client = PrefectDaskClient(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, RuntimeError) as error:
        raise TrinosError(f"No Dask scheduler answers at {address} ({error}). {_ADVICE}") from error
    with client:
        _check_workers(client)
        yield partial(_map, client)


def _map(client: Any, function: Callable[..., Any], /, *arguments: Iterable[Any]) -> Iterator[Any]:
    from dask.delayed import delayed
    from distributed import KilledWorker

    # As a step of the graph, unlike scattered data, it outlives the worker that holds it.
    shared = client.compute(delayed([function], pure=False, traverse=False)[0])
    futures = [
        client.submit(operator.call, shared, *each, pure=False) for each in zip(*arguments, strict=False)
    ]
    try:
        for future in futures:
            while not future.done():
                try:
                    future.exception(_PATIENCE_SECONDS)  # Waits for its end.
                except TimeoutError:
                    _check_workers(client)  # With none left, Dask would wait for ever.
            yield future.result()
    except (KilledWorker, CancelledError, OSError) as error:
        raise TrinosError(f"The Dask cluster failed during the fits ({error}). {_ADVICE}") from error


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError as error:
        raise TrinosError(f"The Dask cluster has no workers. {_ADVICE}") from error
    found = client.run(version, "trinos", on_error="return")
    if others := [worker for worker, theirs in found.items() if theirs != version("trinos")]:
        raise TrinosError(f"Install Trinos {version('trinos')} on the Dask worker {others[0]}. {_ADVICE}")
