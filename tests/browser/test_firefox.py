"""A smoke test in a second browser, over WebDriver BiDi, with a profile that a test can choose."""

import itertools
import json
import subprocess
import time

import numpy as np
import pytest
from websockets.sync.client import connect

import pycollide as pc
from tests.support.browser import firefox_path

pytestmark = pytest.mark.firefox

PATIENCE = 180
PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, itertools.count(1), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.ids)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, expression):
        code = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        reply = self.send("script.evaluate", expression=code, target={"context": self.tab}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({expression})"):
            assert not self.errors
            assert time.monotonic() < deadline, expression
            time.sleep(0.2)

    def drag(self, start, end):
        first, last = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, end))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, last | {"duration": 300}, up]}
        self.send("input.performActions", context=self.tab, actions=[mouse])


@pytest.fixture
def firefox(tmp_path):
    program = firefox_path()
    assert program, "Install Firefox, or set FIREFOX to its path."
    (tmp_path / "user.js").write_text(PREFERENCES)
    command = [program, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port=0"]
    with subprocess.Popen(command) as process:
        try:
            announcement, deadline = tmp_path / "WebDriverBiDiServer.json", time.monotonic() + PATIENCE
            while not (announcement.exists() and announcement.stat().st_size):
                assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
                time.sleep(0.2)
            port = json.loads(announcement.read_text())["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_the_playground_starts_drags_and_uses_its_worker(firefox, playground_url):
    firefox.send("browsingContext.setViewport", context=firefox.tab, viewport={"width": 1280, "height": 800})
    firefox.send("browsingContext.navigate", context=firefox.tab, url=playground_url, wait="complete")
    firefox.wait_for("window.playground")

    apart = pc.World()
    apart.add(pc.Circle(0, 0, 40), (100, 100))
    apart.add(pc.Rect(-40, -40, 80, 80), (400, 100))
    firefox.evaluate(f"playground.load({json.dumps(apart.to_json())})")
    firefox.wait_for("playground.stats().bodies === 2 && playground.stats().contacts === 0")
    firefox.drag(*(firefox.evaluate(f"playground.toScreen({x}, 100)") for x in (100, 350)))
    firefox.wait_for("playground.stats().contacts === 1")
    dragged = pc.World.from_json(firefox.evaluate("playground.save()"))[0]
    assert dragged.position == pytest.approx((350, 100), abs=3)

    heavy, random = pc.World(), np.random.default_rng(1)
    places, speeds = random.uniform(0, 2000, (6000, 2)), random.uniform(-40, 40, (6000, 2))
    heavy.add_many(pc.Circle(0, 0, 6), places, velocities=speeds, kind="kinematic")
    firefox.evaluate(f"playground.load({json.dumps(heavy.to_json())})")
    firefox.evaluate("playground.play(true)")
    firefox.wait_for("playground.stats().workerReplies >= 2")
    assert firefox.errors == []
