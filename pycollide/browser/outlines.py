"""Shapes as the flat lists of numbers that js/painter.js traces.

An outline is a run of parts. A part is its role, its radius, its number of points, then x and y of each.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from pycollide._numbers import XY, Floats
from pycollide.outlines.convex import Convex
from pycollide.shapes import Chain, Compound, Polygon, Shape

# Roles. A LINE has no area, so it is stroked even by a style that only fills.
LOOP, FILL_ONLY, STROKE_ONLY, LINE = range(4)


def outline(shape: Shape | Convex) -> list[float]:
    piece = shape if isinstance(shape, Convex) else shape._convex
    if piece is not None:
        return _part(LINE if len(piece.points) < 3 and not piece.radius else LOOP, piece.points, piece.radius)
    if isinstance(shape, Polygon):
        loops = [_wound(shape.points, 1), *(_wound(hole, -1) for hole in shape.holes)]
        return _joined(_part(LOOP, loop, shape.radius) for loop in loops if len(loop) > 2)
    if isinstance(shape, Chain):
        return _part(LINE, [*shape.points, *shape.points[: shape.closed]])
    if isinstance(shape, Compound):
        return _joined(map(outline, shape.shapes))
    assert isinstance(shape, Shape)
    return _merged(shape._pieces)


def _part(role: int, points: Sequence[Sequence[float]], radius: float = 0.0) -> list[float]:
    return [role, radius, len(points), *[value for point in points for value in point]]


def _joined(outlines: Iterable[list[float]]) -> list[float]:
    return [value for parts in outlines for value in parts]


def _wound(points: Sequence[XY], sign: int) -> list[XY]:
    """The loop without repeated points, turning the given way: holes must cancel the outside when filled."""
    loop = [point for index, point in enumerate(points) if point != points[index - 1]]
    if len(loop) < 3:
        return loop
    x, y = (np.array(loop) - loop[0]).T
    return loop if sign * (x[:-1] @ y[1:] - x[1:] @ y[:-1]) >= 0 else loop[::-1]


def _merged(pieces: Sequence[Convex]) -> list[float]:
    """Pieces that fit together, such as a mask's rectangles, with no stroke along their seams."""
    flat = [piece.points for piece in pieces if len(piece.points) > 2 and not piece.radius]
    parts = _joined(outline(piece) for piece in pieces if len(piece.points) < 3 or piece.radius)
    if flat:
        starts = np.array([point for loop in flat for point in loop])
        ends = np.array([point for loop in flat for point in (*loop[1:], loop[0])])
        parts += _joined(_part(FILL_ONLY, loop) for loop in flat)
        parts += _joined(_part(STROKE_ONLY, edge) for edge in _unshared(starts, ends).tolist())
    return parts


def _unshared(starts: Floats, ends: Floats) -> Floats:
    """(m, 2, 2): the stretches of these edges that no opposite edge runs along.

    Each edge adds 1 to its line from its start to its end, so along a seam the two sides sum to 0.
    """
    points = np.concatenate([starts, ends])  # (2 edges, 2)
    spans = np.tile(ends - starts, (2, 1))
    headings = (np.arctan2(spans[:, 1], spans[:, 0]) + 0.1) % np.pi - 0.1  # wraps where edges seldom point
    x, y = ((points - points[0]) / np.ptp(points, axis=0).max()).T
    along, across = x * np.cos(headings) + y * np.sin(headings), y * np.cos(headings) - x * np.sin(headings)
    # The odd scale keeps round coordinates away from the halves where rounding could split one line in two.
    lines = np.tile(np.rint(np.stack([across, headings])[:, : len(starts)] * 123456.789), 2)
    order = np.lexsort((along, *lines))
    cover = np.cumsum(np.repeat([1, -1], len(starts))[order])[:-1]
    kept = np.flatnonzero((cover != 0) & (np.diff(along[order]) > 1e-7))
    return np.stack([points[order[kept]], points[order[kept + 1]]], axis=1)
