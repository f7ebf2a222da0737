"""Arithmetic on upright boxes, which are closed."""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, both_at_most, inf
from pycollide._kernel.math.tolerances import TOLERANCE
from pycollide._kernel.math.vectors import Vec, length_of


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Interval(NamedTuple):
    """Empty if `low` is above `high`."""

    low: float
    high: float


NOWHERE = Box(inf, inf, -inf, -inf)
EVERYWHERE = Box(-1e100, -1e100, 1e100, 1e100)


def box_at(point: Vec) -> Box:
    return Box(point.x, point.y, point.x, point.y)


def box_about(centre: Vec, half: Vec) -> Box:
    return Box(centre.x - half.x, centre.y - half.y, centre.x + half.x, centre.y + half.y)


def box_between(a: Vec, b: Vec) -> Box:
    return Box(min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y))


def is_nowhere(box: Box) -> bool:
    return box.left > box.right


def centre_of(box: Box) -> Vec:
    return Vec((box.left + box.right) / 2.0, (box.top + box.bottom) / 2.0)


def half_of(box: Box) -> Vec:
    return Vec((box.right - box.left) / 2.0, (box.bottom - box.top) / 2.0)


def longer_side(box: Box) -> float:
    return max(box.right - box.left, box.bottom - box.top)


def _least_of(box: Box) -> Lanes:
    return Lanes(box.left, box.top)


def _most_of(box: Box) -> Lanes:
    return Lanes(box.right, box.bottom)


def boxes_touch(a: Box, b: Box) -> bool:
    return both_at_most(_least_of(a), _most_of(b)) & both_at_most(_least_of(b), _most_of(a))


def encloses(outer: Box, inner: Box) -> bool:
    return both_at_most(_least_of(outer), _least_of(inner)) & both_at_most(_most_of(inner), _most_of(outer))


def box_gap(a: Box, b: Box) -> float:
    """The larger of the two axes' gaps. If it is negative, it bounds the overlap of what the boxes hold."""
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)


def box_distance(a: Box, b: Box) -> float:
    return length_of(
        Vec(max(0.0, a.left - b.right, b.left - a.right), max(0.0, a.top - b.bottom, b.top - a.bottom))
    )


def grown(box: Box, margin: float) -> Box:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def shifted(box: Box, by: Vec) -> Box:
    return Box(box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y)


def around(a: Box, b: Box) -> Box:
    return Box(min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom))


def box_sum(a: Box, b: Box) -> Box:
    """The bounds of every point of `a` plus every point of `b`."""
    return Box(a.left + b.left, a.top + b.top, a.right + b.right, a.bottom + b.bottom)


def meeting_moves(a: Box, b: Box) -> Box:
    """The Minkowski difference b - a: the moves of `a` that make it touch `b`."""
    return Box(b.left - a.right, b.top - a.bottom, b.right - a.left, b.bottom - a.top)


def tolerance_in(box: Box) -> float:
    """The gap within which things in this box touch."""
    return TOLERANCE * max(0.0, -box.left, -box.top, box.right, box.bottom)


def projection_of_box(box: Box, axis: Vec) -> Interval:
    """The interval that a box covers when it is projected on an axis."""
    from_left, from_right = box.left * axis.x, box.right * axis.x
    from_top, from_bottom = box.top * axis.y, box.bottom * axis.y
    return Interval(
        min(from_left, from_right) + min(from_top, from_bottom),
        max(from_left, from_right) + max(from_top, from_bottom),
    )


def stretch_within(box: Box, direction: Vec) -> Interval:
    """The slab test: the distances at which a ray from (0, 0) enters and leaves the box."""
    sideways = _crossing(box.left, box.right, direction.x)
    upright = _crossing(box.top, box.bottom, direction.y)
    return Interval(max(0.0, sideways.low, upright.low), min(sideways.high, upright.high))


def _crossing(low: float, high: float, speed: float) -> Interval:
    if speed > 0.0:
        return Interval(low / speed, high / speed)
    if speed < 0.0:
        return Interval(high / speed, low / speed)
    return Interval(0.0, 1e300) if low <= 0.0 <= high else Interval(1.0, -1.0)
