"""A character keeps its floor when it is put on a moving one, and when a crate is in the way of its snap."""

import math

import pytest

import pycollide as pc

HERO = pc.Rect(-6, -24, 12, 24)


@pytest.mark.parametrize("speed", [30, 120, 600])
@pytest.mark.parametrize("is_new", [False, True])
def test_a_character_that_is_put_on_a_rising_one_way_lift_rides_it(speed, is_new):
    world = pc.World()
    lift = world.add(pc.Rect(-50, 0, 100, 8), kind="kinematic", one_way=(0, -1), velocity=(0, -speed))
    hero = world.add(HERO, (500, 0), kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    hero = world.add(HERO, kind="kinematic") if is_new else hero
    hero.teleport((0, 0))
    for _ in range(10):
        world.step(1 / 60)
        assert world.move_and_slide(hero, (0, 2)).floor is lift
    assert hero.position == pytest.approx((0, -speed / 6))


@pytest.mark.parametrize(("slope", "friction"), [(0.2, 0), (0.2, 0.6), (0.5, 0.6)])
def test_snap_holds_behind_a_crate_that_turns_at_the_foot_of_a_ramp(slope, friction):
    world = pc.World(gravity=(0, 900))
    ground = pc.Polygon([(-200, -200 * slope), (0, 0), (900, 0), (900, 50), (-200, 50)])
    world.add(ground, kind="static", friction=friction)
    crate = {"angle": math.atan(slope), "rotates": True, "friction": friction, "group": "crate"}
    world.add(pc.Rect(-8, -16, 16, 16), (-50, -50 * slope), **crate)
    hero = world.add(HERO, (-80, -80 * slope - 20), kind="kinematic")
    world.move_and_slide(hero, (0, 50))
    for _ in range(70):
        world.step(1 / 60)
        assert world.move_and_slide(hero, (2, 0.25), snap=8, push="crate").on_floor
