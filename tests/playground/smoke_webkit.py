"""A smoke test in WebKitGTK, over classic WebDriver. `python run.py test-webkit` gives it a display."""

import json
import socket
import subprocess
import time
import urllib.error
import urllib.request

import pytest

import pycollide as pc
from tests.playground.driver import BALL, BOX, DROP, scene
from tests.playground.made_files import GREEN, sheet, tile_picture, tiled_map, tileset

PATIENCE = 180
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class WebKit:
    def __init__(self, port):
        self.address = f"http://127.0.0.1:{port}"
        self.address += f"/session/{self.send('session', capabilities={})['sessionId']}"

    def send(self, path, method="POST", **values):
        request = urllib.request.Request(
            f"{self.address}/{path}".rstrip("/"), json.dumps(values).encode(), method=method
        )
        try:
            with DIRECT.open(request, timeout=PATIENCE) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def evaluate(self, expression, *arguments):
        return self.send("execute/sync", script=f"return ({expression})", args=arguments)

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({expression})"):
            trouble = self.evaluate("document.querySelector('#pycollide-error, .notice.error')?.textContent")
            assert not trouble and time.monotonic() < deadline, (expression, trouble)
            time.sleep(0.2)

    def drag(self, start, end):
        first, last = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, end))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.send("actions", actions=[{"type": "pointer", "id": "mouse", "actions": [first, down, last, up]}])

    def click(self, selector):
        found = self.send("element", using="css selector", value=selector)
        self.send(f"element/{next(iter(found.values()))}/click")

    def drop(self, files):
        listed = [[path.rpartition("/")[2], data.hex()] for path, data in files.items()]
        self.evaluate(f"({DROP})(arguments[0])", [0, 0, listed])


@pytest.fixture
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while True:
                with socket.socket() as knock:
                    if not knock.connect_ex(("127.0.0.1", port)):
                        break
                assert process.poll() is None and time.monotonic() < deadline, "the driver did not start"
                time.sleep(0.2)
            yield (browser := WebKit(port))
            browser.send("", method="DELETE")
        finally:
            process.terminate()


def test_the_playground_starts_edits_keeps_opens_files_and_uses_its_worker(webkit, playground_url):
    webkit.send("window/rect", width=1280, height=800)
    webkit.send("url", url=playground_url)
    webkit.wait_for("window.playground")
    webkit.evaluate("playground.load(arguments[0])", scene(BALL, BOX))
    webkit.drag(*(webkit.evaluate(f"playground.toScreen({x}, 300)") for x in (150, 380)))
    webkit.wait_for("playground.stats().contacts === 1")
    webkit.send("refresh")
    webkit.wait_for("window.playground")
    assert pc.World.from_json(webkit.evaluate("playground.save()"))[0].position == pytest.approx(
        (380, 300), abs=3
    )

    webkit.click("#file-button")
    webkit.click("#file-menu [data-action=new]")
    webkit.wait_for("playground.stats().bodies === 0")
    webkit.drop(tiled_map() | tileset() | tile_picture())
    webkit.wait_for(f"""(([x, y], corner) => {{
        const [red, green] = canvas.getContext("2d").getImageData(x - corner.x, y - corner.y, 1, 1).data;
        return red < 30 && Math.abs(green - {GREEN[1]}) < 30;
    }})(playground.toScreen(16, 48), canvas.getBoundingClientRect())""")
    webkit.drop(sheet())
    for width in (8, 16):
        webkit.wait_for(f"document.querySelector('[aria-label=Width]')?.value == {width}")

    webkit.click("#scene-menu")
    webkit.click("#examples a[href='?scene=stress']")
    webkit.wait_for("playground.stats().workerReplies >= 2")
