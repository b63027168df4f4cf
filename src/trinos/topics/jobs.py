"""Where independent fits run. The models take a `Map`, so threads and clusters run the same code."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result", covariant=True)


class Map(Protocol):
    """Like the built-in `map`. The function reads nothing but its arguments, and changes none of them.

    Bind what all jobs share with `functools.partial`: a cluster sends the function to each worker once.
    """

    def __call__(self, function: Callable[..., Result], /, *arguments: Iterable[Any]) -> Iterator[Result]: ...


def on_threads(threads: int) -> Map:
    def run(function: Callable[..., Result], /, *arguments: Iterable[Any]) -> Iterator[Result]:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(function, *arguments)

    return run


IN_TURN = on_threads(1)
