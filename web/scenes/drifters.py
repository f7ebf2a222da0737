"""Many small drifting bodies, for the scenes about scale."""

import numpy as np

import pycollide as pc
from web.model.palette import regular

VARIETIES = 64


class Drifters:
    """Circles, boxes and regular polygons, two to one to one, which turn back at the edge of a square."""

    def __init__(self, count: int, side: float, *, scale: float = 1.0) -> None:
        random = np.random.default_rng(3)
        shapes: list[pc.Shape] = []
        for index, size in enumerate(random.uniform(5, 10, VARIETIES) * scale):
            half_width, half_height = 0.9 * size, random.uniform(0.5, 0.9) * size
            box = pc.Rect(-half_width, -half_height, 2 * half_width, 2 * half_height)
            polygon = pc.Polygon(regular(3 + index // 4 % 6, size))
            shapes.append((box, polygon, pc.Circle(0, 0, size), pc.Circle(0, 0, size))[index % 4])
        self.side = side
        self.world = pc.World()
        self.bodies = self.world.add_many(
            [shapes[index % VARIETIES] for index in range(count)],
            random.uniform(0, side, (count, 2)),
            angles=random.uniform(0, 2 * np.pi, count),
            velocities=random.uniform(-60, 60, (count, 2)),
            spins=random.uniform(-3, 3, count),
            restitution=1,
        )

    def turn_back(self) -> None:
        positions, velocities = self.bodies.positions, self.bodies.velocities
        leaving = ((positions < 0) & (velocities < 0)) | ((positions > self.side) & (velocities > 0))
        which = np.flatnonzero(leaving[:, 0] | leaving[:, 1])
        self.bodies[which].velocities = np.where(leaving[which], -velocities[which], velocities[which])

    def drift(self, dt: float) -> None:
        """Move every body, through any other."""
        self.bodies.positions += self.bodies.velocities * dt
        self.bodies.angles += self.bodies.spins * dt
