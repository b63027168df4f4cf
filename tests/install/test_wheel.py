"""The wheel, installed outside the checkout and used under every awkward condition at once.

The installation and the user's home are read-only, the paths are odd, and the locale is C.
Only the dependencies come from the environment that runs the tests.
"""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from operation.processes import Api, finish, read_until, started
from report.conftest import browser  # noqa: F401

from pipeline import query
from trinos.workspace import Workspace

ROOT = Path(__file__).parents[2]
FOLDERS = {"src/trinos": "trinos"} | {
    name: f"trinos/{name}" for name in ("expectations", "flows", "sql", "tasks")
}
# Root writes anywhere, until it gives that up.
ORDINARY = [shutil.which("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

# Every Python process of the installation notes each host that it looks up or connects to.
WATCHER = """
import os, sys

def note(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    host = os.fsdecode(host or "127.0.0.1")
    with open(os.environ["HOSTS_SEEN"], "a") as file:
        print(host, file=file)
    if host != "127.0.0.1":
        raise OSError("This test reaches no other host.")

if "HOSTS_SEEN" in os.environ:
    sys.addaudithook(note)
"""


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps", "--no-index"], check=True
    )


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, because building leaves files behind and takes in those of earlier builds."""
    copy = tmp_path_factory.mktemp("source")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("LICENSE", "README.md", "prefect.yaml", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    pip("wheel", source, "--no-build-isolation", "--wheel-dir", source / "dist")
    [path] = source.glob("dist/*.whl")
    return path


@pytest.fixture(scope="module")
def user(wheel, tmp_path_factory):
    top = tmp_path_factory.mktemp("user")
    installation = top / "instalación #1 100% [a]?"
    venv.create(installation, symlinks=True)
    pip("--python", installation / "bin/python", "install", wheel)
    [packages] = installation.glob("lib/*/site-packages")
    (packages / "watcher.py").write_text(WATCHER)
    # A folder that is added in this way lends its packages, but not its link to the checkout.
    (packages / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport watcher\n")
    subprocess.run(["chmod", "-R", "a-w", installation], check=True)
    workspace = Workspace(top / "año #2 %41 o'k [b]" / "trinos-demo")
    workspace.home.parent.mkdir()
    environment = {
        "PATH": os.defpath,
        "TMPDIR": top,
        "HOME": installation,
        "HOSTS_SEEN": top / "hosts",
        "LC_ALL": "C",
        "TZ": "Pacific/Kiritimati",
        "TRINOS_K_VALUES": "[8]",
    }
    # Nothing else is passed on: libraries keep quiet when they see that they are in CI.
    variables = [f"{name}={value}" for name, value in environment.items()]
    trinos = [*ORDINARY, "/usr/bin/env", "-i", *variables, installation / "bin/trinos"]
    yield SimpleNamespace(
        workspace=workspace,
        start=lambda *words: started(*trinos, *words, cwd=workspace.home.parent),
        hosts=lambda: set((top / "hosts").read_text().split()),
    )
    subprocess.run(["chmod", "-R", "u+w", installation], check=True)


@pytest.fixture(scope="module")
def demo_output(user):
    with user.start("demo") as process:
        status, output = finish(process)
    assert status == 0, output
    return output


def test_the_wheel_holds_every_file(source, wheel):
    wanted = {
        f"{package}/{path.relative_to(source / folder)}"
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted | {
            "trinos/prefect.yaml"
        }


def test_the_demo_publishes_and_keeps_its_compiled_code(user, demo_output):
    assert "35 city-months published" in demo_output
    assert "Medellín" in user.workspace.report.read_text("utf-8")
    months = query(user.workspace, "select distinct month(month) from city_month_polarity order by all")
    assert months == [(6,), (7,), (8,), (9,), (10,)]
    assert list(user.workspace.home.glob("cache/numba/*/*.nbc"))
    assert user.hosts() == {"127.0.0.1"}


def test_serve_runs_a_deployment_and_shows_its_page_without_any_other_host(user, demo_output, browser):  # noqa: F811
    workspace = user.workspace
    (workspace.home.parents[1] / "runner_storage").mkdir(0o555)  # As another user's Prefect leaves it.
    with user.start("serve", "--home", "trinos-demo", "--port", 0) as process:
        read_until(process, "Ctrl-C")
        api = Api(workspace.prefect_address.read_text().strip(), workspace.prefect_login.read_text().strip())
        run_id, origin = api.start("nightly"), api.address.removesuffix("/api")
        assert api("/collections/views/aggregate-worker-metadata", "GET")

        page, others = browser.new_page(), []
        page.route(
            lambda url: not url.startswith(origin),
            lambda route: (others.append(route.request.url), route.abort()),
        )
        page.set_default_timeout(120_000)
        page.goto(f"{origin}/v2/blocks/catalog")
        page.locator("input").fill(api.login)
        page.keyboard.press("Enter")
        page.get_by_text("Discord Webhook").first.wait_for()
        assert page.locator("img[src^=https]").count()
        page.close()

        assert api.ended(run_id)["name"] == "Skipped"
        process.send_signal(signal.SIGINT)
        assert finish(process) == (0, "Stopping\n")
    assert others == []
    assert user.hosts() == {"127.0.0.1"}
