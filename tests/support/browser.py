"""A real Chromium."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def chromium_path():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def assert_accessible(page):
    """The page meets WCAG 2.1 AA by axe, in light and in dark."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page, options=WCAG)
        assert not results.violations_count, f"{page.url} in {scheme}:\n{results.generate_report()}"


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        pytest.skip("no Chromium: install it, or set CHROMIUM to its path")
    # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@pytest.fixture
def page(browser):
    """A fresh tab. A script error, or a breach of the content security policy, fails the test."""
    context = browser.new_context(
        viewport={"width": 1440, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def page_of(page, live_server, client_of, settings):
    """`page_of(editor, "/books/")` opens a page of the test's own database, signed in as that user."""

    def open_page(user, path):
        session = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page.goto(live_server.url + path)
        return page

    return open_page
