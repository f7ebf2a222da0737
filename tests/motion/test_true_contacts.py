"""Scenes in which a seam, a hidden point or several hits at once could give a false contact."""

import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, BOX, DT, GRAVITY, ground, run

TROUGH = pc.Polygon([(-24, -15), (-19, -15), (-19, 10), (19, 10), (19, -15), (24, -15), (24, 15), (-24, 15)])
BOULDER = pc.Mask(np.hypot(*(np.indices((40, 40)) - 19.5)) <= 20, origin=(20, 20))


def depth_between(a, b):
    hit = pc.collide(a.placed, b.placed)
    return hit.depth if hit else 0


@pytest.mark.parametrize("mound", [pc.Circle(0, 0, 20), BOULDER, pc.Capsule((0, 0), (30, 0), 20)])
@pytest.mark.parametrize("shape", [BOX, TROUGH, BODIES["concave"]])
@pytest.mark.parametrize("speed", [70, 250])
def test_a_sliding_body_is_stopped_by_a_mound_that_is_half_sunk_in_the_floor(mound, shape, speed):
    world = ground()
    world.add(mound, kind="static")
    body = world.add(shape, (-70, -shape.bounds[3]), velocity=(speed, 0))
    run(world, 1)
    assert body.bounds[2:] == pytest.approx((-20, 0), abs=0.1)


def test_a_concave_body_set_on_a_floor_stays_there():
    world = ground(friction=0.4)
    world.sleep = False
    trough = world.add(TROUGH, (700, -15), rotates=True, friction=0.4)
    for _ in range(60):
        world.step(DT)
        assert trough.position == pytest.approx((700, -15), abs=0.05)


@pytest.mark.parametrize("angle", np.arange(0.25, 6.3, 0.5))
def test_a_concave_body_that_lands_goes_no_faster_than_its_fall_allows(angle):
    world = ground()
    trough = world.add(TROUGH, (0, -100), angle=angle, velocity=(-150, 0), rotates=True)
    fastest = math.sqrt(150**2 + 2 * GRAVITY * 110)
    for _ in range(90):
        before = trough.world_center
        world.step(DT)
        assert math.dist(before, trough.world_center) <= fastest * DT


@pytest.mark.parametrize("kind", ["static", "dynamic"])
def test_a_plank_across_both_arms_of_a_trough_comes_out_with_no_speed(kind):
    world = pc.World()
    trough, plank = world.add(TROUGH, kind=kind), world.add(pc.Rect(-22, -20, 44, 14))
    run(world, 0.5)
    assert depth_between(trough, plank) < 0.05 and not world.select().velocities.any()
    assert np.subtract(plank.position, trough.position) == pytest.approx((0, -9), abs=0.05)


@pytest.mark.parametrize("x", [0, 30])
@pytest.mark.parametrize("shape", [*BODIES.values(), pc.Point(0, 0), pc.Segment((-5, 0), (5, 0))])
def test_a_body_that_ground_is_filled_over_comes_up_and_not_through_the_floor(shape, x):
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Rect(-200, 0, 400, 3), kind="static")
    dirt = world.add(pc.Mask(np.zeros((60, 300))), (-150, -60), kind="static")
    body = world.add(shape, (x, -10))
    run(world, 1)
    dirt.fill(pc.Rect(-150, -50, 300, 50))
    run(world, 1)
    assert body.bounds[3] == pytest.approx(-50, abs=0.1) and body.velocity == pytest.approx((0, 0), abs=1e-3)


def test_a_point_that_is_stuck_on_a_pixel_slope_gathers_no_speed():
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Mask(np.tri(80)), kind="static")
    points = world.add_many(
        pc.Point(0, 0), [(x, x - 6) for x in np.arange(10, 30, 1.7)], collides_with="default"
    )
    run(world, 1)
    before = points.positions
    run(world, 0.5)
    still = np.hypot(*(points.positions - before).T) < 0.01
    assert still.any() and np.abs(points.velocities[still]).max() < 0.1


def test_a_press_does_not_drive_a_concave_body_through_the_floor_or_a_wall():
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Rect(-150, 0, 300, 2), kind="static", friction=0.4)
    world.add(pc.Rect(-32, -99, 2, 101), kind="static", friction=0.4)
    trough = world.add(TROUGH, (5, -30), angle=-0.3, velocity=(-80, 0), rotates=True, friction=0.4)
    world.add(pc.Rect(-30, -30, 300, 30), (0, -65), velocity=(0, 40), kind="kinematic", friction=0.4)
    for _ in range(90):
        world.step(DT)
        assert trough.bounds[0] > -31 and trough.bounds[3] < 1


@pytest.mark.parametrize("count", [30, 150])
def test_a_bullet_that_spends_its_hits_on_grit_does_not_pass_the_plate_behind(count):
    world = pc.World()
    plate = world.add(pc.Rect(0, -400, 2, 800), (1300, 0), mass=1e8)
    grit = [(15 + 8 * index, 3.5 if index % 2 else -3.5) for index in range(count)]
    world.add_many(pc.Circle(0, 0, 1), grit, mass=1e-4, group="grit", collides_with="bullet")
    bullet = world.add(pc.Circle(0, 0, 3), velocity=(100_000, 0), group="bullet")
    for _ in range(10):
        world.step(DT)
        assert bullet.position[0] < plate.position[0]
    assert bullet.position[0] == pytest.approx(1297, abs=0.5)


def test_a_heavy_shot_gathers_a_row_of_slats_in_order_and_shares_its_momentum():
    world = pc.World()
    shot = world.add(pc.Circle(0, 0, 5), velocity=(0, 8000), mass=12)
    world.add_many(pc.Rect(-25, -1, 50, 2), [(0, 60 + 15 * index) for index in range(12)], rotates=True)
    run(world, 0.5)
    bodies = world.select()
    assert (np.diff(bodies.positions[:, 1]) > 0).all() and np.abs(bodies.positions[:, 0]).max() < 1
    assert shot.velocity[1] == pytest.approx(4000, rel=0.02)


@pytest.mark.parametrize("speed", [90, 3000])
def test_a_ball_that_strikes_two_at_once_parts_them_as_mechanics_says(speed):
    world = pc.World()
    world.add(BALL, (0, 30), velocity=(0, -speed), restitution=1)
    world.add_many(BALL, [(-8, 0), (8, 0)], restitution=1)
    run(world, 0.5)
    side = math.sqrt(3) / 5
    assert world.select().velocities / speed == pytest.approx(
        np.array([(0, 0.2), (-side, -0.6), (side, -0.6)]), abs=0.01
    )


def test_a_pool_break_is_symmetric_and_keeps_its_energy():
    world = pc.World()
    rack = [(row * 8 * math.sqrt(3), 16 * place - 8 * row) for row in range(5) for place in range(row + 1)]
    balls = world.add_many(BALL, [(-90, 0), *rack], restitution=1)
    balls[0].velocity = 2000, 0
    run(world, 0.2)
    mirror = [0, *(1 + row * (row + 1) // 2 + row - place for row in range(5) for place in range(row + 1))]
    assert balls.velocities[mirror] * (1, -1) == pytest.approx(np.array(balls.velocities), abs=20)
    assert (balls.velocities**2).sum() == pytest.approx(2000**2, rel=0.02)


@pytest.mark.parametrize("height", [100, 300, 500, 900])
@pytest.mark.parametrize("shape", [BALL, BOX])
def test_an_anvil_stops_dead_on_light_boards(shape, height):
    world = ground(friction=0.5)
    boards = [(0, -1 - 2 * index) for index in range(5)]
    world.add_many(pc.Rect(-45, -1, 90, 2), boards, rotates=True, friction=0.5)
    anvil = world.add(shape, (0, -height), mass=200, rotates=True, friction=0.5)
    for _ in range(110):
        world.step(DT)
        assert -anvil.velocity[1] < 0.02 * math.sqrt(2 * GRAVITY * height)
    assert anvil.position[1] == pytest.approx(-18, abs=1)


@pytest.mark.parametrize("start", [40, 42.3, 44.9])
@pytest.mark.parametrize("grade", [1 / 7, 1 / 3])
def test_a_ball_rolls_down_a_smoothed_mask_as_down_the_slope_that_it_draws(start, grade):
    rows, columns = np.indices((160, 400)) + 0.5
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Mask(rows > 20 + grade * columns), kind="static", friction=1, smoothing=8)
    ball = world.add(pc.Circle(0, 0, 10), (start, 8.5 + grade * start), rotates=True, friction=1)
    run(world, 1.5)
    slope = math.atan(grade)
    rolled = (ball.position[0] - start) / math.cos(slope)
    assert rolled == pytest.approx(GRAVITY * math.sin(slope) * 1.5**2 / 3, rel=0.2)


@pytest.mark.parametrize(("share", "stands"), [(1.15, True), (0.8, False)])
@pytest.mark.parametrize("degrees", [40, 65])
def test_a_round_ended_ladder_stands_exactly_when_statics_says_so(degrees, share, stands):
    lean = math.radians(degrees)
    friction = share * (1 - math.sin(lean)) / math.cos(lean)
    world = ground(friction=friction)
    world.add(pc.Rect(0, -300, 20, 300), kind="static", friction=friction)
    middle = -1.5 - 70 * math.cos(lean), -1.5 - 70 * math.sin(lean)
    ladder = world.add(
        pc.Capsule((-70, 0), (70, 0), 1.5), middle, angle=-lean, rotates=True, friction=friction
    )
    world.sleep = False
    run(world, 3)
    assert (abs(ladder.angle + lean) < 0.01) == stands


def test_a_fixed_spin_strikes_as_a_kinematic_one_does():
    speeds = []
    for options in ({"kind": "kinematic"}, {"mass": 1e9}):
        world = pc.World()
        world.add(pc.Rect(-60, -2, 120, 4), spin=-8, **options)
        ball = world.add(BALL, (40, -30), restitution=1)
        run(world, 0.1)
        speeds.append(math.hypot(*ball.velocity))
    assert speeds == pytest.approx([2 * 8 * math.sqrt(50**2 - 10**2)] * 2, rel=0.03)


def test_a_wheel_with_a_fixed_spin_speeds_up_by_friction_until_it_rolls():
    world = ground(friction=0.25)
    wheel = world.add(BALL, (0, -8), spin=-15, friction=0.25)
    run(world, 0.2)
    assert wheel.velocity[0] == pytest.approx(-0.25 * GRAVITY * 0.2, rel=0.01)
    run(world, 1)
    assert (wheel.velocity[0], wheel.spin) == pytest.approx((-120, -15), rel=0.01)


def test_a_buried_point_whose_way_out_ends_on_another_wall_takes_it():
    world = pc.World(gravity=(0, GRAVITY))
    world.add_walls((0, 0, 200, 200))
    hill = world.add(pc.Polygon([(0, 80), (200, 140), (200, 200), (0, 200)]), kind="static", friction=1)
    point = world.add(pc.Point(0, 0), (195, 190), friction=1)
    run(world, 1)
    assert point.position == pytest.approx((200, 140), abs=0.01)
    assert not pc.overlaps(point.placed.transformed((0, -0.01)), hill)


@pytest.mark.parametrize("x", [-7, 0, 3])
@pytest.mark.parametrize("lid", [pc.Circle(0, -32, 8), pc.Rect(-60, -30, 120, 4)])
@pytest.mark.parametrize("shape", [BOX, BALL, TROUGH, pc.Chain([(-15, -5), (0, 0), (15, -5)])])
def test_a_body_that_is_eased_out_from_under_a_rock_never_turns_back(shape, lid, x):
    world = pc.World(gravity=(0, GRAVITY), max_push_speed=300)
    world.add_walls((-160, -300, 160, 40))
    hill = world.add(pc.Rect(-160, -70, 320, 110), kind="static", friction=1)
    rock, body = world.add(lid, kind="static"), world.add(shape, (x, 0), friction=1)
    places = []
    while depth_between(body, hill) > 0.1:
        assert all(math.dist(body.position, place) > 1 for place in places[:-1]) and len(places) < 60
        places.append(body.position)
        world.step(DT)
        assert depth_between(body, rock) < 0.1 and math.dist(body.position, places[-1]) < 300 * DT + 0.3
    assert body.bounds[3] == pytest.approx(-70, abs=0.1)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("friction", [0, 0.6])
@pytest.mark.parametrize(
    "nail", [pc.Point(0, 0), pc.Segment((0, 0), (0, 60)), pc.Polygon([(0, 0), (1, 60), (-1, 60)])]
)
def test_a_body_hangs_by_a_concave_corner_on_a_nail_that_fits_its_seam(nail, friction, rotates):
    world = pc.World(gravity=(0, GRAVITY))
    wall = world.add(nail, kind="static", friction=friction)
    chevron = pc.Polygon([(0, -14), (20, 14), (12, 14), (0, -4), (-12, 14), (-20, 14)])
    body = world.add(chevron, (1, -2), angle=0.1, rotates=rotates, friction=friction, spin_damping=2)
    for _ in range(180):
        world.step(DT)
        assert depth_between(body, wall) < 0.1
    assert body.to_world((0, -4)) == pytest.approx((0, 0), abs=1.5 if friction else 0.1)


@pytest.mark.parametrize("dt", [DT, 2 * DT])
@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize(
    "sharp", [pc.Point(0, 0), pc.Segment((0, 0), (0, -30)), pc.Polygon([(0, 0), (10, -60), (-10, -60)])]
)
def test_a_heavy_sharp_body_does_not_cut_through_a_loose_notch_by_its_seams(sharp, is_first, dt):
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Rect(-500, 20, 1000, 10), kind="static")
    outline = pc.Polygon([(-40, -40), (-35, -40), (0, 0), (35, -40), (40, -40), (40, 20), (-40, 20)])
    if is_first:
        body, notch = world.add(sharp, (-0.5, -8.3), mass=20), world.add(outline)
    else:
        notch, body = world.add(outline), world.add(sharp, (-0.5, -8.3), mass=20)
    for _ in range(60):
        world.step(dt)
        assert depth_between(body, notch) < 0.7
    assert body.position == pytest.approx(notch.position, abs=0.1)
