"""A figure of capsules on pins with limits, at the top of some stairs."""

import math

import pycollide as pc
from web.model.bodies import Vec, middle, minus, plus
from web.scenes.scene import TUMBLING, Scene

FLOOR, STAIRS, TREAD, RISE = 560, 8, 50, 40
HIPS = (150, FLOOR - STAIRS * RISE - 86)
JOINT_FRICTION = 1500
# By name: its parent, its pin and its far end as seen from the hips, its radius, its limits in degrees.
LIMBS: dict[str, tuple[str, Vec, Vec, float, Vec]] = {
    "chest": ("belly", (0, -26), (0, -46), 13, (-20, 35)),
    "head": ("chest", (0, -62), (1, -76), 12, (-35, 40)),
    "far arm": ("chest", (0, -48), (-12, -20), 6, (-170, 50)),
    "far forearm": ("far arm", (-12, -20), (-14, 10), 5, (-130, 10)),
    "near arm": ("chest", (0, -48), (16, -22), 6, (-140, 80)),
    "near forearm": ("near arm", (16, -22), (40, -4), 5, (-110, 20)),
    "far thigh": ("belly", (0, 0), (-6, 40), 8, (-120, 20)),
    "far shin": ("far thigh", (-6, 40), (-16, 79), 6.5, (-5, 130)),
    "near thigh": ("belly", (0, 0), (18, 37), 8, (-90, 50)),
    "near shin": ("near thigh", (18, 37), (20, 79), 6.5, (-20, 115)),
}


class Ragdoll(Scene):
    sentence = (
        "Limits keep its knees and elbows from bending backwards, and it sleeps once it lies still. "
        "Pick it up by any limb, and throw it."
    )
    bounds = (-20, -20, 820, 600)
    plays = True
    shows_hits = False
    tints = (("doll", "gold"),)
    new_settings = TUMBLING

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 900))
        world.add_walls((0, 0, 800, FLOOR), friction=0.6)
        steps = [pc.Rect(0, -RISE * (n + 1), 160 + TREAD * (STAIRS - 1 - n), RISE) for n in range(STAIRS)]
        world.add(pc.Compound(steps), (0, FLOOR), kind="static", friction=0.3, name="stairs")
        parts = {"belly": _add_limb(world, "belly", (0, 0), (0, -20), 12)}
        for name, (parent, pin, end, radius, (low, high)) in LIMBS.items():
            parts[name] = _add_limb(world, name, plus(pin, (0, -10)) if name == "head" else pin, end, radius)
            limits = math.radians(low), math.radians(high)
            world.pin(parts[name], parts[parent], plus(HIPS, pin), limits=limits, max_torque=JOINT_FRICTION)
        for part in parts.values():
            part.collides_with = "wall", "default"  # seen from the side, limbs pass each other
        return world

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [("Asleep", "Yes" if world.at_rest else "No")]


def _add_limb(world: pc.World, name: str, start: Vec, end: Vec, radius: float) -> pc.Body:
    centre = middle((*start, *end))
    shape = pc.Capsule(minus(start, centre), minus(end, centre), radius)
    shove = 260 - 2 * centre[1], 0  # harder at the top, so that it topples
    return world.add(
        shape, plus(HIPS, centre), velocity=shove, density=0.002, group="doll", name=name, **TUMBLING
    )
