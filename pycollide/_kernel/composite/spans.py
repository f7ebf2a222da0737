"""The straight and round stretches of a piece's outline, and where they cross."""

from typing import NamedTuple

from pycollide._kernel.dialect import sqrt
from pycollide._kernel.geometry.pieces import Piece, normal_of, point_of
from pycollide._kernel.math.boxes import Interval
from pycollide._kernel.math.trigonometry import PI, TAU, angle_of, arccosine, rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    cross,
    divided,
    dot,
    length_of,
    minus,
    turned,
    turned_back,
)


class Span(NamedTuple):
    """A stretch of outline, traced by a place from 0 to `extent`.

    With no radius it is a line from `origin`, and a place is a length. Otherwise it is an arc of at most half
    a turn about `origin`, and a place is an angle.
    """

    origin: Vec
    normal: Vec  # at its start
    radius: float
    extent: float


class _Intersections(NamedTuple):
    found: int
    first: float
    second: float


_NO_INTERSECTIONS = _Intersections(0, 0.0, 0.0)

# Crossings this share past the end of a span still count, so that none slips between two spans.
_OVERRUN = 1e-7


def normal_at(span: Span, place: float) -> Vec:
    return turned(span.normal, rotation_of(place)) if span.radius > 0.0 else span.normal


def point_at(span: Span, place: float) -> Vec:
    if span.radius > 0.0:
        return ahead(span.origin, normal_at(span, place), span.radius)
    return ahead(span.origin, across(span.normal), place)


def _wrapped(angle: float) -> float:
    """The same angle between -pi / 2 and 3 pi / 2, so that no arc comes near the jump."""
    return angle + TAU if angle < -PI / 2.0 else angle - TAU if angle > 1.5 * PI else angle


def _place_of(span: Span, point: Vec) -> float:
    """The place of the nearest point on the whole line or circle."""
    seen = turned_back(minus(point, span.origin), span.normal)
    return _wrapped(angle_of(seen)) if span.radius > 0.0 else seen.y


def nearest_place(span: Span, within: Interval) -> float:
    """The place whose point is nearest to (0, 0)."""
    place = _place_of(span, ZERO)
    if within.low <= place <= within.high:
        return place
    if span.radius > 0.0:
        low_is_nearer = rotation_of(place - within.low).x >= rotation_of(place - within.high).x
        return within.low if low_is_nearer else within.high
    return within.low if place < within.low else within.high


def add_spans(piece: Piece, spans: list[Span]) -> None:
    radius = piece.radius
    if piece.corners == 1:
        spans.append(Span(point_of(piece, 0), Vec(0.0, -1.0), radius, PI if radius > 0.0 else 0.0))
        if radius > 0.0:
            spans.append(Span(point_of(piece, 0), Vec(0.0, 1.0), radius, PI))
        return
    start, normal = point_of(piece, piece.corners - 1), normal_of(piece, piece.corners - 1)
    for corner in range(piece.corners):
        end, following = point_of(piece, corner), normal_of(piece, corner)
        spans.append(
            Span(ahead(start, normal, radius), normal, 0.0, max(0.0, cross(normal, minus(end, start))))
        )
        if radius > 0.0:
            turn = _wrapped(angle_of(turned_back(following, normal)))
            if turn > 0.0:
                spans.append(Span(end, normal, radius, turn))
        start, normal = end, following


def add_crossings(
    span: Span, within: Interval, others: list[Span], tolerance: float, places: list[float]
) -> None:
    """Append the places, in no order, where a span crosses or grazes the others."""
    middle = point_at(span, (within.low + within.high) / 2.0)
    reach = (within.high - within.low) / 2.0 * (span.radius if span.radius > 0.0 else 1.0) + tolerance
    for other in others:
        # Most of the others are plainly out of reach.
        seen, met = turned_back(minus(middle, other.origin), other.normal), _NO_INTERSECTIONS
        if other.radius > 0.0:
            if dot(seen, seen) <= (reach + other.radius) * (reach + other.radius) * (1.0 + _OVERRUN):
                met = _meets_circle(span, other, tolerance)
        elif abs(seen.x) <= reach and -reach <= seen.y <= other.extent + reach:
            met = _meets_line(span, other, tolerance)
        overrun = _OVERRUN * other.extent + tolerance / (other.radius if other.radius > 0.0 else 1.0)
        for index in range(met.found):
            place = met.first if index == 0 else met.second
            if (
                within.low <= place <= within.high
                and -overrun <= _place_of(other, point_at(span, place)) <= other.extent + overrun
            ):
                places.append(place)


def _meets_line(span: Span, line: Span, tolerance: float) -> _Intersections:
    height = dot(line.normal, minus(line.origin, span.origin))
    if span.radius > 0.0:
        return _reaches(span, line.normal, height, tolerance)
    slope = cross(span.normal, line.normal)
    return _Intersections(1, height / slope, 0.0) if abs(slope) > 1e-30 else _NO_INTERSECTIONS


def _meets_circle(span: Span, arc: Span, tolerance: float) -> _Intersections:
    offset = minus(arc.origin, span.origin)
    if span.radius == 0.0:
        seen = turned_back(offset, span.normal)
        if abs(seen.x) > arc.radius + tolerance:
            return _NO_INTERSECTIONS
        half = sqrt(max(0.0, (arc.radius - seen.x) * (arc.radius + seen.x)))
        return _Intersections(2, seen.y - half, seen.y + half)
    apart = length_of(offset)
    if apart <= tolerance:
        return _NO_INTERSECTIONS
    height = (span.radius * span.radius + (apart - arc.radius) * (apart + arc.radius)) / (2.0 * apart)
    return _reaches(span, divided(offset, apart), height, tolerance)


def _reaches(arc: Span, direction: Vec, height: float, tolerance: float) -> _Intersections:
    """Where an arc's circle is some height from its centre along a unit direction."""
    if abs(height) > arc.radius + tolerance:
        return _NO_INTERSECTIONS
    middle, half = angle_of(turned_back(direction, arc.normal)), arccosine(height / arc.radius)
    return _Intersections(2, _wrapped(middle - half), _wrapped(middle + half))
