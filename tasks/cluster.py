"""No task: the `Map` that tasks hand to the models, on threads or on the user's Dask cluster."""

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from trinos.errors import TrinosError
from trinos.settings import Settings
from trinos.topics.jobs import Map, Result, on_threads

_PATIENCE_SECONDS = 30


@contextmanager
def fitting_jobs(settings: Settings) -> Iterator[Map]:
    if not (address := settings.dask_scheduler):
        yield on_threads(settings.threads)
        return
    with _connect(address) as client:

        def run(function: Callable[..., Result], /, *arguments: Iterable[Any]) -> Iterator[Result]:
            from dask import delayed

            # As a step of the graph, unlike scattered data, it outlives the worker that holds it.
            shared = client.compute(delayed([function], pure=False, traverse=False)[0])
            futures = [
                client.submit(operator.call, shared, *each, pure=False)
                for each in zip(*arguments, strict=False)
            ]
            return (future.result() for future in futures)

        yield run


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    advice = "Remove the dask_scheduler setting to fit on this machine."
    try:
        from prefect_dask import PrefectDaskClient
    except ImportError as error:
        raise TrinosError(f"A Dask cluster needs `pip install 'trinos[dask]'`. {advice}") from error
    try:
        client = PrefectDaskClient(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, RuntimeError) as error:
        raise TrinosError(f"No Dask scheduler answers at {address} ({error}). {advice}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            raise TrinosError(f"The Dask cluster at {address} has no workers. {advice}") from error
        found = client.run(version, "trinos", on_error="return")
        if others := [worker for worker, theirs in found.items() if theirs != version("trinos")]:
            raise TrinosError(f"Install Trinos {version('trinos')} on the Dask worker {others[0]}. {advice}")
        yield client
