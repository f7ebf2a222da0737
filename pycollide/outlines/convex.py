"""The one convex form, points plus a radius, and how outlines become such pieces."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from math import sqrt, tau
from typing import NamedTuple

from pycollide import _kernel
from pycollide._numbers import XY, Box
from pycollide.outlines.affine import Matrix, map_points

# With this many corners an ellipse's outline and area are both within 0.1%.
ELLIPSE_CORNERS = 96

# By the kernel's number for each.
_FAULTS = {
    1: "crosses itself or a hole",
    2: "is too tangled to resolve",
    3: "crosses itself, or a hole lies outside it or on another hole,",
}


class Convex(NamedTuple):
    """Everything within `radius` of one point, two distinct points or a convex loop of positive area."""

    points: tuple[XY, ...]
    radius: float = 0.0

    def bounds(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return min(xs) - self.radius, min(ys) - self.radius, max(xs) + self.radius, max(ys) + self.radius


def packed_points(points: Iterable[XY]) -> "array[float]":
    return array("d", list(chain.from_iterable(points)))


def packed_pieces(pieces: Iterable[Convex]) -> "array[float]":
    """As the kernel reads them: the radius of each, its number of points, then the points."""
    numbers: list[float] = []
    for points, radius in pieces:
        numbers += radius, len(points)
        numbers += chain.from_iterable(points)
    return array("d", numbers)


def box_piece(left: float, top: float, right: float, bottom: float) -> Convex:
    if left < right and top < bottom:
        return Convex(((left, top), (right, top), (right, bottom), (left, bottom)))
    return line_piece((left, top), (right, bottom))


def line_piece(a: XY, b: XY, radius: float = 0.0) -> Convex:
    return Convex((a,) if a == b else (a, b), radius)


def hull_piece(points: Iterable[XY], radius: float = 0.0) -> Convex:
    return Convex(_kernel.convex_hull(packed_points(points)), radius)


def path_pieces(path: Sequence[XY], radius: float = 0.0) -> list[Convex]:
    """One piece for each line of the path, however often it is retraced."""
    lines = dict.fromkeys((a, b) if a < b else (b, a) for a, b in pairwise(path) if a != b)
    return [Convex(line, radius) for line in lines] or [Convex((path[0],), radius)]


def polygon_pieces(outline: Sequence[XY], holes: Sequence[Sequence[XY]], radius: float) -> list[Convex]:
    """Raises ValueError if the rings cross."""
    rings = [outline, *[hole for hole in holes if len(hole) > 2]]
    fault, found = _kernel.convex_loops(packed_points(chain(*rings)), array("i", map(len, rings)))
    if fault:
        raise ValueError(f"the polygon's outline {_FAULTS[fault]} at ({found[0]:.12g}, {found[1]:.12g})")
    # An outline that encloses nothing is still there as a line.
    return [Convex(loop, radius) for loop in found] or path_pieces((*outline, outline[0]), radius)


def map_piece(piece: Convex, matrix: Matrix) -> Convex:
    """The mapped piece. Round corners that would become elliptical become polygons."""
    if scale := _kernel.uniform_scale(*matrix[:4]):
        return hull_piece(map_points(piece.points, matrix), piece.radius * scale)
    return hull_piece(map_points(faceted(piece).points, matrix))


def faceted(piece: Convex) -> Convex:
    """The piece with polygons in place of its round corners."""
    points, radius = piece
    if not radius:
        return piece
    outline = [(x + radius * dx, y + radius * dy) for x, y in points for dx, dy in unit_circle()]
    # The ends of the flat sides, so that those stay exact.
    for (x0, y0), (x1, y1) in pairwise(points + points[:1]):
        if length := sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)):
            dx, dy = radius * ((y1 - y0) / length), radius * ((x0 - x1) / length)
            outline += (x0 + dx, y0 + dy), (x1 + dx, y1 + dy)
    return hull_piece(outline)


@cache
def unit_circle() -> tuple[XY, ...]:
    """Corners on the unit circle, exactly symmetric about both axes."""
    steps = ELLIPSE_CORNERS // 4
    sines = [_kernel.cosine_and_sine(step * tau / ELLIPSE_CORNERS)[1] for step in range(steps + 1)]
    quarter = [(sines[steps - step], sines[step]) for step in range(steps)]
    half = quarter + [(-y, x) for x, y in quarter]
    return tuple(half + [(-x, -y) for x, y in half])
