"""`visible`, against shapely's lines of sight."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx

import pycollide as pc
from tests.geometry.judge import geometry
from tests.world.scenes import any_shape, box, convex_shape, many_piece_shape, scatter

SIDE, RADIUS = 160, 90
MARGIN = 0.05  # points this near the edge of the view are not judged


def assert_view_is_right(world, rng, origin, direction=0, angle=math.tau):
    solid = shapely.union_all([geometry(body.placed) for body in world])
    view = geometry(world.visible(origin, RADIUS, direction, angle))
    assert view.is_valid
    offsets = rng.uniform(-RADIUS, RADIUS, (1500, 2))
    points = shapely.points(offsets + origin)
    lines = shapely.linestrings([[origin, end] for end in offsets + origin])
    bearings = (np.arctan2(offsets[:, 1], offsets[:, 0]) - direction + math.pi) % math.tau - math.pi
    shapely.prepare(solid)
    in_cone = (np.hypot(*offsets.T) < RADIUS) & (abs(bearings) <= angle / 2)
    expected = in_cone & ~shapely.intersects(solid, lines)
    wrong = points[expected != shapely.intersects(view, points)]
    assert not [point.coords[0] for point in wrong if view.boundary.distance(point) > MARGIN]
    # Samples would miss a thin spike of light through a wall.
    assert not view.buffer(-MARGIN / 5).intersects(solid.buffer(-MARGIN / 2))
    corners = shapely.linestrings([[origin, corner] for corner in view.exterior.coords if corner != origin])
    assert not shapely.intersects(solid.buffer(-MARGIN), corners).any()


def open_place(world, rng):
    while True:
        place = tuple(rng.uniform(0, SIDE, 2).tolist())
        if world.nearest(place).distance > 1:
            return place


@pytest.mark.parametrize("make", [convex_shape, many_piece_shape, any_shape])
@pytest.mark.parametrize("seed", range(5))
def test_the_view_among_every_kind_of_shape(make, seed):
    rng = np.random.default_rng(seed)
    world, _ = scatter(rng, 20, SIDE, make)
    assert_view_is_right(world, rng, open_place(world, rng))
    assert_view_is_right(world, rng, open_place(world, rng), rng.uniform(-10, 10), rng.uniform(0.1, 6.2))


@pytest.mark.parametrize("seed", range(6))
def test_the_view_along_the_lines_and_diagonals_of_a_tile_map(seed):
    rng = np.random.default_rng(seed)
    grid = rng.random((10, 10)) < 0.3
    grid[4:6, 4:6] = False
    world = pc.World()
    world.add(pc.TileMap(grid, 16), kind="static")
    assert_view_is_right(world, rng, (80, 80))
    assert_view_is_right(world, rng, (72, 72), seed * math.pi / 4, math.pi / 2)


@pytest.mark.parametrize("angle", [0.01, 1, math.pi, 5, math.tau, 100])
def test_an_empty_world_shows_the_whole_sector(angle):
    view = pc.World().visible((3, 4), 50, 2, angle)
    assert isinstance(view, pc.Polygon)
    assert geometry(view).area == approx(min(angle, math.tau) * 50**2 / 2, rel=1e-3)
    assert geometry(view).contains(shapely.Point(3 + 49 * math.cos(2), 4 + 49 * math.sin(2)))


def test_a_closed_room_is_seen_to_its_corners():
    world = pc.World()
    world.add_walls((0, 0, 100, 60))
    assert geometry(world.visible((17, 23), 1000)).hausdorff_distance(shapely.box(0, 0, 100, 60)) < 1e-4


def test_it_takes_groups_and_exclude_and_passes_sensors():
    world = pc.World()
    guard = world.add(pc.Circle(0, 0, 5), kind="kinematic")
    box(world, 20, -5, 2, 10, group="glass")
    box(world, -22, -5, 2, 10, group="wall")
    box(world, -5, 20, 10, 2, group="smoke", sensor=True)

    def seen(**options):
        view = geometry(world.visible((0, 0), 50, **options))
        return [view.contains(shapely.Point(point)) for point in [(40, 0), (-40, 0), (0, 40)]]

    assert seen(exclude=guard) == [False, False, True]
    assert seen(groups=["wall"]) == [True, False, True]
    assert seen(groups=["wall", "smoke"]) == [True, False, False]


def test_from_the_face_of_a_wall_the_open_side_is_seen():
    world = pc.World()
    box(world, -100, 0, 200, 20)
    assert geometry(world.visible((0, 0), 50)).area == approx(math.pi * 50**2 / 2, rel=1e-3)


@pytest.mark.parametrize(("origin", "radius", "angle"), [((0, 10), 50, 1), ((0, -9), 0, 1), ((0, -9), 50, 0)])
def test_nothing_is_seen_from_inside_a_wall_or_through_an_empty_cone(origin, radius, angle):
    world = pc.World()
    box(world, -100, 0, 200, 20)
    view = world.visible(origin, radius, 0, angle)
    assert view.area == approx(0, abs=1e-6) and not pc.overlaps(view, pc.Point(20, origin[1] - 1))


@pytest.mark.parametrize(
    "bad", [{"radius": -1}, {"radius": math.inf}, {"angle": -1}, {"direction": math.nan}]
)
def test_a_bad_cone_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        pc.World().visible((0, 0), **{"radius": 10} | bad)
