"""A bad value is named and changes nothing. No accepted value makes a NaN or a warning."""

import json
import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, BOX, DT, ground, run

pytestmark = pytest.mark.filterwarnings("error")

NOT_NUMBERS = [math.nan, math.inf, 1e61, "1", [1, 2, 3]]
BAD_SETTINGS = {
    "rotates": ["yes", None],
    "inertia": [*NOT_NUMBERS, 0, -1],
    "damping": [*NOT_NUMBERS, -1, None],
    "spin_damping": [*NOT_NUMBERS, -1, None],
    "surface_speed": [*NOT_NUMBERS, None],
    "smoothing": [*NOT_NUMBERS, -1, None],
    "density": [*NOT_NUMBERS, 0, -1],
    "rolling_resistance": [*NOT_NUMBERS, -1, None],
    "center_of_mass": [1, (math.nan, 0), "up"],
}


@pytest.fixture
def world():
    """A kinematic floor, a ball on it and a balloon, which must be as they were when the test ends."""
    world = ground(kind="kinematic")
    world.add(BALL, (0, -8), rotates=True)
    world.add(BALL, (0, -500), gravity_scale=-1)
    world.step(DT)
    before = world.to_json()
    yield world
    assert world.to_json() == before


@pytest.mark.parametrize("setting", BAD_SETTINGS)
def test_a_bad_setting_is_named(world, setting):
    for value in BAD_SETTINGS[setting]:
        with pytest.raises((TypeError, ValueError), match=setting):
            world.add(BALL, **{setting: value})
        with pytest.raises((TypeError, ValueError), match=setting):
            world.add_many(BALL, [(0, 0), (1, 1)], **{setting: value})
        with pytest.raises((TypeError, ValueError), match=setting):
            setattr(world[1], setting, value)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda world: world[1].apply_impulse((math.nan, 0)), ValueError, "impulse"),
        (lambda world: world[1].apply_impulse((1, 0), (0, math.inf)), ValueError, "point"),
        (lambda world: world[0].apply_impulse((1, 0)), ValueError, "dynamic"),
        (lambda world: world[1].move_to((1, 0)), ValueError, "kinematic"),
        (lambda world: world[0].move_to((1, 0), math.nan), ValueError, "angle"),
        (lambda world: world[0].teleport((1, 0), "up"), TypeError, "angle"),
        (lambda world: world.ignore(world[0], world[0]), ValueError, "two bodies"),
        (lambda world: world.ignore(world[0], 1), TypeError, "b must be a Body"),
        (lambda world: world.ignore(world[0], ground()[0]), ValueError, "another world"),
        (lambda world: world.ignore(world[0], world[1], ignored="no"), TypeError, "ignored"),
        (lambda world: setattr(world, "restitution_rule", "sum"), ValueError, "'multiply'"),
        (lambda world: world.restore(world.to_json()), TypeError, "snapshot"),
        (lambda world: world.restore(ground().snapshot()), ValueError, "another world"),
        (lambda world: world.sweep(BOX, (0, 0), turn=math.nan), ValueError, "turn"),
        (lambda world: world.sweep_all(BOX, (0, 0), turn=1e9), ValueError, "turn"),
        (lambda world: pc.sweep(BOX, (0, 0), BALL, turn=1, pivot=(0, math.inf)), ValueError, "pivot"),
        (lambda world: world.step(-DT), ValueError, "dt"),
        (lambda world: world.step(1e60), ValueError, "beyond"),
    ],
)
def test_a_bad_call_says_why(world, call, error, words):
    with pytest.raises(error, match=words):
        call(world)


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        (None, "version", 4),
        (None, "pairs", [{"groups": ["a"]}]),
        (None, "max_push_speed", -1),
        (None, "restitution_rule", "sum"),
        (None, "ignored", [[0]]),
        (None, "ignored", [[1, 1]]),
        ("replay", "contacts", [[0, 1, 0.5, 0, 0, 0, 1, 1, 0, 0]]),
        ("replay", "contacts", [[0, 1, 0, 0, 0, 0, -1, 1, 0, 0]]),
        ("replay", "activities", [[1, 0.5, "yes", False, False]]),
        ("replay", "goals", [[0, "x", 0, 0]]),
        ("replay", "pressures", [[0, 1]]),
    ],
)
def test_a_bad_scene_names_the_place(world, section, key, value):
    scene = json.loads(world.to_json())
    (scene[section] if section else scene)[key] = value
    with pytest.raises(pc.FormatError, match=section or key):
        pc.World.from_json(json.dumps(scene))


EXTREMES = {
    "mass": [1e-60, 1e60],
    "inertia": [1e-60, 1e60],
    "damping": [1e-300, 1e60],
    "spin_damping": [1e60],
    "surface_speed": [-1e60, 1e-300],
    "smoothing": [1e-300, 1e60],
    "friction": [1e60],
    "rolling_resistance": [1e60],
    "center_of_mass": [(1e30, 0)],
    "restitution": [3, 1e6],
    "spin": [1e4, 1e30],
    "velocity": [(1e-300, 0), (1e30, 1e30)],
    "gravity_scale": [-1e30, 1e30],
}


@pytest.mark.parametrize(("setting", "value"), [(key, each) for key in EXTREMES for each in EXTREMES[key]])
@pytest.mark.parametrize("body", ["concave", "round", "mask", "point"])
def test_an_extreme_setting_leaves_every_number_finite(setting, value, body):
    world = ground(friction=0.5)
    options = {"rotates": True, "friction": 0.5, "velocity": (20, 200), setting: value}
    world.add(BODIES[body], (0, -9), **options)
    world.add(BOX, (3, -26), rotates=True, friction=0.5, velocity=(0, 300))
    contacts, bodies = run(world, 4 * DT), world.select()
    columns = bodies.positions, bodies.angles, bodies.velocities, bodies.spins
    assert all(np.isfinite(each).all() for each in (*columns, contacts.normals, contacts.impulses))
    assert pc.World.from_json(world.to_json()).to_json() == world.to_json()


@pytest.mark.parametrize("dt", [0, 5e-324, 1e-30, 1e6])
def test_any_length_of_step_reaches_a_goal_and_leaves_every_number_finite(dt):
    world = ground()
    paddle = world.add(BOX, (-30, -8), kind="kinematic")
    ball = world.add(BALL, (0, -8), rotates=True)
    paddle.move_to((-10, -8), 0.1)
    impulses = world.step(dt).impulses
    assert paddle.position == (-10, -8)
    assert np.isfinite([*ball.position, *ball.velocity, ball.angle, ball.spin, *impulses]).all()


def test_an_impulse_that_would_overflow_is_refused_and_changes_nothing():
    world = ground()
    speck = world.add(pc.Point(0, 0), (0, -50), rotates=True, mass=1e-60)
    before = world.to_json()
    with pytest.raises(ValueError, match="beyond"):
        speck.apply_impulse((0, 1e60), (1e60, 0))
    assert world.to_json() == before
