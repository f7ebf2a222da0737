"""Turning, impulses, damping, conveyors, restitution rules, ignored pairs and smoothing."""

import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BOX, DT, GRAVITY, ground, run, square


def test_contacts_do_not_turn_a_body_unless_it_rotates():
    world = ground(friction=1)
    box = world.add(BOX, (0, -30), angle=0.5, velocity=(80, 0), friction=1)
    top = world.add(BALL, (200, -8), spin=3, friction=1)
    run(world, 1)
    assert (box.angle, box.spin, top.spin) == (0.5, 0, 3)
    box.rotates = True
    run(world, 2)
    assert box.angle == pytest.approx(0, abs=0.01)


def test_a_rotating_body_turns_about_its_centroid_and_another_about_its_position():
    world, offset = pc.World(), pc.Rect(10, 10, 20, 10)
    free = world.add(offset, velocity=(30, 0), spin=2, rotates=True)
    pinned = world.add(offset, (0, 500), velocity=(30, 0), spin=2)
    run(world, 1)
    assert (*free.placed.centroid, free.angle, *free.velocity) == pytest.approx((50, 15, 2, 30, 0))
    assert (*pinned.position, pinned.angle) == pytest.approx((30, 500, 2))


CAPSULE_GYRATION = (200 * 500 / 12 + 25 * math.pi * (12.5 + 100 + 20 * 20 / (3 * math.pi))) / (
    200 + 25 * math.pi
)


@pytest.mark.parametrize(
    ("shape", "inertia_per_mass"),
    [
        (pc.Circle(5, 7, 10), 50),
        (pc.Rect(3, 4, 30, 10), 1000 / 12),
        (pc.Segment((0, 0), (30, 40)), 2500 / 12),
        (pc.Capsule((0, 0), (20, 0), 5), CAPSULE_GYRATION),
        (pc.Polygon([(0, 0), (30, 0), (0, 40)]), 2500 / 18),
        (pc.Polygon(square(0, 20), [square(5, 15)]), 500 / 6),
        (pc.Ellipse(0, 0, 20, 10), 125),
        (pc.Chain(square(0, 12), closed=True), 48),
        (pc.Compound([pc.Circle(-20, 0, 4), pc.Circle(20, 0, 4)]), 408),
        (pc.Mask(np.ones((10, 30))), 1000 / 12),
        (pc.TileMap([[1, 0, 1]], 10), 100 + 100 / 6),
    ],
    ids=lambda value: type(value).__name__,
)
def test_inertia_comes_from_the_shape_and_the_mass(shape, inertia_per_mass):
    body = pc.World().add(shape, (100, 50), angle=1, mass=4, rotates=True)
    x, y = body.placed.centroid
    body.apply_impulse((0, 8), (x + 10, y))
    assert body.inertia is None
    assert (*body.velocity, body.spin) == pytest.approx((0, 2, 80 / (4 * inertia_per_mass)), rel=0.002)


def test_a_given_inertia_replaces_the_shapes_until_it_is_none_again():
    body = pc.World().add(BALL, rotates=True, inertia=5)
    body.apply_impulse((10, 0), (0, -2))
    assert body.spin == pytest.approx(4)
    body.inertia, body.mass, body.spin = None, 2, 0
    body.apply_impulse((10, 0), (0, -2))
    assert body.spin == pytest.approx(20 / 64)


def test_an_impulse_gives_no_spin_at_the_centroid_or_to_a_body_that_does_not_rotate():
    world = pc.World()
    free, upright = world.add_many(pc.Rect(5, 5, 9, 9), [(0, 0), (50, 0)], mass=2, rotates=[True, False])
    free.apply_impulse((6, -4))
    upright.apply_impulse((6, -4), (0, 0))
    assert (free.velocity, free.spin) == (upright.velocity, upright.spin) == ((3, -2), 0)


@pytest.mark.parametrize("speed", [50, 5000])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_the_impulses_of_a_hit_are_the_momentum_that_it_passed_on(speed, restitution):
    world = pc.World()
    world.add(BALL, velocity=(speed, 0), mass=2, restitution=restitution)
    struck = world.add(BALL, (30.2, 0), mass=3)
    total = sum(contact.impulse for _ in range(30) for contact in world.step(DT))
    assert total == pytest.approx((1 + restitution) * speed * 6 / 5)
    assert total == pytest.approx(3 * struck.velocity[0])


def test_each_contact_of_a_stack_bears_the_weight_above_it():
    world = ground()
    world.add_many(BOX, [(0, -8), (0, -24), (0, -40)], mass=[1, 2, 4], rotates=True)
    contacts = run(world, 1)
    assert contacts.ids.tolist() == [[0, 1], [1, 2], [2, 3]]
    assert contacts.impulses == pytest.approx(np.array([7, 6, 4]) * GRAVITY * DT, rel=1e-3)
    assert contacts.between(world[1], world[0]).impulses.tolist() == [contacts[0].impulse]
    assert world.detect().impulses.tolist() == [0, 0, 0]


def test_a_sensor_has_no_impulse():
    world = ground(sensor=True)
    world.add(BALL, velocity=(0, 100))
    assert world.step(DT).impulses.tolist() == [0]


@pytest.mark.parametrize("rate", [1, 30, 240])
@pytest.mark.parametrize("rotates", [False, True])
def test_damping_is_exponential_at_any_rate(rate, rotates):
    world = pc.World()
    body = world.add(BOX, velocity=(100, -50), spin=4, damping=2, spin_damping=0.5, rotates=rotates)
    run(world, 1, rate)
    expected = 100 * math.exp(-2), -50 * math.exp(-2), 4 * math.exp(-0.5)
    assert (*body.velocity, body.spin) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("belt", [90, -90])
def test_a_conveyor_brings_a_box_to_its_speed_through_friction(rotates, belt):
    world = ground(surface_speed=belt, friction=0.2)
    box = world.add(BOX, (0, -8), friction=0.2, rotates=rotates)
    icy = world.add(BOX, (500, -8))
    run(world, 0.25)
    assert box.velocity[0] == pytest.approx(math.copysign(0.2 * GRAVITY * 0.25, belt), rel=0.01)
    run(world, 0.5)
    assert (box.velocity[0], icy.velocity[0]) == pytest.approx((belt, 0))
    assert world[0].position == (0, 0)


@pytest.mark.parametrize("belt_first", [False, True])
@pytest.mark.parametrize(("x", "y"), [(0, -1), (1, 0), (0, 1), (-1, 0)])
def test_a_conveyors_surface_runs_clockwise(x, y, belt_first):
    world = pc.World(gravity=(-x * GRAVITY, -y * GRAVITY))
    box = None if belt_first else world.add(BOX, (108 * x, 108 * y), friction=1)
    world.add(pc.Rect(-100, -100, 200, 200), kind="static", surface_speed=50, friction=1)
    box = box or world.add(BOX, (108 * x, 108 * y), friction=1)
    run(world, 0.5)
    assert box.velocity == pytest.approx((-50 * y, 50 * x), abs=1e-6)


def test_a_conveyor_carries_a_character():
    world = ground(surface_speed=60)
    hero = world.add(BOX, (0, -8), kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    for _ in range(30):
        world.step(DT)
        world.move_and_slide(hero, (0, 1))
    assert hero.position == pytest.approx((30, -8))


@pytest.mark.parametrize(
    ("rule", "expected"), [("max", 0.8), ("min", 0.4), ("mean", 0.6), ("multiply", 0.32)]
)
@pytest.mark.parametrize("speed", [60, 6000])
def test_the_restitution_rule_combines_the_two(rule, expected, speed):
    world = pc.World(restitution_rule=rule)
    world.add(BOX, kind="static", restitution=0.8)
    ball = world.add(BALL, (-30.5, 0), velocity=(speed, 0), restitution=0.4)
    run(world, 0.5)
    assert (world.restitution_rule, ball.velocity[0]) == (rule, pytest.approx(-expected * speed))


@pytest.mark.parametrize("speed", [100, 6000])
@pytest.mark.parametrize("kind", ["static", "kinematic", "dynamic"])
def test_an_ignored_pair_passes_through_and_no_other_does(speed, kind):
    world = pc.World()
    wall = world.add(pc.Rect(0, -50, 10, 100), kind=kind, mass=1e6)
    ghost, solid = world.add_many(BALL, [(-30, -20), (-30, 20)], velocities=(speed, 0))
    world.ignore(ghost, wall)
    assert not any(len(world.step(DT).between(ghost)) for _ in range(40))
    assert solid.position[0] < 0 < ghost.position[0]


def test_ignoring_ends_a_contact_and_undoing_it_begins_one():
    world = pc.World()
    a, b = world.add_many(BALL, [(0, 0), (5, 0)])
    assert len(world.detect().began) == 1
    world.ignore(a, b)
    world.ignore(a, b)
    contacts = world.detect()
    assert (len(contacts), len(contacts.ended)) == (0, 1)
    world.ignore(b, a, ignored=False)
    assert len(world.detect().began) == 1


def test_a_new_body_does_not_inherit_the_ignoring_of_a_removed_one():
    world = pc.World()
    a, b = world.add_many(BALL, [(0, 0), (5, 0)])
    world.ignore(a, b)
    world.remove(b)
    world.step(0)
    world.add(BALL, (5, 0))
    assert len(world.detect()) == 1


def test_a_character_walks_through_a_body_that_it_ignores():
    world = pc.World()
    door, hero = world.add(BOX, (30, 0), kind="static"), world.add(BOX, kind="kinematic")
    world.ignore(hero, door)
    assert world.fits(hero, position=(30, 0))
    assert world.move_and_slide(hero, (60, 0)).position == (60, 0)


def hill(smoothing):
    """A mask whose surface is the line y = x / 3, and the normal into it."""
    world, (rows, columns) = pc.World(), np.indices((120, 300)) + 0.5
    world.add(pc.Mask(rows > columns / 3), kind="static", smoothing=smoothing)
    return world, np.array([-1, 3]) / math.sqrt(10)


def test_smoothing_gives_a_mask_the_normal_of_its_slope():
    def worst_error(smoothing):
        world, inward = hill(smoothing)
        shots = [world.add(pc.Point(0, 0), (x, x / 3 + 0.7)) for x in np.arange(50.1, 250, 7.3)]
        normals = world.detect().between(shots).normals
        assert len(normals) == len(shots)
        return np.degrees(np.arccos(normals @ inward)).max()

    assert worst_error(6) < 4 < 15 < worst_error(0)


def test_a_ball_bounces_off_a_smoothed_mask_as_off_its_slope():
    for x in np.arange(100.1, 106, 0.7):
        world, inward = hill(6)
        ball = world.add(pc.Circle(0, 0, 1), (x, 0), velocity=(0, 300), restitution=1)
        run(world, 0.3)
        assert ball.velocity == pytest.approx((0, 300) - 600 * inward[1] * inward, abs=30)
