"""Random jointed scenes, judged in every frame."""

import itertools
import math

import numpy as np

import pycollide as pc
from tests.laws.plays import assert_walls_hold, throw_in
from tests.laws.shapes import HEIGHT, SOLIDS, WIDTH, Room, pick
from tests.motion.joints.rigs import gap_of


def _join(room, a, b):
    """By a passive joint that is met as the bodies are."""
    rng, world = room.rng, room.world
    near_a = np.add(a.world_center, rng.uniform(-8, 8, 2) * room.unit)
    near_b = rng.uniform((0, 0), (WIDTH, HEIGHT)) * room.unit if b is None else b.world_center
    kinds = ["weld", "slider", "rod", "rope", "spring", *(["pin", "pin", "wheel"] if a.rotates else [])]
    kind, options = pick(rng, kinds), {"collide": bool(rng.integers(2))}
    if kind in ("pin", "slider", "wheel"):
        options["limits"] = pick(rng, [None, np.array([-1, 0.5]) * (1 if kind == "pin" else 20 * room.unit)])
    places = {"weld": [], "pin": [near_a], "slider": [rng.normal(size=2)], "wheel": [rng.normal(size=2)]}
    return getattr(world, kind)(a, b, *places.get(kind, [near_a, near_b]), **options)


def _energy(room, bodies):
    moving = sum(body.mass * math.hypot(*body.velocity) ** 2 + body.moment * body.spin**2 for body in bodies)
    heights = sum(body.mass * (HEIGHT - room.place_of(body)[1]) for body in bodies)
    return moving / room.unit**2 / 2 + room.gravity * heights


def jointed_bodies(rng):
    """Joints, with loops and doubles among them, hold, add no energy, and pull nothing through a wall."""
    room = Room(rng, obstacles=rng.integers(4))
    bodies = throw_in(room, rng.integers(2, 8), SOLIDS, pick(rng, [50, 300]))
    for _ in range(rng.integers(1, 2 * len(bodies))):
        a = pick(rng, bodies)
        _join(room, a, pick(rng, [None, *2 * [body for body in bodies if body is not a]]))
    budget = _energy(room, bodies)
    for frame in range(80):
        room.world.step(room.dt)
        assert_walls_hold(room, bodies, frame)
        assert _energy(room, bodies) < 1.05 * budget, f"energy was gained in frame {frame}"
        for joint in room.world.joints:
            assert gap_of(joint) / room.unit < 1, f"a {joint.kind} came apart in frame {frame}"
    twin = pc.World.from_json(room.world.to_json())
    for _ in range(10):
        twin.step(room.dt), room.world.step(room.dt)
    assert twin.to_json() == room.world.to_json(), "a world from its scene goes another way"


def impossible_joints(rng):
    """Where joints and walls cannot all be met, the walls win and nothing blows up."""
    room = Room(rng, obstacles=rng.integers(3))
    world, bodies = room.world, throw_in(room, rng.integers(2, 7), SOLIDS, 50)
    outside = pick(rng, [(WIDTH / 2, HEIGHT + 150), (-200, 100)])
    tug = room.add(pc.Circle(0, 0, 3), (WIDTH / 2, HEIGHT / 2), (200, 50), kind="kinematic", sensor=True)
    for a, b in itertools.pairwise(bodies):
        _join(room, a, b)
    trouble, victim = rng.integers(5), pick(rng, bodies)
    if trouble == 0:
        world.rod(victim, None, victim.position, np.multiply(outside, room.unit), 20 * room.unit)
    elif trouble == 1:
        world.rope(victim, tug, victim.position, tug.position)
    elif trouble == 2:
        world.grab(victim, victim.position).target = np.multiply(outside, room.unit)
    elif trouble == 3:
        for length in (40, 90):
            world.rod(bodies[0], bodies[-1], bodies[0].position, bodies[-1].position, length * room.unit)
    for frame in range(round(1.5 / room.dt)):
        if trouble == 4 and frame % 20 == 10:
            victim.enabled, victim.shape = not victim.enabled, victim.shape.transformed(scale=0.8)
            bodies[0].mass = pick(rng, [0.1, 50])
        world.step(room.dt)
        assert_walls_hold(room, [body for body in bodies if body.enabled], frame)
        fastest = max(math.hypot(*body.velocity) for body in bodies) / room.unit
        assert fastest < (2e4 if trouble == 2 else 3000), f"trouble {trouble} blew up in frame {frame}"


JOINT_PLAYS = [jointed_bodies, impossible_joints]
