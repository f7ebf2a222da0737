"""Serving the benchmark's pages, and running rows in one Chromium."""

import json
import shutil
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, Route, sync_playwright

from pycollide.cli import pins, server, site
from pycollide.cli.archives import Files, write_file
from pycollide.cli.download import fetch
from tests.support.browser import CHROMIUM_FLAGS, chromium_path

_DELUXE = "build/dist/es/deluxe/Box2D.deluxe"  # the build with SIMD

CHECK2D = pins.Package(
    "npm",
    "check2d",
    "9.36.4",
    {"esm/index.js": "3e87060473eda6dbeb49b405aa81fc43223900fa23cb43756b1c4b3cc8d6d538"},
)
BOX2D = pins.Package(
    "npm",
    "box2d3-wasm",
    "5.2.0",
    {
        f"{_DELUXE}.mjs": "4357cc752c2f3727af961a1b3bfa83fec2f3c3dc4fcc59c85fca2f4c3988db39",
        f"{_DELUXE}.wasm": "316c19e22c13e316b937a1092012485d6b7a530a78b9b1c02180d5abc0f66351",
    },
)
RAPIER = pins.Package(
    "npm",
    "@dimforge/rapier2d-simd-compat",
    "0.19.3",
    {"rapier.mjs": "40a6c8e8f6a2351f6fb6ab489a60ef8ffb8147fe11109eadbabb13416f3aa6f6"},
)

HERE = Path(__file__).parent
START_TIMEOUT_MS = 180_000

_MAIN = """\
import json
import js
from pyodide.code import run_js
from pyodide.ffi import create_proxy
from benchmarks.in_browser import measure
from pycollide.browser import load_script

async def measure_json(request):
    return json.dumps(await measure(*json.loads(request)))

await load_script("runtime/matter.min.js")
js.peers = await run_js("import(new URL('benchmarks/peers/index.js', location.href))")
js.measure = create_proxy(measure_json)
"""


class Chromium(ExitStack):
    """Starts what a row needs on first use, and ends it all on exit."""

    @cached_property
    def browser(self) -> Browser:
        playwright = self.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        self.callback(browser.close)
        return browser

    def measure(self, name: str, arguments: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
        request = json.dumps([name, arguments, settings])
        return dict(json.loads(self._page.evaluate("request => measure(request)", request)))

    @cached_property
    def _url(self) -> str:
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        shutil.copytree(HERE, folder / "benchmarks")
        for name, data in _generated_files().items():
            write_file(folder / name, data)
        return self._serve(site.app_site(folder))

    @cached_property
    def _page(self) -> Page:
        page: Page = self.browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("console", lambda message: print(message.text) if message.type == "error" else None)
        page.route(self._url, _isolate, times=1)
        page.goto(self._url)
        _wait_for_start(page, "window.measure !== undefined")
        if not page.evaluate("crossOriginIsolated"):
            raise RuntimeError("the page is not isolated, so its clock is too coarse")
        return page

    def _serve(self, files: site.Site) -> str:
        running = server.start(files)
        self.callback(running.close)
        return running.url


def _generated_files() -> Files:
    return {
        "main.py": _MAIN.encode(),
        "benchmarks/vendor/check2d.js": fetch(CHECK2D)["esm/index.js"],
        "benchmarks/vendor/box2d.mjs": fetch(BOX2D)[f"{_DELUXE}.mjs"],
        "benchmarks/vendor/Box2D.deluxe.wasm": fetch(BOX2D)[f"{_DELUXE}.wasm"],
        "benchmarks/vendor/rapier.js": fetch(RAPIER)["rapier.mjs"],
    }


def _isolate(route: Route) -> None:
    """Only an isolated page has a clock finer than 0.1 ms. The library makes no use of the isolation."""
    response = route.fetch()
    isolation = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}
    route.fulfill(response=response, headers=response.headers | isolation)


def _wait_for_start(page: Page, started: str) -> None:
    failed = "document.documentElement.dataset.pycollide === 'failed'"
    page.wait_for_function(f"{started} || {failed}", polling=250, timeout=START_TIMEOUT_MS)
    if page.evaluate(failed):
        raise RuntimeError(f"{page.url} did not start:\n{page.inner_text('body')}")
