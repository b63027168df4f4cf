"""Serves the deployments of prefect.yaml from this process, with no work pool."""

import asyncio
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import UUID

import yaml
from prefect.client.orchestration import PrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import RunnerDeployment
from prefect.flows import load_flow_from_entrypoint
from prefect.runner import Runner
from prefect.schedules import Schedule
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType
from prefect.utilities.templating import apply_values

import trinos.flows
from trinos.cli.options import DEFAULT_HOME
from trinos.collection.token import TOKEN_VARIABLE
from trinos.flows.readiness import has_token, token_trouble
from trinos.workspace import Workspace

# Beside the flows folder, in a checkout and in an installed package alike.
PREFECT_YAML = Path(trinos.flows.__file__).parents[1] / "prefect.yaml"


def find_workspace() -> dict[str, str]:
    """The build step of prefect.yaml: the workspace that `trinos` would use from this folder."""
    home = Path(os.environ.get("TRINOS_HOME") or DEFAULT_HOME).absolute()
    print(f"The workspace is {home}")
    return {"home": str(home)}


def serve_deployments(workspace: Workspace, announce: Callable[[str], None], stop: threading.Event) -> None:
    """Register the deployments, announce whether streaming is on, and start their runs until told to stop."""
    asyncio.run(_serve(workspace, announce, stop))


async def _serve(workspace: Workspace, announce: Callable[[str], None], stop: threading.Event) -> None:
    runner = Runner("trinos", pause_on_shutdown=False)
    async with get_client() as client:
        await _close_abandoned_runs(client)
        can_collect = await asyncio.to_thread(has_token)
        streaming = f"off: no token. Set {TOKEN_VARIABLE} and start again to collect."
        paused = {known.name for known in await client.read_deployments() if known.paused}
        for entry in yaml.safe_load(PREFECT_YAML.read_bytes())["deployments"]:
            tags = entry.get("tags", [])
            deployment = _deployment(entry, workspace)
            deployment.paused = entry["name"] in paused
            deployment_id = await runner.aadd_deployment(deployment)
            if "needs-token" in tags and not can_collect:
                for schedule in await client.read_deployment_schedules(deployment_id):
                    if schedule.active:  # A paused one stays, or the next start would make it anew, active.
                        await client.delete_deployment_schedule(deployment_id, schedule.id)
            elif "always-on" in tags:
                streaming = await _start_now(client, deployment_id, workspace)
    running = asyncio.create_task(runner.start())
    while not (runner.started or running.done()):
        await asyncio.sleep(0.05)
    announce(streaming)
    while not (stop.is_set() or running.done()):
        await asyncio.sleep(0.1)
    if runner.started:
        await runner.astop()
    await running


def _deployment(entry: dict[str, Any], workspace: Workspace) -> RunnerDeployment:
    return RunnerDeployment.from_flow(
        load_flow_from_entrypoint(entry["entrypoint"]),
        name=entry["name"],
        description=entry["description"],
        tags=entry.get("tags"),
        parameters=apply_values(entry["parameters"], {"workspace": {"home": str(workspace.home)}}),
        schedules=[Schedule(**schedule) for schedule in entry.get("schedules", [])],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


async def _start_now(client: PrefectClient, deployment_id: UUID, workspace: Workspace) -> str:
    """Without waiting for the schedule, unless the user has paused it: collection costs money.

    Returns how streaming stands.
    """
    deployment = await client.read_deployment(deployment_id)
    if deployment.paused or not any(schedule.active for schedule in deployment.schedules):
        return "off: paused. Resume the stream deployment and its schedule in the UI to collect."
    await client.create_flow_run_from_deployment(deployment_id)
    trouble = await asyncio.to_thread(token_trouble, workspace.home)
    return f"failing, and will be tried again: {trouble}" if trouble else "on: X accepts the token."


async def _close_abandoned_runs(client: PrefectClient) -> None:
    """After a crash or a reboot, the UI would show them as running for ever."""
    unfinished = {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}
    abandoned = FlowRunFilter.model_validate({"deployment_id": {"is_null_": False}, "state": unfinished})
    for run in await client.read_flow_runs(flow_run_filter=abandoned):
        await client.set_flow_run_state(run.id, Crashed(message="The server stopped first."), force=True)
