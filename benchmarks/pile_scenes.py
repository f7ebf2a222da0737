"""The scenes that whole physics engines are raced in. The floor is at y = 0."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from benchmarks.scenes import Scene, mixed_scene

_SPACING = 26.0  # no body of the mixed scene reaches half as far from its centre
_THICK = 100.0


class Pin(NamedTuple):
    a: int
    b: int | None  # None for the ground
    point: tuple[float, float]
    limit: float | None  # of its angle, either way


@dataclass(frozen=True)
class Pile:
    """With no walls, its bodies do not collide at all."""

    scene: Scene
    walls: list[tuple[float, float, float, float]]  # x, y, width and height, from the hub
    pins: list[Pin] = field(default_factory=list)
    hub: tuple[float, float] = (0.0, 0.0)
    spin: float = 0.0  # of the walls, about the hub


def _open_box(width: float, height: float) -> list[tuple[float, float, float, float]]:
    sides = [(left, -height, _THICK, height) for left in (-_THICK, width)]
    return [*sides, (-_THICK, 0.0, width + 2 * _THICK, _THICK)]


def _scene_of(bodies: list[tuple[float, float, float, float | None]]) -> Scene:
    """Each is x, y, half its width, and half its height or None for a circle."""
    outlines = [h and [[-w, -h], [w, -h], [w, h], [-w, h]] for _, _, w, h in bodies]
    start = np.array([(x, y, 0.0) for x, y, _, _ in bodies])
    radii = np.array([math.hypot(w, h or 0) for _, _, w, h in bodies])
    return Scene(0.0, radii, [outline or None for outline in outlines], start, np.zeros_like(start), 0.0)


def heap(count: int) -> Pile:
    """The bodies of the mixed scene, on a lattice."""
    scene, columns = mixed_scene(count), math.ceil(math.sqrt(count))
    row, column = np.divmod(np.arange(count), columns)
    scene.start[:, 0] = (column + 0.5 + row % 2 / 2) * _SPACING
    scene.start[:, 1] = -(row + 0.5) * _SPACING
    return Pile(scene, _open_box((columns + 0.5) * _SPACING, 2 * columns * _SPACING))


def drum(count: int) -> Pile:
    half = (math.ceil(math.sqrt(count)) + 0.5) * _SPACING / 2
    outer = half + _THICK
    walls = [(-outer, near, 2 * outer, _THICK) for near in (-outer, half)]
    walls += [(near, -half, _THICK, 2 * half) for near in (-outer, half)]
    return Pile(heap(count).scene, walls, hub=(half, -half), spin=0.4)


def pyramid(count: int) -> Pile:
    rows = math.isqrt(2 * count)
    boxes = [
        (15 * (column + row / 2), -15 * (row + 0.5), 7.5, 7.5)
        for row in range(rows)
        for column in range(rows - row)
    ]
    return Pile(_scene_of([*boxes]), [(-1000.0, 0.0, 15 * rows + 2000.0, _THICK)])


def net(count: int) -> Pile:
    """Discs that are pinned to their neighbours, and hang from every fifth of the top row."""
    side, pins = math.isqrt(count), []
    for index in range(side * side):
        row, column = divmod(index, side)
        x, y = 15.0 * column, 15.0 * (row - 2 * side)
        if column:
            pins.append(Pin(index, index - 1, (x - 7.5, y), None))
        if row or column % 5 == 2:
            pins.append(Pin(index, index - side if row else None, (x, y - 7.5), None))
    discs = [
        (15.0 * column, 15.0 * (row - 2 * side), 6.0, None) for row in range(side) for column in range(side)
    ]
    return Pile(_scene_of([*discs]), [], pins)


def ragdolls(count: int) -> Pile:
    """Ten bodies each, in rows of ten."""
    bodies: list[tuple[float, float, float, float | None]] = []
    pins = []
    for number in range(count // 10):
        row, column = divmod(number, 10)
        x, y, trunk = 50.0 + 80 * column + 13 * (row % 3), -70.0 - 100 * row, len(bodies)
        bodies += [(x, y, 7, 15), (x, y - 22, 7, None)]
        pins.append(Pin(trunk + 1, trunk, (x, y - 15), 0.5))
        for side in (-1, 1):
            for (left, top), (dx, dy) in (((7 * side, -12), (14 * side, 0)), ((4 * side, 15), (0, 18))):
                for part in range(2):
                    point = x + left + dx * part, y + top + dy * part
                    pins.append(Pin(len(bodies), len(bodies) - 1 if part else trunk, point, 1.2))
                    bodies.append((point[0] + dx / 2, point[1] + dy / 2, abs(dx) / 2 or 3, dy / 2 or 3))
    return Pile(_scene_of(bodies), _open_box(850, 100 * count), pins)


PILES: dict[str, Callable[[int], Pile]] = {
    each.__name__: each for each in (heap, drum, pyramid, net, ragdolls)
}
