"""Bodies that the program moves: their velocity and spin, `move_to` and `teleport`."""

import math

import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, BOX, DT, GRAVITY, ROOMS, SIDE, room, run

PLATFORM = pc.Rect(-100, 0, 200, 10)


@pytest.mark.parametrize("speed", [60, 12_000])
@pytest.mark.parametrize("restitution", [0, 1])
def test_a_thin_bat_is_swept_and_gives_its_speed(speed, restitution):
    world = pc.World()
    bat = world.add(pc.Segment((0, -20), (0, 20)), kind="kinematic", velocity=(speed, 0))
    ball = world.add(BALL, (20.4, 0), restitution=restitution)
    run(world, 0.5)
    assert bat.velocity == (speed, 0)
    assert ball.velocity == pytest.approx(((1 + restitution) * speed, 0))
    assert ball.position[0] == pytest.approx(20.4 + (1 + restitution) * (speed / 2 - 12.4), abs=0.1)


def test_a_step_is_a_whole_dt_after_a_swept_hit():
    world = pc.World()
    world.add(pc.Rect(108, -500, 1, 1000), kind="static")
    bouncer = world.add(BALL, velocity=(400, 40), restitution=1)
    slider = world.add(BALL, (0, 200), velocity=(400, 40))
    assert world.step(1).times == pytest.approx([0.25, 0.25])
    assert (*bouncer.position, *slider.position) == pytest.approx((-200, 40, 100, 240), abs=0.01)


def test_a_turning_wheel_drags_what_rests_on_it():
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Circle(0, 0, 2000), (0, 2000), kind="kinematic", spin=0.02, friction=1)
    box = world.add(BOX, (0, -8), friction=1, rotates=True)
    run(world, 0.5)
    assert box.velocity[0] == pytest.approx(40, rel=0.02)


@pytest.mark.parametrize("rate", [30, 240])
def test_move_to_gets_there_in_one_step_and_stays(rate):
    world = pc.World(gravity=(0, GRAVITY))
    door = world.add(PLATFORM, angle=0.1, kind="kinematic", velocity=(5, 5), spin=1)
    door.move_to((999, 0))
    door.move_to((30.1, -7.3), 0.7)
    assert door.position == (0, 0)
    for _ in range(2):
        world.step(1 / rate)
        assert (door.position, door.angle, door.velocity, door.spin) == ((30.1, -7.3), 0.7, (0, 0), 0)
    door.move_to((0, 0))
    world.step(1 / rate)
    assert (door.position, door.angle) == ((0, 0), 0.7)


def test_move_to_pushes_what_is_in_its_way():
    world = pc.World()
    paddle, ball = world.add(pc.Rect(-1, -20, 2, 40), kind="kinematic"), world.add(BALL, (50, 0))
    paddle.move_to((200, 0))
    assert len(world.step(DT)) == 1
    assert (ball.position[0], ball.velocity[0]) == pytest.approx((209, 200 / DT), abs=0.1)


def test_move_to_carries_a_crate_and_a_character():
    world = pc.World(gravity=(0, GRAVITY))
    lift = world.add(PLATFORM, kind="kinematic", friction=1)
    crate, hero = world.add(BOX, (-30, -8), friction=1), world.add(BOX, (30, -8), kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    for frame in range(1, 61):
        lift.move_to((frame / 5, -frame))
        world.step(DT)
        assert world.move_and_slide(hero, (0, 1)).floor is lift
    assert (*crate.position, *hero.position) == pytest.approx((-18, -68, 42, -68), abs=0.1)


def test_writing_a_position_carries_a_rider_and_teleport_does_not():
    world = pc.World()
    lift, hero = world.add(PLATFORM, kind="kinematic"), world.add(BOX, (0, -8), kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    lift.position = 20, 0
    assert world.move_and_slide(hero, (0, 1)).position == (20, -8)
    lift.teleport((40, 0))
    assert world.move_and_slide(hero, (0, 1)).position == (20, -8)


def test_teleport_is_not_swept_keeps_the_velocity_and_cancels_move_to():
    world = pc.World()
    paddle, ball = world.add(BOX, kind="kinematic", velocity=(0, 60)), world.add(BALL, (50, 0))
    paddle.move_to((-70, 0))
    paddle.teleport((100, 0), 0.5)
    assert not len(world.step(DT))
    assert (paddle.position, paddle.angle, ball.position) == ((100, 1), 0.5, (50, 0))


@pytest.mark.parametrize("walls", [name for name in ROOMS if "kinematic" not in name])
@pytest.mark.parametrize("body", ["box", "round", "concave", "thin", "point"])
def test_a_crushed_body_overlaps_the_press_and_never_the_floor(body, walls):
    for speed, rotates in ((60, False), (900, True)):
        world, shape = room(walls, GRAVITY), BODIES[body]
        press = world.add(pc.Rect(-40, -100, 80, 100), (90, SIDE - 30), kind="kinematic", velocity=(0, speed))
        victim = world.add(shape, (90, SIDE - shape.bounds[3]), rotates=rotates)
        for _ in range(math.ceil(30 / speed / DT)):
            world.step(DT)
            assert victim.bounds[3] < SIDE + 0.1
        assert pc.overlaps(press.placed, victim.placed)
