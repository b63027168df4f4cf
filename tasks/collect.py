"""From X to the warehouse."""

from datetime import date
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE


@task(cache_policy=NO_CACHE)
def listen(home: Path, seconds: int | None) -> None:
    raise NotImplementedError


@task(cache_policy=NO_CACHE)
def search(home: Path, start: date | None, end: date | None) -> None:
    raise NotImplementedError
