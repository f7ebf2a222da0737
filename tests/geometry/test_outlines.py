"""Cutting polygons into convex parts, and tracing masks into polygons, judged by shapely."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import pycollide as pc
from tests.geometry import judge
from tests.geometry.samples import blob, square, star, terrain

lattice_rings = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=8)


def assert_parts_tile(polygon, expected, slack=1e-9):
    parts = [judge.geometry(part) for part in polygon.convex_parts()]
    assert sum(part.area for part in parts) == pytest.approx(expected.area, abs=slack)
    assert all(part.area == pytest.approx(part.convex_hull.area, abs=slack) for part in parts)
    assert shapely.union_all(parts, grid_size=2.0**-36).symmetric_difference(expected).area <= slack


def winding(ring, x, y):
    return sum(
        (1 if y0 < y1 else -1)
        for (x0, y0), (x1, y1) in pairwise([*ring, ring[0]])
        if (y0 <= y) != (y1 <= y) and x0 + (y - y0) * (x1 - x0) / (y1 - y0) > x
    )


def inside_of(rings):
    """The faces that the rings wind round once, or None if they wind round any face in another way."""
    lines = [
        shapely.LineString(edge)
        for ring in rings
        for edge in pairwise([*ring, ring[0]])
        if edge[0] != edge[1]
    ]
    faces = shapely.get_parts(
        shapely.polygonize(shapely.get_parts(shapely.union_all(lines, grid_size=2.0**-40)))
    )
    inside = []
    for face in faces[shapely.area(faces) > 1e-9]:
        x, y = shapely.maximum_inscribed_circle(face).coords[0]
        turns = 0
        for index, ring in enumerate(rings):
            twice_area = sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise([*ring, ring[0]]))
            turns += winding(ring, x, y) * (1 if twice_area >= 0 else -1) * (-1 if index else 1)
        if turns not in (0, 1):
            return None
        inside += [face] * turns
    return shapely.union_all(inside)


def check_rings(rings):
    expected = inside_of(rings)
    turned = [pc.Chain(ring).transformed((1e9, -1e9), angle=0.3).points for ring in rings]
    if expected is None:
        for outline, *holes in (rings, turned):
            with pytest.raises(ValueError, match=r"crosses.* at \("):
                pc.Polygon(outline, holes)
        return
    polygon = pc.Polygon(rings[0], rings[1:])
    assert polygon.area == pytest.approx(expected.area, abs=1e-9)
    if expected.area:
        assert_parts_tile(polygon, expected)
    assert pc.Polygon(turned[0], turned[1:]).area == pytest.approx(expected.area, abs=1e-4)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(lattice_rings)
def test_any_outline_is_cut_up_exactly_or_refused_for_crossing(ring):
    check_rings([ring])


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.lists(lattice_rings.map(lambda ring: ring[:3]), min_size=1, max_size=3))
def test_holes_may_touch_the_outline_and_each_other(holes):
    check_rings([square(0, 0, 4), *holes])


@pytest.mark.parametrize("count", [20, 200, 1000])
def test_long_outlines(count):
    for points in (star(random.Random(count), count, 5, 10), terrain(count)):
        assert_parts_tile(pc.Polygon(points), shapely.Polygon(points), 1e-6)


def check_traced(pixels, tolerance):
    mask = pc.Mask(pixels, origin=(3, 1))
    exact, outline = judge.geometry(mask), mask.outline(tolerance=tolerance)
    traced = shapely.MultiPolygon([core for core, _ in judge.cores(outline)])
    assert traced.is_valid
    assert outline.area == pytest.approx(traced.area)
    assert sorted(len(part.interiors) for part in traced.geoms) == sorted(
        len(part.interiors) for part in shapely.get_parts(exact)
    )
    assert shapely.hausdorff_distance(traced.boundary, exact.boundary, densify=0.25) <= tolerance + 1e-9
    return traced


@pytest.mark.parametrize("tolerance", [0, 0.8, 2, 50])
@pytest.mark.parametrize("density", [0.3, 0.6, 0.85])
def test_an_outline_keeps_every_island_and_hole_within_the_tolerance(density, tolerance):
    check_traced(np.random.default_rng(1).random((16, 18)) < density, tolerance)


def test_two_islands_that_meet_at_two_corners_keep_the_gap_between_them():
    pixels = np.zeros((8, 8), bool)
    pixels[:4, :] = pixels[4:, 1:7] = True
    pixels[3, 1:7] = pixels[4, 2:6] = False
    check_traced(pixels, 3)


def test_an_outline_is_much_simpler_than_the_pixels():
    pixels = blob(random.Random(0), 64)
    corners = [shapely.get_num_coordinates(check_traced(pixels, tolerance)) for tolerance in (0, 1, 4)]
    assert corners[0] > 4 * corners[1] > 4 * corners[2]


def test_an_outline_follows_the_masks_pose():
    mask = pc.Mask(blob(random.Random(0), 20), origin=(10, 4)).transformed(
        (7, 9), angle=math.pi / 5, scale=(-2, 3)
    )
    assert judge.geometry(mask.outline(tolerance=0)).symmetric_difference(judge.geometry(mask)).area < 1e-9


@pytest.mark.parametrize("seed", range(12))
def test_the_outline_of_a_gentle_hill_has_no_steps(seed):
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:160, :1500]
    long, short, phase = rng.uniform(110, 200), rng.uniform(35, 60), rng.uniform(0, 6)
    mask = pc.Mask(y > 80 + 40 * np.sin(x / long + phase) + 8 * np.sin(x / short))  # never over 31 degrees
    points = np.array(mask.outline().points)
    edges = np.roll(points, -1, 0) - points
    is_inner = (points[:, 0] > 1) & (points[:, 0] + edges[:, 0] < 1499) & (points[:, 0] < 1499)
    assert not (is_inner & (abs(edges[:, 1]) > abs(edges[:, 0]))).any()
