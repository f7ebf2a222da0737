"""Two contact constraints side by side in lanes, and one Gauss-Seidel update of both.

The two points of a contact are solved at once, as a block. With K the inverse effective mass matrix, and b
the speeds that would be lacking with no impulse, the impulses p >= 0 must give K p >= b, with equality where
p > 0. Either both points push, or one, or none. If it is not both in both lanes, each case is
computed, and each lane takes its own. A bundle that has had no impulse yet is only looked at.
"""

from typing import NamedTuple

from pycollide._kernel.contacts.table import is_loaded
from pycollide._kernel.dialect import Lanes, both_at_most, first_lane, second_lane, where_less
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


class WideRow(NamedTuple):
    """A Jacobian row, for one point and one direction."""

    arms: WideArms
    response: Lanes  # the speed that a unit impulse gives
    mass: Lanes  # its inverse, the effective mass
    target: Lanes  # a speed


class WideImpulse(NamedTuple):
    total: Lanes
    heading: Lanes  # where it has been going, before the latest pass
    change: Lanes  # in the latest pass


class WideVelocity(NamedTuple):
    x: Lanes
    y: Lanes
    spin: Lanes


class WideMass(NamedTuple):
    inverse_mass: Lanes
    inverse_inertia: Lanes


class Block(NamedTuple):
    """K has the two points' responses on its diagonal. This has the rest of it, and its inverse."""

    coupling: Lanes
    first_mass: Lanes
    second_mass: Lanes
    coupled_mass: Lanes


class Bundle(NamedTuple):
    """The two constraints share no body that they can move."""

    a: Pair  # for each lane, a place among the solver's own bodies
    b: Pair
    points: int  # of the constraint that has more
    is_idle: bool  # neither has had an impulse yet
    normal_x: Lanes
    normal_y: Lanes
    mass_a: WideMass
    mass_b: WideMass
    friction: Lanes
    strongest: Lanes
    tangent: WideRow
    tangent_impulse: WideImpulse
    first: WideRow
    first_impulse: WideImpulse
    first_drag: Lanes  # the impulse of friction that makes up for a unit impulse at the point
    second: WideRow
    second_impulse: WideImpulse
    second_drag: Lanes
    block: Block


# Two points that push almost alike make K singular. Weakening their coupling by this share lets it be
# inverted, and changes only how fast the passes converge.
_CONDITIONING = 1e-4


def wide_arms(one: Arms, other: Arms) -> WideArms:
    return WideArms(Lanes(one.a, other.a), Lanes(one.b, other.b))


def _response(a: WideMass, b: WideMass, at: WideArms, to: WideArms) -> Lanes:
    """The speed at one point from a unit impulse at another, along one direction."""
    return a.inverse_mass + b.inverse_mass + a.inverse_inertia * at.a * to.a + b.inverse_inertia * at.b * to.b


def _row_of(arms: WideArms, response: Lanes, target: Lanes) -> WideRow:
    return WideRow(arms, response, lanes_inverse(response), target)


def wide_impulse(one: float, other: float) -> WideImpulse:
    return WideImpulse(Lanes(one, other), NO_LANES, NO_LANES)


def bundle_of(
    one: ContactConstraint, other: ContactConstraint, a: Pair, b: Pair, mass_a: WideMass, mass_b: WideMass
) -> Bundle:
    """A lone point gets a second that is coupled to nothing, and whose target never lets it push."""
    first, second = wide_arms(one.first, other.first), wide_arms(one.second, other.second)
    tangent, points = wide_arms(one.tangent, other.tangent), Lanes(float(one.points), float(other.points))
    lone, share = both_lanes(1.0), both_lanes(_CONDITIONING)
    k11 = _response(mass_a, mass_b, first, first)
    k22 = where_less(lone, points, _response(mass_a, mass_b, second, second), lone)
    k12 = where_less(lone, points, _response(mass_a, mass_b, first, second), NO_LANES)
    k12 = where_less(share * k11 * k22, k11 * k22 - k12 * k12, k12, k12 * (lone - share))
    second_target = where_less(lone, points, Lanes(one.targets.y, other.targets.y), both_lanes(-UNLIMITED))
    inverse = lanes_inverse(k11 * k22 - k12 * k12)
    sliding = _row_of(
        tangent, _response(mass_a, mass_b, tangent, tangent), Lanes(one.surface_speed, other.surface_speed)
    )
    # A normal impulse makes the bodies slide only by turning them.
    drag_a, drag_b = (
        mass_a.inverse_inertia * tangent.a * sliding.mass,
        mass_b.inverse_inertia * tangent.b * sliding.mass,
    )
    return Bundle(
        a,
        b,
        max(one.points, other.points),
        not (is_loaded(one.impulses) or is_loaded(other.impulses)),
        Lanes(one.normal.x, other.normal.x),
        Lanes(one.normal.y, other.normal.y),
        mass_a,
        mass_b,
        Lanes(one.friction, other.friction),
        Lanes(one.strongest, other.strongest),
        sliding,
        wide_impulse(one.impulses.tangent, other.impulses.tangent),
        _row_of(first, k11, Lanes(one.targets.x, other.targets.x)),
        wide_impulse(one.impulses.first, other.impulses.first),
        -(drag_a * first.a + drag_b * first.b),
        _row_of(second, k22, second_target),
        wide_impulse(one.impulses.second, other.impulses.second),
        -(drag_a * second.a + drag_b * second.b),
        Block(k12, k22 * inverse, k11 * inverse, -k12 * inverse),
    )


def gathered(velocities: list[Velocity], places: Pair) -> WideVelocity:
    one, other = velocities[places.a], velocities[places.b]
    return WideVelocity(
        Lanes(one.linear.x, other.linear.x), Lanes(one.linear.y, other.linear.y), Lanes(one.spin, other.spin)
    )


def scatter(velocities: list[Velocity], places: Pair, wide: WideVelocity) -> None:
    velocities[places.a] = Velocity(Vec(first_lane(wide.x), first_lane(wide.y)), first_lane(wide.spin))
    velocities[places.b] = Velocity(Vec(second_lane(wide.x), second_lane(wide.y)), second_lane(wide.spin))


def pushed_by(velocity: WideVelocity, mass: WideMass, x: Lanes, y: Lanes, angular: Lanes) -> WideVelocity:
    return WideVelocity(
        velocity.x + x * mass.inverse_mass,
        velocity.y + y * mass.inverse_mass,
        velocity.spin + angular * mass.inverse_inertia,
    )


def warm_start(bundles: list[Bundle], velocities: list[Velocity]) -> None:
    """Apply the impulses that the bundles begin with."""
    for bundle in bundles:
        if bundle.is_idle:
            continue
        one, other = bundle.first_impulse.total, bundle.second_impulse.total
        tangent = bundle.tangent_impulse.total
        x = bundle.normal_x * (one + other) - bundle.normal_y * tangent
        y = bundle.normal_y * (one + other) + bundle.normal_x * tangent
        on_a = one * bundle.first.arms.a + other * bundle.second.arms.a + tangent * bundle.tangent.arms.a
        on_b = one * bundle.first.arms.b + other * bundle.second.arms.b + tangent * bundle.tangent.arms.b
        scatter(velocities, bundle.a, pushed_by(gathered(velocities, bundle.a), bundle.mass_a, -x, -y, -on_a))
        scatter(velocities, bundle.b, pushed_by(gathered(velocities, bundle.b), bundle.mass_b, x, y, on_b))


def pressed_on(impulse: WideImpulse, share: Lanes) -> WideImpulse:
    """The conjugate-gradient step: go on by a share of the heading, as the velocities already have."""
    more = share * impulse.heading
    return WideImpulse(impulse.total + more, more + impulse.change, NO_LANES)


def changed_to(impulse: WideImpulse, total: Lanes) -> WideImpulse:
    return WideImpulse(total, impulse.heading, total - impulse.total)


def _lack_of(row: WideRow, linear: Lanes, spin_a: Lanes, spin_b: Lanes) -> Lanes:
    """The speed that a row lacks. `linear` is that of the bodies' centres along it."""
    return row.target - (linear + (spin_b * row.arms.b - spin_a * row.arms.a))


def relax(bundles: list[Bundle], first: int, velocities: list[Velocity], share: Lanes) -> float:
    """One pass from a bundle on. Returns the sum of the squared speeds that it changed."""
    residual = NO_LANES
    for index in range(first, len(bundles)):
        a, b = gathered(velocities, bundles[index].a), gathered(velocities, bundles[index].b)
        parting = (b.x - a.x) * bundles[index].normal_x + (b.y - a.y) * bundles[index].normal_y
        lack = _lack_of(bundles[index].first, parting, a.spin, b.spin)
        if bundles[index].is_idle:
            most = lanes_max(lack, _lack_of(bundles[index].second, parting, a.spin, b.spin))
            if both_at_most(most, NO_LANES):
                continue
            bundles[index] = bundles[index]._replace(is_idle=False)
        if bundles[index].points == 1:
            push = _relax_point(bundles, index, lack, share)
        else:
            other_lack = _lack_of(bundles[index].second, parting, a.spin, b.spin)
            push = _relax_block(bundles, index, lack, other_lack, share)
        bundle = bundles[index]
        # Coulomb friction, within the limit that the new normal impulses give.
        sliding = (b.y - a.y) * bundle.normal_x - (b.x - a.x) * bundle.normal_y
        tangent = pressed_on(bundle.tangent_impulse, share)
        wanted = tangent.total + _lack_of(bundle.tangent, sliding, a.spin, b.spin) * bundle.tangent.mass
        tangent = changed_to(tangent, lanes_within(wanted + push.drag, bundle.friction * push.total))
        x = bundle.normal_x * push.change - bundle.normal_y * tangent.change
        y = bundle.normal_y * push.change + bundle.normal_x * tangent.change
        on_a = push.angular.a + tangent.change * bundle.tangent.arms.a
        on_b = push.angular.b + tangent.change * bundle.tangent.arms.b
        aside = tangent.change * bundle.tangent.response
        residual = residual + (push.speed * push.speed + aside * aside)
        bundles[index] = bundles[index]._replace(tangent_impulse=tangent)
        scatter(velocities, bundle.a, pushed_by(a, bundle.mass_a, -x, -y, -on_a))
        scatter(velocities, bundle.b, pushed_by(b, bundle.mass_b, x, y, on_b))
    return sum_of_lanes(residual)


class _Push(NamedTuple):
    """What an update did along the normal, at both points together."""

    total: Lanes
    change: Lanes
    angular: WideArms  # the moment of the change about each body's centre
    drag: Lanes  # the friction that makes up for the change
    speed: Lanes  # about how much it changed the speed of parting


def _relax_point(bundles: list[Bundle], index: int, lack: Lanes, share: Lanes) -> _Push:
    row, one = bundles[index].first, pressed_on(bundles[index].first_impulse, share)
    one = changed_to(
        one, lanes_min(lanes_max(one.total + lack * row.mass, NO_LANES), bundles[index].strongest)
    )
    bundles[index] = bundles[index]._replace(first_impulse=one)
    angular = WideArms(one.change * row.arms.a, one.change * row.arms.b)
    return _Push(
        one.total, one.change, angular, one.change * bundles[index].first_drag, one.change * row.response
    )


def _relax_block(bundles: list[Bundle], index: int, lack: Lanes, other_lack: Lanes, share: Lanes) -> _Push:
    bundle = bundles[index]
    first, second, block = bundle.first, bundle.second, bundle.block
    one, other = pressed_on(bundle.first_impulse, share), pressed_on(bundle.second_impulse, share)
    new_one = one.total + (block.first_mass * lack + block.coupled_mass * other_lack)
    new_other = other.total + (block.second_mass * other_lack + block.coupled_mass * lack)
    least = lanes_min(new_one, new_other)
    if not both_at_most(NO_LANES, least):
        only_one = lanes_max(one.total + (lack + block.coupling * other.total) * first.mass, NO_LANES)
        only_other = lanes_max(
            other.total + (other_lack + block.coupling * one.total) * second.mass, NO_LANES
        )
        only_one = where_less(new_other, NO_LANES, only_one, NO_LANES)
        only_other = where_less(NO_LANES, only_one, NO_LANES, only_other)
        new_one = where_less(least, NO_LANES, only_one, new_one)
        new_other = where_less(least, NO_LANES, only_other, new_other)
    one = changed_to(one, lanes_min(new_one, bundle.strongest))
    other = changed_to(other, lanes_min(new_other, bundle.strongest))
    bundles[index] = bundles[index]._replace(first_impulse=one, second_impulse=other)
    angular = WideArms(
        one.change * first.arms.a + other.change * second.arms.a,
        one.change * first.arms.b + other.change * second.arms.b,
    )
    speed = (lanes_abs(one.change) + lanes_abs(other.change)) * first.response
    drag = one.change * bundle.first_drag + other.change * bundle.second_drag
    return _Push(one.total + other.total, one.change + other.change, angular, drag, speed)


class RollingBundle(NamedTuple):
    """A bundle's rolling resistance: a torque against the bodies' turning on each other."""

    bundle: int
    limit: Lanes  # for each unit of normal impulse
    impulse: Lanes
    heading: Lanes
    change: Lanes


def turn_bodies(bundle: Bundle, velocities: list[Velocity], impulse: Lanes) -> None:
    a, b = gathered(velocities, bundle.a), gathered(velocities, bundle.b)
    scatter(velocities, bundle.a, pushed_by(a, bundle.mass_a, NO_LANES, NO_LANES, -impulse))
    scatter(velocities, bundle.b, pushed_by(b, bundle.mass_b, NO_LANES, NO_LANES, impulse))


def relax_rolling(
    rolling: list[RollingBundle], bundles: list[Bundle], velocities: list[Velocity], share: Lanes
) -> float:
    """One pass over the rolling resistances, as `relax` is over the contacts."""
    residual = NO_LANES
    for index in range(len(rolling)):
        each = rolling[index]
        bundle, more = bundles[each.bundle], share * each.heading
        response, held = bundle.mass_a.inverse_inertia + bundle.mass_b.inverse_inertia, each.impulse + more
        turning = gathered(velocities, bundle.b).spin - gathered(velocities, bundle.a).spin
        limit = each.limit * (bundle.first_impulse.total + bundle.second_impulse.total)
        impulse = lanes_within(held - turning * lanes_inverse(response), limit)
        turn_bodies(bundle, velocities, impulse - held)
        rolling[index] = RollingBundle(each.bundle, each.limit, impulse, more + each.change, impulse - held)
        speed = (impulse - held) * response * each.limit
        residual = residual + speed * speed
    return sum_of_lanes(residual)
