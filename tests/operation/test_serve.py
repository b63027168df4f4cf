import json
import signal
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
from operation.processes import Api, alive, command, descendants, eventually, finish, read_until, started

from pipeline import load, post, query, write_csv
from trinos.collection.token import TOKEN_BLOCK
from trinos.workspace import Workspace
from x_server import STREAM, TOKEN, XServer


@contextmanager
def serving(workspace, **environment):
    with started("trinos", "serve", "--home", workspace.home, "--port", 0, **environment) as process:
        banner = read_until(process, "Ctrl-C")
        api = Api(workspace.prefect_address.read_text().strip(), workspace.prefect_login.read_text().strip())
        yield SimpleNamespace(workspace=workspace, process=process, banner=banner, api=api)


def stop(served):
    family = descendants(served.process)
    served.process.send_signal(signal.SIGINT)
    assert finish(served.process) == (0, "Stopping\n")
    assert family
    assert not alive(family)


def files_with_the_token(workspace):
    files = [path for path in workspace.home.rglob("*") if path.is_file()]
    return [path for path in files if TOKEN.encode() in path.read_bytes()]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("served") / "año 100%")
    load(workspace, [post() for _ in range(40)])
    with serving(workspace) as served:
        yield served
        stop(served)


def test_the_server_is_private(served):
    api = served.api
    assert api.address.startswith("http://127.0.0.1:")
    assert httpx.post(f"{api.address}/flows/filter", trust_env=False).status_code == 401
    assert httpx.get(api.address.removesuffix("api"), trust_env=False).status_code == 200
    assert api("/admin/settings", "GET")["server"]["analytics_enabled"] is False
    assert served.workspace.prefect_login.stat().st_mode & 0o077 == 0
    assert api.login not in served.banner


def test_with_no_token_streaming_is_off_and_the_rest_is_served(served):
    assert "Streaming  off" in served.banner
    scheduled = {found["name"] for found in served.api("/deployments/filter") if found["schedules"]}
    assert scheduled >= {"nightly", "weekly-sweep", "inbox", "compliance"}
    assert not scheduled & {"stream", "backfill"}
    assert served.api.ended(served.api.start("compliance"))["name"] == "Skipped"


def test_a_served_workspace_and_a_taken_port_are_explained(served, workspace):
    status, output = command("trinos", "serve", "--home", served.workspace.home, "--port", 0)
    assert (status, "already being served" in output) == (1, True)
    status, output = command(
        "trinos", "serve", "--home", workspace.home, "--port", httpx.URL(served.api.address).port
    )
    assert (status, "Choose another with --port" in output) == (1, True)


def test_three_missed_nights_give_one_run_with_its_log_and_artifacts(served):
    api, now = served.api, datetime.now(UTC)
    nights = {"start_time": f"{now - timedelta(days=3)}", "end_time": f"{now}"}
    api(f"/deployments/{api.deployment('nightly')['id']}/schedule", **nights, min_runs=3, max_runs=3)
    runs = eventually(
        lambda: len(runs := api.runs("nightly", "COMPLETED", "FAILED", "CRASHED")) >= 3 and runs
    )
    runs.sort(key=lambda run: run["state_name"])
    assert [run["state_name"] for run in runs[:3]] == ["Completed", "Skipped", "Skipped"]
    assert query(served.workspace, "select status from runs") == [("published",)]

    logs = {"flow_run_id": {"any_": [runs[0]["id"]]}}
    eventually(lambda: "Publishing" in [line["message"] for line in api("/logs/filter", logs=logs)])
    artifacts = api.artifacts(runs[0]["id"])
    assert artifacts.keys() == {"cities", "k-curve", "classifier-scores", "failed-checks"}
    assert {artifact["type"] for artifact in artifacts.values()} == {"table"}
    [cell] = json.loads(artifacts["cities"]["data"])
    assert (cell["city"], cell["month"], cell["authors"]) == ("Cali", "2021-06", 40)
    assert "bus" not in json.dumps(artifacts)


def test_a_command_reports_to_the_served_ui_even_when_blocked(served, tmp_path):
    garbled = write_csv(tmp_path / "garbled.csv", [post("canciÃ³n privada") for _ in range(20)])
    status, output = command("trinos", "run", "--home", served.workspace.home, garbled)
    assert status == 1
    assert output.splitlines()[-1].startswith("Error: Nothing was published")
    [run] = served.api("/flow_runs/filter", flow_runs={"state": {"type": {"any_": ["FAILED"]}}})
    checks = served.api.artifacts(run["id"])["failed-checks"]["data"]
    assert "garbled_encoding" in checks
    assert "privada" not in checks


def test_a_killed_serve_takes_its_stream_along_and_starts_again(workspace):
    with XServer() as x:
        with serving(workspace, TRINOS_X_BEARER_TOKEN=TOKEN, TRINOS_X_API_URL=x.url) as served:
            assert "Streaming  on" in served.banner
            eventually(lambda: x.calls(STREAM))
            assert served.api.ended(served.api.start("stream"))["name"] == "Skipped"
            family = descendants(served.process)
            assert len(family) >= 2
            served.process.kill()
            eventually(lambda: not alive(family))
        with serving(workspace) as again:
            assert again.api.login == served.api.login
            assert not again.api.deployment("stream")["schedules"]
            assert not again.api.runs("stream", "RUNNING", "PENDING", "CANCELLING", "SCHEDULED")
    assert not files_with_the_token(workspace)


def test_a_pause_outlasts_a_start_without_a_token_and_a_secret_block_is_one(workspace):
    with XServer() as x:
        with serving(workspace, TRINOS_X_BEARER_TOKEN="revoked", TRINOS_X_API_URL=x.url) as served:
            assert "Streaming  failing" in served.banner and "X answered 401" in served.banner
            stream = served.api.deployment("stream")
            served.api(
                f"/deployments/{stream['id']}/schedules/{stream['schedules'][0]['id']}", "PATCH", active=False
            )
            eventually(lambda: served.api.runs("stream", "FAILED"))
            stop(served)
        with serving(workspace, TRINOS_X_API_URL=x.url) as served:
            secret = served.api("/block_types/slug/secret", "GET")["id"]
            [schema, *_] = served.api(
                "/block_schemas/filter", block_schemas={"block_type_id": {"any_": [secret]}}
            )
            block = {"name": TOKEN_BLOCK, "block_type_id": secret, "block_schema_id": schema["id"]}
            served.api("/block_documents/", **block, data={"value": TOKEN})
            stop(served)
        with serving(workspace, TRINOS_X_API_URL=x.url) as served:
            assert "Streaming  off: paused" in served.banner
            assert not served.api.runs("stream", "SCHEDULED", "PENDING", "RUNNING")
            served.api.start("stream")
            eventually(lambda: x.calls(STREAM))
            stop(served)
    assert not files_with_the_token(workspace)
