"""The page as a whole: its script interface, rest, errors, accessibility and memory."""

import pytest
from playwright.sync_api import Error, expect

import pycollide as pc
from tests.playground.driver import BALL, BOX, FIXTURES, body, is_blue
from tests.support.browser import expect_errors, run_python


def serious_findings(page, axe_source):
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe_source)
    found = page.evaluate("axe.run()")["violations"]
    return [
        (finding["id"], [node["target"] for node in finding["nodes"]])
        for finding in found
        if finding["impact"] in ("serious", "critical")
    ]


def test_the_script_interface(ui):
    ui.load(BALL | {"position": (380, 300), "velocity": (0, 5)}, BOX, broad_phase="bvh")
    stats = ui.stats()
    assert set(stats) == {"frame", "bodies", "contacts", "broadPhase", "workerReplies", "frameMs"}
    assert (stats["bodies"], stats["contacts"], stats["broadPhase"], stats["workerReplies"]) == (
        2,
        1,
        "bvh",
        0,
    )
    assert ui.page.evaluate("Object.getPrototypeOf(playground.stats()) === Object.prototype")
    assert ui.body("ball").position == (380, 300)
    ui.page.evaluate("playground.play(true)")
    ui.page.wait_for_function("frame => playground.stats().frame > frame + 3", arg=stats["frame"])
    assert ui.body("ball").position[1] > 300
    with pytest.raises(Error, match="colour"):
        ui.load(BALL | {"colour": "red"})
    assert ui.names() == ["ball", "box"]


def test_a_still_scene_asks_for_no_frames(ui):
    ui.drag((150, 300), (380, 300))
    ui.settle()
    ui.page.evaluate("""() => {
        const real = requestAnimationFrame;
        window.asked = 0;
        window.restore = () => { window.requestAnimationFrame = real; };
        window.requestAnimationFrame = (callback) => (asked++, real(callback));
    }""")
    ui.page.mouse.move(*ui.on_screen((100, 100)), steps=3)
    ui.page.wait_for_timeout(400)
    idle = ui.page.evaluate("asked")
    ui.press("ArrowLeft")
    assert (idle, ui.page.evaluate("restore(), asked")) == (0, 1)


def test_only_what_is_in_view_is_drawn(ui):
    ui.load(BALL, *(body(f"far {n}", pc.Circle(0, 0, 5), (5000 + 20 * n, 0)) for n in range(50)))
    expect(ui.fact("Bodies drawn")).to_have_text("1")
    ui.press("f")
    expect(ui.fact("Bodies drawn")).to_have_text("51")


def test_an_exception_in_a_frame_is_shown_and_the_page_goes_on(ui):
    expect_errors(ui.page, "ZeroDivisionError")
    run_python(ui.page, "app.editor.scene.update = lambda world, dt: 1 / 0")
    ui.button("Play").click()
    expect(ui.page.get_by_role("alert")).to_contain_text("The scene has stopped. ZeroDivisionError")
    expect(ui.button("Play")).to_be_visible()
    ui.drag((150, 300), (380, 300))
    expect(ui.page.locator("#contacts")).to_contain_text("ball · box")


def test_a_scene_with_too_many_pairs_says_so_and_is_still_drawn(ui):
    ui.load(*[BOX | {"position": (200, 100)}] * 3300)
    expect(ui.page.get_by_role("alert")).to_contain_text("pairs")
    assert is_blue(ui.colour_at((200, 100))) and not is_blue(ui.colour_at((450, 300)))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(ui, axe_source, scheme, tmp_path):
    page = ui.page
    page.emulate_media(color_scheme=scheme)
    try:
        assert (sum(ui.colour_at((303, 103))[:3]) < 200) == (scheme == "dark")
        ui.drop(FIXTURES / "level.tmx", FIXTURES / "tiles")
        ui.wait_for_body("Ground")
        (tmp_path / "broken.tmx").write_text("<map")
        ui.drop(tmp_path / "broken.tmx")
        expect(page.get_by_role("alert")).to_be_visible()
        ui.press("f", "]", "}")
        page.locator("#settings-panel").evaluate("panel => panel.open = true")
        ui.settle()
        assert serious_findings(page, axe_source) == []
        for opener in ("#scene-menu", "#copy-scene", "#export-top"):
            page.locator(opener).click()
            assert serious_findings(page, axe_source) == []
            ui.press("Escape")
        ui.load(BALL, BOX)
        ui.button("Joint").click()
        ui.drag(BALL["position"], BOX["position"])
        expect(ui.fact("Joins")).to_be_visible()
        assert serious_findings(page, axe_source) == []
    finally:
        page.emulate_media(color_scheme="light")


# Frames follow each other at once instead of 60 a second, but each is told that a sixtieth has passed.
RUN_FRAMES = """async ([names, frames]) => {
    const realRequest = requestAnimationFrame;
    const channel = new MessageChannel(), waiting = [];
    let now = performance.now();
    channel.port1.onmessage = () => waiting.shift()(now += 1000 / 60);
    window.requestAnimationFrame = (callback) => (channel.port2.postMessage(0), waiting.push(callback));
    const pause = () => new Promise((done) => setTimeout(done, 20));
    for (const name of names) {
        document.getElementById("scene-menu").click();
        document.querySelector(`#examples a[href='?scene=${name}']`).click();
        await pause();
        playground.play(true);
        const end = playground.stats().frame + frames;
        while (playground.stats().frame < end) await pause();
    }
    playground.play(false);
    await pause();
    window.requestAnimationFrame = realRequest;
    channel.port1.onmessage = null;
}"""
COUNTS = """
import gc, pyodide_js
gc.collect()
module = pyodide_js._module
{
    "objects": len(gc.get_objects()),
    "heap": module.HEAP8.length,
    "python proxies": module.pyproxy_alloc_map.size,
    "javascript proxies": module._hiwire_num_refs(),
}
"""


def test_5000_frames_with_scene_switches_leave_memory_flat(ui):
    page, session = ui.page, ui.page.context.new_cdp_session(ui.page)
    names = ["start", "ledge", "gallery", "bucket", "sat"]
    others = ["sprites", "bounce", "sight", "shooter", "platformer", "matter"]
    others += ["tower", "pinball", "sword", "crowd", "terrain"]
    session.send("Performance.enable")

    def run_and_measure(rounds, frames):
        for _ in range(rounds):
            page.evaluate(RUN_FRAMES, [others, 10])
            page.evaluate(RUN_FRAMES, [names, frames])
        run_python(page, COUNTS)
        session.send("HeapProfiler.collectGarbage")
        metrics = {
            metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
        }
        return run_python(page, COUNTS) | metrics | {"frame": ui.stats()["frame"]}

    page.set_viewport_size({"width": 900, "height": 400})  # fewer pixels to fill without a graphics card
    try:
        run_python(page, "import pyodide_js; pyodide_js._module.enable_pyproxy_allocation_tracing()")
        before, after = run_and_measure(1, 30), run_and_measure(4, 240)
    finally:
        page.set_viewport_size({"width": 1280, "height": 800})
        run_python(page, "pyodide_js._module.disable_pyproxy_allocation_tracing()")
    growth = {name: after[name] - before[name] for name in before}
    assert growth["frame"] >= 5000
    # There are 64 switches, so even one leak for each would show.
    assert growth["python proxies"] < 10 and growth["javascript proxies"] < 20
    assert growth["JSEventListeners"] <= 0 and growth["Nodes"] < 40
    assert growth["objects"] < 4000 and growth["heap"] == 0
    assert growth["JSHeapUsedSize"] < 2_000_000
