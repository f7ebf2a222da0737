"""Affine maps as (a, b, c, d, e, f), which take (x, y) to (a x + c y + e, b x + d y + f)."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from pycollide import _kernel
from pycollide._numbers import XY, Box, Floats, floats, number, point

Matrix: TypeAlias = tuple[float, float, float, float, float, float]

IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


def number_or_pair(value: Any, name: str) -> XY:
    if hasattr(value, "__iter__") and getattr(value, "shape", None) != ():
        return point(value, name)
    both = number(value, name)
    return both, both


def placement(position: Any, angle: Any, scale: Any) -> Matrix:
    """The map that scales, turns about (0, 0), then moves."""
    x, y = point(position, "position")
    angle = number(angle, "angle")
    sx, sy = number_or_pair(scale, "scale")
    cos, sin = _kernel.cosine_and_sine(angle)
    return cos * sx, sin * sx, 0.0 - sin * sy, cos * sy, x, y


def checked_matrix(value: Any) -> Matrix:
    if isinstance(value, tuple) and value is IDENTITY:
        return IDENTITY
    entries = floats(value, "transform")
    if entries.shape != (6,):
        raise ValueError(f"transform must be six numbers (a, b, c, d, e, f), not {value!r:.60}")
    matrix: Matrix = tuple(entries.tolist())
    if flattens(matrix):
        raise ValueError(f"transform must not flatten the shape to a line, but is {matrix}")
    return matrix


def translation(x: float, y: float) -> Matrix:
    return 1.0, 0.0, 0.0, 1.0, x, y


def about(pivot: XY, matrix: Matrix) -> Matrix:
    """The same map, with `pivot` in the place of (0, 0)."""
    x, y = pivot
    return combined(combined(translation(-x, -y), matrix), translation(x, y))


def combined(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    p, q, r, s, t, u = then
    return p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, p * e + r * f + t, q * e + s * f + u


def determinant(matrix: Matrix) -> float:
    return matrix[0] * matrix[3] - matrix[1] * matrix[2]


def flattens(matrix: Matrix) -> bool:
    """Whether the map has no inverse that floats can hold."""
    return abs(determinant(matrix)) < 1e-120


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    det = determinant(matrix)
    a, b, c, d = d / det, -b / det, -c / det, a / det
    return a, b, c, d, -(a * e + c * f), -(b * e + d * f)


def keeps_axes(matrix: Matrix) -> bool:
    return matrix[1] == matrix[2] == 0 or matrix[0] == matrix[3] == 0


def uniform_scale(matrix: Matrix) -> float | None:
    """The factor by which every length grows, or None if circles do not stay circles."""
    return _kernel.uniform_scale(*matrix[:4]) or None


def map_vector(vector: XY, matrix: Matrix) -> XY:
    """Without the translation."""
    x, y = vector
    return matrix[0] * x + matrix[2] * y, matrix[1] * x + matrix[3] * y


def map_points(points: Iterable[XY], matrix: Matrix) -> tuple[XY, ...]:
    a, b, c, d, e, f = matrix
    return tuple([(a * x + c * y + e, b * x + d * y + f) for x, y in points])


def map_array(points: Floats, matrix: Matrix) -> Floats:
    """points: (n, 2)."""
    a, b, c, d, e, f = matrix
    xs, ys = points[:, 0], points[:, 1]
    return np.stack((a * xs + c * ys + e, b * xs + d * ys + f), axis=1)


def map_box(box: Box, matrix: Matrix) -> Box:
    """The bounds of the mapped box."""
    left, top, right, bottom = box
    xs, ys = zip(
        *map_points(((left, top), (right, top), (right, bottom), (left, bottom)), matrix), strict=True
    )
    return min(xs), min(ys), max(xs), max(ys)


def box_around(boxes: Iterable[Box]) -> Box:
    """The bounds of all the boxes, or the point (0, 0) if there are none."""
    lefts, tops, rights, bottoms = zip(*(list(boxes) or [(0.0, 0.0, 0.0, 0.0)]), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
