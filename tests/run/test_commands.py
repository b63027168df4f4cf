import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline import configure, post, write_csv
from trinos.errors import TrinosError
from trinos.warehouse import open_warehouse


def trinos(*arguments, cwd=None, **environment):
    command = [Path(sys.executable).with_name("trinos"), *arguments]
    own = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, env=own | environment)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def test_run_then_sql_then_a_blocked_run(tmp_path):
    write_csv(tmp_path / "tuits.csv", [post() for _ in range(40)])
    done = trinos("run", "tuits.csv", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "40 read = 40 analysed" in done.stdout
    assert len((done.stdout + done.stderr).splitlines()) < 25

    write_csv(tmp_path / "garbled.csv", [post("canciÃ³n") for _ in range(20)])
    blocked = trinos("run", "garbled.csv", cwd=tmp_path)
    assert blocked.returncode == 1
    assert "garbled_encoding" in blocked.stderr

    rows = trinos("sql", "select city, month, posts from city_month_polarity", cwd=tmp_path).stdout
    assert rows == "city,month,posts\nCali,2021-06-01,40\n"
    status = json.loads(trinos("status", "--json", TRINOS_HOME=str(tmp_path / "trinos-data")).stdout)
    assert (status["posts"], status["quarantined"], status["last_run"]["status"]) == (60, 0, "blocked")


def test_sql_writes_utf8_csv_under_any_locale(demo):
    done = trinos("sql", "--home", demo.home, "select 'Cúcuta, \"a\"' as city, null as net", LC_ALL="C")
    assert list(csv.reader(done.stdout.splitlines())) == [["city", "net"], ['Cúcuta, "a"', ""]]


@pytest.mark.parametrize(("sql", "cause"), [("select nope", "nope"), ("drop table posts", "read-only")])
def test_a_bad_query_is_explained(demo, sql, cause):
    done = trinos("sql", "--home", demo.home, sql)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["sql", "select 1"], "no results yet"), (["run"], "no posts"), (["run", "nope.csv"], "no such file")],
)
def test_a_mistake_is_explained_and_creates_nothing(tmp_path, arguments, cause):
    done = trinos(*arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("sead = 1", "sead: no such setting"),
        ("k_values = [1]", "from 2 to 500"),
        ("seed = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(workspace, tmp_path, toml, cause):
    configure(workspace, toml)
    done = trinos("run", "--home", workspace.home, write_csv(tmp_path / "tuits.csv", [post()]))
    assert done.returncode == 1
    assert cause in done.stderr


def test_the_demo_refuses_a_workspace_of_real_posts(workspace, tmp_path):
    trinos("ingest", "--home", workspace.home, write_csv(tmp_path / "tuits.csv", [post()]))
    assert "holds real posts" in trinos("demo", "--home", workspace.home).stderr


def test_the_light_commands_import_no_heavy_library(demo):
    for arguments in (["--help"], ["status"], ["sql", "select 1"]):
        imports = trinos(*arguments, TRINOS_HOME=str(demo.home), PYTHONPROFILEIMPORTTIME="1").stderr
        loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "typer" in loaded
        assert not loaded & {"prefect", "pandas", "numba", "sklearn", "great_expectations"}


def test_a_workspace_from_a_newer_version_is_refused_untouched(workspace):
    with open_warehouse(workspace) as db:
        db.execute("insert into migrations values ('migrations/999_future')")
    before = workspace.warehouse.read_bytes()
    with pytest.raises(TrinosError, match="newer Trinos"), open_warehouse(workspace):
        pass
    assert workspace.warehouse.read_bytes() == before
