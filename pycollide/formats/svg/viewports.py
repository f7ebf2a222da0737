"""What a nested <svg> or a <symbol> cuts off, and the invisible box that pads an icon to its viewport."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from pycollide._numbers import XY
from pycollide.formats.fill import united
from pycollide.narrow import distance
from pycollide.outlines.affine import Matrix, determinant, map_points
from pycollide.outlines.convex import hull_piece
from pycollide.shapes import Point, Shape
from pycollide.shapes.base import shape_of

Window: TypeAlias = Sequence[XY]  # a viewport's corners in the root's units, clockwise on the screen

_ROUNDING = 1e-9  # as a share of a window's size
_PADDING_SLACK = 0.02  # the same; icon sets round their boxes' corners


def window_of(x: float, y: float, width: float, height: float, matrix: Matrix) -> Window:
    corners = map_points([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], matrix)
    return corners if determinant(matrix) > 0 else corners[::-1]


def _size(window: Window) -> float:
    return max(abs(x - window[0][0]) + abs(y - window[0][1]) for x, y in window)


def spans(shape: Shape, window: Window) -> bool:
    """Whether it reaches all four corners."""
    gaps = (distance(shape, Point(*corner)).distance for corner in window)
    return all(gap <= _PADDING_SLACK * _size(window) / 2 for gap in gaps)


def _inward(window: Window) -> list[tuple[float, float, float]]:
    """For each side, a, b and c such that a x + b y + c is how far a point is inside it."""
    sides = []
    for (x, y), (next_x, next_y) in zip(window, [*window[1:], window[0]], strict=True):
        length = math.hypot(next_x - x, next_y - y) or 1.0
        a, b = (y - next_y) / length, (next_x - x) / length
        sides.append((a, b, -a * x - b * y))
    return sides


def sticks_out(shape: Shape, window: Window) -> bool:
    discs, slack = shape._discs(), _ROUNDING * _size(window)
    return any((discs @ (a, b, -1) + c).min() < -slack for a, b, c in _inward(window))


def clipped(shape: Shape, windows: Sequence[Window]) -> Shape | None:
    """What is inside all the windows, of a shape with no round parts."""
    sides, parts = [side for window in windows for side in _inward(window)], list[Shape]()
    slack = _ROUNDING * min(map(_size, windows))
    for piece in shape._pieces:
        points = list(piece.points)
        for side in sides:
            points = _inside(points, side, slack)
        if len(points) >= min(len(piece.points), 3):  # else it only touches the window
            parts.append(shape_of(hull_piece(points)))
    return united(parts) if parts else None


def _inside(points: list[XY], side: tuple[float, float, float], slack: float) -> list[XY]:
    """One step of Sutherland and Hodgman's clipping."""
    depths, kept = [side[0] * x + side[1] * y + side[2] for x, y in points], []
    for index, (x, y) in enumerate(points):
        (last_x, last_y), last, depth = points[index - 1], depths[index - 1], depths[index]
        if min(last, depth) < -slack and max(last, depth) > slack:
            share = last / (last - depth)
            kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
        if depth >= -slack:
            kept.append((x, y))
    return kept
