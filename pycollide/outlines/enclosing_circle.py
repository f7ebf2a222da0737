"""The smallest circle around a set of discs."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import copysign, sqrt

import numpy as np

from pycollide._numbers import TOLERANCE, XY, Floats

_Disc = Sequence[float]

_MAX_ROUNDS = 100
_ROUNDING = TOLERANCE / 32  # 8 rounding steps


def enclosing_circle(discs: Floats) -> tuple[float, float, float]:
    """discs: (n, 3) as x, y, radius. At most three decide the answer; the farthest joins them in turn."""
    support: Sequence[_Disc] = [discs[0].tolist()]
    x, y, radius = support[0]
    noise = _ROUNDING * float(np.abs(discs).max())
    for _ in range(_MAX_ROUNDS):
        reaches = _reaches(discs, x, y)
        if reaches.max() <= radius + noise:
            break
        newcomer = discs[reaches.argmax()].tolist()
        everyone = [*support, newcomer]
        radius, (x, y), support = min(
            (max(_length(px - cx, py - cy) + r for px, py, r in everyone), (cx, cy), (*chosen, newcomer))
            for count in range(3)
            for chosen in combinations(support, count)
            for cx, cy in _centres(newcomer, *chosen)
        )
    return x, y, float(_reaches(discs, x, y).max())


def _reaches(discs: Floats, x: float, y: float) -> Floats:
    dx, dy = discs[:, 0] - x, discs[:, 1] - y
    return np.sqrt(dx * dx + dy * dy) + discs[:, 2]


def _length(x: float, y: float) -> float:
    """Not `hypot`, whose last bit differs between platforms."""
    return sqrt(x * x + y * y)


def _centres(first: _Disc, *others: _Disc) -> Iterator[XY]:
    """The centres of the smallest circles that these one, two or three discs touch from inside."""
    x, y, radius = first
    relative = [(px - x, py - y, r - radius) for px, py, r in others]
    if not relative:
        yield x, y
    elif len(relative) == 1:
        dx, dy, dr = relative[0]
        if apart := _length(dx, dy):
            yield x + dx * (apart + dr) / (2 * apart), y + dy * (apart + dr) / (2 * apart)
    else:
        size = max(abs(value) for disc in relative for value in disc) or 1.0
        (x1, y1, r1), (x2, y2, r2) = [[value / size for value in disc] for disc in relative]
        cross = x1 * y2 - x2 * y1
        if abs(cross) <= _ROUNDING:
            return
        # The centre is (bx, by) + s (sx, sy), where s is its distance from the first disc's centre.
        k1, k2 = (x1 * x1 + y1 * y1 - r1 * r1) / 2, (x2 * x2 + y2 * y2 - r2 * r2) / 2
        bx, by = (k1 * y2 - k2 * y1) / cross, (k2 * x1 - k1 * x2) / cross
        sx, sy = (r1 * y2 - r2 * y1) / cross, (r2 * x1 - r1 * x2) / cross
        square, half, constant = sx * sx + sy * sy - 1, bx * sx + by * sy, bx * bx + by * by
        stable = -half - copysign(sqrt(max(0.0, half * half - square * constant)), half)
        for top, bottom in ((stable, square), (constant, stable)):
            if bottom:
                yield x + size * (bx + sx * top / bottom), y + size * (by + sy * top / bottom)
