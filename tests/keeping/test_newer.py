"""Every command and flow refuses a workspace from a newer version, and leaves it as it was."""

import pkgutil
import subprocess
import sys
from importlib import import_module
from inspect import signature
from unittest.mock import patch

import pytest
import typer
from keeping.stored import tree, unpack
from manual.test_manual import commands
from prefect import Flow, Task
from typer.testing import CliRunner

import trinos.flows
from pipeline import post, write_csv
from trinos.cli.main import app
from trinos.erasure import unfinished
from trinos.errors import TrinosError
from trinos.sources.imports import ImportOptions
from x_server import TOKEN, XServer

COMMANDS = dict(commands(typer.main.get_command(app)))
FLOWS = {
    flow.name: flow
    for module in pkgutil.iter_modules(trinos.flows.__path__)
    for flow in vars(import_module(f"trinos.flows.{module.name}")).values()
    if isinstance(flow, Flow)
}
# It is killed after its last change, which leaves that in the log.
NEWER_VERSION = """
import duckdb, os, sys
db = duckdb.connect(sys.argv[1])
db.execute("insert into migrations values ('migrations/999_later'); checkpoint")
db.execute("create table later (n integer)")
os._exit(0)
"""


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    workspace = unpack(tmp_path_factory.mktemp("newer"))
    subprocess.run([sys.executable, "-c", NEWER_VERSION, workspace.warehouse], check=True)
    (workspace.spool / "stream/later.json").write_text('{"a period": "in a later format"}')
    unfinished(workspace).touch()
    return workspace


@pytest.fixture(scope="module")
def x():
    with XServer() as server:
        yield server


@pytest.fixture(autouse=True)
def untouched(newer, x, monkeypatch, tmp_path):
    monkeypatch.setenv("TRINOS_X_API_URL", x.url)
    monkeypatch.setenv("TRINOS_X_BEARER_TOKEN", TOKEN)
    monkeypatch.chdir(tmp_path)
    before = tree(newer.home)
    yield
    after = tree(newer.home)
    assert [name for name in before | after if before.get(name) != after.get(name)] == []
    assert not x.requests


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command(newer, name):
    required = ["1" for parameter in COMMANDS[name].params if parameter.required]
    with pytest.raises(TrinosError, match="newer Trinos"):
        CliRunner().invoke(app, [*name.split()[1:], *required, "--home", newer.home], catch_exceptions=False)


@pytest.mark.parametrize("name", FLOWS)
def test_a_flow(newer, tmp_path, name):
    offered = {
        "home": newer.home,
        "paths": [write_csv(tmp_path / "a.csv", [post()])],
        "options": ImportOptions(),
    }
    wanted = {name: offered[name] for name in signature(FLOWS[name].fn).parameters.keys() & offered}
    with (
        patch.object(Task, "__call__", lambda task, *args, **kwargs: task.fn(*args, **kwargs)),
        pytest.raises(TrinosError, match="newer Trinos"),
    ):
        FLOWS[name].fn(**wanted)
