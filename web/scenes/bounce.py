"""Elastic bounces."""

from types import MappingProxyType

import numpy as np

import pycollide as pc
from web.scenes.scene import Scene

FLOOR = 600


class Bounce(Scene):
    sentence = (
        "No bounce gains or loses energy: only your hand does. "
        "Drag a shape in among the balls, or add gravity, under which the sum strays a little."
    )
    bounds = (-30, -30, 790, FLOOR + 30)
    plays = True
    new_settings = MappingProxyType({"restitution": 1})

    def build(self) -> pc.World:
        world, random = pc.World(), np.random.default_rng(1)
        world.add_walls((0, 0, 760, FLOOR))
        for index in range(24):
            radius = int(random.integers(14, 34))
            position = 90 + 116 * (index % 6), 105 + 130 * (index // 6)
            velocity = random.integers(-220, 220, 2)
            shape = pc.Circle(0, 0, radius)
            world.add(shape, position, velocity=velocity, mass=radius**2 / 400, restitution=1, group="ball")
        return world

    def attach(self, world: pc.World) -> None:
        self.wall_bounces, self._share, self._left = 0, 1.0, _energy(world)

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        before = _energy(world)
        contacts = world.step(dt)
        # Measured from the user's latest change, which is the only thing to act between steps.
        self._share = self._share if before == self._left else 1.0
        self._left = _energy(world)
        self._share *= self._left / before if before else 1.0
        self.wall_bounces += len(contacts.began.between("ball", "wall"))
        return contacts

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [
            ("Wall bounces", f"{self.wall_bounces:,}"),
            ("Energy since your last edit", f"{self._share:.1%}"),
        ]


def _energy(world: pc.World) -> float:
    """Of motion, and of height above the lowest corner of the room."""
    (x, y), total = world.gravity, 0.0
    lowest = max(760 * x, 0) + max(FLOOR * y, 0)
    for body in world:
        if body.kind == "dynamic":
            height = lowest - x * body.position[0] - y * body.position[1]
            total += body.mass * (
                (body.velocity[0] ** 2 + body.velocity[1] ** 2) / 2 + body.gravity_scale * height
            )
    return total
