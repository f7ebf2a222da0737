"""Finding the pieces of large shapes, judged by looking at all of them."""

import math
import random

import numpy as np
import pytest

import pycollide as pc
from tests.geometry.samples import KINDS, sample, terrain

TILE_SHAPES = {2: pc.Circle(1, -2, 3), 3: None, 2**32 - 1: pc.Polygon([(0, 0), (9, 0), (1, 1), (0, 3)])}


def level(rows=70, columns=40):
    values = np.array([0, 0, 0, 0, 1, 1, 7, *TILE_SHAPES], np.int64)
    return pc.TileMap(np.random.default_rng(0).choice(values, (rows, columns)), (4, 3), shapes=TILE_SHAPES)


def cell_shapes(tiles):
    for row, column in np.argwhere(tiles.grid).tolist():
        if shape := tiles.shapes.get(int(tiles.grid[row, column]), pc.Rect(0, 0, 4, 3)):
            yield row, column, shape.transformed((4 * column, 3 * row))


@pytest.mark.parametrize("angle", [0, 0.6])
@pytest.mark.parametrize("kind", [*KINDS, "level", "terrain"])
def test_a_box_finds_the_pieces_that_touch_it(kind, angle):
    rng = random.Random(kind)
    shape = (
        level() if kind == "level" else pc.Polygon(terrain(300)) if kind == "terrain" else sample(rng, kind)
    )
    shape = shape.transformed(angle=angle)
    left, top, right, bottom = shape.bounds
    parts = shape.convex_parts()
    assert pc.overlaps(shape, pc.Rect(-1e9, -1e9, 2e9, 2e9))
    for _ in range(30):
        corner = rng.uniform(left - 3, right), rng.uniform(top - 3, bottom)
        box = pc.Rect(*corner, rng.uniform(0, 9), rng.uniform(0, 9))
        assert pc.overlaps(box, shape) == any(pc.overlaps(box, part) for part in parts)


@pytest.mark.parametrize(
    "probe",
    [
        pc.Rect(8, 9, 4, 3),
        pc.Segment((-5, 0), (90, 70)),
        pc.Circle(40, 30, 22),
        pc.Chain([(0, 0), (9, 40), (70, 2)]),
    ],
)
def test_the_cells_that_a_shape_touches(probe):
    tiles = level(24, 20)
    expected = [[row, column] for row, column, shape in cell_shapes(tiles) if pc.overlaps(shape, probe)]
    assert expected
    body = pc.World().add(tiles)
    assert body.cells(probe).tolist() == expected
    body.position, body.angle = (3, 4), 2
    assert body.cells(probe.transformed((3, 4), angle=2)).tolist() == expected


def test_changing_cells_makes_a_new_map():
    before = level().transformed((1, 2))
    expected, body = before.grid.copy(), pc.World().add(before)
    edits = ((40, -1), 9), ((slice(62, 67), 2), [1, 2, 3, 4, 5]), (expected == 7, 0), ((0, 0), 2)
    for key, value in edits:
        body.tiles[key] = expected[key] = value
        assert np.array_equal(body.tiles[key], expected[key])
    afresh = pc.TileMap(expected, (4, 3), shapes=TILE_SHAPES).transformed((1, 2))
    assert body.shape == afresh
    assert body.cells(pc.Rect(-9, -9, 999, 999)).tolist() == [[*cell[:2]] for cell in cell_shapes(afresh)]
    assert before == level().transformed((1, 2))
    assert body.bounds == before.bounds
    with pytest.raises(IndexError, match="70 rows"):
        body.tiles[70, 0] = 1
    with pytest.raises(ValueError, match="whole number"):
        body.tiles[0, 0] = 0.5


@pytest.mark.parametrize("kind", ["level", "chain", "mask"])
def test_large_shapes_answer_as_their_parts_do(kind):
    rng = random.Random(kind)
    shape = {
        "level": lambda: level(40, 30),
        "chain": lambda: pc.Chain(terrain(400)),
        "mask": lambda: pc.Mask(np.random.default_rng(0).random((150, 150)) < 0.03),
    }[kind]().transformed(angle=0.4)
    parts = shape.convex_parts()
    for _ in range(3):
        x, y, dx, dy = rng.uniform(0, 100), -90, rng.uniform(-60, 60), 300
        ball, line = pc.Circle(x, y, 2), pc.Segment((x, y), (x + dx, y + dy))
        assert pc.distance(ball, shape).distance == pytest.approx(
            min(pc.distance(ball, p).distance for p in parts)
        )
        assert (
            pc.overlaps(line, shape) == pc.overlaps(shape, line) == any(pc.overlaps(line, p) for p in parts)
        )
        times = [hit.time for part in parts if (hit := pc.sweep(ball, (dx, dy), part))]
        for hit in (pc.sweep(ball, (dx, dy), shape), pc.sweep(shape, (-dx, -dy), ball)):
            assert (hit and hit.time) == pytest.approx(min(times, default=None))


def test_the_gap_between_two_large_shapes():
    upper = pc.Chain([(x, -5 - (x - 1234) ** 2 / 1e4) for x in range(2000)])
    assert pc.distance(upper, pc.Chain([(x, x % 2) for x in range(2000)])) == (5, (1234, -5), (1234, 0))


def test_convex_polygons_of_thousands_of_points():
    ring = pc.Polygon([(math.cos(k * math.tau / 4000), math.sin(k * math.tau / 4000)) for k in range(4001)])
    assert len(ring.convex_parts()) == 1
    assert pc.collide(ring, ring.transformed((1.5, 0), angle=1)).depth == pytest.approx(0.5, abs=1e-6)
    assert pc.sweep(ring, (8, 0), ring.transformed((6, 0))).time == pytest.approx(0.5)
    x, y = pc.distance(ring, ring.transformed((1.9, 0))).point_a
    assert max(math.hypot(x, y), math.hypot(x - 1.9, y)) <= 1


def test_questions_about_a_large_level():
    ground = pc.Polygon(terrain(3000)).transformed((7, 0))
    grid = np.random.default_rng(0).random((1000, 1000)) < 0.6
    grid[:500] = False
    tiles = pc.TileMap(grid, 16)
    x, y = terrain(3000)[1500]
    assert pc.collide(pc.Circle(x + 7, y, 5), ground).depth > 0
    assert pc.collide(pc.Circle(8000, 9000, 12), tiles).exact
    assert pc.raycast(tiles, (0, 0), (1, 0.9)).point[1] >= 8000
    assert pc.distance(pc.Point(8000, 0), tiles).distance >= 8000
    assert pc.overlaps(pc.Segment((0, 0), (16000, 16000)), tiles)


def test_past_the_budget_the_move_still_separates():
    rng = np.random.default_rng(3)
    a, b = (
        pc.Mask(rng.random((120, 120)) < 0.3),
        pc.Mask(rng.random((120, 120)) < 0.3).transformed((60, -20), angle=0.7),
    )
    hit = pc.collide(a, b)
    assert not hit.exact
    assert hit.points
    assert hit.depth < 170  # the length of a diagonal
    assert not pc.overlaps(a.transformed(hit.mtv), b, touching=False)
