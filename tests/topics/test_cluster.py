"""Fits on a real Dask scheduler, with two worker processes on loopback."""

import os
import socket
import sys

import pytest
from distributed import Client, LocalCluster
from topics.subjects import SUBJECTS, VOLCANO, posts_on

from pipeline import configure, query, run
from trinos.errors import TrinosError
from trinos.settings import Settings
from trinos.tasks import cluster
from trinos.workspace import Workspace


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as workers, Client(workers) as client:
        yield client


def test_a_cluster_gives_the_results_of_threads_and_opens_nothing_in_the_workspace(client, tmp_path):
    def watch():
        os.opened = []
        sys.addaudithook(lambda event, arguments: event == "open" and os.opened.append(str(arguments[0])))

    client.run(watch)
    here, there = Workspace(tmp_path / "here"), Workspace(tmp_path / "there")
    configure(there, f'dask_scheduler = "{client.scheduler.address}"')
    for posts in (posts_on(SUBJECTS.values(), 60), posts_on([VOLCANO], 30)):
        run(here, posts)
        run(there, posts)
        for table in ("k_sweep", "topics", "topic_terms", "topic_lineage", "city_month_topics"):
            assert query(here, f"from {table}") == query(there, f"from {table}")
    fits = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(fits) == 2 and min(fits.values()) > 2
    for opened in client.run(lambda: os.opened).values():
        assert opened and not [path for path in opened if str(tmp_path) in path]


def test_a_scheduler_that_does_not_answer_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.3)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        settings = Settings(dask_scheduler=f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(TrinosError, match="No Dask scheduler"), cluster.fitting_jobs(settings):
            pass


def test_a_missing_extra_is_a_clear_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "prefect_dask.client", None)
    with (
        pytest.raises(TrinosError, match=r"trinos\[dask\]"),
        cluster.fitting_jobs(Settings(dask_scheduler="127.0.0.1:1")),
    ):
        pass


def test_a_cluster_that_loses_its_workers_is_a_clear_error(client, monkeypatch):
    with cluster.fitting_jobs(Settings(dask_scheduler=client.scheduler.address)) as jobs:
        assert list(jobs(pow, [2, 3], [3, 2])) == [8, 9]
        monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.3)
        client.retire_workers(list(client.nthreads()))
        with pytest.raises(TrinosError, match="no workers"):
            list(jobs(abs, [-1]))
