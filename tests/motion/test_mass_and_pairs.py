"""Mass, rolling resistance, closing speeds, rules for pairs of groups, and easing overlaps apart."""

import copy
import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BOX, DT, GRAVITY, ground, run, state


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (BALL, 64 * math.pi),
        (pc.Capsule((0, 0), (10, 0), 2), 40 + 4 * math.pi),
        (pc.Compound([pc.Rect(0, 0, 4, 4), pc.Rect(2, 2, 4, 4)]), 28),
        (pc.Mask(np.tri(4)), 10),
    ],
)
def test_density_gives_a_mass_that_follows_the_shape(shape, area):
    world = pc.World()
    body = world.add(BOX, density=0.5)
    assert body.mass == 128
    body.shape = shape
    body.apply_impulse((area, 0))
    assert body.velocity == pytest.approx((2, 0))
    many = world.add_many([BOX, shape], [(50, 0), (99, 0)], density=[1, 3])
    assert [each.mass for each in many] == pytest.approx([256, 3 * area])


def test_density_follows_carving_until_a_mass_is_written():
    body = pc.World().add(pc.Mask(np.ones((10, 10))), density=2)
    body.carve(pc.Rect(0, 0, 10, 3))
    assert body.mass == 140
    body.mass = 7
    body.carve(pc.Rect(0, 0, 10, 6))
    assert (body.mass, body.density) == (7, None)


@pytest.mark.parametrize(
    ("shape", "options", "moment"),
    [
        (BALL, {}, 3 * 64 / 2),
        (pc.Rect(5, 5, 6, 8), {}, 3 * 100 / 12),
        (pc.Segment((0, 0), (10, 0)), {}, 3 * 100 / 12),
        (BOX, {"inertia": 11}, 11),
        (BOX, {"inertia": 11, "center_of_mass": (2, 0)}, 11),
    ],
)
def test_moment_is_the_inertia_that_an_impulse_meets(shape, options, moment):
    body = pc.World().add(shape, (40, 9), mass=3, rotates=True, **options)
    x, y = body.world_center
    body.apply_impulse((0, 6), (x + 5, y))
    assert (body.moment, body.spin) == pytest.approx((moment, 30 / moment))


def test_a_free_body_turns_about_its_center_of_mass():
    world = pc.World()
    body = world.add(BOX, (100, 0), center_of_mass=(5, -2), velocity=(30, 0), spin=2, rotates=True)
    run(world, 1)
    assert body.world_center == pytest.approx((135, -2))
    assert complex(*body.position) == pytest.approx(135 - 2j - (5 - 2j) * np.exp(2j))


@pytest.mark.parametrize(("center", "falls"), [((-6, 0), False), ((6, 0), True)])
def test_a_box_on_a_ledge_falls_when_its_center_of_mass_is_past_the_edge(center, falls):
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Rect(-100, 0, 100, 20), kind="static", friction=0.5)
    box = world.add(BOX, (-center[0] / 2, -8), center_of_mass=center, rotates=True, friction=0.5)
    run(world, 2)
    assert (box.position[1] > 20) == falls


@pytest.mark.parametrize("options", [{"rotates": True}, {"rotates": False}, {"kind": "kinematic"}])
def test_points_go_between_a_body_and_the_world_and_move_as_velocity_at_says(options):
    world = pc.World()
    body = world.add(pc.Rect(2, 3, 10, 4), (50, 20), angle=0.7, velocity=(9, -4), spin=3, **options)
    point = body.to_world((6, -1))
    assert complex(*point) == pytest.approx(50 + 20j + (6 - 1j) * np.exp(0.7j))
    assert body.to_local(point) == pytest.approx((6, -1))
    assert body.world_center == pytest.approx(body.placed.centroid)
    velocity = body.velocity_at(point)
    world.step(1e-6)
    assert velocity == pytest.approx(np.subtract(body.to_world((6, -1)), point) * 1e6, abs=1e-3)


def test_pose_at_blends_a_step_or_a_walk_but_not_a_teleport():
    world = pc.World()
    body, hero = world.add(BOX, velocity=(600, 0), spin=6), world.add(BOX, (0, 50), kind="kinematic")
    world.step(DT)
    world.move_and_slide(hero, (8, 0))
    assert [*body.pose_at(0.25)[0], body.pose_at(0.25)[1]] == pytest.approx([2.5, 0, 0.025])
    assert hero.pose_at(0.25) == ((2, 50), 0)
    body.teleport((300, 0), 1)
    assert body.pose_at(0.25) == ((300, 0), 1)


@pytest.mark.parametrize("radius", [4, 40])
@pytest.mark.parametrize("resistance", [0, 0.02, 0.1])
def test_a_rolling_disc_slows_by_two_thirds_of_its_resistance_times_gravity(radius, resistance):
    world = ground(friction=1)
    rolling = {"velocity": (100, 0), "spin": 100 / radius, "rotates": True, "friction": 1}
    disc = world.add(pc.Circle(0, 0, radius), (0, -radius), rolling_resistance=resistance, **rolling)
    run(world, 1)
    assert 100 - disc.velocity[0] == pytest.approx(2 / 3 * resistance * GRAVITY, rel=0.03, abs=0.1)
    run(world, 9)
    assert disc.asleep == (resistance > 0)
    if resistance:
        assert disc.position[0] == pytest.approx(100**2 / (4 / 3 * resistance * GRAVITY), rel=0.03)


@pytest.mark.parametrize(("slope", "rolls"), [(0.07, False), (0.13, True)])
def test_rolling_resistance_holds_a_disc_on_a_slope_that_is_gentler(slope, rolls):
    world = ground(friction=1)
    world.gravity = slope * GRAVITY, GRAVITY
    disc = world.add(BALL, (0, -8), rotates=True, friction=1, rolling_resistance=0.1)
    run(world, 2)
    assert disc.velocity[0] == pytest.approx(rolls * 2 / 3 * 0.03 * GRAVITY * 2, abs=1)


@pytest.mark.parametrize("speed", [20, 200, 20_000])
@pytest.mark.parametrize("restitution", [0, 0.8])
@pytest.mark.parametrize("mass", [0.01, 100])
def test_speed_is_how_fast_a_pair_closed_whatever_its_mass(speed, restitution, mass):
    world = pc.World()
    world.add(BOX, velocity=(0.75 * speed, 5), mass=mass, restitution=restitution)
    world.add(pc.Rect(0, -99, 16, 198), (15.1, 0), velocity=(-0.25 * speed, 0))
    steps = [world.step(DT) for _ in range(40)]
    (met,) = [contact for step in steps for contact in step.began]
    assert met.speed == pytest.approx(speed)
    assert sum(step.speeds.sum() for step in steps) == pytest.approx(speed)


def test_speed_tells_a_landing_from_a_load():
    world = ground()
    world.sleep = False
    world.add(BOX, (0, -8), group="vase")
    world.add(BOX, (0, -24), mass=500)
    world.add(BOX, (99, -208), group="dropped")
    steps = [world.step(DT) for _ in range(90)]
    assert not any(step.between("vase").speeds.any() for step in steps[1:])
    landings = [contact.speed for step in steps for contact in step.between("dropped") if contact.speed]
    assert landings == pytest.approx([math.sqrt(2 * GRAVITY * 200)], abs=GRAVITY * DT)
    assert not world.detect().speeds.any()


@pytest.mark.parametrize("speed", [100, 30_000])
def test_groups_that_do_not_block_still_report(speed):
    world = pc.World()
    world.add(pc.Rect(20, -50, 4, 100), kind="static", group="wall")
    ghost, ball = world.add_many(BALL, [(0, -20), (0, 20)], velocities=(speed, 0), group=["ghost", "ball"])
    world.set_pair("wall", "ghost", blocks=False)
    rows = [world.step(DT).between("ghost") for _ in range(30)]
    assert sum(len(each.began) for each in rows) == 1 and not any(each.impulses.any() for each in rows)
    assert (ghost.position[0], ball.position[0]) == pytest.approx((speed / 2, 12), abs=0.02)


def test_a_character_walks_through_a_group_that_does_not_block_it():
    world = pc.World()
    door = world.add(BOX, (30, 0), kind="static", group="door")
    hero = world.add(BOX, kind="kinematic", group="hero")
    world.set_pair("hero", "door", blocks=False)
    assert world.fits(hero, position=(30, 0))
    move = world.move_and_slide(hero, (60, 0))
    assert (move.position, move.sensors, move.hits) == ((60, 0), (door,), ())
    world.set_pair("door", "hero")
    assert world.move_and_slide(hero, (-60, 0)).position == (46, 0) and world.pairs == {}


def test_a_pairs_friction_and_restitution_replace_those_of_its_bodies():
    world = ground(group="floor", friction=1, restitution=1)
    world.set_pair("floor", "sled", friction=0.1, restitution=0)
    world.set_pair("ball", "floor", restitution=0.25)
    sled = world.add(BOX, (0, -8), velocity=(200, 0), group="sled")
    ball = world.add(BALL, (-99, -50), velocity=(0, 400), gravity_scale=0, group="ball")
    run(world, 1)
    assert (sled.velocity[0], ball.velocity[1]) == pytest.approx((200 - 0.1 * GRAVITY, -100), rel=1e-3)
    assert world.pairs == {("ball", "floor"): (True, None, 0.25), ("floor", "sled"): (True, 0.1, 0)}


@pytest.mark.parametrize("kind", ["static", "dynamic"])
@pytest.mark.parametrize("overlap", [1, 12])
def test_max_push_speed_eases_an_overlap_apart_and_gives_no_speed(kind, overlap):
    world = pc.World(max_push_speed=6)
    left, right = world.add(BOX, kind=kind), world.add(BOX, (16 - overlap, 0))
    gaps = []
    for _ in range(150):
        gaps.append(right.position[0] - left.position[0])
        world.step(DT)
        assert not world.select().velocities.any()
    assert np.diff(gaps).max() == pytest.approx(6 * DT, rel=0.02)
    assert gaps[-1] == pytest.approx(16, abs=0.02)


def test_a_step_of_no_time_parts_an_overlap_whatever_max_push_speed_is():
    world = pc.World(max_push_speed=0)
    world.add(BOX, kind="static")
    box = world.add(BOX, (10, 0))
    run(world, 1)
    assert box.position == (10, 0)
    world.step(0)
    assert box.position == pytest.approx((16, 0), abs=0.02)


def test_a_low_max_push_speed_does_not_soften_walls():
    world = ground()
    world.max_push_speed = 0
    boxes = world.add_many(BOX, [(0, -100), (0, -200), (0, -300)], mass=[1, 10, 100])
    run(world, 2)
    assert boxes.positions[:, 1] == pytest.approx([-8, -24, -40], abs=0.5)


def test_add_walls_takes_the_options_of_add():
    world = pc.World()
    walls = world.add_walls((0, 0, 100, 100), ["left", "right"], restitution=0.5, group="cushion")
    ball = world.add(BALL, (50, 50), velocity=(60, 0))
    run(world, 1)
    assert ball.velocity == pytest.approx((-30, 0))
    assert [(wall.name, wall.group, wall.kind) for wall in walls] == [
        ("left", "cushion", "static"),
        ("right", "cushion", "static"),
    ]


def settings_of(world):
    body = world[0]
    own = body.mass, body.density, body.center_of_mass, body.rolling_resistance
    return *own, world.sleep, world.max_push_speed, world.pairs


def test_scenes_copies_and_snapshots_keep_these_settings():
    world = pc.World(sleep=False, max_push_speed=40)
    body = world.add(BOX, density=2, center_of_mass=(1, 2), rolling_resistance=0.3)
    world.set_pair("b", "a", blocks=False, friction=0.2)
    saved, twins = world.snapshot(), [pc.World.from_json(world.to_json()), copy.deepcopy(world)]
    body.mass, body.center_of_mass, body.rolling_resistance = 1, None, 0
    world.sleep, world.max_push_speed = True, math.inf
    world.set_pair("a", "b")
    world.restore(saved)
    for each in (world, *twins):
        assert settings_of(each) == (512, 2, (1, 2), 0.3, False, 40, {("a", "b"): (False, 0.2, None)})


BAD_NUMBERS = [-1, math.nan, math.inf, "1", [1, 2, 3]]
BAD_SETTINGS = [
    *[("density", value) for value in (0, 1e59, *BAD_NUMBERS)],
    *[("rolling_resistance", value) for value in (None, *BAD_NUMBERS)],
    *[("center_of_mass", value) for value in (3, (1, 2, 3), (0, math.nan), "ab")],
]


@pytest.mark.parametrize(("name", "value"), BAD_SETTINGS)
def test_a_bad_setting_is_named_and_changes_nothing(name, value):
    world = pc.World()
    body = world.add(BOX)
    before = world.to_json()
    for attempt in (
        lambda: world.add(BOX, **{name: value}),
        lambda: world.add_many(BOX, [(0, 0), (50, 0)], **{name: value}),
        lambda: world.add_walls((0, 0, 9, 9), **{name: value}),
        lambda: setattr(body, name, value),
    ):
        with pytest.raises((TypeError, ValueError), match=name):
            attempt()
    assert world.to_json() == before


BAD_CALLS = [
    ("mass or density", lambda world: world.add(BOX, mass=1, density=1)),
    ("mass or density", lambda world: world.add_many(BOX, [(0, 0)], mass=[1], density=1)),
    ("density needs an area", lambda world: world.add(pc.Segment((0, 0), (1, 1)), density=1)),
    ("density needs an area", lambda world: setattr(world[0], "shape", pc.Point(0, 0))),
    ("sleep", lambda world: setattr(world, "sleep", "no")),
    *[("max_push_speed", lambda w, v=v: setattr(w, "max_push_speed", v)) for v in (-1, math.nan, None)],
    ("a must be a string", lambda world: world.set_pair(world[0], "b")),
    ("b must be a string", lambda world: world.set_pair("a", None)),
    ("blocks", lambda world: world.set_pair("a", "b", blocks="no")),
    ("friction", lambda world: world.set_pair("a", "b", friction=-1)),
    ("restitution", lambda world: world.set_pair("a", "b", restitution=math.nan)),
    ("bounciness", lambda world: world.add_walls((0, 0, 9, 9), bounciness=1)),
    ("point", lambda world: world[0].to_world((0, math.inf))),
    ("point", lambda world: world[0].to_local(None)),
    ("point", lambda world: world[0].velocity_at(3)),
    ("fraction", lambda world: world[0].pose_at(math.nan)),
    *[("weight", lambda w, v=v: w.move_and_slide(w[0], (1, 0), weight=v)) for v in BAD_NUMBERS],
    ("skip_start", lambda world: world.sweep(BOX, (1, 0), skip_start="yes")),
    ("skip_start", lambda world: world.sweep_all(BOX, (1, 0), skip_start="yes")),
    ("skip_start", lambda world: pc.sweep(BOX, (1, 0), BALL, skip_start="yes")),
]


@pytest.mark.parametrize(("cause", "call"), BAD_CALLS)
def test_a_bad_call_names_its_cause_and_changes_nothing(cause, call):
    world = pc.World()
    world.add(BOX, density=1)
    before = world.to_json(), state(world)
    with pytest.raises((TypeError, ValueError), match=cause):
        call(world)
    assert (world.to_json(), state(world)) == before
