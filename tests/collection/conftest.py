import shutil
from datetime import date

import pytest

from collecting import START, Collector, SkippingClock
from trinos.workspace import Workspace
from x_server import XServer, x_post


@pytest.fixture
def clock():
    return SkippingClock()


@pytest.fixture
def x(clock, monkeypatch):
    with XServer(clock.now) as server:
        monkeypatch.setenv("TRINOS_X_API_URL", server.url)
        monkeypatch.delenv("TRINOS_X_BEARER_TOKEN", raising=False)
        yield server


@pytest.fixture
def collector(workspace, x, clock):
    return Collector(workspace, x, clock)


@pytest.fixture(scope="session")
def _collected(tmp_path_factory):
    workspace, clock = Workspace(tmp_path_factory.mktemp("collected") / "home"), SkippingClock()
    with XServer(clock.now) as x:
        x.archive = [x_post(START - 86400 + 60 * number) for number in range(20)]
        x.archive[0]["text"] = "mi zarigüeya se llama así"
        Collector(workspace, x, clock).backfill(date(2024, 3, 19), date(2024, 3, 19))
    return workspace, x.archive


@pytest.fixture
def posts(_collected, workspace):
    """Twenty posts that the workspace has collected."""
    shutil.copytree(_collected[0].home, workspace.home)
    return _collected[1]
