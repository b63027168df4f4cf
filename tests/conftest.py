import itertools
import os
import sys
from pathlib import Path

import pytest

from trinos.workspace import Workspace


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("TRINOS_REAL_DATA")
    if not folder:
        pytest.skip("TRINOS_REAL_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's workspace after one run. Read it; do not change it."""
    from pipeline import load_files, run
    from trinos.demo.sample import write_sample

    workspace = Workspace(tmp_path_factory.mktemp("demo") / "home")
    load_files(workspace, write_sample(workspace))
    return run(workspace)


@pytest.fixture(scope="session")
def real_run(real_data, tmp_path_factory):
    """A workspace after one run on the real tweets. Read it; do not change it."""
    from pipeline import load_files, run

    workspace = Workspace(tmp_path_factory.mktemp("real") / "home")
    load_files(workspace, real_data / "colombia_tweets.csv")
    return run(workspace)


@pytest.fixture(scope="module", autouse=True)
def _same_posts_whatever_ran_before():
    """Invented posts are numbered as they are made, and their ids decide the order that fits see them in."""
    yield
    if pipeline := sys.modules.get("pipeline"):
        pipeline._numbers = itertools.count(1)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")
