import shutil
from pathlib import Path

import pytest
from annotating import Server
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def haarrier():
    return str(ROOT / "build" / "haarrier")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A tab that fails the test if a script throws or opens a dialog."""
    context = browser.new_context()
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def annotate(haarrier):
    """Starts `haarrier annotate` with the given arguments, and ends it with the test."""
    servers = []

    def start(*arguments):
        servers.append(Server([haarrier, "annotate", *arguments]))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
