"""A shape as the simpler ones that a format can hold."""

import math
from collections.abc import Iterator
from itertools import pairwise

from pycollide._numbers import XY
from pycollide.formats.reading import Reading
from pycollide.outlines.convex import Convex
from pycollide.shapes import Capsule, Compound, Mask, Polygon, Shape, TileMap
from pycollide.shapes.base import shape_of

_ARC_STEP = math.tau / 32  # a chord then lies within 0.5% of the radius from its arc
ROUND_CORNERS = "round corners are written as short straight edges"


def corners(piece: Convex) -> list[XY]:
    """Clockwise on screen, which is counter-clockwise with y up."""
    points = list(piece.points)
    twice_area = sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise([*points, points[0]]))
    return points[::-1] if twice_area < 0 else points


def rounded_outline(piece: Convex) -> list[XY]:
    """A piece with a radius, as a polygon whose corners lie on its edge."""
    points, outline = corners(piece), []
    normals = [math.atan2(a[0] - b[0], b[1] - a[1]) for a, b in pairwise([points[-1], *points, points[0]])]
    for (x, y), (start, end) in zip(points, pairwise(normals), strict=True):
        turn = (end - start) % math.tau if len(points) > 1 else math.tau - _ARC_STEP
        steps = max(math.ceil(turn / _ARC_STEP - 1e-9), 1)
        angles = [start + turn * step / steps for step in range(steps + 1)]
        outline += [(x + piece.radius * math.cos(at), y + piece.radius * math.sin(at)) for at in angles]
    return outline


def leaves(shape: Shape) -> Iterator[Shape]:
    """The shapes that a compound is made of, at any depth."""
    if isinstance(shape, Compound):
        for part in shape.shapes:
            yield from leaves(part)
    else:
        yield shape


def pieces(shape: Shape, place: str, notes: Reading) -> list[Convex]:
    """For a format of convex parts."""
    if any(isinstance(leaf, Mask) and leaf.area for leaf in leaves(shape)):
        notes.warn(place, "a mask is written as rectangles of pixels; trace it to get fewer parts")
    return list(shape._pieces)


def outlines(shape: Shape, place: str, notes: Reading) -> Iterator[Shape]:
    """For a format of outlines: no compound, mask, tile map or capsule, and each polygon one plain ring."""
    for leaf in leaves(shape):
        if isinstance(leaf, Mask):
            if leaf.area:
                notes.warn(
                    place, "a mask is written as the outline of its pixels; trace it to get fewer points"
                )
                yield from outlines(leaf.outline(tolerance=0), place, notes)
        elif isinstance(leaf, Polygon) and (ring := _plain_ring(leaf)):
            yield Polygon(ring)
        elif isinstance(leaf, TileMap | Polygon | Capsule):
            if isinstance(leaf, TileMap) or len(leaf._pieces) > 1:
                kind = "a tile map" if isinstance(leaf, TileMap) else "a holed, pinched or rounded polygon"
                notes.warn(place, f"{kind} is written as convex parts")
            yield from (_unrounded(piece, place, notes) for piece in leaf._pieces)
        else:
            yield leaf


def _unrounded(piece: Convex, place: str, notes: Reading) -> Shape:
    if piece.radius and len(piece.points) > 1:
        notes.warn(place, ROUND_CORNERS)
        return Polygon(rounded_outline(piece))
    return shape_of(piece)


def _plain_ring(polygon: Polygon) -> list[XY]:
    """Its outline, or nothing if it has holes, a radius or no area, or touches itself."""
    ring: list[XY] = [a for a, b in pairwise([*polygon.points, polygon.points[0]]) if a != b]
    is_plain = polygon.area and not (polygon.holes or polygon.radius) and len(set(ring)) == len(ring)
    return ring if is_plain else []


def decimal(value: float) -> str:
    """Exact, and with no needless ".0"."""
    return repr(value + 0.0).removesuffix(".0")
