"""Driving real pages, and watching them for errors and outside requests."""

import json
import os
import re
import shutil
import textwrap
from urllib.parse import urlsplit

PATIENCE_MS = 120_000  # slow machines start Python slowly

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
# A share of launches get the heap profiler, which crashes a page that switches stacks. The tests always do.
HEAP_PROFILER = (
    "--enable-features=HeapProfilerReporting:stable-probability/1.0/nonstable-probability/1.0"
    "/renderer-prob-pct/100/renderer-sampling-rate-bytes/100000"
)


def chromium_path() -> str | None:
    """The system's Chromium, or None for the one that Playwright installed."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def firefox_path() -> str | None:
    return os.environ.get("FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")


def launch_firefox(playwright):
    """A stock Firefox, over WebDriver BiDi. It looks up no host's name."""
    assert firefox_path(), "Install Firefox, or set FIREFOX to its path."
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "dom.events.testing.asyncClipboard": True,
        "browser.download.alwaysOpenPanel": False,  # it would take the focus from the page
        "browser.download.panel.shown": True,
    }
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=firefox_path(), firefox_user_prefs=preferences
    )


class Watch:
    """Collects what a page must never do. Requests to other hosts are stopped before they leave."""

    def __init__(self, page):
        self.page, self.problems, self.expected = page, [], []
        page.watch = self
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.problems.append(f"uncaught: {error}"))
        page.on("crash", lambda _: self.problems.append("the page crashed"))
        page.context.route(re.compile(r"^(?!https?://127\.0\.0\.1[:/])https?:"), self._on_outside_request)

    def _on_console(self, message):
        if message.type == "error":
            self.problems.append(f"console: {message.text} {urlsplit(message.location['url']).path}")

    def _on_outside_request(self, route):
        self.problems.append(f"outside request: {route.request.url}")
        route.abort()

    def check(self):
        """Fail on anything unexpected since the last check, and on anything expected that did not happen."""
        if not self.page.is_closed():
            self.page.wait_for_timeout(20)  # lets Playwright deliver pending events
        problems, expected, self.problems, self.expected = self.problems, self.expected, [], []
        unexpected = [text for text in problems if not any(re.search(known, text) for known in expected)]
        assert not unexpected, "\n".join(unexpected)
        for pattern in expected:
            assert any(re.search(pattern, text) for text in problems), f"no error matched {pattern!r}"


def expect_errors(page, *patterns):
    """Allow, and require, errors that match these regular expressions in the current test."""
    page.watch.expected.extend(patterns)


def boot(page, url, state="ready"):
    """Go to a page and wait until its main file has run."""
    page.goto(url)
    wait_for_start(page, state)
    return page


def wait_for_start(page, state="ready"):
    page.wait_for_function("['ready', 'failed'].includes(document.documentElement.dataset.pycollide)")
    reached = page.evaluate("document.documentElement.dataset.pycollide")
    assert reached == state, page.locator("#pycollide-loader, #pycollide-error").all_inner_texts()


def run_python(page, code):
    """Run Python in the page's `__main__`, with top-level await. Returns its last expression as JSON."""
    # Unlike `evaluate`, this times out if Python hangs or crashes.
    outcome = page.wait_for_function(
        """async (code) => {
            const pyscript = await import(new URL("runtime/pyscript/core.js", document.baseURI));
            const { interpreter } = await pyscript.whenDefined("py");
            const run = interpreter.runPython(`
async def run(code):
    import json, sys
    from pyodide.code import eval_code_async
    value = await eval_code_async(code, vars(sys.modules["__main__"]))
    return json.dumps(value, default=lambda item: item.tolist() if hasattr(item, "tolist") else repr(item))
run`, { globals: interpreter.toPy({}) });
            try {
                return { json: await run(code) };
            } catch (error) {
                return { error: error.message };
            } finally {
                run.destroy();
            }
        }""",
        arg=textwrap.dedent(code),
    ).json_value()
    if "error" in outcome:
        raise RuntimeError(outcome["error"])
    return json.loads(outcome["json"])


def pixel(page, x, y, selector="canvas"):
    """The red, green, blue and alpha that a canvas holds at a point, in CSS pixels from its corner."""
    return page.locator(selector).first.evaluate(
        """(canvas, [x, y]) => {
            const scale = canvas.width / canvas.clientWidth;
            return [...canvas.getContext("2d").getImageData(x * scale, y * scale, 1, 1).data];
        }""",
        [x, y],
    )


def wait_for(page, condition):
    """Wait until a Python expression is true in the page."""
    code = f"""
        import asyncio
        for _ in range(9000):
            if {condition}:
                break
            await asyncio.sleep(0.01)
        else:
            raise TimeoutError({condition!r})
    """
    run_python(page, code)
