import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.gmam.report import docket

expect.set_options(timeout=30_000)  # Five seconds are too few on a busy machine.


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Open a file offline. A script error, an alert or a request for anything else fails the test."""
    page = browser.new_page(offline=True)
    incidents = []
    page.on("pageerror", incidents.append)
    page.on("dialog", lambda dialog: (incidents.append(dialog.message), dialog.dismiss()))

    def open_page(path):
        page.on(
            "request",
            lambda request: (
                request.url != path.as_uri() and not request.url.startswith("blob:") and incidents.append(request.url)
            ),
        )
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert incidents == []


@pytest.fixture(scope="session")
def summary():
    return docket.summarise()


@pytest.fixture(scope="session")
def page_path(summary, tmp_path_factory):
    return docket.write(summary, tmp_path_factory.mktemp("report"), group_by="Ward")


@pytest.fixture
def page(open_page, page_path):
    return open_page(page_path)
