"""The playground's page. With PLAYGROUND_BROWSER=firefox, the same tests drive Firefox."""

import pytest

from tests.playground.driver import BALL, BOX, IN_FIREFOX, Playground
from tests.support.browser import boot, launch_firefox
from tests.support.servers import write_files

if IN_FIREFOX:

    @pytest.fixture(scope="session")
    def browser():
        from playwright.sync_api import expect, sync_playwright

        expect.set_options(timeout=30_000)
        with sync_playwright() as playwright:
            yield launch_firefox(playwright)

    def pytest_collection_modifyitems(config, items):
        config.hook.pytest_deselected(items=[item for item in items if "chromium" in item.fixturenames])
        items[:] = [item for item in items if "chromium" not in item.fixturenames]
        # A second window takes the focus from the shared one for good, so those tests come last.
        items.sort(key=lambda item: "page" in item.fixturenames)


@pytest.fixture
def chromium():
    """For a test that needs Chromium's driver, to drop a folder, catch a saved file or end a worker."""


@pytest.fixture(scope="package")
def shared_page(new_session_page, playground_url):
    in_firefox = {"viewport": {"width": 1280, "height": 801}}  # which makes the canvas as large as VIEW
    options = in_firefox if IN_FIREFOX else {"permissions": ["clipboard-read", "clipboard-write"]}
    page = boot(new_session_page(**options), playground_url)
    yield page
    page.close()


@pytest.fixture
def ui(shared_page):
    """One running playground for all tests, with a ball and a box in it and nothing in storage."""
    ui = Playground(shared_page)
    ui.press("Escape")
    shared_page.evaluate("localStorage.clear()")
    # The error panel of a failed test would cover the controls for every later one.
    shared_page.evaluate("document.getElementById('pycollide-error')?.remove()")
    ui.load(BALL, BOX)
    for switch in ("Snap", "Solid"):
        if ui.field(switch).is_checked():
            ui.field(switch).uncheck()
    shared_page.evaluate("document.getElementById('settings-panel').open = true")
    shared_page.locator("#canvas").focus()
    yield ui
    ui.page.mouse.up()
    ui.page.evaluate("playground.play(false)")


@pytest.fixture
def drop(ui, tmp_path):
    """Drops {path: bytes}."""

    def drop_files(files, **options):
        write_files(tmp_path, files)
        ui.drop(*(tmp_path / name for name in files), **{"at": None} | options)

    return drop_files
