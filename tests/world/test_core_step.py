import math

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.world.scenes import box

BALL = pc.Circle(0, 0, 5)
FRAME = 1 / 60


def run(world, steps, dt=FRAME):
    for _ in range(steps):
        contacts = world.step(dt)
    return contacts


def test_each_kind_moves_as_it_should():
    world = pc.World(gravity=(0, 10))
    bodies = world.add_many(
        BALL,
        [(0, 0), (0, 100), (0, 200)],
        velocities=(2, 0),
        spins=1,
        kind=["dynamic", "kinematic", "static"],
    )
    world.step(0.5)
    assert bodies.positions.tolist() == [[1, 2.5], [1, 100], [0, 200]]
    assert bodies.angles.tolist() == [0.5, 0.5, 0]


def test_overlaps_are_pushed_apart_by_mass():
    world = pc.World()
    bodies = world.add_many(BALL, [(0, 0), (6, 0)], mass=[1, 3])
    assert world.step(FRAME).depths.tolist() == [4]
    assert bodies.positions == approx(np.array([(-3, 0), (7, 0)]))
    assert not bodies.velocities.any()


@pytest.mark.parametrize("speed", [60, 6000])
def test_restitution_is_the_larger_and_friction_the_geometric_mean(speed):
    world = pc.World()
    ball = world.add(BALL, (0, -5.5), velocity=(speed, speed), restitution=0.5, friction=0.04)
    box(world, -999, 0, 2000, 10, restitution=0.2, friction=1)
    world.step(FRAME)
    assert ball.velocity == approx((speed * (1 - 0.2 * 1.5), -speed / 2))


@pytest.mark.parametrize("speed", [80, 900])
def test_elastic_bounces_keep_momentum_and_energy(speed):
    rng, world = np.random.default_rng(0), pc.World()
    places, mass = rng.uniform(0, 90, (50, 2)), rng.uniform(1, 9, 50)
    velocities = rng.normal(size=(50, 2)) * speed / 3 + (45 - places) * speed / 45
    gas = world.add_many(
        [BALL, pc.Rect(-4, -4, 8, 8)] * 25, places, velocities=velocities, mass=mass, restitution=1
    )
    run(world, 25)
    assert (gas.velocities != velocities).any(1).sum() > 35
    assert mass @ gas.velocities == approx(mass @ velocities)
    assert (mass @ gas.velocities**2).sum() == approx((mass @ velocities**2).sum())


@pytest.mark.parametrize("radius", [3, 40])
@pytest.mark.parametrize("restitution", [1, 0.5])
def test_a_bounce_reaches_the_height_that_its_restitution_gives(radius, restitution):
    world = pc.World(gravity=(0, 1000))
    box(world, -99, radius, 200, 50)
    ball, heights = world.add(pc.Circle(0, 0, radius), (0, -200), restitution=restitution), []
    for _ in range(100):
        world.step(FRAME)
        heights.append(-ball.position[1])
    assert max(heights[42:]) == approx(200 * restitution**2, rel=0.01)


@pytest.mark.parametrize("shape", [pc.Point(0, 0), pc.Circle(0, 0, 2), pc.Rect(-2, -2, 4, 4)])
@pytest.mark.parametrize(
    "wall",
    [
        pc.Rect(100, -50, 1, 100),
        pc.Segment((100, -50), (100, 50)),
        pc.Chain([(90, -99), (100, -9), (100, 9)]),
    ],
)
@pytest.mark.parametrize("speed", [150, 1e7])
def test_a_bullet_does_not_pass_a_thin_wall(shape, wall, speed):
    world = pc.World()
    bullet = world.add(shape, velocity=(speed, 0))
    world.add(wall, kind="static")
    (hit,) = world.step(1)
    stop = 100 - shape.bounds[2]
    assert (hit.time, hit.depth, *hit.normal) == approx((stop / speed, 0, 1, 0))
    assert hit.points[0][0] == approx(100, abs=1e-3)
    for _ in range(3):
        bullet.velocity = (speed, 0)
        world.step(1)
        assert bullet.position == approx((stop, 0), abs=1e-3)


@pytest.mark.parametrize("rate", [2, 10, 60, 240])
@pytest.mark.parametrize("one_way", [None, (0, -1)])
def test_a_ball_lands_on_a_ledge_at_any_frame_rate(rate, one_way):
    world = pc.World(gravity=(0, 2000))
    box(world, -50, 300, 100, 1, one_way=one_way)
    ball = world.add(BALL)
    assert len(run(world, rate + 2, 1 / rate)) == 1
    assert (*ball.position, *ball.velocity) == approx((0, 295, 0, 0), abs=0.02)


def test_without_look_ahead_it_tunnels():
    world = pc.World()
    box(world, -50, 300, 100, 1)
    ball = world.add(BALL, velocity=(0, 1000))
    assert not world.step(1, sweep=False)
    assert ball.position == (0, 1000)


@pytest.mark.parametrize("rate", [15, 240])
def test_a_ball_jumps_up_through_a_one_way_platform_and_lands_on_it(rate):
    world = pc.World(gravity=(0, 1000))
    box(world, -50, 0, 100, 8, one_way=(0, -1))
    high, low = world.add_many(BALL, [(-20, 30), (20, 30)], velocities=[(0, -400), (0, -240)])
    run(world, rate, 1 / rate)
    assert high.position == approx((-20, -5), abs=0.02)
    assert low.position[1] > 100


def test_a_fast_body_reports_what_it_crosses_up_to_the_wall():
    world = pc.World()
    world.add(pc.Circle(0, 0, 1), velocity=(1000, 0))
    box(world, 101, -5, 2, 10, sensor=True)
    world.add(pc.Rect(0, -5, 2, 10), (301, -150), velocity=(0, 500), kind="kinematic", sensor=True)
    box(world, 501, -5, 2, 10)
    box(world, 701, -5, 2, 10, sensor=True)
    contacts = world.step(1)
    assert contacts.began.ids.tolist() == [[0, 1], [0, 2], [0, 3]]
    assert contacts.times == approx([0.1, 0.3, 0.5])
    assert world.step(1).ended.ids.tolist() == [[0, 1], [0, 2]]


def test_fast_bodies_meet_each_other():
    world = pc.World()
    pair = world.add_many(BALL, [(0, 0), (110, 0)], velocities=[(500, 0), (-500, 0)], restitution=1)
    assert world.step(1).times == approx([0.1])
    assert pair.positions == approx(np.array([(50 - 0.9 * 500, 0), (60 + 0.9 * 500, 0)]))
    assert pair.velocities == approx(np.array([(-500, 0), (500, 0)]))


def test_a_fast_paddle_carries_a_ball_before_it():
    world = pc.World()
    ball = world.add(BALL, (50, 0))
    box(world, 0, -20, 1, 40, "kinematic", velocity=(200, 0))
    world.step(1)
    assert ball.position == approx((206, 0))


def test_a_teleport_is_not_swept():
    world = pc.World()
    ball = world.add(BALL)
    box(world, 50, -50, 1, 100)
    world.step(FRAME)
    ball.position = (100, 0)
    assert not world.step(FRAME)


@pytest.mark.parametrize("speed", [2e3, 1e6])
def test_walls_keep_everything_in(speed):
    rng, world = np.random.default_rng(1), pc.World(gravity=(0, 500))
    world.add_walls((0, 0, 200, 100))
    shapes = [BALL, pc.Rect(-3, -3, 6, 6), pc.Point(0, 0)] * 8
    velocities = rng.normal(size=(24, 2)) * speed
    bodies = world.add_many(shapes, rng.uniform(10, 90, (24, 2)), velocities=velocities, restitution=1)
    for _ in range(12):
        world.step(FRAME)
        assert (np.abs(bodies.positions - (100, 50)) <= (100.001, 50.001)).all()


@pytest.mark.parametrize("speed", [100, 700])
@pytest.mark.parametrize("shape", [pc.Rect(-5, -10, 10, 10), pc.Circle(0, -5, 5)])
@pytest.mark.parametrize("tiles", ["map", "bodies"])
def test_a_sliding_body_does_not_catch_on_seams(speed, shape, tiles):
    world = pc.World(gravity=(0, 2000))
    if tiles == "map":
        world.add(pc.TileMap(np.ones((1, 50), int), 16), kind="static")
    else:
        world.add_many(pc.Rect(0, 0, 16, 16), [(16 * i, 0) for i in range(50)], kind="static")
    body = world.add(shape, (11, 0), velocity=(speed, 0))
    run(world, 45)
    assert (*body.position, *body.velocity) == approx((11 + 0.75 * speed, 0, speed, 0), abs=0.01)


@pytest.mark.parametrize(("friction", "slides"), [(0.7, False), (0.3, True)])
def test_friction_holds_a_box_on_a_slope_that_is_gentle_enough(friction, slides):
    world, angle = pc.World(gravity=(0, 1000)), math.radians(30)
    world.add(pc.Rect(-500, 0, 1000, 20), angle=angle, kind="static", friction=friction)
    crate = world.add(pc.Rect(-10, -20, 20, 20), angle=angle, friction=friction)
    run(world, 5)
    start = crate.position
    run(world, 25)
    speed = 1000 * (math.sin(angle) - friction * math.cos(angle)) * 0.5
    assert math.hypot(*crate.velocity) == approx(speed * slides, abs=1e-6)
    assert slides or crate.position == approx(start, abs=1e-6)


def test_breakout_names_and_clears_both_bricks():
    world = pc.World()
    bricks = world.add(pc.TileMap([[1, 1, 1, 1]], (20, 10)), kind="static")
    ball = world.add(BALL, (40, 30), velocity=(0, -120), restitution=1)
    while not (contacts := world.step(FRAME)):
        pass
    cells = contacts[0].cells
    assert cells.tolist() == [[0, 1], [0, 2]]
    assert (len(contacts), ball.velocity) == (1, approx((0, 120)))
    bricks.tiles[cells[:, 0], cells[:, 1]] = 0
    ball.velocity = (0, -120)
    run(world, 30)
    assert ball.position[1] < -20


@pytest.mark.parametrize("by", ["step", "mover"])
def test_a_point_does_not_slip_between_a_floor_and_a_wall(by):
    world = pc.World(gravity=(0, 500))
    world.add(pc.TileMap([[0, 0, 0, 1, 0], [1, 1, 1, 1, 1]], 16), kind="static")
    speck = world.add(pc.Point(0, 0), (3, 15), velocity=(300, 100))
    for _ in range(20):
        world.step(FRAME) if by == "step" else world.move_and_slide(speck, (5, 2))
    assert speck.position == approx((48, 16))


@pytest.mark.parametrize(
    ("shape", "rate"), [(pc.Circle(0, 0, 1), 60), (BALL, 10), (pc.Rect(-5, -5, 10, 10), 10)]
)
def test_a_body_that_falls_into_a_narrow_notch_loses_its_speed(shape, rate):
    world = pc.World(gravity=(0, 900))
    world.add(pc.Chain([(-10, 0), (0, 100), (10, 0)]), kind="static")
    body = world.add(shape, (1, -100))
    run(world, 2 * rate, 1 / rate)
    assert 0 < body.position[1] < 100
    assert body.velocity == approx((0, 0), abs=1)
