"""The moves of one piece that make it overlap another, as a region to stay out of."""

from typing import NamedTuple

from pycollide._kernel.composite.spans import Span, add_crossings, add_spans, point_at
from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.cast import minkowski_difference
from pycollide._kernel.geometry.gap import gap_to_point
from pycollide._kernel.geometry.pieces import Piece, normal_of, point_of
from pycollide._kernel.math.boxes import Interval
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.vectors import Vec, cross, dot, minus


class Obstacle(NamedTuple):
    """The Minkowski difference of two pieces, as `rim`: the moves of `a` that make it overlap `b`.

    A move to the outline of `rim` leaves the two only touching.
    """

    rim: Piece
    a: Piece
    b: Piece


_SPANS = list[Span]()
_CROSSINGS = list[float]()


def obstacle_of(a: Piece, b: Piece) -> Obstacle:
    return Obstacle(minkowski_difference(a, b), a, b)


def gap_at(rim: Piece, move: Vec, tolerance: float) -> float:
    return gap_to_point(rim, move, tolerance, inf).width - rim.radius


def height_over(rim: Piece, edge: int, move: Vec) -> float:
    return dot(normal_of(rim, edge), minus(move, point_of(rim, edge)))


def blocks_move(rim: Piece, move: Vec, tolerance: float) -> bool:
    """Whether the pieces overlap by more than the tolerance after this move."""
    for edge in range(rim.corners):
        if height_over(rim, edge, move) >= rim.radius - tolerance:
            return False
    return rim.radius == 0.0 or gap_at(rim, move, tolerance) < -tolerance


def is_on_side(rim: Piece, edge: int, move: Vec, tolerance: float) -> bool:
    """Whether a move that is on the rim's outline lies on the line of this edge."""
    return rim.corners > 1 and height_over(rim, edge, move) >= rim.radius - LEEWAY * tolerance


def add_unblocked(
    rim: Piece, span: Span, within: Interval, place: float, tolerance: float, left: list[Interval]
) -> None:
    """Cut from a range of a span the stretch around `place` that the rim blocks, and append what is left."""
    low, high = within.low, within.high
    if low == high:
        return
    blocked = _blocked_stretch(rim, span, within, place, tolerance)
    # An end that is blocked by no more than rounding is kept as a single point: it may be an exact fit.
    if blocked.low >= low:
        left.append(Interval(low, blocked.low))
    elif low < place and not blocks_move(rim, point_at(span, low), tolerance):
        left.append(Interval(low, _last_free(rim, span, low, place, tolerance)))
    if blocked.high <= high:
        left.append(Interval(blocked.high, high))
    elif high > place and not blocks_move(rim, point_at(span, high), tolerance):
        left.append(Interval(_last_free(rim, span, high, place, tolerance), high))


def _blocked_stretch(rim: Piece, span: Span, within: Interval, place: float, tolerance: float) -> Interval:
    enters, leaves = -inf, inf
    if span.radius > 0.0 or rim.radius > 0.0:
        _SPANS.clear()
        _CROSSINGS.clear()
        add_spans(rim, _SPANS)
        add_crossings(span, within, _SPANS, tolerance, _CROSSINGS)
        for crossing in _CROSSINGS:
            if crossing < place:
                enters = max(enters, crossing)
            elif crossing > place:
                leaves = min(leaves, crossing)
        return Interval(enters, leaves)
    for edge in range(rim.corners):
        slope = cross(span.normal, normal_of(rim, edge))
        if slope > 0.0:
            leaves = min(leaves, -height_over(rim, edge, span.origin) / slope)
        elif slope < 0.0:
            enters = max(enters, -height_over(rim, edge, span.origin) / slope)
    return Interval(enters, leaves)


def _last_free(rim: Piece, span: Span, free: float, blocked: float, tolerance: float) -> float:
    """The last free place on the way from `free` to `blocked`.

    That is `free` itself if it is on the outline. Otherwise rounding hid a crossing, which bisection finds.
    """
    if gap_at(rim, point_at(span, free), tolerance) > tolerance:
        for _ in range(60):
            middle = (free + blocked) / 2.0
            if gap_at(rim, point_at(span, middle), tolerance) < 0.0:
                blocked = middle
            else:
                free = middle
    return free
