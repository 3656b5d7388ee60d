"""Each module has a real server, worker and SMTP server of its own."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.person import Person
from tests.browser.stage import Stage
from tests.support.server import Server
from tests.support.smtp import Smtp

PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("There is no Chromium. scripts/test says how to install it.")
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def post_office():
    smtp = Smtp().start()
    yield smtp
    smtp.stop()


@pytest.fixture(scope="module")
def server(browser, post_office, tmp_path_factory):
    settings = {"EMAIL_URL": f"smtp://127.0.0.1:{post_office.port}", "ALLOWED_NETWORKS": "127.0.0.1"}
    with Server(tmp_path_factory.mktemp("server"), **settings) as server:
        yield server
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def arrive(browser, server, request):
    """Opens a browser for someone. A failed test leaves a picture of each in test-results/."""
    people, failed_before = [], request.session.testsfailed

    def open_browser(name, **options):
        context = browser.new_context(
            base_url=server.url, **{"viewport": {"width": 1400, "height": 900}} | options
        )
        context.set_default_timeout(PATIENCE)
        people.append(Person(context.new_page(), name))
        return people[-1]

    yield open_browser
    for person in people:
        if request.session.testsfailed > failed_before:
            name = re.sub(r"\W+", "-", f"{request.node.name} {person.name}")
            person.page.screenshot(path=Path("test-results") / f"{name}.png", full_page=True)
        person.page.context.close()
    assert [error for person in people for error in person.errors] == []


@pytest.fixture(scope="module")
def stage(browser, server, post_office):
    return Stage(browser, server, post_office)
