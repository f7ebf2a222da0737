"""A first visit to a built site: the time and the bytes until its first frame."""

import functools
import gzip
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser

from benchmarks.run import OURS, Run, Samples, mean
from pycollide.cli.archives import Files
from pycollide.cli.site import files_in
from tests.support.stock import stock_files

ROOT = Path(__file__).parent.parent
BARE = "bare PyScript"
_TIMEOUT_MS = 300_000
_LATENCY_MS = 20
_TYPES = {".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml", ".wasm": "application/wasm"}
_TYPES |= dict.fromkeys((".js", ".mjs"), "text/javascript")

_BARE_PAGE = b"""\
<!doctype html>
<link rel="icon" href="data:,">
<script>delete WebAssembly.Suspending; delete WebAssembly.promising</script>
<script type="module" src="dist/core.js"></script>
<body>
<script type="py"
  config='{"interpreter": "./pyodide/pyodide.mjs", "packages": ["numpy"], "packages_cache": "passthrough"}'>
import js, numpy
js.playground = True
</script>
"""

# The playground sets `window.playground` after its first frame, and the bare page when it is up.
# A game draws in the frame after its main file has run. The time counts from the start of navigation.
_NOTE_START = """
const note = () => (window.startedAt ??= performance.now());
Object.defineProperty(window, "playground", {
  configurable: true,
  set(value) {
    note();
    Object.defineProperty(window, "playground", { value, writable: true });
  },
});
new MutationObserver(() => {
  if (document.documentElement.dataset.pycollide === "ready") requestAnimationFrame(note);
}).observe(document, { subtree: true, attributeFilter: ["data-pycollide"] });
"""


class Visit(NamedTuple):
    milliseconds: float
    processor_milliseconds: float  # of the page's main thread
    bytes_sent: int


def measure(browser: Browser, run: Run, measurement: str, arguments: dict[str, Any]) -> Samples:
    return _time(browser, run, **arguments) if measurement == "time" else _bytes(browser, run, **arguments)


def _time(browser: Browser, run: Run, page: str, loads: int, megabits: float | None = None) -> Samples:
    """The sites take turns. A slow connection has a host that compresses, which favours the bare page."""
    sites = {OURS: _built(page), BARE: stock_files() | {"index.html": _BARE_PAGE}}
    visits: dict[str, list[Visit]] = {name: [] for name in sites}
    for _ in range(1 if run.quick else loads):
        for name, files in sites.items():
            visits[name].append(_visit(browser, files, compress=bool(megabits), megabits=megabits))
    for name, each in visits.items():
        busy = mean(visit.processor_milliseconds for visit in each)
        run.notes.append(f"{name}: {each[0].bytes_sent / 1e6:.1f} MB, main thread busy for {busy:,.0f} ms")
    return {name: [visit.milliseconds for visit in each] for name, each in visits.items()}


def _bytes(browser: Browser, run: Run, page: str) -> Samples:
    run.notes.append(f"{_visit(browser, _built(page), compress=True).bytes_sent / 1e6:.2f} MB with gzip")
    return {OURS: [_visit(browser, _built(page), compress=False).bytes_sent / 1e6]}


@functools.cache
def _built(page: str) -> Files:
    """The site of the "starter" or the "playground"."""
    with tempfile.TemporaryDirectory() as folder:
        app = [Path(folder, "game")] if page == "starter" else []
        if app:
            _pycollide("new", *app)
        _pycollide("build", *app, "-o", Path(folder, "site"))
        return {path: file.read_bytes() for path, file in files_in(Path(folder, "site")).items()}


def _pycollide(*arguments: str | Path) -> None:
    done = subprocess.run([sys.executable, "-m", "pycollide", *arguments], cwd=ROOT, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"pycollide {arguments[0]} failed:\n{done.stderr.decode(errors='replace')}")


def _visit(browser: Browser, files: Files, *, compress: bool, megabits: float | None = None) -> Visit:
    with ExitStack() as stack:
        url, sent = stack.enter_context(_host(files, compress))
        context = stack.enter_context(browser.new_context())
        page = context.new_page()
        page.add_init_script(_NOTE_START)
        tools = context.new_cdp_session(page)
        tools.send("Performance.enable")
        if megabits:
            rates = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 1e6 / 8)
            tools.send("Network.enable")
            tools.send(
                "Network.emulateNetworkConditions", {"offline": False, "latency": _LATENCY_MS, **rates}
            )
        page.goto(url)
        failed = "document.documentElement.dataset.pycollide === 'failed'"
        page.wait_for_function(f"window.startedAt || {failed}", polling=100, timeout=_TIMEOUT_MS)
        metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
        if page.evaluate(failed):
            raise RuntimeError(f"the page did not start:\n{page.inner_text('body')}")
        return Visit(page.evaluate("startedAt"), 1000 * metrics["ThreadTime"], sum(sent))


@functools.cache
def _gzipped(data: bytes) -> bytes:
    return gzip.compress(data, 6)


@contextmanager
def _host(files: Files, compress: bool) -> Iterator[tuple[str, list[int]]]:
    """A static host on loopback. Yields its address, and the sizes of the replies so far."""
    packed = {
        name: _gzipped(data) for name, data in files.items() if compress and Path(name).suffix in _TYPES
    }
    sent: list[int] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            name = unquote(urlsplit(self.path).path).removeprefix("/") or "index.html"
            if name not in files:
                return self.send_error(404)
            content = packed.get(name, files[name])
            sent.append(len(content))
            self.send_response(200)
            self.send_header("Content-Type", _TYPES.get(Path(name).suffix, "application/octet-stream"))
            self.send_header("Content-Length", str(len(content)))
            if name in packed:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_: Any) -> None:
            """Requests are counted, not printed."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/", sent
        finally:
            server.shutdown()
