"""prefect/ keeps 30 days, also for somebody who never runs `trinos serve`."""

import os
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import httpx
from operation.processes import eventually

from trinos.cli.local_server import start_server


@contextmanager
def temporary_server(workspace):
    with (
        start_server(workspace) as (_, api, login),
        httpx.Client(base_url=api, auth=tuple(login.split(":")), timeout=None, trust_env=False) as client,
    ):
        yield lambda path, body: client.post(path, json=body).raise_for_status()


def test_old_runs_go_with_their_logs_artifacts_and_files(workspace):
    with temporary_server(workspace) as send:
        flow = send("/flows/", {"name": "nightly"}).json()["id"]
        (workspace.prefect / "storage").mkdir()
        for days in (29, 31):
            name, ended = f"{days} days ago", datetime.now(UTC) - timedelta(days)
            run = send("/flow_runs/", {"flow_id": flow, "name": name, "state": {"type": "FAILED"}}).json()[
                "id"
            ]
            line = {"name": "trinos", "level": 20, "message": name, "timestamp": ended.isoformat()}
            send("/logs/", [line | {"flow_run_id": run}])
            send("/artifacts/", {"description": name, "flow_run_id": run})
            with closing(sqlite3.connect(workspace.prefect / "prefect.db")) as db, db:
                db.execute(
                    "update flow_run set end_time = ? where id = ?", [f"{ended:%Y-%m-%d %H:%M:%S.%f}", run]
                )
            (workspace.prefect / "storage" / name).touch()
            os.utime(workspace.prefect / "storage" / name, (ended.timestamp(),) * 2)
    workspace.prefect_log.write_text("an old error\n" * 100_000 + "the last error\n")

    with temporary_server(workspace) as send:
        for kind, field in {"flow_runs": "name", "logs": "message", "artifacts": "description"}.items():
            assert [row[field] for row in send(f"/{kind}/filter", {}).json()] == ["29 days ago"]
        eventually(lambda: 0 < workspace.prefect_log.stat().st_size < 1_000_000)
    assert "the last error" in workspace.prefect_log.read_text()
    assert [path.name for path in workspace.prefect.glob("storage/*")] == ["29 days ago"]
