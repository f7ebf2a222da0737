"""Each kind of joint against the textbook, in pixels and metres and at several rates."""

import math

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.motion.joints.rigs import GRAVITY, Rig, every_scale, period_of


@every_scale
@pytest.mark.parametrize("last_mass", [1, 20, 100])
def test_a_chain_with_a_heavy_end_does_not_stretch_or_gain_energy(unit, rate, last_mass):
    rig = Rig(unit, rate)
    links = rig.chain(30, last_mass)
    fall = GRAVITY * sum(link.mass * rig.place_of(link)[0] for link in links)
    for step, _ in enumerate(rig.steps(6)):
        if step % (rate // 30) == 0:
            assert sum(rig.gaps()) < 0.01 * 300
            assert rig.energy() < 0.005 * fall


@every_scale
@pytest.mark.parametrize("kind", ["rod", "rope"])
def test_a_line_of_light_beads_holds_a_heavy_one(unit, rate, kind):
    rig, above = Rig(unit, rate), None
    for index in range(1, 21):
        bead = rig.ball(10 * index, 0, 2, mass=100 if index == 20 else 1, rotates=False, collides_with=[])
        getattr(rig.world, kind)(bead, above, bead.position, rig.at(10 * index - 10, 0))
        above = bead
    for _ in rig.steps(3):
        assert sum(rig.gaps()) < 0.01 * 200
        assert rig.energy() < 0.01 * GRAVITY * 100 * 200


@every_scale
@pytest.mark.parametrize("kind", ["pin", "rod", "rope"])
def test_a_pendulum_has_its_period_and_keeps_swinging(unit, rate, kind):
    rig, swing = Rig(unit, rate), 0.1
    bob = rig.ball(100 * math.sin(swing), 100 * math.cos(swing), 10, mass=3)
    points = [(0, 0)] if kind == "pin" else [bob.position, (0, 0)]
    getattr(rig.world, kind)(bob, None, *points)
    path = [rig.place_of(bob)[0] for _ in rig.steps(9)]
    length = 100 + (10**2 / 2 / 100 if kind == "pin" else 0)
    assert period_of(path, rate) == approx(
        math.tau * math.sqrt(length / GRAVITY) * (1 + swing**2 / 16), 0.002
    )
    assert max(path[-3 * rate :]) == approx(100 * math.sin(swing), 0.02)


@every_scale
@pytest.mark.parametrize("frequency", [1, 4])
def test_a_spring_has_its_frequency_whatever_the_masses(unit, rate, frequency):
    rig = Rig(unit, rate, gravity=0)
    a, b = rig.ball(0, 0, mass=2), rig.ball(110, 0, mass=30)
    spring = rig.world.spring(a, b, a.position, b.position, 100 * unit, frequency, damping_ratio=0)
    path = [spring.translation / unit for _ in rig.steps(5)]
    assert period_of(path, rate) == approx(1 / frequency, 0.003)
    assert max(path[-rate:]) == approx(10, 0.1)


@every_scale
@pytest.mark.parametrize("kind", ["spring", "wheel"])
def test_a_damped_spring_decays_and_sags_as_it_should(unit, rate, kind):
    rig, pulsation = Rig(unit, rate), math.tau * 2
    bob = rig.ball(0, 50, mass=7)
    points = [bob.position, (0, 0)] if kind == "spring" else []
    joint = getattr(rig.world, kind)(bob, None, *points, frequency=2, damping_ratio=0.2)
    path, sag = [joint.translation / unit for _ in rig.steps(6)], GRAVITY / pulsation**2
    assert max(path) / sag - 1 == approx(math.exp(-0.2 * math.pi / math.sqrt(1 - 0.04)), 0.05)
    assert path[-1] == approx(sag, 0.01)


@every_scale
def test_force_and_torque_are_what_is_carried(unit, rate):
    rig = Rig(unit, rate)
    beam, lamp = rig.box(50, 0, 100, 4, mass=2), rig.ball(100, 40, mass=30)
    weld = rig.world.weld(beam, None)
    rod = rig.world.rod(lamp, beam, lamp.position, rig.at(100, 0))
    rig.run(1.5)
    assert rig.world.at_rest
    assert np.divide(rod.force, GRAVITY * unit) == approx((0, -30), abs=1e-3)
    assert np.divide(weld.force, GRAVITY * unit) == approx((0, -32), abs=1e-3)
    assert weld.torque == approx(-30 * GRAVITY * 50 * unit**2, 1e-4)
    assert abs(weld.angle) < 1e-3


@every_scale
def test_limits_hold_a_heavy_load(unit, rate):
    rig, parent, pins = Rig(unit, rate), None, []
    for index in range(5):
        link = rig.box(10 + 20 * index, 0, 20, 4, mass=100 if index == 4 else 1)
        pins.append(rig.world.pin(link, parent, rig.at(20 * index, 0), limits=(-0.1, 0.1)))
        parent = link
    slider = rig.world.slider(rig.box(0, 200, mass=500), None, (1, 1), limits=rig.at(-5, 30))
    for _ in rig.steps(2):
        assert max(abs(pin.angle) for pin in pins) < 0.11
        assert slider.translation / unit < 30.1
    assert [pin.angle for pin in pins] == approx([0.1] * 5, abs=0.005)
    assert slider.translation / unit == approx(30, abs=0.05)
    assert rig.world.at_rest


@every_scale
def test_a_motor_reaches_its_speed_or_its_strength(unit, rate):
    rig = Rig(unit, rate, gravity=0)
    disc, sledge = rig.ball(0, 0, 10, mass=4), rig.box(0, 100, mass=5)
    torque, force = 2 * disc.moment, 5 * 40 * unit
    pin = rig.world.pin(disc, None, disc.position, motor_speed=3, max_torque=torque)
    slider = rig.world.slider(sledge, None, (1, 0), motor_speed=-60 * unit, max_force=force)
    rig.run(1)
    assert (disc.spin, pin.torque) == approx((2, torque))
    assert (sledge.velocity[0], slider.force[0]) == approx((-40 * unit, -force))
    rig.run(1)
    assert (disc.spin, sledge.velocity[0] / unit) == approx((3, -60))
    assert pin.torque == approx(0, abs=1e-6 * torque)


@every_scale
@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_joint_breaks_at_its_force_and_not_before(unit, rate, share):
    rig = Rig(unit, rate)
    bob = rig.ball(0, 50, mass=3)
    rope = rig.world.rope(bob, None, bob.position, (0, 0), breaks_at=share * 3 * GRAVITY * unit)
    broken = [joint for contacts in rig.run(1) for joint in contacts.broken]
    assert broken == ([rope] if share < 1 else [])
    assert (rope.alive, rig.place_of(bob)[1] < 51) == (share > 1, share > 1)


def test_what_breaks_a_weak_joint_goes_on():
    rig = Rig(gravity=0)
    plate, shot = rig.box(0, 0), rig.ball(-60, 0, velocity=(1000, 0), mass=9)
    weld = rig.world.weld(plate, None, breaks_at=600)
    rig.run(0.2)
    assert not weld.alive
    assert plate.velocity[0] == approx(900, 0.01) == shot.velocity[0]


@every_scale
def test_a_ball_bounces_off_a_joined_body_as_off_the_whole(unit, rate):
    rig = Rig(unit, rate, gravity=0)
    front, back = rig.box(0, 0, mass=1), rig.box(30, 0, mass=8)
    rig.world.weld(front, back)
    ball = rig.ball(-52, 0, velocity=(100, 0), restitution=1)
    rig.run(1)
    assert [body.velocity[0] / unit for body in (ball, front, back)] == approx([-80, 20, 20], 0.005)


@every_scale
def test_a_free_pair_keeps_its_momentum_and_its_spin(unit, rate):
    rig = Rig(unit, rate, gravity=0)
    a, b = rig.ball(-20, 0, velocity=(7, -100)), rig.ball(20, 0, velocity=(7, 100))
    rig.world.rod(a, b, a.position, b.position)
    rig.run(5)
    assert np.add(a.velocity, b.velocity) / unit == approx((14, 0), abs=1e-6)
    assert math.dist(a.velocity, b.velocity) / unit == approx(200, 0.01)


@every_scale
def test_a_grab_follows_its_target_within_its_force(unit, rate):
    rig = Rig(unit, rate)
    crate, safe = rig.box(0, 0), rig.box(0, 300, mass=10)
    strong = rig.world.grab(crate, rig.at(8, -8))
    weak = rig.world.grab(safe, safe.position, max_force=5 * GRAVITY * unit)
    strong.target, weak.target = rig.at(200, -100), rig.at(0, 100)
    rig.run(1)
    assert math.dist(*strong.anchors) / unit < 5
    assert safe.velocity[1] / unit == approx(GRAVITY / 2, 0.001)


@every_scale
@pytest.mark.parametrize("sag", [0, 20])
def test_a_bridge_carries_a_crate_and_a_character(unit, rate, sag):
    rig = Rig(unit, rate)
    rig.bridge(sag=sag)
    crate = rig.box(150, -40, mass=20, friction=0.8)
    hero = rig.box(70, -30, 10, 20, kind="kinematic")
    for _ in rig.steps(5):
        move = rig.world.move_and_slide(hero, rig.at(0, 300 / rate), weight=10)
        assert sum(rig.gaps()) < 3
    ends = rig.world.joints[0], rig.world.joints[-1]
    assert move.on_floor and rig.place_of(crate)[1] < sag + 10
    assert -sum(joint.force[1] for joint in ends) / GRAVITY / unit == approx(15 + 20 + 10, 0.03)


@every_scale
def test_a_car_climbs_a_hill_of_tiles(unit, rate):
    rig, grid = Rig(unit, rate), np.zeros((8, 60), int)
    for column in range(60):
        height = min(max(column - 9, 0), 10)
        grid[7 - height // 2 :, column] = 1
        if 10 <= column < 20:
            grid[6 - (height - 1) // 2, column] = 3 - height % 2
    slopes = {
        2: pc.Polygon([(0, 16), (16, 8), (16, 16)]),
        3: pc.Polygon([(0, 8), (16, 0), (16, 16), (0, 16)]),
    }
    rig.add(pc.TileMap(grid, 16, shapes=slopes), kind="static", friction=1)
    chassis = rig.box(60, 92, 50, 10, mass=4)
    for x in (40, 80):
        wheel = rig.ball(x, 103, 9, friction=1)
        rig.world.wheel(wheel, chassis, frequency=6, motor_speed=12, max_torque=3e4 * unit**2)
    for _ in rig.steps(5):
        assert max(rig.gaps()) < 0.2
    x, y = rig.place_of(chassis)
    assert x > 400 and y < 32 and abs(chassis.angle) < 0.1


@every_scale
def test_a_ragdoll_falls_down_stairs_and_sleeps(unit, rate):
    rig = Rig(unit, rate)
    for step in range(8):
        rig.box(20 * step - 100, 20 * step + 110, 220, 20, kind="static", friction=0.6)
    rig.box(0, 280, 3000, 40, kind="static", friction=0.6)
    parts = rig.ragdoll(10, 20, velocity=(150, 0))
    start = rig.energy()
    for _ in rig.steps(10):
        assert max(rig.gaps()) < 0.3
        assert max(abs(joint.angle) - joint.limits[1] for joint in rig.world.joints) < 0.1
        assert rig.energy() < start + 0.01 * abs(start)
    assert rig.world.at_rest and rig.place_of(parts[0])[1] > 120


def test_a_net_too_wide_to_factor_still_holds():
    """Its joints are springs, which give by about a hundredth of a mesh's width, and come to rest."""
    rig, side = Rig(), 26
    knots = {(x, y): rig.ball(10 * x, 10 * y, 4, collides_with=[]) for x in range(side) for y in range(side)}
    for (x, y), knot in knots.items():
        if x:
            rig.world.pin(knot, knots[x - 1, y], (10 * x - 5, 10 * y))
        if y or x % 5 == 0:
            rig.world.pin(knot, knots.get((x, y - 1)), (10 * x, 10 * y - 5))
    rig.run(4)
    assert np.mean(rig.gaps()) < 0.2 and max(rig.gaps()) < 2
    assert np.abs(rig.world.select().velocities).max() < 10
