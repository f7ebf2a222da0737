"""Prepares contact constraints: what the solver needs to know of each contact in one island or one hit."""

from typing import NamedTuple

from pycollide._kernel.bodies.traits import DYNAMIC
from pycollide._kernel.contacts.pair_rules import PairRule
from pycollide._kernel.contacts.table import ContactRecord, Impulses, is_loaded, scaled_impulses
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.context import GROUND, STILL_BODY, StepContext, Velocity, velocity_at
from pycollide._kernel.geometry.manifold import ManifoldPoint, narrowest
from pycollide._kernel.math.affine import greatest_stretch
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import LINEAR_SLOP, SLOWEST_BOUNCE, STILL_SHARE_OF_FALL, STRONGEST_PUSH
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    cross,
    dot,
    is_zero,
    largest_part,
    length_of,
    minus,
    opposite,
    scaled,
    unit,
)


class Arms(NamedTuple):
    """The angular part of a Jacobian row: how each body's spin moves one point along one direction."""

    a: float
    b: float


class ContactConstraint(NamedTuple):
    a: int  # slots: a dynamic body, and a wall or a dynamic body with a higher id
    b: int
    points: int
    tier: int
    normal: Vec
    first: Arms
    second: Arms
    tangent: Arms
    friction: float
    rolling: float  # the most angular impulse for each unit of normal impulse
    targets: Vec  # the least speed of parting at each point
    strongest: float  # the most impulse at each point
    surface_speed: float  # the speed of sliding that friction aims for
    impulses: Impulses


class ContactSource(NamedTuple):
    """What goes into a constraint's targets, and where its result goes."""

    rows: Pair
    pair: int  # places in the contact table, or -1
    contact: int
    gaps: Vec
    closing: Vec  # the speed at each point as they meet; 0 where they only rest
    min_extent: float  # of the thinner dynamic body
    rest: float  # the overlap that it keeps at rest; negative for a clearance
    restitution: float
    slowest_bounce: float
    pull: float  # the speed of closing that gravity added in this step
    bounced: float  # the impulse that restitution has given


# What a constraint's second body is. Later tiers are solved later, so that a wall has the last word.
TIER_DYNAMIC = 0
TIER_KINEMATIC = 1
TIER_STATIC = 2

UNLIMITED = 1e100

# A resting pair is pushed back to twice its resting overlap, once it is this many times as deep.
_REST_BAND = 2.25
# Two contacts pinch a body when the cosine between their normals is below this.
_PINCHING = -0.9
_MOST_PINCHING = 32


def parting_speed(a: Velocity, b: Velocity, direction: Vec, arms: Arms) -> float:
    return dot(minus(b.linear, a.linear), direction) + b.spin * arms.b - a.spin * arms.a


def parting_speeds(constraint: ContactConstraint, velocities: list[Velocity]) -> Vec:
    a, b = velocities[constraint.a], velocities[constraint.b]
    return Vec(
        parting_speed(a, b, constraint.normal, constraint.first),
        parting_speed(a, b, constraint.normal, constraint.second),
    )


def apply_impulses(context: StepContext, constraint: ContactConstraint, by: Impulses) -> None:
    impulse = ahead(scaled(constraint.normal, by.first + by.second), across(constraint.normal), by.tangent)
    on_a = by.first * constraint.first.a + by.second * constraint.second.a + by.tangent * constraint.tangent.a
    on_b = by.first * constraint.first.b + by.second * constraint.second.b + by.tangent * constraint.tangent.b
    _apply_impulse(context, constraint.a, opposite(impulse), -on_a)
    _apply_impulse(context, constraint.b, impulse, on_b)


def _apply_impulse(context: StepContext, slot: int, impulse: Vec, angular: float) -> None:
    body, velocity = context.bodies[slot], context.velocities[slot]
    if body.inverse_mass > 0.0:
        context.velocities[slot] = Velocity(
            ahead(velocity.linear, impulse, body.inverse_mass), velocity.spin + angular * body.inverse_inertia
        )


class ConstraintSet:
    """Owns the constraints that are solved together, and the source of each."""

    context: StepContext
    constraints: list[ContactConstraint]
    sources: list[ContactSource]
    time: float  # the share of the step that has passed
    is_hit: bool
    is_pile: bool
    is_in_pile: bool  # it is a hit on a member of one
    lift: float  # a speed of parting that the paths get, and the velocities do not,
    lifted: Pair  # at the contacts between these rows
    has_restitution: bool
    has_driven: bool
    mass: float  # of all the bodies that it can move
    deepest: float  # the greatest overlap beyond one of resting, in minimum extents

    def __init__(self, context: StepContext) -> None:
        self.context, self.constraints, self.sources = (
            context,
            list[ContactConstraint](),
            list[ContactSource](),
        )

    def begin(self, time: float, is_hit: bool) -> None:
        self.time, self.is_hit, self.has_restitution, self.deepest = time, is_hit, False, 0.0
        self.has_driven = self.is_pile = self.is_in_pile = False
        self.lift, self.lifted = 0.0, Pair(-1, -1)
        self.constraints.clear()
        self.sources.clear()

    def _resting_overlap(self, min_extent: float) -> float:
        """Under gravity a resting pair keeps a slight overlap, so that `detect` sees it touch."""
        return 0.0 if is_zero(self.context.memory.gravity) else LINEAR_SLOP * min_extent

    def add(self, rows: Pair, rule: PairRule, contact: ContactRecord, forces: Impulses, places: Pair) -> None:
        """Add a contact, unless it is better left to a sweep. `places` are its pair's and its own."""
        context, manifold = self.context, contact.manifold
        a, b, normal = context.slot_of(rows.a), context.slot_of(rows.b), manifold.normal
        body_a, body_b = context.bodies[a], context.bodies[b]
        min_extent = min(body_a.min_extent, body_b.min_extent) if body_b.is_dynamic else body_a.min_extent
        touching, was_loaded = 2.0 * LINEAR_SLOP * min_extent, is_loaded(forces)
        if not (self.is_hit or was_loaded) and self._is_doubtful(rows, contact, touching):
            return
        centre_a, centre_b = context.centre_at(a, self.time), context.centre_at(b, self.time)
        one, other, points = manifold.first, manifold.second, manifold.points
        if contact.key_a < 0:  # the way out of two whole shapes turns neither
            one = other = ManifoldPoint(centre_a, one.gap, -1)
            centre_b = centre_a if body_b.is_dynamic else centre_b
        first, second = (
            _arms_at(one.point, centre_a, centre_b, normal),
            _arms_at(other.point, centre_a, centre_b, normal),
        )
        velocity_a, velocity_b = context.velocities[a], context.velocities[b]
        closing = Vec(
            -parting_speed(velocity_a, velocity_b, normal, first),
            -parting_speed(velocity_a, velocity_b, normal, second),
        )
        pull, fall = (
            dot(minus(body_a.fall, body_b.fall), normal),
            max(largest_part(body_a.fall), largest_part(body_b.fall)),
        )
        slowest, impulses = 0.0, scaled_impulses(forces, context.dt)
        if rule.restitution > 0.0:
            if rule.restitution < 1.0 or was_loaded or pull != 0.0:
                slowest = SLOWEST_BOUNCE * max(length_of(body_a.fall), length_of(body_b.fall))
            # A point that will bounce must be met at its true time, and not held back before it.
            limit = -inf if self.is_hit else slowest
            waits_first, waits_second = (
                one.gap > touching and closing.x > limit,
                other.gap > touching and closing.y > limit,
            )
            if waits_first and waits_second:
                return
            if waits_first or waits_second:
                one, first, points = other if waits_first else one, second if waits_first else first, 1
                speed = closing.y if waits_first else closing.x
                other, second, closing = one, first, Vec(speed, speed)
                impulses = Impulses(impulses.first + impulses.second, 0.0, impulses.tangent, impulses.rolling)
            self.has_restitution = True
        gap = min(one.gap, other.gap)
        self.has_driven = self.has_driven or body_b.is_driven
        rest = self._resting_overlap(min_extent)
        self.deepest = max(self.deepest, (-gap - _REST_BAND * rest) / min_extent)
        material_a, material_b = (
            context.table.proxies.materials[rows.a],
            context.table.proxies.materials[rows.b],
        )
        rolling = max(
            material_a.rolling_resistance * body_a.min_extent,
            material_b.rolling_resistance * body_b.min_extent,
        )
        if b == GROUND:
            rolling = max(rolling, material_b.rolling_resistance * min_extent)
        self.constraints.append(
            ContactConstraint(
                a,
                b,
                points,
                TIER_DYNAMIC if body_b.is_dynamic else TIER_KINEMATIC if body_b.is_driven else TIER_STATIC,
                normal,
                first,
                second,
                _arms_at(
                    one.point if one.gap <= other.gap else other.point, centre_a, centre_b, across(normal)
                ),
                rule.friction,
                rolling,
                ZERO,
                inf,
                material_a.surface_speed + material_b.surface_speed,
                impulses,
            )
        )
        # A stored velocity is that of the step's middle, and a pair at rest closes by what gravity just
        # added.
        early = pull * (self.time - 0.5) if self.is_hit else -pull if gap <= touching else 0.0
        resting = (SLOWEST_BOUNCE if was_loaded else STILL_SHARE_OF_FALL) * fall
        closing = Vec(_beyond_rest(closing.x + early, resting), _beyond_rest(closing.y + early, resting))
        self.sources.append(
            ContactSource(
                rows,
                places.a,
                places.b,
                Vec(one.gap, other.gap),
                closing,
                min_extent,
                rest,
                rule.restitution,
                slowest,
                pull,
                0.0,
            )
        )
        if not body_b.is_dynamic:
            self._note_wall(a, rows.b, gap)

    def keep_pinches_clear(self, first: int) -> None:
        """Where a pair's contacts, from `first` on, oppose each other, keep a clearance at rest.

        A wedge would turn a resting overlap into a long way in.
        """
        end, is_pinched = len(self.constraints), False
        for one in range(first + 1, min(end, first + _MOST_PINCHING)):
            for other in range(first, one):
                is_pinched = (
                    is_pinched
                    or dot(self.constraints[one].normal, self.constraints[other].normal) < _PINCHING
                )
        for index in range(first, end if is_pinched else first):
            source = self.sources[index]
            self.sources[index] = source._replace(rest=-LINEAR_SLOP * source.min_extent)
            self.deepest = max(self.deepest, -min(source.gaps.x, source.gaps.y) / source.min_extent)

    def _is_doubtful(self, rows: Pair, contact: ContactRecord, touching: float) -> bool:
        """A corner may be about to slide past, and outside a crowd a sweep finds the true normal."""
        gap, activities = narrowest(contact.manifold), self.context.table.activities
        if contact.is_glancing:
            return gap > -touching
        is_crowd = activities[rows.a].is_crowded or activities[rows.b].is_crowded
        is_mutual = self.context.table.proxies.of[rows.b].kind == DYNAMIC
        return contact.manifold.points == 1 and gap > (0.0 if is_mutual else touching) and not is_crowd

    def _note_wall(self, slot: int, wall: int, gap: float) -> None:
        bodies, traits = self.context.bodies, self.context.table.traits[wall]
        pixel = greatest_stretch(traits.placement) if traits.is_mask and traits.smoothing > 0.0 else 0.0
        bodies[slot] = bodies[slot]._replace(sunk=max(bodies[slot].sunk, pixel - gap))

    def add_weight(self, floor: int, foot: Vec, mass: float) -> None:
        """A character's weight, as a loose mass that stands on a dynamic floor for this one step."""
        context, gravity = self.context, self.context.memory.gravity
        body, normal, slot = context.bodies[floor], unit(gravity), len(context.bodies)
        arms = _arms_at(foot, foot, body.centre, normal)
        carried = minus(velocity_at(context.velocities[floor], minus(foot, body.centre)), body.fall)
        context.bodies.append(STILL_BODY)
        context.bodies[slot] = context.bodies[slot]._replace(inverse_mass=1.0 / mass)
        context.velocities.append(Velocity(ahead(carried, gravity, context.dt), 0.0))
        weight = Impulses(mass * length_of(gravity) * context.dt, 0.0, 0.0, 0.0)
        self.constraints.append(
            ContactConstraint(
                slot, floor, 1, TIER_DYNAMIC, normal, arms, arms, arms, 0.0, 0.0, ZERO, inf, 0.0, weight
            )
        )
        sunk = -self._resting_overlap(body.min_extent)
        self.sources.append(
            ContactSource(
                Pair(-1, -1), -1, -1, Vec(sunk, sunk), ZERO, body.min_extent, -sunk, 0.0, 0.0, 0.0, 0.0
            )
        )

    def limit_pushes(self) -> None:
        """Set the most impulse of each contact with a moving kinematic body."""
        context, fastest = self.context, 0.0
        for constraint in self.constraints:
            speeds = parting_speeds(constraint, context.velocities)
            fastest = max(fastest, -speeds.x, -speeds.y, length_of(context.bodies[constraint.a].fall))
        for index in range(len(self.constraints)):
            if self.constraints[index].tier == TIER_KINEMATIC:
                self.constraints[index] = self.constraints[index]._replace(
                    strongest=STRONGEST_PUSH * self.mass * fastest
                )

    def impulse_of(self, index: int) -> float:
        """A contact's whole impulse along its normal, once the set is solved."""
        return (
            self.sources[index].bounced
            + self.constraints[index].impulses.first
            + self.constraints[index].impulses.second
        )

    def speed_of(self, index: int) -> float:
        """How fast the points that pushed were closing."""
        source, held = self.sources[index], self.constraints[index].impulses
        has_bounced = source.bounced > 0.0
        return max(
            source.closing.x if has_bounced or held.first > 0.0 else 0.0,
            source.closing.y if has_bounced or held.second > 0.0 else 0.0,
        )

    def has_impact(self) -> bool:
        for index in range(len(self.constraints)):
            if (
                self.speed_of(index)
                > SLOWEST_BOUNCE * largest_part(self.context.bodies[self.constraints[index].a].fall)
                > 0.0
            ):
                return True
        return False

    def note_support(self, index: int) -> None:
        """Once it is solved: remember who leans on whom, who is crushed, and who stands on a one-way body."""
        constraint, rows, bodies = self.constraints[index], self.sources[index].rows, self.context.bodies
        a, b, proxies = constraint.a, constraint.b, self.context.table.proxies
        if constraint.tier == TIER_DYNAMIC and is_loaded(constraint.impulses):
            bodies[a] = bodies[a]._replace(is_crowded=True)
            bodies[b] = bodies[b]._replace(is_crowded=True)
        if max(constraint.impulses.first, constraint.impulses.second) >= constraint.strongest > 0.0:
            bodies[a] = bodies[a]._replace(is_crushed=True)
        if self.context.table.has_one_way(rows):
            rider = a if proxies.of[rows.b].is_one_way or constraint.tier != TIER_DYNAMIC else b
            bodies[rider] = bodies[rider]._replace(is_on_one_way=True)


def _arms_at(point: Vec, centre_a: Vec, centre_b: Vec, direction: Vec) -> Arms:
    return Arms(cross(minus(point, centre_a), direction), cross(minus(point, centre_b), direction))


def _beyond_rest(speed: float, resting: float) -> float:
    return speed if speed > resting else 0.0
