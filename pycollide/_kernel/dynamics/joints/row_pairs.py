"""Two rows of one joint side by side in lanes, as the direct solve takes them."""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, first_lane, inf, second_lane
from pycollide._kernel.dynamics.bundles import WideArms, WideImpulse, wide_arms, wide_impulse
from pycollide._kernel.dynamics.constraints import Arms
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.dynamics.joints.bundles import JointRow
from pycollide._kernel.math.lanes import NO_LANES, both_lanes, lane_sums, lanes_of, vector_of
from pycollide._kernel.math.sorting import Pair


class RowPair(NamedTuple):
    """Its fields are those of a `JointRow`. A lone row gets a second whose bounds never let it push."""

    places: Pair
    slots: Pair
    direction_x: Lanes
    direction_y: Lanes
    arms: WideArms
    target: Lanes
    softness: Lanes
    low: Lanes
    high: Lanes
    impulse: WideImpulse
    mass: Lanes
    weight: Lanes
    linear_a: float
    linear_b: float
    angular: Arms
    is_unbounded: bool  # as most are, which spares them every test


class Couplings(NamedTuple):
    """A 2 x 2 block of a matrix, by its rows."""

    first: Lanes
    second: Lanes


def row_pair_of(one: JointRow, other: JointRow, is_lone: bool) -> RowPair:
    is_unbounded = max(one.low, other.low) == -inf and min(one.high, other.high) == inf
    if is_lone:
        other = one._replace(target=0.0, low=0.0, high=0.0, impulse=0.0)
    return RowPair(
        one.places,
        one.slots,
        Lanes(one.direction.x, other.direction.x),
        Lanes(one.direction.y, other.direction.y),
        wide_arms(one.arms, other.arms),
        Lanes(one.target, other.target),
        Lanes(one.softness, other.softness),
        Lanes(one.low, other.low),
        Lanes(one.high, other.high),
        wide_impulse(one.impulse, other.impulse),
        Lanes(one.mass, other.mass),
        Lanes(one.weight, other.weight),
        one.linear_a,
        one.linear_b,
        one.angular,
        is_unbounded,
    )


def lacking_speeds(pair: RowPair, velocities: list[Velocity]) -> Lanes:
    a, b = velocities[pair.places.a], velocities[pair.places.b]
    relative = lanes_of(a.linear) - lanes_of(b.linear)
    linear = pair.direction_x * both_lanes(first_lane(relative))
    linear = linear + pair.direction_y * both_lanes(second_lane(relative))
    angular = pair.arms.a * both_lanes(a.spin) - pair.arms.b * both_lanes(b.spin)
    return pair.target - pair.softness * pair.impulse.total - (linear + angular)


def apply_to_pair(pair: RowPair, velocities: list[Velocity], impulses: Lanes) -> None:
    a, b = velocities[pair.places.a], velocities[pair.places.b]
    linear = lane_sums(pair.direction_x * impulses, pair.direction_y * impulses)
    spins = lane_sums(pair.arms.a * impulses, pair.arms.b * impulses) * Lanes(pair.angular.a, pair.angular.b)
    velocities[pair.places.a] = Velocity(
        vector_of(lanes_of(a.linear) + linear * both_lanes(pair.linear_a)), a.spin + first_lane(spins)
    )
    velocities[pair.places.b] = Velocity(
        vector_of(lanes_of(b.linear) - linear * both_lanes(pair.linear_b)), b.spin - second_lane(spins)
    )


def couplings_of(pair: RowPair, other: RowPair) -> Couplings:
    """The speed along each row of one pair from a unit impulse along each row of another."""
    linear, on_a, on_b = 0.0, NO_LANES, NO_LANES
    if pair.slots.a == other.slots.a:
        linear, on_a = pair.linear_a, other.arms.a
    elif pair.slots.a == other.slots.b:
        linear, on_a = -pair.linear_a, -other.arms.b
    if pair.slots.b == other.slots.b:
        linear, on_b = linear + pair.linear_b, other.arms.b
    elif pair.slots.b == other.slots.a:
        linear, on_b = linear - pair.linear_b, -other.arms.a
    x, y = pair.direction_x * both_lanes(linear), pair.direction_y * both_lanes(linear)
    a, b = pair.arms.a * both_lanes(pair.angular.a), pair.arms.b * both_lanes(pair.angular.b)
    return Couplings(
        (both_lanes(first_lane(x)) * other.direction_x + both_lanes(first_lane(y)) * other.direction_y)
        + (both_lanes(first_lane(a)) * on_a + both_lanes(first_lane(b)) * on_b),
        (both_lanes(second_lane(x)) * other.direction_x + both_lanes(second_lane(y)) * other.direction_y)
        + (both_lanes(second_lane(a)) * on_a + both_lanes(second_lane(b)) * on_b),
    )
