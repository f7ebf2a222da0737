"""`draw_level` for LDtk projects. The judge pastes the file's own lists of tiles with Pillow."""

import numpy as np
import pytest
from PIL import Image

from tests.browser.levels.drawn import HEIGHT, WIDTH, drawn, wrong_pixels
from tests.browser.levels.ldtk_projects import DIRT, MOSS, PROJECTS, RUNG
from tests.formats.levels.rasterizer import noise
from tests.support.browser import run_python

SHEET = noise(67, 71, 1)


def cut(source):
    return SHEET[source[1] : source[1] + 8, source[0] : source[0] + 8]


def pasted(*pieces):
    """Each piece is (x, y, pixels)."""
    picture = Image.new("RGBA", (WIDTH, HEIGHT))
    for x, y, pixels in pieces:
        if x < WIDTH:
            picture.alpha_composite(Image.fromarray(np.round(pixels).astype(np.uint8)), (x, y))
    return np.array(picture)


def listed(level, corner, names=None):
    for layer in level["layerInstances"][::-1]:
        if layer["__identifier"] in names if names else layer["visible"]:
            for tile in layer["autoLayerTiles"] + layer["gridTiles"]:
                pixels = cut(tile["src"])[:: -1 if tile["f"] & 2 else 1, :: -1 if tile["f"] & 1 else 1]
                x = corner[0] + layer["__pxTotalOffsetX"] + tile["px"][0]
                y = corner[1] + layer["__pxTotalOffsetY"] + tile["px"][1]
                yield x, y, pixels * (1, 1, 1, tile["a"] * layer["__opacity"])


@pytest.fixture
def shows(page):
    def check(code, *pieces):
        assert wrong_pixels(drawn(page, code), pasted(*pieces), tolerance=5) == 0

    return check


def loading(name, options=""):
    return f"world = await load_level('{name}.ldtk', art=True, {options})\n"


@pytest.mark.parametrize("name", ["painted", "apart"])
def test_every_level_is_drawn_from_its_lists_at_its_place(shows, name):
    west, east, _ = PROJECTS["painted"]["levels"]
    shows(loading(name) + "show(world)", *listed(west, (0, 0)), *listed(east, (590, 20)))
    shows("show(world, 'Shade')", *listed(west, (0, 0), ["Shade"]), *listed(east, (590, 20), ["Shade"]))


def test_one_level_needs_only_its_own_file(page, shows):
    code = "js.performance.clearResourceTimings()\n" + loading("apart", "level='Far', layers={'Walls': None}")
    shows(code + "show(world)", *listed(PROJECTS["painted"]["levels"][2], (0, 0)))
    names = run_python(page, "[entry.name for entry in js.performance.getEntriesByType('resource')]")
    assert [name.rpartition("/")[2] for name in names if ".ldtkl" in name] == ["Far.ldtkl"]


def test_an_int_grid_without_rules_shows_its_colours(shows):
    brown, blue, green = (
        np.full((8, 8, 4), (*color, 255)) for color in ((170, 85, 0), (0, 0, 255), (0, 255, 0))
    )
    shows(loading("plain") + "show(world)", (4, 0, brown), (12, 0, blue), (12, 8, green))
    shows("world[0].tiles[:, 0] = 0, 2; show(world)", (4, 8, blue), (12, 0, blue), (12, 8, green))


def test_a_changed_cell_gets_the_commonest_tiles_of_its_new_value(shows):
    (level,) = PROJECTS["ruled"]["levels"]
    pieces = list(listed(level, (0, 0)))
    shows(loading("ruled", "tiles={'ladder': {}}") + "show(world)", *pieces)
    kept = [piece for piece in pieces if piece[:2] != (0, 8)]
    green = np.full((8, 8, 4), (0, 255, 0, 255))
    code = "walls, ladder = world; walls.tiles[1, 0] = 0; walls.tiles[0, :2] = 1, 7; ladder.tiles[0, 3] = 2\n"
    added = (0, 0, cut(DIRT)), (8, 0, green)
    shows(code + "show(world)", *kept, *added, (24, 0, cut(RUNG)))
    rungs = [(x, y, cut(RUNG)) for x, y in ((116, 0), (124, 0), (116, 8))]
    walls = [piece for piece in kept if piece[:2] not in ((16, 0), (16, 8))]
    shows("ladder.position = 100, 0; show(world)", *walls, *added, *rungs)
    shows("world.remove(walls); show(world, 'Walls')", *rungs)


def test_an_entitys_tile_is_fitted_as_its_definition_says(shows):
    tile = SHEET[16:22, 8:16]
    columns, rows = [0, 1, 2, *([3, 4, 5] * 4)[:11], 6, 7], [0, *([1, 2, 3] * 3), 4, 5]
    fitted = [
        tile.repeat(3, 0).repeat(2, 1),
        tile.repeat(2, 0).repeat(2, 1),
        tile[:, 2:6].repeat(2, 0).repeat(2, 1),
        np.tile(tile, (2, 3, 1))[:9, :20],
        tile[2:, 2:6],
        tile,
        tile[rows][:, columns],
    ]
    pieces = [(40 * n + 20 - each.shape[1] // 2, 30 - len(each), each) for n, each in enumerate(fitted)]
    shows(loading("entities") + "show(world)", *pieces)
    code = "world.remove(world[0]); world[1].position = 560, 330; show(world)"
    shows(code, (552, 318, fitted[1]), *pieces[2:])


def test_an_entity_with_a_built_in_icon_is_a_marker_in_its_colour(shows):
    shows(loading("icons") + "show(world)", (16, 18, np.full((12, 8, 4), (255, 128, 0, 255))))


def test_art_is_drawn_part_of_the_way_through_a_step(shows):
    move = "for body in world: body.kind, body.velocity = 'kinematic', (40, 0)\nworld.step(1); show(world)\n"
    move += "canvas.clear(); canvas.draw_level(world, fraction=0.25)"
    shows(loading("icons") + move, (26, 18, np.full((12, 8, 4), (255, 128, 0, 255))))
    code = loading("plain") + "world[0].tiles[:] = [[2, 0], [0, 0]]\n"
    shows(code + move, (14, 0, np.full((8, 8, 4), (0, 0, 255, 255))))


def test_background_images(shows):
    cropped = noise(40, 26, 3)[3:13, 4:19].repeat(2, 0).repeat(2, 1)
    repeated = np.tile(noise(10, 6, 2), (4, 4, 1))[:, :32]
    shows(loading("backgrounds") + "show(world, 'background image')", (2, 1, cropped), (40, 0, repeated))


def test_parallax_counts_from_the_level(shows):
    # The view's middle is (250, 150) from the level's corner, and (50, 50) from its middle.
    shows(loading("drifting") + "show(world)", (116 + 25, 66 + 10, cut(MOSS)))
    shows(loading("near") + "show(world, corner=(-230, 0))", (342, 112, cut(MOSS).repeat(2, 0).repeat(2, 1)))
