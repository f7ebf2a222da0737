"""Making, measuring, moving and saving shapes."""

import copy
import json
import math
import pickle
import random

import numpy as np
import pytest

import pycollide as pc
from tests.geometry.samples import ELL, KINDS, sample, square

BOX = square(0, 0, 10)


@pytest.mark.parametrize(
    "messy",
    [
        pc.Polygon(BOX[::-1]),
        pc.Polygon([*BOX, BOX[0]]),
        pc.Polygon([(0, 0), (0, 0), (4, 0), (10, 0), (10, 10), (10, 10), (0, 10), (0, 3)]),
        pc.Polygon([(0, 0), (10, 0), (25, -7), (10, 0), (10, 10), (0, 10)]),
        pc.Polygon([(0, 0), (10, 0), (-5, 5), (10, 0), (10, 10), (0, 10)]),
        pc.Polygon([(0, 0), (30, 0), (10, 0), (10, 10), (0, 10)]),
        pc.Polygon(BOX, [[], [(5, 5)], [(1, 1), (2, 2)], [(1, 1), (2, 2), (3, 3)]]),
        pc.Polygon(square(0, 0, 20), [[(10, 0), (20, 0), (20, 20), (0, 20), (0, 10), (10, 10)]]),
        pc.Polygon(np.array(BOX, np.float32)),
        pc.Polygon(iter(np.array(BOX))),
        pc.Rect(10, 10, -10, -10),
        pc.Rect(0, 0, 5, 2).transformed((10, 0), scale=(-2, 5)),
        pc.Rect(0, -10, 10, 10).transformed(angle=math.pi / 2),
    ],
)
def test_messy_input_gives_the_clean_shape(messy):
    assert (messy.area, messy.bounds) == (100, (0, 0, 10, 10))
    assert messy.centroid == pytest.approx((5, 5))
    [part] = messy.convex_parts()
    assert sorted(part.points) == sorted(BOX)


@pytest.mark.parametrize(
    ("flat", "plain"),
    [
        (pc.Rect(1, 2, 0, 0), pc.Point(1, 2)),
        (pc.Circle(1, 2, 0), pc.Point(1, 2)),
        (pc.Segment((1, 2), (1, 2)), pc.Point(1, 2)),
        (pc.Chain([(1, 2)]), pc.Point(1, 2)),
        (pc.Polygon([(1, 2)] * 3, radius=4), pc.Circle(1, 2, 4)),
        (pc.Ellipse(1, 2, 4, 4), pc.Circle(1, 2, 4)),
        (pc.Rect(1, 2, 5, 0), pc.Segment((1, 2), (6, 2))),
        (pc.Ellipse(0, 0, 0, 3), pc.Segment((0, -3), (0, 3))),
        (pc.Polygon([(0, 0), (4, 2), (2, 1)]), pc.Segment((0, 0), (4, 2))),
        (pc.Mask([[1, 1]]).transformed(scale=(1, 0)), pc.Segment((0, 0), (2, 0))),
    ],
)
def test_zero_sizes_give_the_simpler_shape(flat, plain):
    assert flat.convex_parts() == [plain]
    assert flat.centroid == pytest.approx(plain.centroid)


def test_outlines_that_touch_themselves():
    assert pc.Polygon([(7, 18), (7, 15), (5, 15), (7, 13), (7, 15), (17, 17)]).area == 17
    keyhole = [(0, 0), (9, 0), (9, 9), (0, 9), (0, 0), (3, 3), (3, 6), (6, 6), (6, 3), (3, 3)]
    assert pc.Polygon(keyhole).area == 72
    assert pc.Polygon(BOX, [[(5, 0), (10, 5), (5, 10), (0, 5)]]).area == 50
    retraced = pc.Polygon([(0, 0), (5, 0), (5, 5), (5, 0)])
    assert retraced.area == 0
    assert pc.overlaps(retraced, pc.Point(5, 3))
    assert not pc.overlaps(retraced, pc.Point(4, 1))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: pc.Circle(0, math.nan, 1), ValueError, "y must be finite"),
        (lambda: pc.Circle(0, 0, -1), ValueError, "radius must not be negative"),
        (lambda: pc.Rect(0, 0, "1", 1), TypeError, "width must be a number"),
        (lambda: pc.Ellipse(0, 0, 1, -1), ValueError, "ry must not be negative"),
        (lambda: pc.Segment((0, 0, 0), (1, 1)), ValueError, "a must be two numbers"),
        (lambda: pc.Polygon([]), ValueError, "at least one point"),
        (lambda: pc.Polygon(7), TypeError, "points must be a list"),
        (lambda: pc.Polygon([(0, 0), (1, 0), (math.inf, 1)]), ValueError, r"points\[2\] x must be finite"),
        (lambda: pc.Polygon(BOX, square(1, 1, 2)), TypeError, r"holes\[0\]\[0\] must be two numbers"),
        (lambda: pc.Polygon([(0, 0), (4, 4), (4, 0), (0, 4)]), ValueError, r"crosses itself.* at \(2, 2\)"),
        (lambda: pc.Polygon([(0, 0), (2, 2), (4, 4), (4, 0), (2, 2), (0, 4)]), ValueError, "crosses itself"),
        (lambda: pc.Polygon([(0, -9), (5, 8), (-9, -3), (9, -3), (-5, 8)]), ValueError, "crosses itself"),
        (lambda: pc.Polygon(BOX, [square(20, 20, 1)]), ValueError, r"hole lies outside.* \(20, 20\)"),
        (lambda: pc.Polygon(BOX, [square(8, 8, 4)]), ValueError, "crosses itself or a hole"),
        (lambda: pc.Chain(BOX, closed="yes"), TypeError, "closed must be True or False"),
        (lambda: pc.Compound([pc.Point(0, 0), 3]), TypeError, r"shapes\[1\] must be a shape"),
        (lambda: pc.Mask([1, 0]), ValueError, "2-D array"),
        (lambda: pc.Mask([[1, 0], [1]]), ValueError, "same number of columns"),
        (lambda: pc.Mask([[1, math.nan]]), ValueError, r"pixels\[0, 1\] must be finite"),
        (lambda: pc.Mask([[1]], transform=(1, 1, 1, 1, 0, 0)), ValueError, "must not flatten"),
        (lambda: pc.Mask([[1]]).outline(tolerance=-1), ValueError, "tolerance must not be negative"),
        (lambda: pc.TileMap([[1.5]], 16), ValueError, r"grid\[0, 0\] must be a whole number"),
        (lambda: pc.TileMap([["#"]], 16), TypeError, "array of numbers"),
        (lambda: pc.TileMap([[1]], 0), ValueError, "tile_size must be positive"),
        (lambda: pc.TileMap([[1]], 8, shapes={1: "slope"}), TypeError, r"shapes\[1\] must be a shape"),
        (lambda: pc.TileMap([[1]], 8, shapes={0: pc.Point(0, 0)}), ValueError, "always empty"),
        (lambda: pc.Point(0, 0).transformed(angle=math.nan), ValueError, "angle must be finite"),
        (lambda: pc.Polygon(ELL).transformed(scale=1e60), ValueError, "must be finite and within"),
        (lambda: pc.Shape(), TypeError, "only a base class"),
        (lambda: pc.Shape.from_dict([]), TypeError, "described by a dict"),
        (lambda: pc.Shape.from_dict({"type": "blob"}), ValueError, "must be one of .*circle.*'blob'"),
        (lambda: pc.Shape.from_dict({"type": "point", "x": 1}), ValueError, "needs the key 'y'"),
        (
            lambda: pc.Shape.from_dict({"type": "point", "x": 1, "y": 1, "z": 1}),
            ValueError,
            "unknown key 'z'",
        ),
        (
            lambda: pc.Shape.from_dict(
                {"type": "mask", "pixels": {"rows": 9999, "columns": 9, "bits": "AA=="}}
            ),
            ValueError,
            "do not make 9999 rows",
        ),
    ],
)
def test_bad_input_names_the_cause(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_deep_nesting_is_refused_before_the_stack_overflows():
    described = {"type": "point", "x": 0, "y": 0}
    for _ in range(500):
        described = {"type": "compound", "shapes": [described]}
    with pytest.raises(ValueError, match="nested more than 32"):
        pc.Shape.from_dict(described)
    shape = pc.Point(0, 0)
    for _ in range(32):
        shape = pc.Compound([shape])
    with pytest.raises(ValueError, match="nested more than 32"):
        pc.Compound([shape])


def test_moving_a_shape_again_and_again_builds_no_chain_of_copies():
    shape = pc.Polygon(ELL)
    for _ in range(2000):
        shape = shape.transformed((1, 0))
    assert shape.points[0] == (2000, 0)
    assert pc.collide(pc.Circle(2027, 74, 10), shape).depth == 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [1, (-2, 0.5)])
def test_a_shape_comes_back_equal(kind, scale):
    shape = sample(random.Random(kind), kind).transformed(scale=scale)
    saved = json.loads(json.dumps(shape.to_dict(), allow_nan=False))
    assert saved == shape.to_dict()
    for twin in (pc.Shape.from_dict(saved), pickle.loads(pickle.dumps(shape)), copy.deepcopy(shape)):
        assert twin == shape
        assert hash(twin) == hash(shape)
        assert twin.convex_parts() == pc.Shape.from_dict(saved).convex_parts()
        assert twin.area == pytest.approx(shape.area)
    assert shape != shape.transformed((1e-9, 0))
    if kind not in ("mask", "tilemap"):
        assert eval(repr(shape), vars(pc)) == shape


def test_a_dict_may_hold_the_constructors_plain_arguments():
    assert pc.Circle(0, 0, 5).to_dict() == {"type": "circle", "x": 0, "y": 0, "radius": 5}
    mask = {"type": "mask", "pixels": [[0, 1]], "origin": [1, 0]}
    assert pc.Shape.from_dict(mask) == pc.Mask([[False, True]], origin=(1, 0))
    tiles = {"type": "tilemap", "grid": [[2**32 - 1, -3]], "tile_size": 8, "shapes": {"-3": None}}
    assert pc.Shape.from_dict(tiles).convex_parts() == pc.Rect(0, 0, 8, 8).convex_parts()


def test_shapes_cannot_be_changed():
    pixels, grid, points = np.ones((2, 2), bool), np.ones((2, 2), np.int64), [list(p) for p in ELL]
    mask, tiles, polygon = pc.Mask(pixels), pc.TileMap(grid, 1), pc.Polygon(points)
    pixels[:], grid[:], points[0][0] = False, 0, -5
    assert (mask.area, tiles.area, polygon.points[0]) == (4, 4, (0, 0))
    with pytest.raises(AttributeError, match="immutable"):
        polygon.radius = 1
    for array in (mask.pixels, tiles.grid):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 0


@pytest.mark.parametrize(
    ("shape", "area", "centroid"),
    [
        (pc.Circle(1, 2, 3), 9 * math.pi, (1, 2)),
        (pc.Capsule((0, 0), (6, 8), 2), 40 + 4 * math.pi, (3, 4)),
        (pc.Polygon(BOX, radius=1), 140 + math.pi, (5, 5)),
        (pc.Polygon(BOX, [square(2, 2, 6)], radius=1), 124 + math.pi, (5, 5)),
        (pc.Compound([pc.Rect(0, 0, 4, 2), pc.Rect(2, 0, 4, 2), pc.Rect(2, 0, 4, 2)]), 12, (3, 1)),
        (pc.Compound([pc.Circle(0, 0, 1), pc.Circle(1, 0, 1)]), 4 * math.pi / 3 + 3**0.5 / 2, (0.5, 0)),
        (pc.Chain([(0, 0), (3, 0), (3, 1)]), 0, (1.875, 0.125)),
        (pc.Mask([[1, 0, 1]], origin=(1, 1)).transformed(scale=2), 8, (1, -1)),
        (pc.TileMap([[1, 2]], (4, 2), shapes={2: pc.Rect(-2, 0, 4, 2)}), 12, (3, 1)),
        (pc.Polygon(BOX).transformed((1e9, 1e9)), 100, (1e9 + 5, 1e9 + 5)),
    ],
)
def test_area_and_centroid(shape, area, centroid):
    assert shape.area == pytest.approx(area, rel=1e-12)
    assert shape.centroid == pytest.approx(centroid, abs=1e-12)


@pytest.mark.parametrize(
    "empty",
    [pc.Compound([]), pc.Mask(np.zeros((2, 3))), pc.Mask([]), pc.TileMap([[0]], 4), pc.TileMap([], 4)],
)
def test_an_empty_shape_meets_nothing(empty):
    for shape in (empty, empty.transformed((1, 2), angle=1), pc.Shape.from_dict(empty.to_dict())):
        assert (shape.area, shape.convex_parts(), shape.bounding_circle.radius) == (0, [], 0)
        assert np.isfinite([*shape.bounds, *shape.centroid]).all()
        assert pc.collide(pc.Circle(0, 0, 9), shape) is None
        assert pc.sweep(shape, (9, 9), pc.Circle(0, 0, 9)) is None
        assert pc.raycast(shape, (-1, -1), (1, 1)) is None
        assert not pc.overlaps(shape, pc.Rect(-9, -9, 18, 18))


def test_an_ellipse_is_within_its_stated_error():
    ellipse = pc.Circle(0, 0, 1).transformed(scale=(100, -30))
    assert ellipse == pc.Ellipse(0, 0, 100, 30)
    assert ellipse.bounds == (-100, -30, 100, 30)
    assert ellipse.area == pytest.approx(3000 * math.pi, rel=1e-3)
    on_curve = [pc.Point(100 * math.cos(k / 50), 30 * math.sin(k / 50)) for k in range(80)]
    assert max(pc.distance(ellipse, point).distance for point in on_curve) <= 0.06


@pytest.mark.parametrize("kind", KINDS)
def test_scale_comes_first_then_the_turn_then_the_move(kind):
    shape = sample(random.Random(kind), kind)
    assert shape.transformed() is shape
    moved = shape.transformed((5, 7), angle=math.pi / 2, scale=(-2, 3))
    x, y = shape.centroid
    assert moved.area == pytest.approx(6 * shape.area, rel=1e-3)
    if kind != "chain":
        assert moved.centroid == pytest.approx((5 - 3 * y, 7 - 2 * x), abs=0.01)
    assert pc.overlaps(shape.transformed((5, 7), scale=0), pc.Point(5, 7))


def test_a_mask_turns_about_its_origin():
    pixels = np.zeros((9, 9))
    pixels[0] = 1
    turned = pc.Mask(pixels, origin=(4.5, 4.5)).transformed((4.5, 4.5), angle=math.pi / 2)
    assert turned.bounds == (8, 0, 9, 9)
    assert pc.overlaps(turned, pc.Point(8.5, 4.5))
    assert not pc.overlaps(turned, pc.Point(4.5, 0.5))


def test_a_mask_from_an_image_takes_alpha_from_the_threshold_up():
    image = np.zeros((1, 3, 4), np.uint8)
    image[0, :, 3] = 127, 128, 255
    assert pc.Mask.from_image(image) == pc.Mask([[0, 1, 1]])
    assert pc.Mask.from_image(image, threshold=200, origin=(2, 0)).bounds == (0, 0, 1, 1)
    with pytest.raises(ValueError, match="from 0 to 255"):
        pc.Mask.from_image(image, threshold=300)
