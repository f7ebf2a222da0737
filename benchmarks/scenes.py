"""Seeded scenes as plain arrays, so that every engine gets the same bodies and the same poses."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import pycollide as pc

Array: TypeAlias = NDArray[Any]

AREA_PER_BODY = 520
MEAN_SQUARE_SIZE = (10**3 - 5**3) / (3 * 5)  # of sizes uniform in 5 to 10
RAY_LENGTH = 300.0
DT = 1 / 60


@dataclass
class Scene:
    """The first `moving` bodies move, and the rest are static."""

    side: float
    radii: Array
    outlines: list[list[list[float]] | None]  # None for a circle
    start: Array  # (n, 3): x, y, angle
    steps: Array  # (moving, 3): the change in each frame
    jitter: float  # if not 0, each frame takes a fresh random step of up to this along each axis

    @property
    def moving(self) -> int:
        return len(self.steps)

    def shapes(self) -> list[pc.Shape]:
        return [
            pc.Circle(0, 0, radius) if outline is None else pc.Polygon(outline)
            for radius, outline in zip(self.radii.tolist(), self.outlines, strict=True)
        ]

    def poses(self) -> Iterator[Array]:
        """The (moving, 3) poses of frame after frame. Bodies bounce off the sides, so the density holds."""
        rng = np.random.default_rng(1)
        unbounded = self.start[: self.moving].copy()
        steps = self.steps.copy()
        while True:
            if self.jitter:
                steps[:, :2] = rng.uniform(-self.jitter, self.jitter, (self.moving, 2))
            unbounded += steps
            poses = unbounded.copy()
            poses[:, :2] = self.side - abs(unbounded[:, :2] % (2 * self.side) - self.side)
            yield poses

    def rays(self) -> Iterator[Array]:
        """Batches of (n, 4) origins and unit directions, one for every ten bodies.

        Engines differ on what a ray from inside a body hits, so origins are outside every bounding circle.
        """
        rng = np.random.default_rng(2)
        count = max(len(self.radii) // 10, 1)
        centres = self.start[:, 0] + 1j * self.start[:, 1]
        origins: list[Array] = []
        while len(origins) < count:
            origin = rng.uniform(0, self.side, 2)
            if (abs(centres - complex(*origin)) > self.radii).all():
                origins.append(origin)
        while True:
            angles = rng.uniform(0, math.tau, count)
            yield np.column_stack([origins, np.cos(angles), np.sin(angles)])


def mixed_scene(count: int, *, moving: int | None = None, jitter: float = 0, wide: bool = False) -> Scene:
    """Half circles, a quarter boxes and a quarter regular polygons, in random order.

    Sizes are 5 to 10, or with `wide` log-uniform from 1 to 500 in a square that they cover as densely.
    """
    rng = np.random.default_rng(0)
    sizes = 500 ** rng.random(count) if wide else rng.uniform(5, 10, count)
    side = math.sqrt(AREA_PER_BODY * count * (np.mean(sizes**2) / MEAN_SQUARE_SIZE if wide else 1))
    kinds = rng.permutation(count) % 4
    half_heights = sizes * rng.uniform(0.5, 0.9, count)
    corners = rng.integers(3, 9, count)
    outlines = [
        None if kind < 2 else _box(0.9 * size, half_height) if kind == 2 else regular_outline(sides, size)
        for kind, size, half_height, sides in zip(
            kinds.tolist(), sizes.tolist(), half_heights.tolist(), corners.tolist(), strict=True
        )
    ]
    radii = np.where(kinds == 2, np.hypot(0.9 * sizes, half_heights), sizes)
    start = rng.random((count, 3)) * (side, side, math.tau)
    steps = rng.uniform(-1, 1, (count if moving is None else moving, 3)) * (1, 1, 0.05)
    return Scene(side, radii, outlines, start, steps, jitter)


def regular_outline(corners: int, radius: float) -> list[list[float]]:
    angles = (math.tau * corner / corners for corner in range(corners))
    return [[radius * math.cos(angle), radius * math.sin(angle)] for angle in angles]


def _box(x: float, y: float) -> list[list[float]]:
    return [[-x, -y], [x, -y], [x, y], [-x, y]]
