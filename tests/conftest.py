import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from trinos.workspace import Workspace


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("TRINOS_REAL_DATA")
    if not folder:
        pytest.skip("TRINOS_REAL_DATA is not set")
    return Path(folder).resolve()


def _after_one_run(tmp_path_factory, name, posts):
    """The first process that needs it makes it, and each gets a copy."""
    from pipeline import load_files, run

    own = tmp_path_factory.getbasetemp()
    made = Workspace((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / f"{name}_original")
    with FileLock(f"{made.home}.lock"):
        if not made.results.exists():
            load_files(made, posts(made))
            run(made)
    return Workspace(shutil.copytree(made.home, tmp_path_factory.mktemp(name) / "home", symlinks=True))


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's workspace after one run. Read it; do not change it."""
    from trinos.demo.sample import write_sample

    return _after_one_run(tmp_path_factory, "demo", write_sample)


@pytest.fixture(scope="session")
def real_run(real_data, tmp_path_factory):
    """A workspace after one run on the real tweets. Read it; do not change it."""
    return _after_one_run(tmp_path_factory, "real", lambda _: real_data / "colombia_tweets.csv")


@pytest.fixture(scope="module", autouse=True)
def _same_posts_whatever_ran_before():
    """Invented posts are numbered as they are made, and their ids decide the order that fits see them in."""
    yield
    if pipeline := sys.modules.get("pipeline"):
        pipeline._numbers = itertools.count(1)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")
