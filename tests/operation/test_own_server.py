"""Trinos as one more project on a server that the user runs."""

import shutil
import socket

import pytest
import yaml
from operation.processes import Api, command
from prefect.flows import load_flow_from_entrypoint
from prefect.utilities.callables import parameter_schema

from pipeline import load, post, query, write_csv
from trinos.cli.deployments import PREFECT_YAML
from trinos.cli.local_server import start_server
from trinos.workspace import Workspace

DEPLOYMENTS = yaml.safe_load(PREFECT_YAML.read_bytes())["deployments"]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with start_server(Workspace(tmp_path_factory.mktemp("server"))) as server:
        api = Api(server.api, server.login)
        api("/flows/count")  # Waits for it to boot.
        yield api


@pytest.mark.parametrize("deployment", DEPLOYMENTS, ids=lambda deployment: deployment["name"])
def test_a_deployment_fits_its_flow_and_describes_each_parameter(deployment):
    schema = parameter_schema(load_flow_from_entrypoint(deployment["entrypoint"]).fn)
    assert set(schema.required) <= deployment["parameters"].keys() <= schema.properties.keys()
    for parameter in schema.properties.values():
        assert parameter["description"]
        assert parameter.keys() & {"type", "anyOf"}


def test_deploy_all_then_a_worker_runs_the_nightly_deployment(api, tmp_path):
    workspace = Workspace(tmp_path / "trinos-data")
    load(workspace, [post() for _ in range(40)])
    shutil.copy(PREFECT_YAML, tmp_path)
    user = {
        "cwd": tmp_path,
        "PREFECT_HOME": tmp_path / "prefect-home",
        "PREFECT_API_URL": api.address,
        "PREFECT_API_AUTH_STRING": api.login,
        "DO_NOT_TRACK": 1,
    }
    worker = ["prefect", "worker", "start", "--pool", "trinos", "--type", "process", "--run-once"]
    for step in (worker, ["prefect", "--no-prompt", "deploy", "--all"]):
        status, output = command(*step, **user)
        assert status == 0, output
    assert {found["name"] for found in api("/deployments/filter")} == {entry["name"] for entry in DEPLOYMENTS}
    nightly = api.deployment("nightly")
    assert nightly["parameters"] == {"home": str(workspace.home)}
    [schedule] = nightly["schedules"]
    assert schedule["schedule"].items() >= {"cron": "0 2 * * *", "timezone": "America/Bogota"}.items()

    run_id = api.start("nightly")
    command(*worker, **user)
    assert api.ended(run_id)["name"] == "Completed"
    assert query(workspace, "select city, posts from city_month_polarity") == [("Cali", 40)]
    assert "cities" in api.artifacts(run_id)
    assert "Publishing" in [line["message"] for line in api("/logs/filter")]


def test_a_run_uses_the_server_in_the_users_profile(api, workspace, tmp_path):
    profiles = tmp_path / "profiles.toml"
    profiles.write_text(
        f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{api.address}"\n'
        f'PREFECT_API_AUTH_STRING = "{api.login}"'
    )
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    user = {"PREFECT_HOME": tmp_path, "PREFECT_PROFILES_PATH": profiles}
    status, output = command("trinos", "run", "--home", workspace.home, tmp_path / "notes.csv", **user)
    assert (status, output.splitlines()[-1]) == (1, "Error: No file could be loaded, so nothing was run.")
    assert api("/flow_runs/count", flows={"name": {"any_": ["ingest"]}}) == 1


@pytest.mark.parametrize("cause", ["cannot be reached", "refused the login"])
def test_an_unusable_server_is_explained_in_one_line(api, workspace, tmp_path, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = api.address if "login" in cause else f"http://127.0.0.1:{deaf.getsockname()[1]}/api"
        posts = write_csv(tmp_path / "tuits.csv", [post()])
        user = {"PREFECT_HOME": tmp_path, "PREFECT_API_URL": address}
        status, output = command("trinos", "run", "--home", workspace.home, posts, **user)
    [line] = output.splitlines()
    assert status == 1
    assert f"{address} {cause}" in line
