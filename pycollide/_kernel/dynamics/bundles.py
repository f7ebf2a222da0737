"""Two contact constraints side by side in lanes, and one Gauss-Seidel update of both.

The two points of a contact are solved at once, as a block. With K the inverse effective mass matrix, and b
the speeds that would be lacking with no impulse, the impulses p >= 0 must give K p >= b, with equality where
p > 0. Either both points push, or one, or none: each case is computed, and the right one is chosen with no
branch.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, first_lane, second_lane, where_less
from pycollide._kernel.dynamics.constraints import UNLIMITED, Arms, ContactConstraint
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.math.lanes import (
    NO_LANES,
    both_lanes,
    lanes_abs,
    lanes_inverse,
    lanes_max,
    lanes_min,
    lanes_within,
    sum_of_lanes,
)
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import Vec


class WideArms(NamedTuple):
    a: Lanes
    b: Lanes


class WideImpulses(NamedTuple):
    first: Lanes
    second: Lanes
    tangent: Lanes


class WideVelocity(NamedTuple):
    x: Lanes
    y: Lanes
    spin: Lanes


class WideMass(NamedTuple):
    inverse_mass: Lanes
    inverse_inertia: Lanes


class Block(NamedTuple):
    """K, and the inverses that solving with it needs."""

    first: Lanes
    second: Lanes
    coupling: Lanes
    first_mass: Lanes
    second_mass: Lanes
    inverse_determinant: Lanes


class Bundle(NamedTuple):
    """The two constraints share no body that they can move."""

    a: Pair  # for each lane, a place among the solver's own bodies
    b: Pair
    normal_x: Lanes
    normal_y: Lanes
    mass_a: WideMass
    mass_b: WideMass
    first: WideArms
    second: WideArms
    tangent: WideArms
    block: Block
    tangent_response: Lanes  # the speed of sliding that a unit impulse gives
    tangent_mass: Lanes
    friction: Lanes
    strongest: Lanes
    targets: WideImpulses  # speeds
    impulses: WideImpulses
    heading: WideImpulses  # where the impulses have been going, before the latest pass
    change: WideImpulses  # in the latest pass


NO_WIDE_IMPULSES = WideImpulses(NO_LANES, NO_LANES, NO_LANES)

# Two points that push almost alike make K singular. Weakening their coupling by this share lets it be
# inverted, and changes only how fast the passes converge.
_CONDITIONING = 1e-4


def _wide_arms(one: Arms, other: Arms) -> WideArms:
    return WideArms(Lanes(one.a, other.a), Lanes(one.b, other.b))


def _response(a: WideMass, b: WideMass, at: WideArms, to: WideArms) -> Lanes:
    """The speed at one point from a unit impulse at another, along one direction."""
    return a.inverse_mass + b.inverse_mass + a.inverse_inertia * at.a * to.a + b.inverse_inertia * at.b * to.b


def _block_of(a: WideMass, b: WideMass, first: WideArms, second: WideArms, points: Lanes) -> Block:
    """A lone point gets a second that is coupled to nothing, and whose target never lets it push."""
    one = both_lanes(1.0)
    k11, k22 = _response(a, b, first, first), where_less(one, points, _response(a, b, second, second), one)
    k12, share = where_less(one, points, _response(a, b, first, second), NO_LANES), both_lanes(_CONDITIONING)
    k12 = where_less(share * k11 * k22, k11 * k22 - k12 * k12, k12, k12 * (one - share))
    inverse_determinant = lanes_inverse(k11 * k22 - k12 * k12)
    return Block(k11, k22, k12, lanes_inverse(k11), lanes_inverse(k22), inverse_determinant)


def bundle_of(
    one: ContactConstraint, other: ContactConstraint, a: Pair, b: Pair, mass_a: WideMass, mass_b: WideMass
) -> Bundle:
    first, second = _wide_arms(one.first, other.first), _wide_arms(one.second, other.second)
    tangent, points = _wide_arms(one.tangent, other.tangent), Lanes(float(one.points), float(other.points))
    response = _response(mass_a, mass_b, tangent, tangent)
    second_target = where_less(
        both_lanes(1.0), points, Lanes(one.targets.y, other.targets.y), both_lanes(-UNLIMITED)
    )
    return Bundle(
        a,
        b,
        Lanes(one.normal.x, other.normal.x),
        Lanes(one.normal.y, other.normal.y),
        mass_a,
        mass_b,
        first,
        second,
        tangent,
        _block_of(mass_a, mass_b, first, second, points),
        response,
        lanes_inverse(response),
        Lanes(one.friction, other.friction),
        Lanes(one.strongest, other.strongest),
        WideImpulses(
            Lanes(one.targets.x, other.targets.x),
            second_target,
            Lanes(one.surface_speed, other.surface_speed),
        ),
        WideImpulses(
            Lanes(one.impulses.first, other.impulses.first),
            Lanes(one.impulses.second, other.impulses.second),
            Lanes(one.impulses.tangent, other.impulses.tangent),
        ),
        NO_WIDE_IMPULSES,
        NO_WIDE_IMPULSES,
    )


def gathered(velocities: list[Velocity], places: Pair) -> WideVelocity:
    one, other = velocities[places.a], velocities[places.b]
    return WideVelocity(
        Lanes(one.linear.x, other.linear.x), Lanes(one.linear.y, other.linear.y), Lanes(one.spin, other.spin)
    )


def scatter(velocities: list[Velocity], places: Pair, wide: WideVelocity) -> None:
    velocities[places.a] = Velocity(Vec(first_lane(wide.x), first_lane(wide.y)), first_lane(wide.spin))
    velocities[places.b] = Velocity(Vec(second_lane(wide.x), second_lane(wide.y)), second_lane(wide.spin))


def _pushed_by(velocity: WideVelocity, mass: WideMass, x: Lanes, y: Lanes, angular: Lanes) -> WideVelocity:
    return WideVelocity(
        velocity.x + x * mass.inverse_mass,
        velocity.y + y * mass.inverse_mass,
        velocity.spin + angular * mass.inverse_inertia,
    )


def warm_start(bundles: list[Bundle], velocities: list[Velocity]) -> None:
    """Apply the impulses that the bundles begin with."""
    for bundle in bundles:
        held = bundle.impulses
        along = held.first + held.second
        x = bundle.normal_x * along - bundle.normal_y * held.tangent
        y = bundle.normal_y * along + bundle.normal_x * held.tangent
        on_a = held.first * bundle.first.a + held.second * bundle.second.a + held.tangent * bundle.tangent.a
        on_b = held.first * bundle.first.b + held.second * bundle.second.b + held.tangent * bundle.tangent.b
        scatter(
            velocities, bundle.a, _pushed_by(gathered(velocities, bundle.a), bundle.mass_a, -x, -y, -on_a)
        )
        scatter(velocities, bundle.b, _pushed_by(gathered(velocities, bundle.b), bundle.mass_b, x, y, on_b))


def relax(bundles: list[Bundle], first: int, velocities: list[Velocity], share: Lanes) -> float:
    """One pass from a bundle on. Returns the sum of the squared speeds that it changed.

    Each first takes its impulses on by a share of their heading, which the velocities already have.
    """
    residual = NO_LANES
    for index in range(first, len(bundles)):
        heading, change, held = bundles[index].heading, bundles[index].change, bundles[index].impulses
        more = WideImpulses(share * heading.first, share * heading.second, share * heading.tangent)
        held = WideImpulses(held.first + more.first, held.second + more.second, held.tangent + more.tangent)
        bundles[index] = bundles[index]._replace(
            heading=WideImpulses(
                more.first + change.first, more.second + change.second, more.tangent + change.tangent
            )
        )

        bundle = bundles[index]
        a, b = gathered(velocities, bundle.a), gathered(velocities, bundle.b)
        relative_x, relative_y, block = b.x - a.x, b.y - a.y, bundle.block
        parting = relative_x * bundle.normal_x + relative_y * bundle.normal_y
        x = bundle.targets.first + block.first * held.first + block.coupling * held.second
        y = bundle.targets.second + block.second * held.second + block.coupling * held.first
        x = x - (parting + (b.spin * bundle.first.b - a.spin * bundle.first.a))
        y = y - (parting + (b.spin * bundle.second.b - a.spin * bundle.second.a))
        one = (block.second * x - block.coupling * y) * block.inverse_determinant
        other = (block.first * y - block.coupling * x) * block.inverse_determinant
        only_one = where_less(other, NO_LANES, lanes_max(x * block.first_mass, NO_LANES), NO_LANES)
        only_other = where_less(NO_LANES, only_one, NO_LANES, lanes_max(y * block.second_mass, NO_LANES))
        least = lanes_min(one, other)
        one, other = (
            where_less(least, NO_LANES, only_one, one),
            where_less(least, NO_LANES, only_other, other),
        )
        one, other = lanes_min(one, bundle.strongest), lanes_min(other, bundle.strongest)
        first_change, second_change = one - held.first, other - held.second
        spin_a = (
            a.spin
            - (first_change * bundle.first.a + second_change * bundle.second.a)
            * bundle.mass_a.inverse_inertia
        )
        spin_b = (
            b.spin
            + (first_change * bundle.first.b + second_change * bundle.second.b)
            * bundle.mass_b.inverse_inertia
        )

        # Coulomb friction, within the limit that the new normal impulses give.
        sliding = relative_y * bundle.normal_x - relative_x * bundle.normal_y
        sliding = sliding + (spin_b * bundle.tangent.b - spin_a * bundle.tangent.a)
        tangent = held.tangent + (bundle.targets.tangent - sliding) * bundle.tangent_mass
        tangent = lanes_within(tangent, bundle.friction * (one + other))
        tangent_change, along = tangent - held.tangent, first_change + second_change

        x = bundle.normal_x * along - bundle.normal_y * tangent_change
        y = bundle.normal_y * along + bundle.normal_x * tangent_change
        a = WideVelocity(
            a.x - x * bundle.mass_a.inverse_mass,
            a.y - y * bundle.mass_a.inverse_mass,
            spin_a - tangent_change * bundle.tangent.a * bundle.mass_a.inverse_inertia,
        )
        b = _pushed_by(WideVelocity(b.x, b.y, spin_b), bundle.mass_b, x, y, tangent_change * bundle.tangent.b)
        along = (lanes_abs(first_change) + lanes_abs(second_change)) * block.first
        aside = tangent_change * bundle.tangent_response
        residual = residual + (along * along + aside * aside)
        bundles[index] = bundles[index]._replace(
            impulses=WideImpulses(one, other, tangent),
            change=WideImpulses(first_change, second_change, tangent_change),
        )
        scatter(velocities, bundle.a, a)
        scatter(velocities, bundle.b, b)
    return sum_of_lanes(residual)


class RollingBundle(NamedTuple):
    """A bundle's rolling resistance: a torque against the bodies' turning on each other."""

    bundle: int
    limit: Lanes  # for each unit of normal impulse
    impulse: Lanes
    heading: Lanes
    change: Lanes


def turn_bodies(bundle: Bundle, velocities: list[Velocity], impulse: Lanes) -> None:
    a, b = gathered(velocities, bundle.a), gathered(velocities, bundle.b)
    scatter(velocities, bundle.a, _pushed_by(a, bundle.mass_a, NO_LANES, NO_LANES, -impulse))
    scatter(velocities, bundle.b, _pushed_by(b, bundle.mass_b, NO_LANES, NO_LANES, impulse))


def relax_rolling(
    rolling: list[RollingBundle], bundles: list[Bundle], velocities: list[Velocity], share: Lanes
) -> float:
    """As `relax`."""
    residual = NO_LANES
    for index in range(len(rolling)):
        each = rolling[index]
        bundle, more = bundles[each.bundle], share * each.heading
        response, held = bundle.mass_a.inverse_inertia + bundle.mass_b.inverse_inertia, each.impulse + more
        turning = gathered(velocities, bundle.b).spin - gathered(velocities, bundle.a).spin
        limit = each.limit * (bundle.impulses.first + bundle.impulses.second)
        impulse = lanes_within(held - turning * lanes_inverse(response), limit)
        turn_bodies(bundle, velocities, impulse - held)
        rolling[index] = RollingBundle(each.bundle, each.limit, impulse, more + each.change, impulse - held)
        speed = (impulse - held) * response * each.limit
        residual = residual + speed * speed
    return sum_of_lanes(residual)
