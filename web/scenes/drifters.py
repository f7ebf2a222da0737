"""Many small drifting bodies, for the scenes about scale."""

import numpy as np

import pycollide as pc
from web.model.palette import regular

VARIETIES = 64


def drifting_world(count: int, side: float, *, scale: float = 1.0) -> pc.World:
    """Circles, boxes and regular polygons, two to one to one, in a square."""
    random = np.random.default_rng(3)
    shapes: list[pc.Shape] = []
    for index, size in enumerate(random.uniform(5, 10, VARIETIES) * scale):
        half_width, half_height = 0.9 * size, random.uniform(0.5, 0.9) * size
        box = pc.Rect(-half_width, -half_height, 2 * half_width, 2 * half_height)
        polygon = pc.Polygon(regular(3 + index // 4 % 6, size))
        shapes.append((box, polygon, pc.Circle(0, 0, size), pc.Circle(0, 0, size))[index % 4])
    world = pc.World()
    world.add_many(
        [shapes[index % VARIETIES] for index in range(count)],
        random.uniform(0, side, (count, 2)),
        angles=random.uniform(0, 2 * np.pi, count),
        velocities=random.uniform(-60, 60, (count, 2)),
        spins=random.uniform(-3, 3, count),
        restitution=1,
    )
    return world


def turn_back(bodies: pc.Bodies, side: float) -> None:
    """Reverse the bodies that are leaving the square."""
    positions, velocities = bodies.positions, bodies.velocities
    leaving = ((positions < 0) & (velocities < 0)) | ((positions > side) & (velocities > 0))
    which = np.flatnonzero(leaving[:, 0] | leaving[:, 1])
    bodies[which].velocities = np.where(leaving[which], -velocities[which], velocities[which])


def drift(bodies: pc.Bodies, dt: float) -> None:
    """Move every body, through any other."""
    bodies.positions += bodies.velocities * dt
    bodies.angles += bodies.spins * dt
