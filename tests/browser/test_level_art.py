"""`load_level` and `draw_level` for Tiled maps. Tiled's own tmxrasterizer is the judge."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from tests.browser.drawn import HEIGHT, MAIN, WIDTH, drawn, wrong_pixels
from tests.browser.tiled_maps import (
    JUDGED,
    PICTURES,
    PILE,
    PLAIN,
    SQUARES,
    TALL,
    filled_cell,
    picture_layer,
    things,
)
from tests.formats.rasterizer import cells, layer, level, noise, png, rasterized, tileset
from tests.support.browser import boot, expect_errors, run_python
from tests.support.servers import write_files

GRID = cells(PLAIN)
CLASSED = tileset("art/sheet.png", 24, 32, '<tile id="1" type="ladder"/>')
FRAMES = '<frame tileid="1" duration="300"/><frame tileid="2" duration="400"/>'
ANIMATED = tileset("art/sheet.png", 16, 16, f'<tile id="0"><animation>{FRAMES}</animation></tile>')
INLINE = f'<data encoding="base64">{base64.b64encode(PICTURES["art/sheet.png"]).decode()}</data>'
SOLID = {"orthogonal": (16, 16), "isometric": (32, 16), "hexagonal y odd": (28, 24)}


def with_cell(row, column, value):
    grid = GRID.copy()
    grid[row, column] = value
    return grid


def encoded(pixels, kind, **options):
    data = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(data, kind, **options)
    return data.getvalue()


MAPS = {
    **JUDGED,
    "before": level(CLASSED, layer(GRID), things(*PILE)),
    "edited": level(CLASSED, layer(with_cell(1, slice(None), [0, 3, 4, 0, 1, 1])), things(*PILE[1:])),
    "moved": level(
        CLASSED,
        layer(GRID * (GRID != 2), 'offsetx="8" offsety="3"'),
        things('gid="1" x="36" y="40" rotation="90"', PILE[1], PILE[3], 'gid="2" x="70" y="70"'),
    ),
    "animated": level(ANIMATED, layer([[1, 4]]), things('gid="1" x="32" y="16"')),
    **{
        f"frame {tile}": level(SQUARES, layer([[tile, 4]]), things(f'gid="{tile}" x="32" y="16"'))
        for tile in (2, 3)
    },
    "parallax": level(
        TALL,
        '<group parallaxx="0.5">',
        layer(GRID, 'parallaxx="0.5" parallaxy="1.5"'),
        things(*PILE, options='parallaxy="0"'),
        "</group>",
        options='parallaxoriginx="310" parallaxoriginy="220"',
    ),
    # With the view's middle 40 right of that origin and 20 above it.
    "shifted": level(
        TALL, layer(GRID, 'offsetx="30" offsety="10"'), things(*PILE, options='offsetx="20" offsety="-20"')
    ),
    "repeating": level(picture_layer('offsetx="7" offsety="3" repeatx="1"')),
    "lost": level(SQUARES, tileset("gone.png", 16, 16, first=50), layer(GRID + 50 * (GRID == 0))),
    "inline": level(tileset("", 16, 16, f'<image format="png">{INLINE}</image>'), layer(GRID)),
    "kept": level(SQUARES, layer(GRID)),
    **{
        f"solid {kind}": level(
            tileset(f"art/{kind}.png", *size), layer(np.ones((150, 150), int)), kind=kind, size=(150, 150)
        )
        for kind, size in SOLID.items()
    },
}
FILES = {
    "main.py": MAIN,
    **PICTURES,
    **{f"art/{kind}.png": png(filled_cell(kind)) for kind in SOLID},
    **{f"{name}.tmx": text for name, text in MAPS.items()},
    "a.webp": encoded(noise(9, 7, 1), "WEBP", lossless=True),
    "a.gif": encoded(noise(9, 7, 1), "GIF"),
    "a.jpg": encoded(noise(9, 7, 1)[:, :, :3], "JPEG"),
    "broken.webp": b"RIFF....WEBP",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("levels"), FILES)


@pytest.fixture(scope="module")
def page(new_module_page, serve, folder):
    return boot(new_module_page(viewport={"width": WIDTH, "height": HEIGHT}), serve(folder))


@pytest.fixture
def looks_like(page, folder):
    """Checks that some Python draws what Tiled draws for a map."""

    def check(code, name, *options):
        expected = rasterized(folder / f"{name}.tmx", *options)[:HEIGHT, :WIDTH]
        assert expected[:, :, 3].sum() > 100_000
        assert wrong_pixels(drawn(page, code, expected.shape), expected) == 0

    return check


def loading(name, options=""):
    return f"world = await load_level('{name}.tmx', art=True, {options})\n"


@pytest.mark.parametrize("name", JUDGED)
def test_a_map_is_drawn_as_tiled_draws_it(looks_like, name):
    looks_like(loading(name) + "show(world, corner=world.source['bounds'][:2])", name)


def test_layers_are_chosen_by_name_path_or_group(page, looks_like):
    looks_like(loading("groups") + "show(world, 'Back')", "groups", "--show-layer", "Back")
    looks_like("show(world, ['Near'])", "groups", "--show-layer", "Tiles")
    hidden = "--ignore-visibility", "--show-layer", "Secret", "--show-layer", "Inner"
    looks_like("show(world, ['Hidden', 'Near/Secret'])", "groups", *hidden)
    with pytest.raises(
        RuntimeError, match="ValueError: the level has no layer 'back'; it has 'Back', 'Near'"
    ):
        run_python(page, "show(world, 'back')")


@pytest.mark.parametrize(
    "options",
    [
        "tiles={'ladder': {'sensor': True}}",
        "tiles={1: None, 'ladder': pc.Point(0, 0)}",
        "layers={'Tiles': None, 'Things': None}",
    ],
)
def test_choices_about_bodies_leave_the_art_whole(looks_like, options):
    looks_like(loading("before", options) + "show(world)", "before")


def test_edits_show_in_the_world_that_has_them(looks_like):
    looks_like(
        loading("before") + "saved, twin = world.snapshot(), copy.deepcopy(world); show(world)", "before"
    )
    looks_like("world[0].tiles[1] = [0, 3, 4, 0, 1, 1]; world.remove(world[1]); show(world)", "edited")
    looks_like("show(twin)", "before")
    looks_like("game = pc.World.from_json(world.to_json()); game.art = world.art; show(game)", "edited")
    looks_like("world.restore(saved); show(world)", "before")


def test_art_goes_where_its_body_goes(looks_like):
    changes = """
ground, ladder, first, second, third, _ = world
world.remove(ladder)
ground.position, first.position, first.angle, third.enabled = (8, 3), (36, 40), math.pi / 2, False
world.add(second.shape, (70, 70), source=second.source)
show(world)"""
    looks_like(loading("before", "tiles={'ladder': {}}") + "show(world)" + changes, "moved")


def test_a_layer_turns_and_grows_with_its_body(page, folder):
    expected = np.rot90(rasterized(folder / "kept.tmx"), -1).repeat(2, 0).repeat(2, 1)
    code = "body = world[0]; body.shape = body.shape.transformed(scale=2); body.angle = math.pi / 2\n"
    actual = drawn(page, loading("kept") + code + "show(world, corner=(-160, 0))", expected.shape)
    assert wrong_pixels(actual, expected) == 0


def test_tiles_and_tile_objects_go_through_their_frames(page, folder):
    frames = [rasterized(folder / f"frame {tile}.tmx") for tile in (2, 3)]

    def frame_shown(code):
        pixels = drawn(page, code, frames[0].shape)
        return [wrong_pixels(pixels, frame) for frame in frames].index(0)

    assert frame_shown(loading("animated") + "show(world)") == 0
    for wanted in (1, 0):
        assert any(frame_shown("await asyncio.sleep(0.05); show(world)") == wanted for _ in range(200))


def test_parallax_shifts_a_layer_by_how_far_the_view_is_from_the_origin(page, folder):
    expected = rasterized(folder / "shifted.tmx")[20:]  # Tiled makes room for the layer that is shifted up
    inner = np.s_[10:60, 30:116]  # and cuts each layer off at its own edges or not, by version
    actual = drawn(page, loading("parallax") + "show(world)", expected.shape)
    assert wrong_pixels(actual[inner], expected[inner]) == 0


def test_an_image_layer_repeats_without_end(page):
    expected = np.zeros((HEIGHT, WIDTH, 4))
    expected[3:29] = np.tile(noise(40, 26, 3), (1, 19, 1))[:, 33 : 33 + WIDTH]
    for left in (0, -40 * 10**6):
        actual = drawn(page, loading("repeating") + f"show(world, corner=({left}, 0))")
        assert wrong_pixels(actual, expected) == 0


def test_enlarged_pixels_stay_square(page, folder):
    expected = rasterized(folder / "hexagonal y odd.tmx").repeat(3, 0).repeat(3, 1)
    actual = drawn(page, loading("hexagonal y odd") + "show(world, zoom=3)", expected.shape)
    assert wrong_pixels(actual, expected) == 0
    colors = np.unique(drawn(page, "show(world, corner=(20.3, 11.1), zoom=7.37)").view(np.uint32))
    assert set(colors.tolist()) <= {0, *np.unique(np.ascontiguousarray(expected).view(np.uint32)).tolist()}


@pytest.mark.parametrize("kind", SOLID)
def test_no_line_shows_between_tiles_at_any_zoom(page, kind):
    run_python(page, loading(f"solid {kind}") + "x, y = world[0].placed.cell_center(75, 75)")
    for zoom in (0.03, 0.07, 0.13, 0.31, 0.77, 1, 1.37, 2.5, 9.1):
        reach = min(int(550 * zoom), 190)
        pixels = drawn(page, f"show(world, corner=(x - {reach / zoom}, y - {reach / zoom}), zoom={zoom})")
        assert (pixels[: 2 * reach, : 2 * reach] == (0, 128, 0, 255)).all(), zoom


def test_a_picture_may_be_inside_the_map(looks_like):
    looks_like(loading("inline") + "show(world)", "kept")


def test_a_missing_picture_is_a_warning(page, looks_like):
    expect_errors(page, r"404.*gone\.png")
    looks_like("world, messages = await warned(load_level('lost.tmx', art=True)); show(world)", "kept")
    assert run_python(page, "messages") == ["lost.tmx: cannot find gone.png, so that art is not drawn"]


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
    assert run_python(page, "messages") == [
        "gone.png: this browser cannot read the picture, so it is not drawn"
    ]
    assert page.evaluate("performance.getEntriesByType('resource').filter((r) => /^http/.test(r.name))") == []


@pytest.mark.parametrize("name", ["a.webp", "a.gif", "a.jpg"])
def test_a_sprite_in_any_format_that_the_browser_reads(page, name):
    expected = np.array(Image.open(io.BytesIO(FILES[name])).convert("RGBA"))[:, :, 3] > 0
    code = f"(body,), _ = await warned(load_level({name!r})); body.name, body.shape.pixels"
    assert run_python(page, code) == ["a", expected.tolist()]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("show(await load_level('kept.tmx'))", r"ValueError: this world has no art: .*art=True"),
        ("canvas.draw_level('kept.tmx')", "TypeError: draw_level takes a World"),
        ("show(await load_level('kept.tmx', art=True), 3)", "TypeError: layers must be a layer's name"),
        ("await load_level('a.gif', art=True)", "ValueError: art= is for Tiled maps and LDtk projects"),
        ("await load_level('broken.webp')", r"FormatError: broken\.webp: it is no picture"),
    ],
)
def test_a_mistake_is_named(page, code, message):
    with pytest.raises(RuntimeError, match=message):
        run_python(page, code)
