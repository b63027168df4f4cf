import pytest

from collecting import Collector, SkippingClock
from x_server import XServer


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
