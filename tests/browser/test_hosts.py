"""A built site on hosts and in browsers that do it no favours."""

import io
import json
import os
import subprocess
import sys
import wave
import zipfile

import numpy as np
import pytest
from PIL import Image

from pycollide.cli import pins
from pycollide.cli.download import fetch
from pycollide.cli.main import main
from tests.browser import test_firefox
from tests.browser.conftest import LEVEL, TILESET
from tests.formats.levels.rasterizer import layer, level, png, tileset
from tests.support.browser import (
    CHROMIUM_FLAGS,
    HEAP_PROFILER,
    PATIENCE_MS,
    Watch,
    boot,
    chromium_path,
    expect_errors,
    pixel,
    run_python,
    wait_for_start,
)
from tests.support.servers import ROOT, plain_file_server, write_files
from tests.support.stock import stock_files
from tests.support.wheels import offer_only, use_copy_of_cache, write_wheel

RELEASED_SETTINGS = """
interpreter = "./runtime/pyodide/pyodide.mjs"
packages = ["numpy"]
packages_cache = "passthrough"
plugins = ["!error"]

[files]
"./runtime/pycollide.zip" = "./*"
"./runtime/app.zip" = "./*"
"""

CAN_SWITCH_STACKS = "'Suspending' in WebAssembly"

CROWD = """
import js, numpy as np, pycollide as pc
from pycollide.browser import Loop, Worker

world = pc.World()
random = np.random.default_rng(1)
places, speeds = random.uniform(0, 3000, (6000, 2)), random.uniform(-40, 40, (6000, 2))
world.add_many(pc.Circle(0, 0, 5), places, velocities=speeds, kind="kinematic")
worker = Worker(world)

def draw():
    js.window.done = world.stats.worker_replies or worker.status == "failed"

loop = Loop(world.step, draw)
"""


def build(folder, files):
    write_files(folder / "app", files)
    assert main(["build", str(folder / "app"), "-o", str(folder / "site")]) == 0
    return folder / "site"


def test_the_zip_runs_with_its_worker_in_a_frame_with_no_type_for_mjs_and_site_data_blocked(
    browser, tmp_path
):
    write_files(tmp_path, {"app/main.py": CROWD})
    assert main(["build", str(tmp_path / "app"), "--zip", "-o", str(tmp_path / "game.zip")]) == 0
    zipfile.ZipFile(tmp_path / "game.zip").extractall(tmp_path / "host" / "html" / "1")
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    write_files(tmp_path, {"profile/Default/Preferences": json.dumps(blocked)})
    with (
        plain_file_server(tmp_path / "host", mjs_type="application/octet-stream") as host,
        plain_file_server(tmp_path / "shop") as shop,
        browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=chromium_path(), args=[*CHROMIUM_FLAGS, HEAP_PROFILER]
        ) as context,
    ):
        frame = f'<link rel="icon" href="data:,"><iframe src="{host}html/1/index.html?v=1"></iframe>'
        write_files(tmp_path, {"shop/index.html": frame})
        context.set_default_timeout(PATIENCE_MS)
        watch = Watch(context.new_page())
        watch.page.goto(shop)
        [game] = watch.page.main_frame.child_frames
        wait_for_start(game)
        assert game.evaluate("(async () => localStorage)().catch(error => error.name)") == "SecurityError"
        game.wait_for_function("window.done")
        assert run_python(game, "worker.status") != "failed"
        [worker] = watch.page.workers
        assert [each.evaluate(CAN_SWITCH_STACKS) for each in (watch.page, game, worker)] == [
            True,
            False,
            False,
        ]
        watch.check()


@pytest.fixture
def no_site_data(monkeypatch):
    blocked = 'user_pref("network.cookie.cookieBehavior", 2);'
    monkeypatch.setattr(test_firefox, "PREFERENCES", test_firefox.PREFERENCES + blocked)


firefox = test_firefox.firefox


@pytest.mark.firefox
def test_firefox_with_site_data_blocked_starts_and_fetches_a_late_module(no_site_data, firefox, tmp_path):
    program = "import js; js.answer = __import__('stat' + 'istics').median([1, 42, 50])"
    with plain_file_server(build(tmp_path, {"main.py": program}), mjs_type="text/plain") as url:
        firefox.send("browsingContext.navigate", context=firefox.tab, url=url, wait="complete")
        firefox.wait_for("document.documentElement.dataset.pycollide !== 'loading'")
        assert firefox.evaluate("window.answer ?? document.body.innerText") == 42
        assert firefox.evaluate("(async () => localStorage)().catch(error => error.name)") == "SecurityError"


PAGE = """<!doctype html>
<link rel="icon" href="data:,"><link rel="stylesheet" href="style.css">
<body><img id="tag" src="tag.png"><script src="runtime/loader.js" data-main="main.py"></script>"""

READ_EVERYTHING = """
import js, rules
from pyodide.code import run_js
from pyodide.http import open_url, pyfetch
from pycollide.browser import load_level, load_script, load_sprite

await load_script("script.js")
sound = js.Audio.new("sound.wav")
await js.Promise.new(lambda done, _: setattr(sound, "onloadedmetadata", done))
seen = {
    "main": NUMBER,
    "module": rules.number,
    "tileset": (await load_level("maps/level.tmx")).raycast((12, 0), (0, 1)).distance,
    "sprite": (await load_sprite("sprite.png")).size[0],
    "script": js.fromScript,
    "import": (await run_js("import(new URL('outer.js', location.href))")).number,
    "fetch": int(await (await pyfetch("data/é #1.txt".replace("#", "%23"))).string()),
    "request": int(open_url("request.txt?mine=1").read()),
    "sound": round(sound.duration),
    "tag": js.tag.naturalWidth,
    "style": int(js.getComputedStyle(js.document.body).order),
    "[files]": int(open("listed.txt").read()),
}
"""


def edition(number):
    """An app in which everything is this number."""
    picture, sound = io.BytesIO(), io.BytesIO()
    Image.new("RGBA", (number, 1), "red").save(picture, "PNG")
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(8000 * number))
    return {
        "index.html": PAGE,
        "pyscript.toml": RELEASED_SETTINGS + '"./listed.txt" = ""',
        "main.py": READ_EVERYTHING.replace("NUMBER", str(number)),
        "rules.py": f"number = {number}",
        "maps/level.tmx": LEVEL.format(tileset="../art/Tiles.TSX"),
        "art/tiles.tsx": TILESET.replace('y="5"', f'y="{number}"'),
        "script.js": f"window.fromScript = {number}",
        "outer.js": 'export { number } from "./inner.js"',
        "inner.js": f"export const number = {number}",
        "style.css": '@import "more.css";',
        "more.css": f"body {{ order: {number} }}",
        "sound.wav": sound.getvalue(),
        **dict.fromkeys(["sprite.png", "tag.png"], picture.getvalue()),
        **dict.fromkeys(["data/é #1.txt", "request.txt", "listed.txt"], str(number)),
    }


@pytest.mark.parametrize("caching", ["max-age=86400", "no-cache"])
def test_after_one_reload_code_and_assets_are_fresh_and_the_runtime_is_not_sent_again(
    browser, tmp_path, caching
):
    site, asked = build(tmp_path, edition(1)), []
    # Not a watched page: Playwright turns the cache off for those.
    with (
        plain_file_server(site, headers={"Cache-Control": caching}, asked=asked) as url,
        browser.new_context() as context,
    ):
        context.set_default_timeout(PATIENCE_MS)
        page = boot(context.new_page(), url)
        first = run_python(page, "seen")
        assert first == dict.fromkeys(first, 1)

        build(tmp_path, edition(2))
        for path in site.rglob("*"):  # as an upload does
            os.utime(path, (later := path.stat().st_mtime + 60, later))
        asked.clear()
        page.reload()
        wait_for_start(page)
        assert run_python(page, "seen") == dict.fromkeys(first, 2)
    packs = [path for path, _ in asked if "/packs/" in path]
    assert [path.split("/")[-1].split("-")[0] for path in packs] == ["app"]


def test_a_host_that_forbids_blobs_and_a_build_without_node(page, tmp_path, monkeypatch):
    use_copy_of_cache(tmp_path / "cache", monkeypatch, parts=["downloads", "packs"])
    write_files(tmp_path, {"app/main.py": "import numpy as np, pycollide as pc"})
    command = [sys.executable, "-m", "pycollide", "build", tmp_path / "app", "-o", tmp_path / "site"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PATH": str(tmp_path)}, check=True)
    policy, asked = {"Content-Security-Policy": "default-src 'self' data: 'unsafe-inline' 'unsafe-eval'"}, []
    with plain_file_server(tmp_path / "site", headers=policy, asked=asked) as url:
        expect_errors(page, "blob:")
        boot(page, url)
        assert [path for path, _ in asked if "-late-" in path] == []
        code = "import os; os.path.exists(np.__cached__), np.linalg.det([[2, 0], [0, 4]]).round()"
        assert run_python(page, code) == [False, 8]


def test_packages_in_the_settings_are_carried_by_the_site(page, tmp_path, monkeypatch):
    use_copy_of_cache(tmp_path / "cache", monkeypatch)
    index = write_files(tmp_path / "index", fetch(pins.NUMPY))
    write_wheel(index, "dice", {"dice/__init__.py": "from pips import SIX"}, needs=["pips", "numpy>=2"])
    write_wheel(index, "pips", {"pips.py": "import numpy, fractions\nSIX = int(numpy.arange(4).sum())"})
    offer_only(index, monkeypatch)
    own = write_wheel(tmp_path / "app", "mine", {"mine.py": "ONE = 1"})
    settings = RELEASED_SETTINGS.replace('["numpy"]', f'["numpy", "dice", "./{own.name}"]')
    site, asked = build(tmp_path, {"main.py": "import dice, mine", "pyscript.toml": settings}), []
    assert sorted(path.name.split("-")[0] for path in site.glob("runtime/wheels/*")) == ["dice", "pips"]
    with plain_file_server(site, asked=asked) as url:
        assert run_python(boot(page, url), "dice.SIX + mine.ONE") == 7
    assert [path for path, _ in asked if "-late-" in path] == []


@pytest.mark.parametrize("own", ["Pyodide", "script tags"])
def test_the_released_settings_still_work_in_an_app_with_its_own(page, tmp_path, own):
    program = "import js, rules, pycollide as pc; js.answer = pc.Rect(0, 0, 2, rules.side).area"
    files = {"main.py": program, "rules.py": "side = 21", "pyscript.toml": RELEASED_SETTINGS}
    if own == "Pyodide":
        files |= stock_files() | {"pyscript.toml": RELEASED_SETTINGS.replace("runtime/pyodide", "pyodide")}
    else:
        files["index.html"] = (
            '<link rel="icon" href="data:,"><script type="module" src="runtime/pyscript/core.js"></script>'
            '<body><script type="py" src="main.py" config="pyscript.toml"></script>'
        )
    with plain_file_server(build(tmp_path, files), wasm_type="application/wasm") as url:
        page.goto(url)
        assert page.wait_for_function("window.answer").json_value() == 42
        assert not page.evaluate(CAN_SWITCH_STACKS)


@pytest.mark.parametrize("command", ["build", "serve"])
def test_art_beside_the_apps_folder_comes_along(page, serve, tmp_path, command):
    program = """
from pycollide.browser import *
canvas = Canvas()
canvas.draw_level(await load_level("maps/a.tmx", art=True))
canvas.draw((await load_sheet("hero.json"))[0], position=(50, 0))
"""
    red, blue = (png(np.full((8, 8, 4), color)) for color in ([255, 0, 0, 255], [0, 0, 255, 255]))
    frames = [{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}]
    files = {
        "main.py": program,
        "maps/a.tmx": LEVEL.format(tileset="../../My art/Tiles.tsx"),
        "hero.json": json.dumps({"frames": frames, "meta": {"image": "../tiles.png"}}),
        "../My art/tiles.tsx": tileset("tiles.png", 8, 8),
        "../My art/tiles.png": red,
        "../tiles.png": blue,
    }
    with plain_file_server(tmp_path) as host:
        site = build(tmp_path, files)
        for name in ("My art/tiles.png", "tiles.png") if command == "build" else ():
            (tmp_path / name).unlink()
        boot(page, f"{host}{site.name}/" if command == "build" else serve(tmp_path / "app"))
    assert [pixel(page, 12, 4), pixel(page, 54, 4)] == [[255, 0, 0, 255], [0, 0, 255, 255]]


def test_a_world_finds_its_maps_and_its_project_in_a_site(page, tmp_path):
    types = [{"name": "Bat", "type": "class", "members": [{"name": "hp", "type": "int", "value": 3}]}]
    bat = '<objectgroup><object type="Bat"/></objectgroup>'
    room = level(tileset("../red.png", 16, 16), layer([[1]]), bat, options='skewx="8"').replace(
        "orthogonal", "oblique"
    )
    files = {
        "main.py": "from pycollide.browser import *\n"
        "world = await load_level('maps/a.world', art=True); Canvas().draw_level(world)",
        "maps/a.world": json.dumps({"patterns": [{"regexp": r"(\d)_(\d)", "multiplierX": 100}]}),
        **dict.fromkeys(["maps/0_0.tmx", "maps/2_0.tmx"], room),
        "red.png": png(np.full((16, 16, 4), [255, 0, 0, 255])),
        "../my.tiled-project": json.dumps({"folders": ["app"], "propertyTypes": types, "commands": ["hush"]}),
    }
    with plain_file_server(site := build(tmp_path, files)) as url:
        boot(page, url)
    assert run_python(page, "[body.data for body in world.find(group='Bat')]") == [{"hp": 3}] * 2
    assert [pixel(page, x, 2)[3] for x in (4, 9, 23, 100, 204, 209)] == [0, 255, 255, 0, 0, 255]
    assert "hush" not in (site / "linked/1/my.tiled-project").read_text()
