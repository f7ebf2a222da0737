"""A step against the textbook, in pixels and in metres, and at 30, 60 and 240 steps a second."""

import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BODIES, cross, run, spots

# The length of a pixel, and the steps in a second.
SCALES = [(1, 60), (1, 30), (1, 240), (0.01, 60), (0.01, 30), (0.01, 240)]
at_every_scale = pytest.mark.parametrize(("px", "rate"), SCALES)


def floored(px, friction=0.6):
    world = pc.World(gravity=(0, 900 * px))
    world.add(pc.Rect(-2000 * px, 0, 4000 * px, 100 * px), kind="static", friction=friction)
    return world


def block(width, height, px):
    return pc.Rect(-width / 2, -height / 2, width, height).transformed(scale=px)


@at_every_scale
def test_a_pyramid_of_17_rows_stands_for_ten_seconds(px, rate):
    world = floored(px)
    places = px * 20 * np.array([(i + row / 2, -0.5 - row) for row in range(17) for i in range(17 - row)])
    boxes = world.add_many(block(20, 20, px), places, rotates=True, friction=0.6)
    run(world, 10, rate)
    assert np.hypot(*(boxes.positions - places).T).max() < 5 * px


@at_every_scale
@pytest.mark.parametrize("rotates", [False, True])
def test_a_box_rests_on_one_of_a_fiftieth_its_mass(px, rate, rotates):
    world, places = floored(px), px * np.array([(0, -10), (2, -30)])
    boxes = world.add_many(block(20, 20, px), places, mass=[1, 50], rotates=rotates, friction=0.6)
    run(world, 3, rate)
    assert boxes.positions == pytest.approx(places, abs=0.2 * px)
    assert np.abs(boxes.velocities).max() < 0.1 * px


def down_a_slope(shape, px, rate, slope=0.3, **options):
    """The body, and its speed after a second as a share of that of free sliding."""
    world = pc.World(gravity=(0, 900 * px))
    world.add(pc.Rect(-100 * px, 0, 2000 * px, 50 * px), angle=slope, kind="static", friction=1)
    body = world.add(shape, (10 * px * math.sin(slope), -10 * px * math.cos(slope)), angle=slope, **options)
    run(world, 1, rate)
    return body, math.hypot(*body.velocity) / (900 * px * math.sin(slope))


@at_every_scale
def test_a_disc_rolls_down_a_slope_at_two_thirds_of_the_sliding_rate(px, rate):
    disc = pc.Circle(0, 0, 10 * px)
    assert down_a_slope(disc, px, rate, rotates=True)[1] == pytest.approx(1, rel=0.005)
    roller, share = down_a_slope(disc, px, rate, rotates=True, friction=1)
    assert share == pytest.approx(2 / 3, rel=0.005)
    assert roller.spin * 10 * px == pytest.approx(math.hypot(*roller.velocity), rel=0.005)


def test_a_hoop_rolls_at_half_the_sliding_rate():
    _, share = down_a_slope(pc.Circle(0, 0, 10), 1, 60, rotates=True, friction=1, mass=3, inertia=300)
    assert share == pytest.approx(1 / 2, rel=0.005)


@at_every_scale
@pytest.mark.parametrize("grip", [0.1, 0.29, 0.33])
def test_a_box_slides_only_on_a_slope_steeper_than_its_friction(px, rate, grip):
    _, share = down_a_slope(block(20, 20, px), px, rate, rotates=True, friction=grip**2)
    assert share == pytest.approx(max(0, 1 - grip / math.tan(0.3)), abs=0.005)


@at_every_scale
@pytest.mark.parametrize("overhang", [-2, 2])
def test_a_plank_topples_once_its_middle_is_past_the_edge(px, rate, overhang):
    world = pc.World(gravity=(0, 900 * px))
    world.add(pc.Rect(-200 * px, 0, 200 * px, 400 * px), kind="static", friction=0.6)
    plank = world.add(block(100, 6, px), (overhang * px, -3 * px), rotates=True, friction=0.6)
    run(world, 2, rate)
    assert plank.angle > 0.5 if overhang > 0 else abs(plank.angle) < 0.002


@at_every_scale
def test_a_tilted_box_falls_flat(px, rate):
    world = floored(px)
    box = world.add(block(20, 20, px), (0, -20 * px), angle=0.5, rotates=True, friction=0.6)
    run(world, 2, rate)
    assert (box.angle, box.position[1] / px, box.spin) == pytest.approx((0, -10, 0), abs=0.05)


@at_every_scale
@pytest.mark.parametrize(("restitution", "friction"), [(0, 0), (1, 0), (0.5, 0.7)])
def test_momentum_and_angular_momentum_are_kept(px, rate, restitution, friction):
    world, rng = pc.World(), np.random.default_rng(5)
    names = ["box", "triangle", "concave", "round", "capsule", "traced"] * 2
    centred = [BODIES[name].transformed(-np.array(BODIES[name].centroid)) for name in names]
    places, masses = (spots(rng, len(names)) - 96) * px, rng.uniform(1, 5, len(names))
    inertias = masses * 40 * px**2
    bodies = world.add_many(
        [shape.transformed(scale=px) for shape in centred],
        places,
        velocities=-2 * places + rng.normal(size=places.shape) * 15 * px,
        spins=rng.normal(size=len(names)) * 2,
        mass=masses,
        inertia=inertias,
        rotates=True,
        restitution=restitution,
        friction=friction,
    )

    def moments():
        return masses * cross(bodies.positions, bodies.velocities) + inertias * bodies.spins

    momentum, before = masses @ bodies.velocities, moments()
    run(world, 1, rate)
    assert masses @ bodies.velocities == pytest.approx(momentum, abs=1e-8 * px)
    exchanged = np.abs(moments() - before).sum()
    assert exchanged > 10_000 * px**2
    assert moments().sum() == pytest.approx(before.sum(), abs=0.01 * exchanged)


@at_every_scale
@pytest.mark.parametrize("gravity", [0, 900])
@pytest.mark.parametrize(("count", "radius"), [(1, 2), (1, 8), (20, 6)])
def test_elastic_balls_keep_their_energy_for_a_minute(px, rate, gravity, count, radius):
    world, rng = pc.World(gravity=(0, gravity * px)), np.random.default_rng(1)
    world.add_walls((0, 0, 192 * px, 192 * px))
    balls = world.add_many(
        pc.Circle(0, 0, radius * px),
        spots(rng, count) * px,
        velocities=rng.normal(size=(count, 2)) * 300 * px,
        restitution=1,
    )

    def energy():
        # A step's velocity is that of its middle, half a step before the position.
        heights = (192 - radius) * px - (balls.positions - balls.velocities / rate / 2)[:, 1]
        return np.square(balls.velocities).sum() / 2 + gravity * px * heights.sum()

    first = energy()
    for _ in range(6):
        run(world, 10, rate)
        assert energy() == pytest.approx(first, rel=0.03)


@at_every_scale
@pytest.mark.parametrize("speed", [40, 200, 3000])
def test_a_billiard_cut_leaves_along_the_line_of_centres(px, rate, speed):
    for cut in np.radians([5, 30, 45, 60, 80]):
        world, ball = pc.World(), pc.Circle(0, 0, 10 * px)
        cue = world.add(ball, (-33.7 * px, -20 * px * math.sin(cut)), velocity=(speed * px, 0), restitution=1)
        struck = world.add(ball, restitution=1)
        run(world, 1, rate)
        along = speed * px * math.cos(cut) * np.array([math.cos(cut), math.sin(cut)])
        assert math.atan2(struck.velocity[1], struck.velocity[0]) == pytest.approx(cut, abs=math.radians(0.1))
        assert struck.velocity == pytest.approx(along, abs=0.002 * speed * px)
        assert cue.velocity == pytest.approx((speed * px, 0) - along, abs=0.002 * speed * px)


@at_every_scale
def test_an_elastic_ball_turns_the_rod_that_it_strikes(px, rate):
    world, arm, inertia = pc.World(), 30 * px, 3 * (100**2 + 4**2) / 12 * px**2
    rod = world.add(block(4, 100, px), mass=3, rotates=True)
    ball = world.add(pc.Circle(0, 0, 5 * px), (-20.3 * px, arm), velocity=(200 * px, 0), restitution=1)
    run(world, 0.1, rate)
    impulse = 2 * 200 * px / (1 + 1 / 3 + arm**2 / inertia)
    assert ball.velocity[0] == pytest.approx(200 * px - impulse, abs=0.5 * px)
    assert (rod.velocity[0], rod.spin) == pytest.approx((impulse / 3, -impulse * arm / inertia), rel=0.002)


def test_frictionless_balls_spread_over_the_floor():
    world = floored(1, friction=0)
    places = [(16 * i + 8 * row, -8 - 8 * math.sqrt(3) * row) for row in range(5) for i in range(5 - row)]
    balls = world.add_many(pc.Circle(0, 0, 8), places)
    run(world, 4)
    assert balls.positions[:, 1] == pytest.approx(-8, abs=0.1)
