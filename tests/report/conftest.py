import shutil

import pytest
from playwright.sync_api import sync_playwright
from report import scenes

from trinos.workspace import Workspace


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """A finished workspace from scenes.py, by name. Read it; do not change it."""
    made = {}

    def find(name):
        if name not in made:
            made[name] = getattr(scenes, name)(Workspace(tmp_path_factory.mktemp(name) / "home"))
        return made[name]

    return find


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("no chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a file and waits for its charts. The test fails on any message, dialog or request."""
    context = browser.new_context(offline=True)
    trouble, opened = [], []
    context.on("console", lambda message: trouble.append(message.text))
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda request: request.url in opened or trouble.append(request.url))

    def open_page(path, width=1000):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        opened.append(path.as_uri())
        page.goto(opened[-1])
        page.wait_for_selector("body[aria-busy=false]", timeout=120_000)
        return page

    yield open_page
    context.close()
    assert trouble == []
