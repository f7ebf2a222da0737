"""A staggered TileMap is the polygons of its cells."""

import math
import pickle
import random

import numpy as np
import pytest
from pytest import approx

import pycollide as pc

STAGGERS = ["odd-rows", "even-rows", "odd-columns", "even-columns"]
DOT = pc.Circle(9, 7, 3)


def cell_shape(stagger, side, row, column, value=1):
    """Of a map with cells of 20 x 16."""
    parity = stagger.startswith("odd")
    if stagger.endswith("rows"):
        tip = (16 - side) / 2
        points = [(10, 0), (20, tip), (20, 16 - tip), (10, 16), (0, 16 - tip), (0, tip)]
        corner = 20 * column + 10 * (row % 2 == parity), (16 - tip) * row
    else:
        tip = (20 - side) / 2
        points = [(0, 8), (tip, 0), (20 - tip, 0), (20, 8), (20 - tip, 16), (tip, 16)]
        corner = (20 - tip) * column, 16 * row + 8 * (column % 2 == parity)
    return (DOT if value == 2 else pc.Polygon(points)).transformed(corner)


@pytest.mark.parametrize("side", [0, 6, 16])
@pytest.mark.parametrize("stagger", STAGGERS)
def test_every_question_has_the_answer_of_the_cells_one_by_one(stagger, side):
    chance = random.Random(f"{stagger} {side}")
    world = pc.World()
    empty = pc.TileMap(np.zeros((70, 5), int), (20, 16), shapes={2: DOT, 3: None}, stagger=stagger, side=side)
    body = world.add(empty, (5, -9), angle=0.3, kind="static")
    body.tiles[59:66, 1:] = [[chance.randrange(4) for _ in range(4)] for _ in range(7)]
    body.tiles[67, 3] = 1
    every = {
        (row, column): cell_shape(stagger, side, row, column) for row in range(54, 70) for column in range(5)
    }
    every = {cell: shape.transformed((5, -9), angle=0.3) for cell, shape in every.items()}
    solid = {
        cell: cell_shape(stagger, side, *cell, body.tiles[cell]).transformed((5, -9), angle=0.3)
        for cell in every
        if body.tiles[cell] in (1, 2)
    }
    whole = pc.Compound(solid.values())
    assert body.shape.area == approx(whole.area)
    assert sum(part.area for part in body.shape.convex_parts()) == approx(whole.area)
    for _ in range(40):
        x, y = every[chance.randrange(60, 70), chance.randrange(5)].centroid
        x, y = x + chance.uniform(-25, 25), y + chance.uniform(-25, 25)
        probe = pc.Circle(x, y, 5)
        touched = [list(cell) for cell, shape in solid.items() if pc.overlaps(shape, probe)]
        assert body.cells(probe).tolist() == touched
        assert pc.distance(body.placed, probe).distance == approx(pc.distance(whole, probe).distance)
        inside = [cell for cell, shape in every.items() if pc.overlaps(shape, pc.Point(x, y))]
        assert body.placed.cell_at((x, y)) == next(iter(inside), None)
    for cell, shape in every.items():
        assert body.placed.cell_center(*cell) == approx(shape.centroid)


def test_a_character_slides_over_flat_sides_that_line_up():
    world = pc.World()
    world.add(pc.TileMap(np.ones((3, 30), int), (20, 16), stagger="odd-rows", side=16), kind="static")
    hero = world.add(pc.Rect(-4, -10, 8, 10), (10, 0), kind="kinematic")
    for _ in range(100):
        assert world.move_and_slide(hero, (3, 1)).on_floor
    assert hero.position == approx((310, 0))


def test_a_hit_names_its_hexagon():
    world = pc.World()
    world.add(pc.TileMap([[0, 0], [1, 1]], (20, 16), stagger="odd-rows", side=8), kind="static")
    hit = world.raycast((43, -50), (0, 1))
    assert (hit.cell, hit.point) == ((1, 1), approx((43, 13.2)))
    assert hit.normal == approx(np.array((4, -10)) / math.hypot(4, 10))


def test_it_is_saved_in_a_scene_wherever_it_is():
    hexagons = pc.TileMap([[1, 0]], 8, stagger="even-columns", side=3)
    assert pickle.loads(pickle.dumps(hexagons)) == hexagons != pc.TileMap([[1, 0]], 8, stagger="even-columns")
    plain = pc.TileMap([[1]], 8, shapes={2: None, 3: DOT})
    nested = pc.Compound([DOT, pc.TileMap([[1]], 8, shapes={1: hexagons})])
    for shape in (plain, hexagons, nested):
        world = pc.World()
        world.add(shape)
        assert pc.World.from_json(world.to_json())[0].shape == shape


def test_the_cells_of_a_plain_map():
    tiles = pc.TileMap([[0, 0, 0], [0, 0, 0]], (10, 4))
    points = [(0, 0), (29, 7), (30, 1), (-0.1, 1), (1e60, -1e60)]
    assert [tiles.cell_at(point) for point in points] == [(0, 0), (1, 2), None, None, None]
    assert tiles.cell_center(1, -1) == (25, 6)
    with pytest.raises(IndexError, match="outside a grid"):
        tiles.cell_center(2, 0)
    with pytest.raises(TypeError, match="whole numbers"):
        tiles.cell_center(0.5, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stagger": "rows"}, "stagger must be None or one of 'odd-rows'"),
        ({"side": 2}, "side is for a tile map with a stagger"),
        ({"stagger": "odd-rows", "side": 17}, "at most the tiles' height"),
        ({"stagger": "odd-columns", "side": -1}, "side must not be negative"),
    ],
)
def test_a_bad_layout_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        pc.TileMap([[1]], (20, 16), **options)
