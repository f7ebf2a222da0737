import itertools
import random

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from pycollide.broad.job import answer_job
from tests.geometry.samples import KINDS, sample
from tests.world.scenes import BROAD_PHASES, box, circle_pairs, convex_shape, ring, scatter, touching_pairs

L_SHAPE = pc.Polygon([(0, 0), (20, 0), (20, 80), (100, 80), (100, 100), (0, 100)])


@pytest.mark.parametrize(("seed", "count", "side"), [(1, 60, 100), (2, 110, 90)])
def test_a_world_agrees_with_collide_on_convex_shapes(seed, count, side):
    world, _ = scatter(np.random.default_rng(seed), count, side, convex_shape)
    contacts = world.detect()
    assert contacts.ids.tolist() == touching_pairs(world)
    assert len(contacts) > count
    for contact in contacts:
        a, b = contact.a.placed, contact.b.placed
        assert contact.depth == approx(pc.collide(a, b).depth, abs=1e-9)
        left = pc.collide(a.transformed(contact.mtv), b)
        assert left is None or left.depth < 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_shape_touches_as_overlaps_says(seed):
    world, _ = scatter(np.random.default_rng(seed), 45, 130)
    contacts = world.detect()
    assert contacts.ids.tolist() == touching_pairs(world)
    assert np.hypot(*contacts.normals.T) == approx(1)
    assert (contacts.depths >= 0).all()
    assert all(contact.points for contact in contacts[:10])


def test_exact_touches_on_a_lattice_agree_with_collide():
    shapes = [
        pc.Point(0, 0),
        pc.Circle(0, 0, 1),
        pc.Rect(0, 0, 2, 1),
        pc.Segment((0, 0), (2, 0)),
        pc.Segment((0, 0), (1, 1)),
        pc.Capsule((0, 0), (0, 2), 1),
        pc.Polygon([(0, 0), (2, 0), (0, 2)], radius=1),
    ]
    for far in (0, 1e9):
        world = pc.World()
        for shape, x, y in itertools.product(shapes, (0, 1, 2, 3), (0, 1, 3)):
            world.add(shape, (far + x, far + y))
        contacts = world.detect()
        assert contacts.ids.tolist() == touching_pairs(world)
        depths = [pc.collide(c.a.placed, c.b.placed).depth for c in contacts]
        assert contacts.depths == approx(depths, abs=1e-4 if far else 1e-9)


def test_polygons_of_thousands_of_corners():
    world, wheel = pc.World(), pc.Polygon(ring([100] * 2000))
    world.add_many([wheel, wheel, pc.Circle(0, 0, 5)], [(0, 0), (190, 0), (0, 102)], angles=[0.3, 1, 0])
    contacts = world.detect()
    assert contacts.ids.tolist() == [[0, 1], [0, 2]]
    assert contacts.depths == approx([10, 3], abs=1e-3)


@pytest.mark.parametrize(
    ("position", "radius", "depth", "normal"),
    [((27, 74), 10, 5, (-0.6, 0.8)), ((26, 73), 10, 5, (-0.8, 0.6)), ((5, 94), 2, 7, (1, 0))],
)
def test_a_concave_pair_reports_the_way_out_of_the_whole_shape(position, radius, depth, normal):
    world = pc.World()
    world.add(pc.Circle(0, 0, radius), position)
    world.add(L_SHAPE, kind="static")
    (contact,) = world.detect()
    assert (contact.depth, *contact.normal) == approx((depth, *normal))


@pytest.mark.parametrize(
    "floor",
    [
        pc.TileMap(np.ones((2, 8), int), 16),
        pc.Mask(np.tril(np.ones((128, 128), bool))[::-1]),
        pc.Compound([pc.Rect(x, 0, 20, 10 + x) for x in range(0, 128, 16)]),
        pc.Compound([pc.Segment((x, 0), (x + 16, 0)) for x in range(0, 128, 16)]),
    ],
)
@pytest.mark.parametrize(
    "shape", [pc.Rect(0, -10, 12, 10), pc.Circle(0, -5, 5), pc.Capsule((0, -9), (0, -3), 3)]
)
def test_no_contact_comes_through_a_seam(floor, shape):
    world = pc.World()
    xs = np.arange(10, 70, 0.25)
    world.add_many(shape, np.c_[xs, np.full(len(xs), 0.5)], collides_with="floor")
    world.add(floor, kind="static", group="floor")
    contacts = world.detect()
    assert contacts.depths == approx(np.full(len(xs), 0.5))
    assert contacts.normals == approx(np.tile([0, 1], (len(xs), 1)))


def test_a_body_buried_in_tiles_gets_the_whole_way_out():
    world = pc.World()
    world.add(pc.Circle(0, 0, 2), (75, 40))
    world.add(pc.TileMap(np.ones((10, 10), int), 16), kind="static")
    (contact,) = world.detect()
    assert (*contact.mtv, contact.exact) == approx((0, -42, True))


def test_pair_keys_do_not_overflow_32_bits():
    count = 47_000
    world, xs = pc.World(), np.arange(count) // 2 * 10.0 + np.arange(count) % 2
    bodies = world.add_many(pc.Circle(0, 0, 1), np.c_[xs % 2000, xs // 2000 * 10])
    assert np.array_equal(world.detect().ids, np.arange(count).reshape(-1, 2))
    bodies[count - 1].position = (0, 1)
    contacts = world.detect()
    assert contacts.began.ids.tolist() == [[0, count - 1], [1, count - 1]]
    assert contacts.ended.ids.tolist() == [[count - 2, count - 1]]


class LateHelper:
    """Runs the worker's own code, and answers some frames late."""

    def __init__(self, delay):
        self.delay, self.reply = delay, None

    def ready(self):
        return True

    def submit(self, job):
        self.reply, self.wait = answer_job(job), self.delay

    def poll(self):
        self.wait -= 1
        return self.reply if self.wait == 0 else None


@pytest.mark.parametrize("delay", [1, 4])
def test_a_helper_changes_no_answer(delay):
    def run(helper):
        rng, world = np.random.default_rng(5), pc.World()
        world._provider = helper
        shapes = [pc.Circle(0, 0, 6), pc.Rect(-5, -4, 10, 8), pc.Polygon(ring([7] * 6))] * 1100
        bodies = world.add_many(shapes, rng.uniform(0, 1400, (3300, 2)))
        world.add_walls((0, 0, 1400, 1400))
        drift, frames = rng.uniform(-1, 1, (3300, 2)), []
        for frame in range(24):
            bodies.positions += drift
            bodies.angles += 0.05
            bodies[rng.integers(3300, size=5)].positions = rng.uniform(0, 1400, (5, 2))
            world.remove(bodies[rng.integers(3300, size=2)])
            world.add(pc.Circle(0, 0, 30), rng.uniform(0, 1400, 2), kind="static" if frame % 2 else "dynamic")
            contacts = world.detect()
            frames.append([part.tobytes() for part in (contacts.ids, contacts.normals, contacts.depths)])
        return frames, world.stats.worker_replies

    helped, replies = run(LateHelper(delay))
    assert helped == run(None)[0]
    assert replies >= 3


@pytest.mark.parametrize("method", BROAD_PHASES)
def test_a_kept_pair_list_misses_nothing(method):
    rng, world = np.random.default_rng(3), pc.World(broad_phase=method)
    bodies = world.add_many(pc.Circle(0, 0, 5), rng.uniform(0, 300, (200, 2)))
    drift = rng.uniform(-1, 1, (200, 2)) * rng.choice([0, 1, 6], (200, 1))
    for frame in range(30):
        bodies.positions = (bodies.positions + drift * (-1) ** (frame // 9)) % 300
        bodies[rng.integers(200, size=2)].enabled = frame % 3 > 0
        assert world.detect().ids.tolist() == circle_pairs(bodies, 5)


def test_pairs_that_have_not_moved_are_not_tested_again():
    world, bodies = scatter(np.random.default_rng(1), 100, 200, convex_shape)
    first = world.detect()
    tested = world.stats.tested
    assert np.array_equal(world.detect().depths, first.depths)
    assert world.stats.tested == 0
    bodies[0].position = (100, 100)
    assert world.detect().ids.tolist() == touching_pairs(world)
    assert 0 < world.stats.tested < tested / 4


def test_static_bodies_and_filtered_groups_never_reach_the_narrow_phase():
    world, dot = pc.World(), pc.Circle(0, 0, 1)
    world.add_many(dot, np.zeros((4000, 2)), kind="static")
    bullets = world.add_many(dot, np.full((5000, 2), 50), group="bullet", collides_with="enemy")
    world.add_many(dot, np.full((5000, 2), 50), enabled=False)
    enemy = world.add(dot, (51, 50), group="enemy")
    assert world.detect().ids.tolist() == [[each, enemy.id] for each in bullets.ids]
    assert world.stats.tested == world.stats.candidates == 5000


def test_too_many_pairs_is_an_error_that_changes_nothing():
    world = pc.World(gravity=(0, 10))
    bodies = world.add_many(pc.Circle(0, 0, 1), np.zeros((4000, 2)))
    with pytest.raises(ValueError, match="pairs"):
        world.step(0.1)
    assert not bodies.positions.any()
    assert not bodies.velocities.any()
    world.remove(bodies[2:])
    assert len(world.detect().began) == 1


def test_a_region_skips_what_is_out_of_view():
    world = pc.World()
    box(world, 0, 10, 1000, 10)
    near, far = box(world, 0, 1, 10, 10, "dynamic"), box(world, 900, 1, 10, 10, "dynamic")
    view = (0, 0, 100, 100)
    assert world.detect(region=view).began.ids.tolist() == [[0, near.id]]
    assert world.stats.tested == 1
    assert world.detect().began.ids.tolist() == [[0, far.id]]
    far.position = (900, 2)
    assert not world.detect(region=view).ended
    assert not world.detect().began
    near.position = (0, -500)
    world.remove(far)
    assert world.detect(region=view).ended.ids.tolist() == [[0, near.id], [0, far.id]]


def test_changing_a_shape_after_adding_it():
    world, square = pc.World(), pc.Rect(0, 0, 10, 10)
    body, ball = world.add(square), world.add(pc.Circle(0, 0, 2), (21, 10))
    assert not world.detect()
    body.shape = square.transformed(scale=2)
    assert world.detect().depths == approx([1])
    body.shape = square.transformed(scale=(-2, 2))
    assert not world.detect()
    ball.position = (-21, 10)
    assert world.detect().depths == approx([1])


def test_a_turned_mask():
    pixels = np.zeros((9, 9), bool)
    pixels[0] = True
    world = pc.World()
    body = world.add(pc.Mask(pixels, origin=(4.5, 4.5)), (4.5, 4.5))
    side, top = world.add(pc.Point(8.5, 4.5)), world.add(pc.Point(4.5, 0.5))
    assert [contact.b for contact in world.detect()] == [top]
    body.angle = np.pi / 2
    assert [contact.b for contact in world.detect()] == [side]


def test_a_hole():
    world = pc.World()
    ball = world.add(pc.Circle(0, 0, 5), (50, 50))
    world.add(
        pc.Polygon([(0, 0), (100, 0), (100, 100), (0, 100)], [[(20, 20), (80, 20), (80, 80), (20, 80)]])
    )
    assert not world.detect()
    assert world.pairs_within(30).distances == approx([25])
    ball.position = (22, 50)
    assert world.detect()[0].mtv == approx((3, 0))


def test_empty_worlds_and_empty_shapes():
    world = pc.World()
    for _ in range(2):
        assert world.detect().ids.shape == world.step(1).normals.shape == (0, 2)
        assert world.raycast((0, 0), (1, 0)) is world.nearest((0, 0)) is None
        assert world.raycast_many((0, 0), [(1, 0)]).ids.tolist() == [-1]
        assert len(world.pairs_within(5).ids) == len(world.query(pc.Circle(0, 0, 9))) == 0
        world.add_many(
            [pc.Mask(np.zeros((4, 4), bool)), pc.TileMap([[0]], 8)], np.zeros((2, 2)), velocities=(9, 0)
        )
        world.add_many([], [])


def test_a_pair_list_with_no_pairs_misses_none_later():
    world = pc.World()
    bodies = world.add_many(pc.Circle(0, 0, 1), [(0, 0), (50, 0)])
    for _ in range(3):
        assert len(world.detect()) == 0
    bodies[1].position = (1, 0)
    assert len(world.detect()) == 1


def test_a_row_is_the_answer_of_collide():
    overlapping = 0
    for seed in range(400, 700):
        rng, world = random.Random(seed), pc.World()
        for _ in range(2):
            shape, position = sample(rng, rng.choice(KINDS)), (rng.uniform(0, 9), rng.uniform(0, 9))
            world.add(shape, position, angle=rng.choice([0, rng.uniform(0, 6)]))
        a, b = world
        if whole := pc.collide(a.placed, b.placed):
            overlapping += 1
            (row,) = world.detect()
            assert (row.depth, *row.normal, *row.mtv) == approx(
                (whole.depth, *whole.normal, *whole.mtv), abs=1e-9
            )
    assert overlapping > 100


def test_a_large_sensor_in_rubble_has_a_row_whose_mtv_frees_it():
    grid = np.random.default_rng(0).random((60, 60)) < 0.25
    world = pc.World()
    rubble = world.add(pc.TileMap(grid, 16), kind="static")
    sensor = world.add(pc.Circle(0, 0, 64), (400, 483), kind="kinematic", sensor=True)
    (contact,) = world.detect().between(sensor)
    sensor.position = np.add(sensor.position, contact.mtv)
    assert contact.depth > 300 and pc.collide(sensor.placed, rubble.placed).depth == approx(0, abs=1e-9)
