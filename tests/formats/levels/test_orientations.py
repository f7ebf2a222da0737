"""The bodies of every orientation lie in the pixels where Tiled draws their tiles and objects."""

import numpy as np
import pytest

import pycollide as pc
from tests.formats.files import FLIP_DIAGONAL, FLIP_X, FLIP_Y, load_cleanly, refusal, scene, write
from tests.formats.levels.rasterizer import (
    ORIENTATIONS,
    cells,
    csv,
    filled_cell,
    layer,
    level,
    png,
    rasterized,
    tileset,
)

TURN_120 = 0x1000_0000
PATCH = '<tile id="0"><objectgroup><object x="3" y="5" width="12" height="8"/></objectgroup></tile>'


def assert_covers_what_is_drawn(world, pixels, corner=(0, 0), blur=1.0):
    """Every pixel whose middle is further than `blur` from an outline is solid where it is painted."""
    shape = pc.Compound([part for body in world for part in body.placed.convex_parts()])
    is_painted = pixels[:, :, 3] > 0
    assert is_painted.sum() > 150
    for row, column in np.argwhere(np.ones_like(is_painted))[::3].tolist():
        x, y = corner[0] + column + 0.5, corner[1] + row + 0.5
        if is_painted[row, column]:
            assert pc.overlaps(shape, pc.Circle(x, y, blur)), (x, y)
        elif pc.overlaps(shape, pc.Point(x, y)):
            around = [pc.Point(x + dx, y + dy) for dx in (-blur, blur) for dy in (-blur, blur)]
            assert not all(pc.overlaps(shape, each) for each in around), (x, y)


def full_cells(folder, kind, content, **options):
    picture = filled_cell(kind)
    write(folder, "cell.png", png(picture))
    return write(
        folder, "a.tmx", level(tileset("cell.png", *picture.shape[1::-1]), content, kind=kind, **options)
    )


@pytest.mark.parametrize("kind", ORIENTATIONS)
def test_a_plain_tile_fills_its_cell_also_when_it_is_written_later_and_saved(tmp_path, kind):
    grid = cells([0, 1])
    world = load_cleanly(full_cells(tmp_path, kind, layer(np.zeros_like(grid), 'offsetx="3" offsety="1"')))
    for row, column in np.argwhere(grid).tolist():
        world[0].tiles[row, column] = 1
    path = full_cells(tmp_path, kind, layer(grid, 'offsetx="3" offsety="1"'))
    world, pixels = pc.World.from_json(world.to_json()), rasterized(path)
    assert world[0].shape == load_cleanly(path)[0].shape
    assert_covers_what_is_drawn(world, pixels, blur=0.1)
    assert world.source["bounds"] == [0, 0, pixels.shape[1] - 3, pixels.shape[0] - 1]
    for row, column in np.argwhere(grid).tolist():
        middle = world[0].placed.cell_center(row, column)
        assert world[0].cells(pc.Point(*middle)).tolist() == [[row, column]]


@pytest.mark.parametrize("kind", ORIENTATIONS)
def test_a_chunk_may_start_at_any_cell(tmp_path, kind):
    grid = np.zeros((5, 6), int)
    grid[1:4, 3:] = cells([0, 1, 1], 3, 3)
    chunk = f'<chunk x="3" y="1" width="3" height="3">{csv(grid[1:4, 3:])}</chunk>'
    content = f'<layer name="Tiles"><data encoding="csv">{chunk}</data></layer>'
    world = load_cleanly(full_cells(tmp_path, kind, content, options='infinite="1"'))
    assert_covers_what_is_drawn(world, rasterized(full_cells(tmp_path, kind, layer(grid))), blur=0.1)


@pytest.mark.parametrize("kind", ["isometric", "staggered y even", "hexagonal x odd", "hexagonal y odd"])
def test_a_tiles_shape_is_flipped_and_turned_with_its_picture(tmp_path, kind):
    picture = np.zeros((30, 24, 4))
    picture[5:13, 3:15] = 255
    write(tmp_path, "patch.png", png(picture))
    flips = [
        x | y | d | t
        for x in (0, FLIP_X)
        for y in (0, FLIP_Y)
        for d in (0, FLIP_DIAGONAL)
        for t in (0, TURN_120)
    ]
    grid = np.zeros((9, 9), np.int64)
    grid[1::2, 1::2] = np.reshape(flips, (4, 4)) | 1
    tiles = tileset("patch.png", 24, 30, '<tileoffset x="2" y="-1"/>' + PATCH)
    path = write(tmp_path, "a.tmx", level(tiles, layer(grid), kind=kind, size=(9, 9)))
    world = load_cleanly(path)
    assert_covers_what_is_drawn(world, rasterized(path))
    turns = {flip for tile in world[0].data["tiles"].values() for flip in tile["flips"]}
    assert turns == ({"x", "y", "60", "120"} if "hexagonal" in kind else {"x", "y", "diagonal"})


@pytest.mark.parametrize("kind", ["isometric", "hexagonal y odd"])
def test_objects(tmp_path, kind):
    write(tmp_path, "block.png", png(np.full((12, 10, 4), 255)))
    content = """<objectgroup>
        <object x="6" y="8" width="24" height="12"/>
        <object x="50" y="10" width="30" height="14" rotation="20"/>
        <object x="22" y="52" rotation="-15"><polygon points="0,0 3,20 -14,-10 20,-12 12,18"/></object>
        <object gid="1" x="70" y="66" width="20" height="18" rotation="10"/>
    </objectgroup>"""
    path = write(tmp_path, "a.tmx", level(tileset("block.png", 10, 12), content, kind=kind))
    assert_covers_what_is_drawn(
        load_cleanly(path), rasterized(path), blur=3.5
    )  # Tiled adds a line and a shadow


def test_a_circle_on_an_isometric_map_is_the_ellipse_in_its_diamond(tmp_path):
    content = '<objectgroup><object x="16" width="16" height="16"><ellipse/></object></objectgroup>'
    (body,) = load_cleanly(write(tmp_path, "a.tmx", level(content, kind="isometric")))
    x, y = 16 * 0.5**0.5, 8 * 0.5**0.5
    assert body.placed.bounds == pytest.approx((96 - x, 16 - y, 96 + x, 16 + y), abs=0.01)
    assert body.shape.area == pytest.approx(np.pi * x * y, rel=1e-3)


def test_an_isometric_tileset_has_its_shapes_on_the_diamond_at_the_foot_of_the_tile(tmp_path):
    inside = '<grid orientation="isometric" width="32" height="16"/>'
    inside += '<tile id="0"><objectgroup><object x="8" y="0" width="8" height="16"/></objectgroup></tile>'
    path = write(
        tmp_path, "a.tmx", level(tileset("", 32, 40, inside), layer([[1]]), kind="isometric", size=(1, 1))
    )
    (part,) = load_cleanly(path)[0].placed.convex_parts()
    assert sorted(part.points) == [(8, 12), (16, 16), (24, 4), (32, 8)]


def test_xml_and_json_agree_on_a_hexagonal_map(tmp_path):
    fields = {"orientation": "hexagonal", "tilewidth": 28, "tileheight": 24, "hexsidelength": 12}
    fields |= {"staggeraxis": "x", "staggerindex": "even", "width": 6, "height": 5}
    tiles = {"type": "tilelayer", "name": "Tiles", "width": 2, "height": 1, "data": [1, 1 | TURN_120]}
    fields |= {"layers": [tiles], "tilesets": [{"firstgid": 1, "name": "set 1"}]}
    text = level(tileset("", 28, 24), layer([tiles["data"]]), kind="hexagonal x even")
    assert scene(load_cleanly(write(tmp_path, "a.tmj", fields))) == scene(
        load_cleanly(write(tmp_path, "a.tmx", text))
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            'orientation="round"',
            "must be orthogonal, isometric, staggered, hexagonal or oblique, not 'round'",
        ),
        ('orientation="staggered" staggeraxis="z"', "'staggeraxis' must be y or x, not 'z'"),
        ('orientation="hexagonal" hexsidelength="9"', "'hexsidelength' is 9, but a tile is only 8 long"),
        ('orientation="staggered"', "at least 2 pixels a side"),
    ],
)
def test_a_broken_layout_is_refused(tmp_path, options, cause):
    message = refusal(write(tmp_path, "a.tmx", f'<map tilewidth="1" tileheight="8" {options}/>'))
    assert message.startswith("a.tmx, line 1: ")
    assert cause in message
