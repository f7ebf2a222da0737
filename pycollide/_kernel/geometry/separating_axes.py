"""The separating-axis test: the edge of one convex piece that another lies farthest outside."""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, first_lane, inf, where_less
from pycollide._kernel.geometry.pieces import (
    CORNERS,
    FEW_CORNERS,
    Piece,
    after,
    before,
    normal_of,
    point_of,
    support_corner,
)
from pycollide._kernel.math.lanes import NO_LANES, both_lanes, lanes_max, lanes_min, swapped_lanes
from pycollide._kernel.math.vectors import dot, minus, opposite


class SeparatingAxis(NamedTuple):
    """An edge of one piece, and the corner of the other that lies deepest behind it."""

    width: float
    edge: int
    corner: int


def widest_axis(a: Piece, b: Piece, least: float, tolerance: float, beyond: float) -> SeparatingAxis:
    """The edge of a that b lies farthest outside, or edge -1 if none is wider than `least`.

    Past `beyond`, it may be any edge that is wider than that.
    """
    if max(a.corners, b.corners) <= FEW_CORNERS:
        ranking = _rank_edges(a, b)
        if ranking.best < least - tolerance:
            return SeparatingAxis(least, -1, 0)
        if ranking.best - ranking.second > tolerance:
            normal = normal_of(a, ranking.edge)
            corner = support_corner(b, opposite(normal), -1)
            width = dot(normal, minus(point_of(b, corner), point_of(a, ranking.edge)))
            return SeparatingAxis(max(width, least), ranking.edge if width > least else -1, corner)
    return _walk_edges(a, b, least, tolerance, beyond)


class _Ranking(NamedTuple):
    """The two greatest widths, to within rounding, and the edge that has the greater."""

    best: float
    second: float
    edge: int


def _rank_edges(a: Piece, b: Piece) -> _Ranking:
    """Try every edge of a against every corner of b, two edges at a time and with no branch."""
    best = second = both_lanes(-inf)
    edges, best_edges, count = Lanes(0.0, 1.0), NO_LANES, both_lanes(float(a.corners))
    for edge in range(0, a.corners, 2):
        one, other = CORNERS[a.first + edge], CORNERS[a.first + min(edge + 1, a.corners - 1)]
        normal_x, normal_y = Lanes(one.normal.x, other.normal.x), Lanes(one.normal.y, other.normal.y)
        lowest = both_lanes(inf)
        for corner in range(b.corners):
            point = point_of(b, corner)
            lowest = lanes_min(lowest, normal_x * both_lanes(point.x) + normal_y * both_lanes(point.y))
        own = normal_x * Lanes(one.point.x, other.point.x) + normal_y * Lanes(one.point.y, other.point.y)
        width = where_less(edges, count, lowest - own, both_lanes(-inf))
        best_edges, second = (
            where_less(best, width, edges, best_edges),
            lanes_max(second, lanes_min(best, width)),
        )
        best, edges = lanes_max(best, width), edges + both_lanes(2.0)
    swapped = swapped_lanes(best)
    second = lanes_max(lanes_max(second, swapped_lanes(second)), lanes_min(best, swapped))
    best_edges = where_less(best, swapped, swapped_lanes(best_edges), best_edges)
    return _Ranking(first_lane(lanes_max(best, swapped)), first_lane(second), int(first_lane(best_edges)))


def _walk_edges(a: Piece, b: Piece, least: float, tolerance: float, beyond: float) -> SeparatingAxis:
    """Walk both ways from the edges that face b, until the inner discs show that no other can be wider.

    So of edges that tie, the one that faces b wins.
    """
    apart, inner_radii = minus(b.centre, a.centre), a.inner + b.inner - tolerance
    widest, facing, left = SeparatingAxis(least, -1, 0), support_corner(a, apart, -1), a.corners
    corner = -1
    first_corner = -1
    for way in range(2):
        edge = facing if way == 0 else before(a, facing)
        corner = first_corner
        while left > 0 and widest.width <= beyond:
            normal = normal_of(a, edge)
            if dot(normal, apart) - inner_radii < widest.width:
                break
            corner = support_corner(b, opposite(normal), corner)
            first_corner = corner if first_corner < 0 else first_corner
            width = dot(normal, minus(point_of(b, corner), point_of(a, edge)))
            if width > widest.width:
                widest = SeparatingAxis(width, edge, corner)
            edge, left = after(a, edge) if way == 0 else before(a, edge), left - 1
    return SeparatingAxis(widest.width, 0, 0) if widest.edge < 0 and least == -inf else widest
