"""Where two convex pieces press on each other: one or two points, each with its own gap and feature."""

from typing import NamedTuple

from pycollide._kernel.geometry.gap import FROM_CORNERS, FROM_EDGE_OF_A, Gap
from pycollide._kernel.geometry.pieces import Piece, after, before, normal_of, point_of, support_corner
from pycollide._kernel.math.boxes import Interval
from pycollide._kernel.math.tuning import FLAT_SAGITTA
from pycollide._kernel.math.vectors import ZERO, Vec, across, ahead, cross, dot, minus, opposite


class ManifoldPoint(NamedTuple):
    point: Vec  # halfway between the two surfaces
    gap: float
    feature: int  # the corner that puts it there: twice its number, plus 1 if it is one of b's


class Manifold(NamedTuple):
    normal: Vec  # from a to b
    points: int
    first: ManifoldPoint  # the two are in order across the normal; a lone point is both
    second: ManifoldPoint


NO_MANIFOLD = Manifold(ZERO, 0, ManifoldPoint(ZERO, 0.0, 0), ManifoldPoint(ZERO, 0.0, 0))


def narrowest(manifold: Manifold) -> float:
    return min(manifold.first.gap, manifold.second.gap)


def turned_round(manifold: Manifold) -> Manifold:
    """The same contact with a and b exchanged."""
    first = ManifoldPoint(manifold.second.point, manifold.second.gap, manifold.second.feature ^ 1)
    second = ManifoldPoint(manifold.first.point, manifold.first.gap, manifold.first.feature ^ 1)
    return Manifold(opposite(manifold.normal), manifold.points, first, second)


def whole_edge(piece: Piece, edge: int) -> Interval:
    """The interval from 0 to an edge's length, for `clip_to_edge` to clip against all of it."""
    return Interval(
        0.0, cross(normal_of(piece, edge), minus(point_of(piece, after(piece, edge)), point_of(piece, edge)))
    )


def manifold_of(a: Piece, b: Piece, gap: Gap, tolerance: float) -> Manifold:
    """The manifold of two pieces along their gap's normal. It has at least one point."""
    if b.corners == 1 and gap.source != FROM_CORNERS:
        lone = ManifoldPoint(ahead(point_of(b, 0), gap.normal, -b.radius - gap.width / 2.0), gap.width, 1)
        return Manifold(gap.normal, 1, lone, lone)
    if a.corners == 1:
        manifold = NO_MANIFOLD
    elif gap.source == FROM_EDGE_OF_A:
        manifold = clip_to_edge(a, gap.edge, whole_edge(a, gap.edge), b, tolerance)
    elif gap.source != FROM_CORNERS:
        manifold = turned_round(clip_to_edge(b, gap.edge, whole_edge(b, gap.edge), a, tolerance))
    else:
        manifold = NO_MANIFOLD
    if manifold.points > 0:
        return manifold
    corner = support_corner(a, gap.normal, -1)
    lone = ManifoldPoint(
        ahead(point_of(a, corner), gap.normal, a.radius + gap.width / 2.0), gap.width, 2 * corner
    )
    return Manifold(gap.normal, 1, lone, lone)


def clip_to_edge(a: Piece, edge: int, stretch: Interval, b: Piece, tolerance: float) -> Manifold:
    """Clip the incident edge of b to a stretch of a reference edge of a, and return that manifold."""
    origin, normal = point_of(a, edge), normal_of(a, edge)
    # The side of b that faces the edge runs against it, so `low` is the later corner of b's edge.
    low = high = support_corner(b, opposite(normal), -1)
    place = cross(normal, minus(point_of(b, low), origin))
    if place < stretch.low - tolerance:
        while place < stretch.low - tolerance and dot(normal_of(b, before(b, high)), normal) < 0.0:
            low, high = high, before(b, high)
            place = cross(normal, minus(point_of(b, high), origin))
    elif place > stretch.high + tolerance:
        while place > stretch.high + tolerance and dot(normal_of(b, low), normal) < 0.0:
            low, high = after(b, low), low
            place = cross(normal, minus(point_of(b, low), origin))
    elif min(dot(normal_of(b, low), normal), dot(normal_of(b, before(b, low)), normal)) < 0.0:
        if dot(normal_of(b, low), normal) <= dot(normal_of(b, before(b, low)), normal):
            low = after(b, high)
        else:
            high = before(b, low)

    # From here x is the distance along the edge, and y the height above it.
    start, end = _seen_from(origin, normal, point_of(b, low)), _seen_from(origin, normal, point_of(b, high))
    if start.x > stretch.high + tolerance or end.x < stretch.low - tolerance:
        return NO_MANIFOLD
    first, second = start, end
    first_feature, second_feature = 2 * low + 1, 2 * high + 1
    if start.x < stretch.low < end.x:
        first, first_feature = _on_line(start, end, stretch.low), 2 * edge
    elif end.x <= stretch.low:
        first, first_feature = end, second_feature
    if start.x < stretch.high < end.x:
        second, second_feature = _on_line(start, end, stretch.high), 2 * after(a, edge)
    elif start.x >= stretch.high:
        second, second_feature = start, 2 * low + 1
    one = _manifold_point(origin, normal, first, a.radius, b.radius, first_feature)
    other = _manifold_point(origin, normal, second, a.radius, b.radius, second_feature)
    if second.x - first.x > tolerance:
        return Manifold(normal, 2, one, other)
    return Manifold(normal, 1, one, one) if one.gap <= other.gap else Manifold(normal, 1, other, other)


def _seen_from(origin: Vec, normal: Vec, point: Vec) -> Vec:
    offset = minus(point, origin)
    return Vec(cross(normal, offset), dot(normal, offset))


def _on_line(start: Vec, end: Vec, x: float) -> Vec:
    return Vec(x, start.y + (end.y - start.y) * ((x - start.x) / (end.x - start.x)))


def _manifold_point(
    origin: Vec, normal: Vec, seen: Vec, radius_a: float, radius_b: float, feature: int
) -> ManifoldPoint:
    gap = seen.y - (radius_a + radius_b)
    return ManifoldPoint(
        ahead(ahead(origin, across(normal), seen.x), normal, radius_a + gap / 2.0), gap, feature
    )


def flattened(a: Piece, b: Piece, manifold: Manifold) -> Manifold:
    """Give two points to an edge that rests on a round surface which is nearly flat beneath it.

    On the one true point it would rock faster than a step can follow.
    """
    if manifold.points != 1 or a.radius == b.radius:
        return manifold
    if a.radius > b.radius:
        return _on_tangent(a.radius, b, manifold)
    return turned_round(_on_tangent(b.radius, a, turned_round(manifold)))


def _on_tangent(radius: float, b: Piece, manifold: Manifold) -> Manifold:
    """Rest both ends of b's facing edge on the round surface's tangent, if the sagitta is small enough."""
    if b.corners < 2:
        return manifold
    normal, deepest = manifold.normal, support_corner(b, opposite(manifold.normal), -1)
    edge = (
        deepest
        if dot(normal_of(b, deepest), normal) <= dot(normal_of(b, before(b, deepest)), normal)
        else before(b, deepest)
    )
    start, end = point_of(b, after(b, edge)), point_of(b, edge)
    if dot(minus(end, start), minus(end, start)) > 8.0 * radius * FLAT_SAGITTA * (b.inner + b.radius):
        return manifold
    origin = ahead(manifold.first.point, normal, -manifold.first.gap / 2.0)
    first = _manifold_point(
        origin, normal, _seen_from(origin, normal, start), 0.0, b.radius, 2 * after(b, edge) + 1
    )
    return Manifold(
        normal,
        2,
        first,
        _manifold_point(origin, normal, _seen_from(origin, normal, end), 0.0, b.radius, 2 * edge + 1),
    )
