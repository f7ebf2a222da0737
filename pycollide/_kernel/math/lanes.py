"""Arithmetic on two floats at once."""

from pycollide._kernel.dialect import Lanes, first_lane, second_lane, where_less
from pycollide._kernel.math.vectors import Vec

NO_LANES = Lanes(0.0, 0.0)


def both_lanes(value: float) -> Lanes:
    return Lanes(value, value)


def lanes_max(a: Lanes, b: Lanes) -> Lanes:
    return where_less(a, b, b, a)


def lanes_min(a: Lanes, b: Lanes) -> Lanes:
    return where_less(b, a, b, a)


def lanes_abs(a: Lanes) -> Lanes:
    return lanes_max(a, -a)


def lanes_within(a: Lanes, limit: Lanes) -> Lanes:
    return lanes_min(lanes_max(a, -limit), limit)


def lanes_inverse(a: Lanes) -> Lanes:
    """The reciprocal of each lane, or 0 where that lane is not positive."""
    one = both_lanes(1.0)
    return where_less(NO_LANES, a, one / where_less(NO_LANES, a, a, one), NO_LANES)


def sum_of_lanes(a: Lanes) -> float:
    return first_lane(a) + second_lane(a)


def lanes_of(vector: Vec) -> Lanes:
    return Lanes(vector.x, vector.y)


def vector_of(lanes: Lanes) -> Vec:
    return Vec(first_lane(lanes), second_lane(lanes))


def swapped_lanes(a: Lanes) -> Lanes:
    return Lanes(second_lane(a), first_lane(a))


def lane_of(a: Lanes, lane: int) -> float:
    return second_lane(a) if lane else first_lane(a)


def lane_sums(a: Lanes, b: Lanes) -> Lanes:
    """The sum of the lanes of `a`, beside that of `b`."""
    return Lanes(first_lane(a), first_lane(b)) + Lanes(second_lane(a), second_lane(b))
