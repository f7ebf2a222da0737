"""Piercing rays and sweeps, `skip_start`, and batches of rays."""

import itertools
import math

import numpy as np
import pytest
import shapely
from pytest import approx

import pycollide as pc
from tests.geometry.judge import geometry
from tests.world.scenes import any_shape, box, convex_shape, scatter

SIDE, LENGTH = 150, 200


@pytest.fixture(scope="module", params=range(3))
def crowd(request):
    world, bodies = scatter(np.random.default_rng(request.param), 40, SIDE)
    for body in list(bodies)[::2]:
        body.kind = "static"
    return world


def random_rays(count):
    rng = np.random.default_rng(7)
    angles = rng.uniform(0, math.tau, count)
    return rng.uniform(0, SIDE, (count, 2)), np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("skip_start", [False, True])
def test_raycast_all_lists_what_asking_each_body_finds(crowd, skip_start):
    for ray in zip(*random_rays(40), strict=True):
        each = {body: pc.raycast(body.placed, *ray, 90, skip_start=skip_start) for body in crowd}
        hits = crowd.raycast_all(*ray, 90, skip_start=skip_start)
        assert sorted(hit.body.id for hit in hits) == [body.id for body, hit in each.items() if hit]
        assert [hit.distance for hit in hits] == sorted(hit.distance for hit in hits)
        for hit in hits:
            alone = each[hit.body]
            assert (hit.distance, *hit.point, *hit.normal) == approx(
                (alone.distance, *alone.point, *alone.normal), abs=1e-7
            )
        assert crowd.raycast(*ray, 90, skip_start=skip_start) == (hits[0] if hits else None)


def entries(outline, origin, direction):
    """The distances at which a ray enters a geometry, by shapely."""
    inside = shapely.LineString([origin, origin + LENGTH * direction]).intersection(outline)
    stretches = sorted(
        sorted((shapely.get_coordinates(part) - origin) @ direction)
        for part in shapely.get_parts(inside)
        if not part.is_empty
    )
    ends = [-1, *(stretch[-1] for stretch in stretches)]
    return [stretch[0] for stretch, end in zip(stretches, ends, strict=False) if stretch[0] > end + 1e-9]


@pytest.mark.parametrize("skip_start", [False, True])
def test_raycast_all_agrees_with_shapely(crowd, skip_start):
    outlines = {body: geometry(body.placed) for body in crowd}
    for ray in zip(*random_rays(40), strict=True):
        expected = {}
        for body, outline in outlines.items():
            if later := [entry for entry in entries(outline, *ray) if entry > 1e-9 or not skip_start]:
                expected[body] = later[0]
        hits = crowd.raycast_all(*ray, LENGTH, skip_start=skip_start)
        assert {hit.body: hit.distance for hit in hits} == approx(expected, abs=0.02)


@pytest.mark.parametrize("turn", [0, 2.5])
def test_sweep_all_lists_what_asking_each_body_finds(crowd, turn):
    rng = np.random.default_rng(3)
    for origin, direction in zip(*random_rays(12), strict=True):
        shape = (convex_shape if turn else any_shape)(rng).transformed(origin)
        path = {"turn": turn, "pivot": origin}
        each = {body: pc.sweep(shape, 70 * direction, body.placed, **path) for body in crowd}
        hits = crowd.sweep_all(shape, 70 * direction, **path)
        times = [hit.time for hit in hits]
        assert len(hits) == sum(map(bool, each.values())) and times == sorted(times)
        assert {hit.body: hit.time for hit in hits} == approx(
            {body: hit.time for body, hit in each.items() if hit}, abs=1e-6
        )
        first = crowd.sweep(shape, 70 * direction, **path)
        assert ([first.time] if first else []) == approx(times[:1], abs=1e-6)


def test_sweep_all_finds_what_touches_the_swept_area(crowd):
    rng = np.random.default_rng(4)
    outlines = {body: geometry(body.placed) for body in crowd}
    for origin, direction in zip(*random_rays(20), strict=True):
        shape = convex_shape(rng).transformed(origin)
        area = geometry(shape).union(geometry(shape.transformed(70 * direction))).convex_hull
        hits = crowd.sweep_all(shape, 70 * direction)
        assert {hit.body for hit in hits} == {body for body in crowd if outlines[body].intersects(area)}
        for hit in hits:
            there = geometry(shape.transformed(70 * direction * hit.time))
            assert there.distance(outlines[hit.body]) < 0.01


def test_piercing_casts_take_filters_and_order_ties_by_id():
    world = pc.World()
    far, near = box(world, 30, -5, 5, 10, group="foe"), box(world, 10, -5, 5, 10, "dynamic", group="foe")
    twin, cloud = box(world, 10, -5, 5, 10), box(world, 20, -5, 5, 10, sensor=True, group="cloud")
    for cast, start in ((world.raycast_all, (0, 0)), (world.sweep_all, pc.Circle(0, 0, 1))):
        assert [hit.body for hit in cast(start, (50, 0))] == [near, twin, far]
        assert [hit.body for hit in cast(start, (50, 0), exclude=near)] == [twin, far]
        assert [hit.body for hit in cast(start, (50, 0), groups=["foe", "cloud"])] == [near, cloud, far]
        assert cast(start, (-50, 0)) == []


@pytest.mark.parametrize(
    "shape",
    [
        pc.TileMap([[1, 1, 0, 1]] * 2, 10),
        pc.Mask(np.kron([[1, 1, 0, 1]] * 2, np.ones((10, 10), int))),
        pc.Compound([pc.Rect(0, 0, 10, 20), pc.Rect(10, 0, 10, 20), pc.Rect(30, 0, 10, 20)]),
        pc.Polygon([(0, -5), (40, -5), (40, 25), (0, 25)], [[(20, 0), (30, 0), (30, 20), (20, 20)]]),
    ],
)
@pytest.mark.parametrize("origin", [(0, 5), (5, 5), (10, 10), (20, 5)])
def test_skip_start_passes_inner_seams_and_meets_the_same_body_again(shape, origin):
    hit = pc.raycast(shape, origin, (1, 0), skip_start=True)
    assert (hit.distance, *hit.normal) == approx((30 - origin[0], -1, 0))
    assert pc.raycast(shape, origin, (1, 0), 5, skip_start=True) is None


@pytest.mark.parametrize("seed", range(4))
def test_a_ricochet_never_stalls_or_leaves_a_room_of_thin_walls(seed):
    rng = np.random.default_rng(seed)
    world = pc.World()
    corners = [(0, 0), (200, -10), (230, 150), (90, 120), (-10, 170)]
    world.add(pc.Chain(corners, closed=True), kind="static")
    for place in itertools.product((50, 150), (35, 85)):
        world.add(any_shape(rng), place, angle=rng.uniform(0, 7), kind="static")
    place, heading = (100, 10), rng.normal(size=2)
    for _ in range(300):
        hit = world.raycast(place, heading, skip_start=True)
        assert hit.distance > 1e-9 and shapely.Polygon(corners).distance(shapely.Point(hit.point)) < 1e-7
        place, heading = hit.point, heading - 2 * np.dot(heading, hit.normal) * np.array(hit.normal)


def assert_batch_equals_single_rays(world, origins, directions, **options):
    batch = world.raycast_many(origins, directions, **options)
    for i, ray in enumerate(zip(origins, directions, strict=True)):
        hit = world.raycast(*ray, **options)
        single = (hit.distance, hit.body.id, *hit.point, *hit.normal) if hit else (math.inf, -1, 0, 0, 0, 0)
        assert (batch.distances[i], batch.ids[i], *batch.points[i], *batch.normals[i]) == single, ray


@pytest.mark.parametrize("skip_start", [False, True])
def test_raycast_many_equals_raycast(crowd, skip_start):
    assert_batch_equals_single_rays(crowd, *random_rays(200), max_distance=60, skip_start=skip_start)


@pytest.mark.parametrize("skip_start", [False, True])
def test_raycast_many_equals_raycast_at_corners_seams_and_tangents(skip_start):
    world = pc.World()
    world.add(pc.Circle(0, 0, 2), (3, 3))
    world.add(pc.Capsule((7, 2), (10, 2), 1))
    world.add(pc.Polygon([(2, 7), (4, 9), (2, 11), (0, 9)]))
    world.add(pc.TileMap([[1, 0], [1, 1]], 2), (7, 5), kind="static")
    world.add(pc.Segment((6, 11), (9, 11)), kind="static")
    world.add(pc.Point(5, 6))
    box(world, 11, 7, 1, 2)
    headings = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)] + [(3, 4), (-2, 1)]
    rays = list(itertools.product(itertools.product(range(13), repeat=2), headings))
    assert_batch_equals_single_rays(world, *zip(*rays, strict=True), skip_start=skip_start)


def test_a_tangent_ray_and_one_through_a_corner_hit():
    world = pc.World()
    world.add(pc.Circle(0, 0, 5), (20, 5))
    box(world, 10, -30, 10, 20)
    hits = world.raycast_many([(0, 0), (0, -20)], [(1, 0), (1, -1)])
    assert hits.distances == approx([20, math.hypot(10, 10)]) and hits.ids.tolist() == [0, 1]


def test_a_ray_of_no_length_in_a_batch_tests_its_point():
    world = pc.World()
    box(world, 0, 0, 10, 10)
    origins = [(5, 5), (10, 5), (-5, 5), (-5, 5)]
    hits = world.raycast_many(origins, [(0, 0), (0, 0), (0, 0), (1, 0)])
    assert hits.distances.tolist() == [0, 0, math.inf, 5] and hits.ids.tolist() == [0, 0, -1, 0]
    assert np.isfinite(hits.normals).all() and hits.points[:2].tolist() == [[5, 5], [10, 5]]
    assert world.raycast_many(origins, (1, 0), 0).distances.tolist() == [0, 0, math.inf, math.inf]
