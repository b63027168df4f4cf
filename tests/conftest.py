import os
from pathlib import Path

import pytest

from trinos.workspace import Workspace


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("TRINOS_REAL_DATA")
    if not folder:
        pytest.skip("TRINOS_REAL_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")
