import os
import subprocess
import sys
import time
from datetime import date

import pytest
from typer.testing import CliRunner

from collecting import RULE, ids, stored
from pipeline import configure
from trinos.cli.main import app
from trinos.collection.rules import collection_rule
from trinos.errors import TrinosError
from trinos.settings import load_settings
from x_server import TOKEN, XServer, message, x_post


def invoke(workspace, *arguments):
    return CliRunner().invoke(app, [*arguments, "--home", str(workspace.home)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("toml", "rule"),
    [
        ("", RULE),
        (
            """keywords = ["Metro", "#paro", "día sin carro", "OR", 'a" OR (b']""",
            f'("a\\" or (b" OR "día sin carro" OR "or" OR #paro OR metro) {RULE}',
        ),
        ('country = ""\nkeywords = ["-agua"]\nlanguage = "pt"', '"-agua" lang:pt -is:retweet'),
        (
            "areas = [[-76.6, 3.3, -76.4, 3.5]]",
            "bounding_box:[-76.60000 3.30000 -76.40000 3.50000] lang:es -is:retweet",
        ),
    ],
)
def test_the_rule_follows_the_settings(workspace, toml, rule):
    configure(workspace, toml)
    assert collection_rule(load_settings(workspace)) == rule


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ('country = ""', "Nothing says what to collect"),
        ('country = "CO OR x"', "country"),
        (f"keywords = {[f'palabra{number}' for number in range(60)]}", "fewer keywords"),
        ("areas = [[3.3, -76.6, 3.1, -76.4]]", "west, south, east, north"),
        ("monthly_cap = -1", "monthly_cap"),
        ('x_api_url = "http://x.invalid"', "plain http"),
        (f'x_bearer_token = "{TOKEN}"', "does not belong in a file"),
        (f'[x]\nkey = "{TOKEN}"', "no such setting"),
    ],
)
def test_bad_settings_are_refused_without_echo(workspace, toml, complaint):
    configure(workspace, toml)
    with pytest.raises(TrinosError, match=complaint) as refusal:
        invoke(workspace, "stream", "--dry-run")
    assert TOKEN not in f"{refusal.value} {refusal.value.__cause__}"


def test_a_dry_run_needs_no_token_and_touches_nothing(workspace, x):
    assert RULE in (output := invoke(workspace, "stream", "--dry-run").output) and "US$50.00" in output
    days = "--start", "2024-01-01", "--end", "2024-01-02"
    output = invoke(workspace, "backfill", *days, "--max-posts", "300", "--dry-run").output
    assert RULE in output and "48.0 hours" in output and "US$1.50" in output
    assert not x.requests and not workspace.home.exists()


@pytest.mark.parametrize(("token", "complaint"), [("", "No token"), ("dos\npartes", "unusual character")])
def test_a_missing_or_mangled_token_fails_before_prefect_starts(workspace, x, monkeypatch, token, complaint):
    monkeypatch.setenv("TRINOS_X_BEARER_TOKEN", token)
    monkeypatch.setenv("PREFECT_API_URL", "")
    with pytest.raises(TrinosError, match=complaint):
        invoke(workspace, "stream")
    assert not workspace.home.exists()


COMMANDS = """
import os, sys
from pathlib import Path
from trinos.cli.main import app
from trinos.cli.prefect_api import prefect_api
from trinos.workspace import Workspace
home, day = sys.argv[1:]
with prefect_api(Workspace(Path(home))):
    from prefect.blocks.system import Secret
    Secret(value="overruled-by-the-variable").save("trinos-x-bearer-token")
    app(["stream", "--seconds", "2", "--home", home], standalone_mode=False)
    Secret(value=os.environ.pop("TRINOS_X_BEARER_TOKEN")).save("trinos-x-bearer-token", overwrite=True)
    app(["backfill", "--start", day, "--home", home], standalone_mode=False)
"""


def test_both_commands_run_their_flows_with_a_token_from_either_place(workspace):
    live, past = x_post(), x_post(time.time() - 3600)
    with XServer() as x:
        x.scripts, x.archive = [[message(live)]], [past]
        environment = {"TRINOS_X_API_URL": x.url, "TRINOS_X_BEARER_TOKEN": TOKEN, "PREFECT_API_URL": ""}
        done = subprocess.run(
            [
                sys.executable,
                "-c",
                COMMANDS,
                workspace.home,
                str(date.fromtimestamp(time.time() - 2 * 86400)),
            ],
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    assert stored(workspace) == ids([live, past])
    assert TOKEN not in done.stdout + done.stderr
    assert not any(
        TOKEN.encode() in file.read_bytes() for file in workspace.home.rglob("*") if file.is_file()
    )
