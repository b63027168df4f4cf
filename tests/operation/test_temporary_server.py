import signal
import socket
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock
from operation.processes import alive, descendants, eventually, finish, read_until, started

from pipeline import post, query, write_csv
from trinos.warehouse import open_warehouse


def history(workspace, sql):
    with closing(sqlite3.connect(workspace.prefect / "prefect.db")) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
def run(workspace, tmp_path):
    posts = write_csv(tmp_path / "tuits.csv", [post() for _ in range(40)])
    return lambda **environment: started("trinos", "run", "--home", workspace.home, posts, **environment)


def test_after_a_kill_in_the_first_start_two_commands_at_once_both_end_well(workspace, run):
    with run() as killed:
        read_until(killed, "Starting Prefect")
        family = descendants(killed)
        killed.kill()
    assert family
    eventually(lambda: not alive(family))
    history(workspace, "create table flow (half_made)")

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy, socks = (f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}" for scheme in ("http", "socks5"))
        with run() as first, run(HTTP_PROXY=proxy, https_proxy=proxy, ALL_PROXY=socks) as second:
            ends = [finish(first), finish(second)]
    for status, output in ends:
        assert status == 0, output
        assert "40 read = 40 analysed" in output
        assert " | " not in output
    assert sorted("Nothing is new since run 1" in output for _, output in ends) == [False, True]
    assert query(workspace, "select status from runs") == [("published",)]
    assert history(workspace, "select distinct state_type from flow_run") == [("COMPLETED",)]
    assert history(workspace, "select state_type from task_run where name like 'publish%'") == [
        ("COMPLETED",)
    ]


def test_a_damaged_history_stops_no_run_and_ctrl_c_leaves_nothing_running(workspace, run):
    workspace.prefect.mkdir(parents=True)
    (workspace.prefect / "prefect.db").write_bytes(b"not a database" * 100)
    with run() as process:
        read_until(process, "Cleaning")
        family = descendants(process)
        with FileLock(workspace.lock("warehouse")):  # The run cannot publish meanwhile.
            process.send_signal(signal.SIGINT)
        status, output = finish(process)
    assert status == 130, output
    assert len(family) == 1
    assert not alive(family)
    with open_warehouse(workspace) as db:
        assert db.execute("select status from runs").fetchall() == [("interrupted",)]
    assert history(workspace, "select state_type from flow_run order by created") == [
        ("COMPLETED",),
        ("CRASHED",),
    ]
