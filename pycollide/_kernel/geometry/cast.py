"""How far a convex piece goes in a straight line before it touches another."""

from typing import NamedTuple

from pycollide._kernel.dialect import inf, sqrt
from pycollide._kernel.geometry.gap import gap_to_point
from pycollide._kernel.geometry.pieces import CORNERS, Corner, Piece, after, before, normal_of, point_of
from pycollide._kernel.math.trigonometry import pseudo_angle_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    cross,
    dot,
    minus,
    opposite,
    unit,
)


class Cast(NamedTuple):
    travel: float  # infinite for a miss
    normal: Vec  # out of what was hit


MISS = Cast(inf, ZERO)

# Where the pseudo-angle falls by this much from one edge to the next, it has wrapped round. A smaller fall is
# rounding.
_WRAP = 0.5


def minkowski_difference(a: Piece, b: Piece) -> Piece:
    """The Minkowski difference b - a: the moves of `a` that make the two meet."""
    first = len(CORNERS)
    # Merge both loops' edges by direction. A lone point has none.
    left_a, left_b = a.corners if a.corners > 1 else 0, b.corners if b.corners > 1 else 0
    i = _first_edge(a, -1.0) if left_a > 0 and left_b > 0 else 0
    j = _first_edge(b, 1.0) if left_a > 0 and left_b > 0 else 0
    if left_a + left_b == 0:
        CORNERS.append(Corner(minus(point_of(b, 0), point_of(a, 0)), ZERO))
    while left_a + left_b > 0:
        point, back = minus(point_of(b, j), point_of(a, i)), opposite(normal_of(a, i))
        angle_a = pseudo_angle_of(back) if left_a > 0 else inf
        angle_b = pseudo_angle_of(normal_of(b, j)) if left_b > 0 else inf
        takes_b = left_b > 0 and not angle_a < angle_b
        CORNERS.append(Corner(point, normal_of(b, j) if takes_b else back))
        if takes_b:
            j, left_b = after(b, j), left_b - 1
        if not takes_b or (left_a > 0 and angle_a == angle_b):
            i, left_a = after(a, i), left_a - 1
    return Piece(
        first, len(CORNERS) - first, a.radius + b.radius, minus(b.centre, a.centre), a.inner + b.inner
    )


def _edge_pseudo_angle(piece: Piece, edge: int, sign: float) -> float:
    normal = normal_of(piece, edge)
    return pseudo_angle_of(normal if sign > 0.0 else opposite(normal))


def _first_edge(piece: Piece, sign: float) -> int:
    """The edge at which the normals' pseudo-angles wrap round. A negative `sign` reverses the normals."""
    first, least = 0, inf
    for edge in range(piece.corners):
        angle = _edge_pseudo_angle(piece, edge, sign)
        if angle < least:
            first, least = edge, angle
    # Rounding can swap or tie two edges that are all but parallel.
    for _ in range(piece.corners):
        if (
            _edge_pseudo_angle(piece, before(piece, first), sign) - _edge_pseudo_angle(piece, first, sign)
            > _WRAP
        ):
            break
        first = before(piece, first)
    return first


def cast_point(piece: Piece, origin: Vec, direction: Vec, length: float, tolerance: float) -> Cast:
    """Cast a ray with a unit direction at a piece. At a Minkowski difference, that is a shape cast."""
    reach = piece.radius + tolerance
    start = gap_to_point(piece, origin, tolerance, reach)
    if start.width <= reach:
        return Cast(0.0, start.normal)
    hit = _entry(piece, origin, direction, tolerance)
    if hit.travel <= length:
        return hit
    # At a shallow angle the end of the path can touch although the crossing is well beyond it.
    if (
        hit.travel < inf
        and gap_to_point(piece, ahead(origin, direction, length), tolerance, reach).width <= reach
    ):
        return Cast(length, hit.normal)
    return MISS


def exit_distance(piece: Piece, origin: Vec, direction: Vec, far: float, tolerance: float) -> float:
    """Where a ray leaves a piece, which is where one that comes back from `far` enters. -inf if it misses."""
    return far - cast_point(piece, ahead(origin, direction, far), opposite(direction), far, tolerance).travel


def _entry(piece: Piece, origin: Vec, direction: Vec, tolerance: float) -> Cast:
    """Where a ray from outside meets the piece's sides or rounded corners."""
    side, corner, steepest, radius = MISS, MISS, 0.0, piece.radius
    start, normal = minus(point_of(piece, piece.corners - 1), origin), normal_of(piece, piece.corners - 1)
    for index in range(piece.corners):
        end, slope = minus(point_of(piece, index), origin), dot(normal, direction)
        if slope < 0.0:
            travel = (dot(normal, start) + radius) / slope
            hit = ahead(ZERO, direction, travel)
            if (
                0.0 <= travel <= side.travel + tolerance
                and (slope < steepest or travel < side.travel - tolerance)
                and cross(normal, minus(hit, start)) >= -tolerance
                and cross(normal, minus(hit, end)) <= tolerance
            ):
                side, steepest = Cast(travel, normal), slope
        aside = cross(direction, end)
        if abs(aside) <= radius + tolerance:
            # The square root would blow up the rounding of a path that only grazes.
            short = sqrt((radius - aside) * (radius + aside)) if abs(aside) < radius - tolerance else 0.0
            travel = dot(direction, end) - short
            if 0.0 <= travel < corner.travel:
                out = Vec(
                    aside * direction.y - short * direction.x, -aside * direction.x - short * direction.y
                )
                corner = Cast(travel, unit(out) if radius > tolerance else opposite(direction))
        start, normal = end, normal_of(piece, index)
    return side if side.travel <= corner.travel + tolerance else corner
