"""Snapshots and scene files: a world that comes back goes on bit for bit."""

import copy
import json
import pickle

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, BOX, DT, GRAVITY, SIDE, ground, room, run, spots, state

SETTINGS = {
    "rotates": True,
    "inertia": 7.5,
    "damping": 0.25,
    "spin_damping": 0.5,
    "surface_speed": -30.0,
    "smoothing": 4.0,
    "density": 0.5,
    "rolling_resistance": 0.1,
}


def busy_world(seed):
    world, rng = room("tiles", GRAVITY), np.random.default_rng(seed)
    world.restitution_rule, world[0].surface_speed, world[0].friction = "mean", 20, 0.5
    world.add(pc.Rect(-30, 0, 60, 4), (140, 170), kind="kinematic", one_way=(0, -1), name="lift", friction=1)
    world.add(BOX, (140, 162), kind="kinematic", name="hero")
    world.add(pc.Capsule((-25, 0), (25, 0), 2), (50, 150), kind="kinematic", spin=3)
    world.add(pc.Circle(0, 0, 30), (96, 96), kind="static", sensor=True)
    world.add(pc.Mask(np.ones((10, 40))), (70, SIDE - 10), kind="static", smoothing=3, name="dirt")
    shapes = [shape for name, shape in BODIES.items() if name != "mask"] * 2
    bodies = world.add_many(
        shapes,
        spots(rng, len(shapes)) * (1, 0.7),
        velocities=rng.normal(size=(len(shapes), 2)) * 200,
        rotates=rng.random(len(shapes)) < 0.7,
        friction=0.4,
        restitution=0.3,
        damping=0.1,
        group="toy",
    )
    world.ignore(bodies[0], bodies[1])
    return world


def meddle(world, rng):
    """One of the things that a game does between steps."""
    toys = world.find(group="toy")
    toy, other = (toys[i] for i in rng.permutation(len(toys))[:2])
    place = rng.uniform(20, 170, 2)
    [
        lambda: world.add(BALL, place, group="toy", rotates=True),
        lambda: world.remove(toy),
        lambda: toy.apply_impulse(rng.normal(size=2) * 400, place),
        lambda: toy.teleport(place),
        lambda: setattr(toy, "enabled", not toy.enabled),
        lambda: setattr(toy, "shape", BOX),
        lambda: setattr(toy, "mass", 5),
        lambda: world.ignore(toy, other),
        lambda: setattr(world, "gravity", (place[0], GRAVITY)),
        lambda: world.find(name="dirt")[0].carve(pc.Circle(70 + place[0] / 5, SIDE - 10, 4)),
        lambda: world[0].tiles.__setitem__((2, int(place[0] // 16)), 1),
    ][rng.integers(11)]()


def play(world, seed, frames):
    """All that a program could see of each frame. It ends with changes that no step has yet seen."""
    rng, seen = np.random.default_rng(seed), []
    (lift,), (hero,) = world.find(name="lift"), world.find(name="hero")
    for _ in range(frames):
        contacts = world.step(DT)
        move = world.move_and_slide(hero, (rng.uniform(-2, 2), 2), push="toy")
        columns = contacts.ids, contacts.normals, contacts.depths, contacts.times, contacts.impulses
        events = contacts.began.ids, contacts.ended.ids
        seen.append((state(world), move.on_floor, [column.tobytes() for column in columns + events]))
        lift.move_to(np.add(lift.position, rng.uniform(-1, 1, 2)))
        if rng.random() < 0.4:
            meddle(world, rng)
    return seen


@pytest.mark.parametrize("seed", range(6))
def test_a_restored_world_goes_on_as_if_nothing_had_happened(seed):
    world, untouched = busy_world(seed), busy_world(seed)
    assert play(world, 1, 30) == play(untouched, 1, 30)
    saved, text, expected = world.snapshot(), untouched.to_json(), play(untouched, 2, 25)
    for detour in (3, 4):
        assert play(world, detour, 15) != expected[:15]
        world.restore(saved)
        assert world.to_json() == text
        assert play(world, 2, 25) == expected


def test_snapshots_can_be_restored_in_any_order():
    world, saved, expected = busy_world(0), [], []
    for part in range(5):
        saved.append(world.snapshot())
        expected.append(play(world, part, 12))
    for part in (1, 4, 0, 3, 3, 2):
        world.restore(saved[part])
        assert play(world, part, 12) == expected[part]


def test_handles_outlive_a_restore():
    world = pc.World()
    balls = world.add_many(BALL, [(0, 0), (50, 0)], name="old")
    first, saved = balls[0], world.snapshot()
    world.remove(first)
    balls[1].position, balls[1].name = (9, 9), "renamed"
    newcomer = world.add(BOX, (200, 0))
    later = world.snapshot()

    world.restore(saved)
    assert (world[0], first.alive, newcomer.alive, balls[1].name) == (first, True, False, "old")
    assert balls.positions.tolist() == [[0, 0], [50, 0]]
    assert world.query(pc.Rect(-10, -10, 300, 20)) == list(balls)
    stranger = world.add(BALL, (0, 400))
    assert (stranger.id, newcomer.alive, stranger is newcomer) == (newcomer.id, False, False)
    with pytest.raises(ValueError, match="removed"):
        newcomer.position = 1, 1

    world.restore(later)
    assert (world[2], newcomer.position, stranger.alive, first.alive) == (newcomer, (200, 0), False, False)


def test_a_restore_leaves_earlier_contacts_as_they_were():
    world = ground()
    saved = world.snapshot()
    ball = world.add(BALL, (0, -5))
    contacts = world.detect()
    world.restore(saved)
    assert (contacts[0].b, contacts[0].depth, len(world.detect().ended)) == (ball, 3, 0)


COPIERS = {
    "json": lambda world: pc.World.from_json(world.to_json()),
    "pickle": lambda world: pickle.loads(pickle.dumps(world)),
    "deepcopy": copy.deepcopy,
}


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("seed", range(4))
def test_a_saved_scene_goes_on_bit_for_bit(copier, seed):
    world = busy_world(seed)
    play(world, seed, 20 + 15 * list(COPIERS).index(copier))
    twin = COPIERS[copier](world)
    assert twin.to_json() == world.to_json()
    assert play(twin, 9, 30) == play(world, 9, 30)


@pytest.mark.parametrize(("setting", "value"), SETTINGS.items())
def test_a_setting_is_saved_only_when_it_is_not_the_default(setting, value):
    world = pc.World()
    body = world.add(BALL)
    assert setting not in world.to_json()
    setattr(body, setting, value)
    world.add(BALL, **{setting: value})
    world.add_many(BALL, [(0, 0)], **{setting: [value]})
    assert [getattr(body, setting) for body in COPIERS["json"](world)] == [value] * 3


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("restitution_rule", lambda world: setattr(world, "restitution_rule", "min")),
        ("sleep", lambda world: setattr(world, "sleep", False)),
        ("max_push_speed", lambda world: setattr(world, "max_push_speed", 30)),
        ("pairs", lambda world: world.set_pair("b", "a", blocks=False, friction=0.5)),
        ("ignored", lambda world: world.ignore(*world)),
        ("goals", lambda world: world[0].move_to((5, 5))),
    ],
)
def test_a_key_is_saved_only_when_it_is_used(key, change):
    world = ground(kind="kinematic")
    world.add(BALL, (0, -8))
    world.detect()
    assert key not in world.to_json()
    change(world)
    assert key in world.to_json() and json.loads(world.to_json())["version"] == 3
    assert COPIERS["json"](world).to_json() == world.to_json()


def test_a_pile_saved_without_its_replay_still_stands():
    world = ground()
    world.add_many(BOX, [(0, -8 - 16 * row) for row in range(6)], rotates=True)
    run(world, 1)
    scene = json.loads(world.to_json())
    del scene["replay"]
    twin = pc.World.from_json(json.dumps(scene))
    run(twin, 1)
    assert twin.select().positions == pytest.approx(world.select().positions, abs=0.2)
