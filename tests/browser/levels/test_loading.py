"""How `load_level` finds and decodes files."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.browser.levels.conftest import FILES
from tests.browser.levels.drawn import loading
from tests.browser.levels.tiled_maps import MAPS, PICTURES
from tests.support.browser import expect_errors, run_python, wait_for


def test_tilesets_and_pictures_may_be_named_in_another_case(looks_like):
    looks_like(loading("spelled") + "show(world)", "kept")


def test_a_picture_may_be_inside_the_map(looks_like):
    looks_like(loading("inline") + "show(world)", "kept")


def test_a_missing_picture_is_a_warning(page, looks_like):
    expect_errors(page, r"404.*gone\.png")
    looks_like("world, messages = await warned(load_level('lost.tmx', art=True)); show(world)", "kept")
    assert run_python(page, "messages") == ["lost.tmx: cannot find gone.png, so that art is not drawn"]


def test_a_picture_that_no_tile_shows_is_fetched_once_one_does(page, looks_like):
    fetched = "performance.getEntriesByType('resource').some((each) => each.name.endsWith('large.png'))"
    page.evaluate("performance.clearResourceTimings()")
    looks_like(loading("spare") + "show(world)", "spare")
    assert not page.evaluate(fetched)
    run_python(page, "tiles = world[0].tiles; tiles[np.asarray(tiles) == tiles[2, 2]] = 90; show(world)")
    wait_for(page, "'2 pictures' in repr(world.art)")
    assert page.evaluate(fetched)
    looks_like("show(world)", "spare used")


def test_a_path_is_read_and_nothing_is_fetched(page, looks_like):
    code = f"""
Path("dropped").mkdir()
Path("dropped/lost.tmx").write_text({MAPS["lost"]!r})
Path("dropped/SHEET.png").write_bytes({PICTURES["art/sheet.png"]!r})
Path("dropped/gone.png").write_text("no picture")
js.performance.clearResourceTimings()
world, messages = await warned(load_level(Path("dropped/lost.tmx"), art=True))
show(world)"""
    looks_like(code, "kept")
    assert run_python(page, "messages") == ["gone.png: this is no picture, so it is not drawn"]
    assert page.evaluate("performance.getEntriesByType('resource').filter((r) => /^http/.test(r.name))") == []


@pytest.mark.parametrize("end", [b"", bytes(9000)], ids=["cut short", "zeroed"])
def test_a_picture_that_is_damaged_past_its_header_leaves_the_rest_drawn(page, looks_like, end):
    code = f"""
Path("damaged").mkdir(exist_ok=True)
Path("damaged/lost.tmx").write_text({MAPS["lost"]!r})
Path("damaged/sheet.png").write_bytes({PICTURES["art/sheet.png"]!r})
Path("damaged/gone.png").write_bytes({PICTURES["art/sheet.png"][:60] + end!r})
world, _ = await warned(load_level(Path("damaged/lost.tmx"), art=True))
for zoom in (0.4, 1):
    show(world, zoom=zoom)
    await asyncio.sleep(0.05)"""
    looks_like(code, "kept")


@pytest.mark.parametrize("name", ["a.webp", "a.gif", "a.jpg"])
def test_a_sprite_in_any_format_that_the_browser_reads(page, name):
    expected = np.array(Image.open(io.BytesIO(FILES[name])).convert("RGBA"))[:, :, 3] > 0
    code = f"(body,), _ = await warned(load_level({name!r})); body.name, body.shape.pixels"
    assert run_python(page, code) == ["a", expected.tolist()]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("show(await load_level('kept.tmx'))", r"ValueError: this world has no art: .*art=True"),
        ("pc.load('kept.tmx')", "FileNotFoundError: .*await load_level"),
        ("canvas.draw_level('kept.tmx')", "TypeError: draw_level takes a World"),
        ("show(await load_level('kept.tmx', art=True), 3)", "TypeError: layers must be a layer's name"),
        ("await load_level('a.gif', art=True)", "ValueError: art= is for Tiled maps and LDtk projects"),
        ("await load_level('vast.tmx', art=True)", r"FormatError: art/vast\.svg: the image is 9,000 x 9,000"),
        ("await load_level('broken.webp')", r"FormatError: broken\.webp: it is no picture"),
    ],
)
def test_a_mistake_is_named(page, code, message):
    with pytest.raises(RuntimeError, match=message):
        run_python(page, code)
