"""Fixtures for tests in a real browser. A browser test that cannot run fails; it never skips.

The core tests also run inside Pyodide, so Playwright and the command line are imported only on use.
"""

import contextlib
from pathlib import Path

import pytest

from tests.support.browser import CHROMIUM_FLAGS, HEAP_PROFILER, PATIENCE_MS, Watch, chromium_path

_watches = []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Fail any test during which a page logged an error or asked another host."""
    try:
        result = yield
        for watch in _watches:
            watch.check()
        return result
    finally:
        for watch in _watches:
            if watch.problems:
                print("\n".join(watch.problems))
            watch.problems, watch.expected = [], []


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium_path(), args=[*CHROMIUM_FLAGS, HEAP_PROFILER]
        )


@contextlib.contextmanager
def _pages(browser):
    opened = []

    def new_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        context.set_default_timeout(PATIENCE_MS)
        opened.append(Watch(context.new_page()))
        _watches.append(opened[-1])
        return opened[-1].page

    yield new_page
    for watch in opened:
        _watches.remove(watch)
        watch.page.context.close()


@pytest.fixture
def new_page(browser):
    """Opens watched pages, given the options of Playwright's `new_context`."""
    with _pages(browser) as opener:
        yield opener


@pytest.fixture(scope="module")
def new_module_page(browser):
    """`new_page` for pages that a module's tests share, as each start takes seconds."""
    with _pages(browser) as opener:
        yield opener


@pytest.fixture(scope="session")
def new_session_page(browser):
    with _pages(browser) as opener:
        yield opener


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def serve():
    """Starts what `pycollide serve [PATH]` serves, and returns its URL."""
    from pycollide.cli import server
    from pycollide.cli.main import site_for

    with contextlib.ExitStack() as servers:

        def start(path=None):
            site, query = site_for(path and Path(path))
            return servers.enter_context(contextlib.closing(server.start(site))).url + query

        yield start


@pytest.fixture(scope="session")
def playground_url(serve):
    return serve()


@pytest.fixture(scope="session")
def axe_source():
    from pycollide.cli.download import fetch
    from pycollide.cli.pins import Package

    digest = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"
    return fetch(Package("npm", "axe-core", "4.14.1", {"axe.min.js": digest}))["axe.min.js"].decode()
