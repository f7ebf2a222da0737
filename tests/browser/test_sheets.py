"""Sheets in a page, and their frames as sprites."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from tests.formats.sheets import drawn_frames, encoded, packed
from tests.support.browser import boot, expect_errors, pixel, run_python
from tests.support.servers import write_files

FRAMES = drawn_frames()
RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]

MAIN = """
from pathlib import Path
import numpy as np
import pycollide as pc
from pyodide.http import pyfetch
from pycollide.browser import *

canvas = Canvas()
hero = await load_sheet("art/hero.json", origin=(6, 5))
squares = await load_sheet("squares.png", frame=(4, 4), origin=(2, 2))


def screen():
    image = canvas.element.getContext("2d").getImageData(0, 0, 800, 600)
    return np.frombuffer(image.data.to_bytes(), "u1").reshape(600, 800, 4)
"""


@pytest.fixture(scope="module")
def shared_page(new_session_page, serve, tmp_path_factory):
    picture, entries = packed(FRAMES, trim=True, turn=True)
    webp = io.BytesIO()
    Image.fromarray(picture).save(webp, "WEBP", lossless=True)
    squares = np.zeros((4, 12, 4), np.uint8)
    squares[:, :4], squares[:, 4:8] = RED, BLUE
    files = {
        "main.py": MAIN,
        "art/hero.json": json.dumps({"frames": entries, "meta": {"image": "out/my hero.webp"}}),
        "art/out/my hero.webp": webp.getvalue(),
        "lost.json": json.dumps({"frames": entries, "meta": {"image": "gone.png"}}),
        "squares.png": encoded(squares),
        "squares.json": json.dumps(
            {"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}], "meta": {"image": "old.png"}}
        ),
        "bad.png": encoded(squares)[:20],
    }
    page = new_session_page(viewport={"width": 400, "height": 300}, device_scale_factor=2)
    yield boot(page, serve(write_files(tmp_path_factory.mktemp("sheets"), files)))
    page.close()


@pytest.fixture
def page(shared_page):
    run_python(shared_page, "canvas.center, canvas.zoom = (200, 150), 1; canvas.clear(); world = pc.World()")
    return shared_page


def test_the_masks_are_the_frames_that_were_packed(page):
    assert np.array_equal(run_python(page, "[frame.mask.pixels for frame in hero]"), FRAMES[:, :, :, 3] > 0)


@pytest.mark.parametrize(
    "how",
    [
        "for frame, body in zip(hero, bodies): canvas.draw(frame, position=body.position, angle=body.angle)",
        "for frame, body in zip(hero, bodies): canvas.draw(body, frame)",
        "canvas.draw_bodies(bodies, hero, range(6))",
        "canvas.draw_world(world, {frame.name: frame for frame in hero})",
    ],
)
def test_each_frame_is_drawn_whole_upright_and_about_its_origin(page, how):
    code = f"""
        places = [(10 + 20 * index, 10) for index in range(6)]
        angles = np.pi / 2 * np.array([0, 0, 1, 0, 2, 3])
        bodies = world.add_many([frame.mask for frame in hero], places, angles=angles)
        for frame, body in zip(hero, bodies):
            body.group = frame.name
        canvas.center, canvas.zoom = (100, 75), 2
        {how}
        screen()[2:80:4, 2:480:4]
    """
    expected = np.zeros((6, 20, 20, 4), np.uint8)
    expected[:, 5:15, 4:16] = FRAMES
    turned = [np.rot90(frame, -turns) for frame, turns in zip(expected, [0, 0, 1, 0, 2, 3], strict=True)]
    assert np.array_equal(run_python(page, code), np.hstack(turned))


def test_a_mirrored_frame_covers_its_mirrored_mask(page):
    run_python(page, "canvas.draw(hero[1], position=(6, 5), scale=(-1, 1))")
    assert np.array_equal(run_python(page, "screen()[:20:2, :24:2]"), FRAMES[1, :, ::-1])


def test_no_neighbour_shows_at_a_frames_edge(page):
    code = """
        for scale in (0.7, 9.3):
            canvas.draw(squares[0], position=(100.3 + 10 * scale, 100.6), angle=0.4, scale=scale)
        screen()[:, :, 0].max(), screen()[:, :, 2].max()
    """
    assert run_python(page, code) == [255, 0]


def test_thousands_of_sprites_take_one_call_and_keep_their_order(page):
    code = """
        cells = np.indices((75, 100)).reshape(2, -1).T[:, ::-1]
        bodies = world.add_many(squares[0].mask, np.vstack([cells * 4 + 2, [(2, 2)]]))
        blink = squares.animation([0, 1])
        ages = np.append(0.1 * (cells.sum(axis=1) + 1), 0)
        canvas.draw_bodies(bodies, blink.frames, blink.indices(ages))
        screen()[4::8, 4::8, 0] == 255
    """
    is_red = np.indices((75, 100)).sum(axis=0) % 2 == 1
    is_red[0, 0] = True  # the last body covers the first, though its frame comes before
    assert np.array_equal(run_python(page, code), is_red)


def test_a_crowds_scales_are_those_of_single_sprites(page):
    code = """
        scales = [(-1, 1), (1, 1), (2, -1), (1, 1), (-1, 1), (-3, 2)]
        angles = [0, 0, 0, 0, np.pi / 2, np.pi]
        bodies = world.add_many(hero[0].mask, [(30 + 60 * index, 50) for index in range(6)], angles=angles)
        canvas.draw_bodies(bodies, hero, range(6), scales=scales)
        crowd = screen()
        canvas.clear()
        for frame, body, scale in zip(hero, bodies, scales):
            canvas.draw(body, frame, scale=scale)
        crowd.any(), np.array_equal(crowd, screen())
    """
    assert run_python(page, code) == [True, True]
    with pytest.raises(RuntimeError, match=r"ValueError: scales must be .* \(6, 2\) array"):
        run_python(page, "canvas.draw_bodies(bodies, hero[0], scales=[-1] * 6)")


def test_a_renamed_sheet_gets_the_picture_of_its_own_name(page):
    expect_errors(page, "404")
    assert run_python(page, "(await load_sheet('squares.json'))[0].mask.area") == 16


def test_sprites_and_styles_mix_in_one_call(page):
    code = """
        sprite = await load_sprite("squares.png")
        bodies = world.add_many(pc.Circle(0, 0, 9), [(20, 20), (60, 20), (100, 20)])
        canvas.draw_bodies(bodies[2:], sprite)
        canvas.clear()
        sprite.origin = (6, 2)
        canvas.draw_bodies(bodies, [squares[1], "red", sprite], [0, 1, 2])
    """
    run_python(page, code)
    seen = [pixel(page, x, 20) for x in (20, 26, 66, 96, 100, 104)]
    assert seen == [BLUE, CLEAR, RED, RED, BLUE, CLEAR]


def test_a_path_is_a_file_in_pyodide(page):
    code = """
        path = Path("/tmp/dropped.png")
        path.write_bytes(await (await pyfetch("squares.png")).bytes())
        sheet = await load_sheet(path, (4, 4))
        path.unlink()
        canvas.draw(sheet[1], scale=10)
    """
    run_python(page, code)
    assert [pixel(page, 35, 35), pixel(page, 45, 35)] == [BLUE, CLEAR]


def test_a_missing_sheet_or_picture_is_named(page):
    expect_errors(page, "404")
    for name, cause in {"nothing.json": "HTTP 404", "lost.json": "the picture gone.png is missing"}.items():
        with pytest.raises(RuntimeError, match=f"{name}: {cause}"):
            run_python(page, f"await load_sheet({name!r})")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("await load_sheet('bad.png', (4, 4))", r"FormatError: bad\.png: .*no picture"),
        ("await load_sheet('squares.png')", r"ValueError: squares\.png is a picture: give"),
        ("canvas.draw(pc.Point(0, 0), hero[0])", "TypeError: a sprite can stand for a body"),
        (
            "Path('/tmp/a.png').write_bytes(await (await pyfetch('squares.png')).bytes())\n"
            "canvas.draw(pc.load_sheet('/tmp/a.png', (4, 4))[0])",
            "ValueError: .* load it with pycollide.browser.load_sheet",
        ),
    ],
)
def test_misuse_is_named(page, code, message):
    with pytest.raises(RuntimeError, match=message):
        run_python(page, code)
