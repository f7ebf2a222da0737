"""Sweeps that turn: for one pair, for a world, and inside a step."""

import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BODIES, DT

SWORD = pc.Capsule((10, 0), (70, 0), 2)
REACHED_EARLY = math.asin((2 + 4) / 50)  # the blade's and a target's radii, seen from the hilt


def on_the_arc(angles):
    return 50 * np.c_[np.cos(angles), np.sin(angles)]


def posed(shape, motion, turn, pivot, time):
    return shape.transformed(-pivot).transformed(pivot + motion * time, angle=turn * time)


@pytest.mark.parametrize("turn", [2, -5, 40])
def test_a_blade_meets_a_ball_when_it_is_tangent_to_it(turn):
    hilt = np.array([300, -200])
    ball = pc.Circle(*(hilt + on_the_arc([1.5])[0]), 4)
    hit = pc.sweep(SWORD.transformed(hilt), (0, 0), ball, turn=turn, pivot=hilt)
    angle = 1.5 - REACHED_EARLY if turn > 0 else 1.5 + REACHED_EARLY - math.tau
    normal = np.sign(turn) * np.array([math.sin(angle), -math.cos(angle)])
    assert hit.time == pytest.approx(angle / turn, abs=1e-6)
    assert (*hit.normal, *hit.point) == pytest.approx((*normal, *(ball.centroid + 4 * normal)), abs=1e-4)


def test_a_blade_misses_what_is_beyond_its_tip_or_its_arc():
    assert pc.sweep(SWORD, (0, 0), pc.Circle(0, 76.01, 4), turn=7) is None
    assert pc.sweep(SWORD, (0, 0), pc.Circle(0, 75.99, 4), turn=7) is not None
    assert pc.sweep(SWORD, (0, 0), pc.Circle(0, 50, 4), turn=math.pi / 2 - REACHED_EARLY - 1e-4) is None


@pytest.mark.parametrize("name", BODIES)
def test_a_turning_sweep_ends_at_the_first_touch_of_many_small_moves(name):
    rng, shape, hits = np.random.default_rng(list(BODIES).index(name)), BODIES[name], 0
    for other in [*BODIES.values()] * 2:
        other = other.transformed((45, rng.uniform(-6, 6)), angle=rng.uniform(0, 7), scale=2)
        path = rng.normal((80, 0), 6), rng.uniform(-9, 9), rng.uniform(-8, 8, 2)
        hit = pc.sweep(shape, path[0], other, turn=path[1], pivot=path[2])
        for time in np.linspace(0, 1 if hit is None else hit.time - 1e-6, 25):
            assert not pc.overlaps(posed(shape, *path, time), other)
        if hit:
            hits += 1
            assert pc.distance(posed(shape, *path, hit.time), other).distance < 1e-4
            assert pc.distance(pc.Point(*hit.point), other).distance < 1e-4
    assert hits > 8


def test_a_world_sweeps_an_arc_in_order():
    world, angles = pc.World(), np.array([2.5, 0.5, 4, 1.5])
    world.add_many(pc.Circle(0, 0, 4), on_the_arc(angles) + 100)
    blade, swing = SWORD.transformed((100, 100)), {"turn": 3, "pivot": (100, 100)}
    hits = world.sweep_all(blade, (0, 0), **swing)
    assert [hit.body.id for hit in hits] == [1, 3, 0]
    assert [hit.time for hit in hits] == pytest.approx((angles[[1, 3, 0]] - REACHED_EARLY) / 3, abs=1e-6)
    assert world.sweep(blade, (0, 0), **swing) == hits[0]
    assert world.sweep(blade, (0, 0), exclude=world[1], **swing) == hits[1]


@pytest.mark.parametrize("frames", [1, 6])
@pytest.mark.parametrize("enemies", ["static", "kinematic", "dynamic"])
@pytest.mark.parametrize("driven_by", ["spin", "move_to"])
def test_a_sensor_sword_touches_all_in_its_arc_and_moves_none(frames, enemies, driven_by):
    world, angles = pc.World(), np.r_[np.linspace(0.2, 3.1, 60), 3.5, 5]
    ring = world.add_many(pc.Circle(0, 0, 4), on_the_arc(angles), kind=enemies, collides_with="sword")
    sword, struck = world.add(SWORD, kind="kinematic", sensor=True, group="sword"), []
    for frame in range(1, frames + 1):
        if driven_by == "spin":
            sword.spin = math.pi / frames / DT
        else:
            sword.move_to((0, 0), math.pi * frame / frames)
        struck += world.step(DT).began.between(ring, sword).ids[:, 0].tolist()
    assert sorted(struck) == list(range(60))
    assert np.array_equal(ring.positions, on_the_arc(angles))


@pytest.mark.parametrize("sensor", [False, True])
def test_a_step_reports_when_a_blade_met_a_ball(sensor):
    world = pc.World()
    world.add(SWORD, kind="kinematic", spin=2 / DT, sensor=sensor)
    ball = world.add(pc.Circle(0, 0, 4), on_the_arc([1.5])[0], restitution=1)
    assert world.step(DT).times == pytest.approx([(1.5 - REACHED_EARLY) / 2], abs=1e-3)
    surface_speed = 2 / DT * 50 * math.cos(REACHED_EARLY)
    assert math.hypot(*ball.velocity) == pytest.approx(0 if sensor else 2 * surface_speed, rel=0.01)


def test_a_whirling_dynamic_rod_does_not_pass_a_pin():
    world = pc.World()
    rod = world.add(pc.Rect(-60, -1, 120, 2), spin=2.5 / DT, rotates=True, restitution=1, mass=1e3, inertia=1)
    world.add(pc.Circle(0, 50, 1), kind="static")
    assert len(world.step(DT)) == 1
    assert (rod.spin * DT, rod.angle) == pytest.approx((-2.5, 2 * math.acos(2 / 50) - 2.5), abs=0.01)
