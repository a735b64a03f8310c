"""Fixtures are per module: while Playwright runs, no other test can start an event loop."""

import os
import re
import shutil
from functools import cache

import pytest

from tests.browser.themes import build, served

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not program:
        stop = pytest.fail if os.environ.get("REQUIRE_CHROMIUM") else pytest.skip
        stop("No Chromium is on PATH.")
    from playwright.sync_api import sync_playwright

    # Chromium makes requests of its own, which no route would see.
    offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=offline)


@pytest.fixture(scope="module")
def address_of(tmp_path_factory):
    """Where a theme's site is served. Each is built when first asked for, under a sub-path."""
    root = tmp_path_factory.mktemp("themes")
    with served(root) as origin:

        @cache
        def address(theme):
            build(theme, root / theme, f"{origin}{theme}/")
            return f"{origin}{theme}/"

        yield address


@pytest.fixture
def visit(browser, address_of):
    """Open a page of a theme's site. Any request beyond that site is aborted and fails the test."""
    contexts, outside = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def opened(theme, path, **options):
        address = address_of(theme)
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        contexts[-1].route(
            re.compile(f"^(?!{re.escape(address.removesuffix(theme + '/'))})"), refuse
        )
        page = contexts[-1].new_page()
        page.goto(address + path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert outside == []
