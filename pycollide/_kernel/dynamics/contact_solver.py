"""The contact solver: projected Gauss-Seidel over rigid contacts, warm-started, two constraints at a time.

Between passes the impulses go on in the direction that they have been taking, as in the nonsmooth nonlinear
conjugate gradient method. That is what lets a tall or top-heavy stack converge in a few passes.
"""

from typing import NamedTuple

from pycollide._kernel.contacts.table import NO_IMPULSES, Impulses, is_loaded
from pycollide._kernel.dialect import Lanes, first_lane, resize, second_lane, where_less
from pycollide._kernel.dynamics.bundles import (
    Bundle,
    RollingBundle,
    WideImpulse,
    WideMass,
    WideRow,
    bundle_of,
    relax,
    relax_rolling,
    turn_bodies,
    warm_start,
)
from pycollide._kernel.dynamics.constraints import TIER_DYNAMIC, TIER_STATIC, UNLIMITED, ContactConstraint
from pycollide._kernel.dynamics.context import GROUND, NO_VELOCITY, StepContext, Velocity
from pycollide._kernel.dynamics.joints.solver import JointSolver
from pycollide._kernel.math.lanes import (
    NO_LANES,
    both_lanes,
    lanes_abs,
    lanes_max,
    lanes_min,
    lanes_of,
    vector_of,
)
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import (
    CONVERGED,
    CONVERGED_WITH_JOINTS,
    FEWEST_PASSES,
    ISLAND_WORK,
    MOST_PASSES,
    WALL_PASSES,
)
from pycollide._kernel.math.vectors import Vec

# Graph colouring puts constraints that share no body together. Those that fit no colour go one to a bundle.
_OVERFLOW_COLOUR = 30
# Within a colour the order is free, so constraints that take the same branches are bundled together.
_CLASSES = 4  # one point or two, and with or without an impulse


class _Progress(NamedTuple):
    """A body's part in the conjugate-gradient step, which spares a second pass over the constraints."""

    before: Velocity  # before the latest pass
    heading: Velocity


class ContactSolver:
    """Owns one set of constraints in bundles, and a compact copy of their bodies' velocities.

    A wall has a copy for each of its contacts, so that walls never keep two constraints out of one bundle.
    """

    context: StepContext
    joints: JointSolver  # its rows take part in every solve
    slots: list[int]  # of its bodies; GROUND for a wall's copy
    accelerates: bool  # by the conjugate-gradient step, as it does after each `prepare`
    _velocities: list[Velocity]
    _progress: list[_Progress]
    _bundles: list[Bundle]
    _rolling: list[RollingBundle]
    _sources: list[Pair]  # each bundle's constraints; -1 for an idle lane
    _first_static: int  # among the bundles
    _count: int
    _places: list[int]  # each slot's place among its bodies, or -1
    _ends: list[Pair]  # the places of each constraint's bodies
    _colours: list[int]  # for each body, a bit for each colour that it is in
    _heads: list[int]  # the first constraint of each class of each colour, or -1
    _nexts: list[int]

    def __init__(self, context: StepContext) -> None:
        self.context, self.slots, self._velocities = context, list[int](), list[Velocity]()
        self._progress, self._bundles, self._rolling = (
            list[_Progress](),
            list[Bundle](),
            list[RollingBundle](),
        )
        self._sources, self._places, self._ends = list[Pair](), list[int](), list[Pair]()
        self._colours, self._heads, self._nexts = list[int](), list[int](), list[int]()
        self.joints = JointSolver()
        resize(self._heads, _CLASSES * (_OVERFLOW_COLOUR + 1), -1)

    def prepare(self, constraints: list[ContactConstraint], is_at_rest: bool) -> None:
        """Bundle the constraints and warm-start them. If `is_at_rest`, every body begins with no velocity."""
        for slot in self.slots:
            self._places[slot] = -1
        resize(self._places, max(len(self._places), len(self.context.bodies)), -1)
        self.accelerates = True
        self.slots.clear()
        self._velocities.clear()
        self._ends.clear()
        self._place(GROUND, True)  # for idle lanes
        rows = self.joints.rows
        tiers, self._count = 0, max(len(constraints) + 2 * len(rows), 1)
        for index in range(len(rows)):
            a = self._place(rows[index].slots.a, is_at_rest)
            rows[index] = rows[index]._replace(places=Pair(a, self._place(rows[index].slots.b, is_at_rest)))
        for index in range(len(constraints)):
            a = self._place(constraints[index].a, is_at_rest)
            self._ends.append(Pair(a, self._place(constraints[index].b, is_at_rest)))
            tiers |= 1 << constraints[index].tier
        self._bundles.clear()
        self._rolling.clear()
        self._sources.clear()
        resize(self._nexts, len(constraints), -1)
        resize(self._progress, len(self.slots), _Progress(NO_VELOCITY, NO_VELOCITY))
        for tier in range(TIER_STATIC + 1):
            self._first_static = len(self._bundles)
            if tiers >> tier & 1:
                self._bundle_tier(constraints, tier)
        warm_start(self._bundles, self._velocities)
        self.joints.warm_start(self._velocities)
        for each in self._rolling:
            turn_bodies(self._bundles[each.bundle], self._velocities, each.impulse)

    def _place(self, slot: int, is_at_rest: bool) -> int:
        if self._places[slot] >= 0:
            return self._places[slot]
        is_wall, place = self.context.bodies[slot].inverse_mass == 0.0, len(self.slots)
        self._velocities.append(NO_VELOCITY if is_at_rest else self.context.velocities[slot])
        self.slots.append(GROUND if is_wall else slot)
        self._places[slot] = -1 if is_wall else place
        return place

    def _bundle_tier(self, constraints: list[ContactConstraint], tier: int) -> None:
        """Greedy graph colouring, in an order that depends on the scene alone."""
        heads, nexts, used = self._heads, self._nexts, 0
        self._colours.clear()
        resize(self._colours, len(self.slots), 0)
        # Between two walls, the loaded one goes first and gives up any excess of its warm start. Otherwise
        # the idle one would resist that, and the two would stay pressed against each other.
        for turn in range(1 if tier == TIER_DYNAMIC else 2):
            for index in range(len(constraints) - 1, -1, -1):
                is_busy = is_loaded(constraints[index].impulses)
                if constraints[index].tier == tier and (tier == TIER_DYNAMIC or is_busy == (turn == 0)):
                    colour = self._take_colour(self._ends[index])
                    head = _CLASSES * colour + 2 * (constraints[index].points - 1) + int(is_busy)
                    nexts[index] = heads[head]
                    heads[head] = index
                    used = max(used, colour + 1)
        for colour in range(used):
            single = -1  # one that waits for a partner
            for head in range(_CLASSES * colour, _CLASSES * (colour + 1)):
                index = heads[head]
                heads[head] = -1
                while index >= 0:
                    if single >= 0 or colour == _OVERFLOW_COLOUR:
                        self._add_bundle(constraints, index, single)
                        single = -1
                    else:
                        single = index
                    index = nexts[index]
            if single >= 0:
                self._add_bundle(constraints, single, -1)

    def _take_colour(self, ends: Pair) -> int:
        colours, colour = self._colours, 0
        taken = colours[ends.a] | colours[ends.b]
        while colour < _OVERFLOW_COLOUR and taken >> colour & 1:
            colour += 1
        colours[ends.a] |= 1 << colour
        colours[ends.b] |= 1 << colour
        return colour

    def _add_bundle(self, constraints: list[ContactConstraint], index: int, partner: int) -> None:
        one, other, idle = constraints[index], constraints[max(partner, 0)], Pair(0, 0)
        if partner < 0:
            other = one._replace(
                a=GROUND, b=GROUND, targets=Vec(-UNLIMITED, -UNLIMITED), impulses=NO_IMPULSES
            )
        ends, other_ends = self._ends[index], self._ends[partner] if partner >= 0 else idle
        a, b = Pair(ends.a, other_ends.a), Pair(ends.b, other_ends.b)
        self._bundles.append(
            bundle_of(one, other, a, b, self._masses(one.a, other.a), self._masses(one.b, other.b))
        )
        self._sources.append(Pair(index, partner))
        if one.rolling + other.rolling > 0.0:
            limit, impulse = (
                Lanes(one.rolling, other.rolling),
                Lanes(one.impulses.rolling, other.impulses.rolling),
            )
            self._rolling.append(RollingBundle(len(self._bundles) - 1, limit, impulse, NO_LANES, NO_LANES))

    def _masses(self, one: int, other: int) -> WideMass:
        bodies = self.context.bodies
        return WideMass(
            Lanes(bodies[one].inverse_mass, bodies[other].inverse_mass),
            Lanes(bodies[one].inverse_inertia, bodies[other].inverse_inertia),
        )

    def solve(self, precision: float) -> None:
        """`precision` is a change of speed that is too small to matter."""
        self.solve_within(precision, self.passes_allowed(FEWEST_PASSES))

    def passes_allowed(self, fewest: int) -> int:
        return max(fewest, min(MOST_PASSES, ISLAND_WORK // self._count))

    def solve_within(self, precision: float, passes: int) -> None:
        enough, last, share, velocities = precision * precision, 0.0, 0.0, self._velocities
        for place in range(len(velocities)):
            self._progress[place] = _Progress(velocities[place], NO_VELOCITY)
        self.joints.restart()
        converged = CONVERGED_WITH_JOINTS if self.joints.has_blocks() else CONVERGED
        for number in range(passes):
            residual = self.joints.relax(velocities, share)
            if len(self._bundles) == 0 and self.joints.is_exact:
                return
            residual += relax(self._bundles, 0, velocities, both_lanes(share))
            if len(self._rolling) > 0:
                residual += relax_rolling(self._rolling, self._bundles, velocities, both_lanes(share))
            enough = max(enough, converged * converged * residual) if number == 0 else enough
            if not residual > enough:
                return
            # Fletcher and Reeves's share. It restarts when a pass did worse, and the last two passes only
            # clamp.
            goes_on = self.accelerates and residual < last and number < passes - 2
            share, last = residual / last if goes_on else 0.0, residual
            self._press_on(share)
        for _ in range(WALL_PASSES):
            relax(self._bundles, self._first_static, velocities, NO_LANES)

    def solve_joints(self) -> None:
        """Solve the joints alone, with the contacts' impulses as they are."""
        self.joints.relax(self._velocities, 0.0)

    def _press_on(self, share: float) -> None:
        velocities, progress = self._velocities, self._progress
        for place in range(len(velocities)):
            heading, before, now = progress[place].heading, progress[place].before, velocities[place]
            linear = lanes_of(now.linear) + lanes_of(heading.linear) * both_lanes(share)
            now = Velocity(vector_of(linear), now.spin + heading.spin * share)
            velocities[place] = now
            heading = Velocity(vector_of(linear - lanes_of(before.linear)), now.spin - before.spin)
            progress[place] = _Progress(now, heading)

    def aim_at_rest(self, precision: float) -> bool:
        """A point that has closed its gap, or is being eased out, now only holds. True if any changed."""
        most = NO_LANES
        for index in range(len(self._bundles)):
            bundle = self._bundles[index]
            first = _at_rest(bundle.first, bundle.first_impulse)
            second = _at_rest(bundle.second, bundle.second_impulse)
            most = lanes_max(most, lanes_abs(first.target - bundle.first.target))
            most = lanes_max(most, lanes_abs(second.target - bundle.second.target))
            self._bundles[index] = self._bundles[index]._replace(first=first, second=second)
        return max(first_lane(most), second_lane(most)) > precision

    def velocity_of(self, place: int) -> Velocity:
        return self._velocities[place]

    def store_velocities(self) -> None:
        for place in range(len(self.slots)):
            if self.slots[place] != GROUND:
                self.context.velocities[self.slots[place]] = self._velocities[place]

    def follow_velocities(self, time: float) -> None:
        """Store the velocities, and put the bodies on the paths that they give from a time on."""
        self.store_velocities()
        for slot in self.slots:
            if GROUND < slot < self.context.count:
                self.context.follow_velocity(slot, time)

    def store_impulses(self, constraints: list[ContactConstraint]) -> None:
        for index in range(len(self._bundles)):
            one, other, bundle = self._sources[index].a, self._sources[index].b, self._bundles[index]
            first, second = bundle.first_impulse.total, bundle.second_impulse.total
            tangent = bundle.tangent_impulse.total
            constraints[one] = constraints[one]._replace(
                impulses=Impulses(first_lane(first), first_lane(second), first_lane(tangent), 0.0)
            )
            if other >= 0:
                constraints[other] = constraints[other]._replace(
                    impulses=Impulses(second_lane(first), second_lane(second), second_lane(tangent), 0.0)
                )
        for each in self._rolling:
            for lane in range(2 if self._sources[each.bundle].b >= 0 else 1):
                source = self._sources[each.bundle].b if lane else self._sources[each.bundle].a
                impulses = constraints[source].impulses
                impulses = impulses._replace(
                    rolling=second_lane(each.impulse) if lane else first_lane(each.impulse)
                )
                constraints[source] = constraints[source]._replace(impulses=impulses)


def _at_rest(row: WideRow, impulse: WideImpulse) -> WideRow:
    target = where_less(NO_LANES, impulse.total, NO_LANES, lanes_min(row.target, NO_LANES))
    return WideRow(row.arms, row.response, row.mass, target)
