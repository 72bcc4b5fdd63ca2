"""Real Chromium, for the tests of every page."""

import os
import shutil
from contextlib import contextmanager
from unittest import mock
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

LOOPBACK = (None, "127.0.0.1", "localhost")  # data: and blob: URLs have no host


@contextmanager
def chromium(*arguments):
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
    with mock.patch.dict(os.environ, DJANGO_ALLOW_ASYNC_UNSAFE="1"), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=list(arguments))
        try:
            yield browser
        finally:
            browser.close()


def open_page(browser, *, width=1360, height=900, **options):
    """A page whose `problems` lists script errors, breaches of the CSP and requests to other hosts."""
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.problems = []

    def note_message(message):
        # A page may answer 403 or 404 on purpose; what it loads may not.
        if message.type == "error" and not (
            message.text.startswith("Failed to load resource") and message.location["url"] == page.url
        ):
            page.problems.append(f"{message.text} ({message.location['url']})")

    def note_request(request):
        if urlsplit(request.url).hostname not in LOOPBACK:
            page.problems.append(f"Request to another host: {request.url}")

    page.on("console", note_message)
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("request", note_request)
    return page


def axe_findings(page):
    return [
        f"{violation['id']}: {node['html'][:150]} {node['failureSummary']}"
        for violation in Axe().run(page).response["violations"]
        for node in violation["nodes"]
    ]


@pytest.fixture
def browser():
    """Ask for it last: while Playwright runs, this thread cannot use asyncio.run, as PDF checks do."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = open_page(browser)
    yield page
    page.context.close()
    assert page.problems == []
