"""Pushes apart what overlaps at the start of a step. That adds no speed, and takes nothing into a wall."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.characters.mover import Mover
from pycollide._kernel.contacts.pair_rules import may_collide, pair_rule
from pycollide._kernel.contacts.table import NO_IMPULSES, ContactTable
from pycollide._kernel.dialect import Int64, inf, resize
from pycollide._kernel.dynamics.constraints import (
    TIER_DYNAMIC,
    TIER_KINEMATIC,
    TIER_STATIC,
    ConstraintSet,
    ContactConstraint,
    parting_speeds,
)
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.context import GROUND, NO_VELOCITY, StepContext, Velocity
from pycollide._kernel.dynamics.escape import escape_of
from pycollide._kernel.dynamics.sweeps import PathSweeper
from pycollide._kernel.math.boxes import grown
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import (
    DEEPEST_SINKING,
    EASED_OVERLAP,
    LIKE_MASSES,
    LINEAR_SLOP,
    MOST_PUSHED_TURN,
    SINKING,
    STRONGEST_PUSH,
    TANGLED_ALONE,
)
from pycollide._kernel.math.vectors import (
    Vec,
    ahead,
    bounded,
    bounded_vector,
    is_zero,
    length_of,
    plus,
    scaled,
)
from pycollide._kernel.queries.places import some_rows_near

# In minimum extents: with no gravity a pair is pushed until it only touches, unless it is already this near
# to that.
_LEAST_OVERLAP = 1e-7


class _InverseMass(NamedTuple):
    linear: float
    angular: float


class Depenetration:
    """Owns the constraints of one island's position solve."""

    context: StepContext
    solver: ContactSolver
    sweeper: PathSweeper
    mover: Mover
    _constraints: list[ContactConstraint]
    _pushes: list[Velocity]  # for each slot, as a move and a turn
    _is_in_static: list[bool]
    _table: ContactTable
    _is_solved: list[bool]  # for its pairs
    _slots: list[int]
    _masses: list[_InverseMass]  # the true ones of those slots
    _near: list[int]
    _statics: QueryFilter

    def __init__(self, solver: ContactSolver, sweeper: PathSweeper, mover: Mover) -> None:
        self.context, self.solver, self.sweeper, self.mover = solver.context, solver, sweeper, mover
        self._constraints, self._pushes = list[ContactConstraint](), list[Velocity]()
        self._is_in_static, self._near, self._statics = list[bool](), list[int](), QueryFilter(None)
        self._slots, self._masses = list[int](), list[_InverseMass]()

    def _longest_push(self) -> float:
        return self.context.memory.max_push_speed * self.context.dt if self.context.dt > 0.0 else inf

    def dig_out(self, row: int) -> bool:
        """Move a body along its way out of the static ones. True if it must stay put for this step."""
        table, mover = self.context.table, self.mover
        mover.take(row, self._statics, 0.0)
        mover.only_statics = True
        escape = escape_of(mover, TANGLED_ALONE * max(table.proxies.mass_data_of(row).min_extent, mover.skin))
        length, longest = length_of(escape.move), self._longest_push()
        if length > 0.0:
            position = ahead(table.states[row].position, escape.move, min(1.0, longest / length))
            table.states[row] = table.states[row]._replace(position=bounded_vector(position))
            table.moved(row)
        return length > longest or escape.stays_buried

    def excess_of(self, contacts: ConstraintSet, index: int) -> float:
        """How much deeper a contact is than a resting one."""
        source = contacts.sources[index]
        return -min(source.gaps.x, source.gaps.y) - 2.0 * max(source.rest, 0.0)

    def is_needed(self, contacts: ConstraintSet) -> bool:
        """Easing a pile's overlaps out leaves a little speed, which only its weight takes away again."""
        if contacts.is_pile and not is_zero(self.context.memory.gravity):
            return contacts.deepest > EASED_OVERLAP
        return contacts.deepest > _LEAST_OVERLAP

    def separate(self, contacts: ConstraintSet, table: ContactTable, is_solved: list[bool]) -> None:
        """Make the least moves, by mass, that undo the overlaps, and take them off the set's gaps."""
        context, solver, longest, total, precision = self.context, self.solver, self._longest_push(), 0.0, inf
        resize(self._pushes, len(context.bodies), NO_VELOCITY)
        resize(self._is_in_static, len(context.bodies), False)
        self._constraints.clear()
        for index in range(len(contacts.constraints)):
            source, constraint = contacts.sources[index], contacts.constraints[index]
            if source.pair >= 0:
                rest = max(source.rest, 0.0)
                targets = Vec(
                    min(-source.gaps.x - 2.0 * rest, longest), min(-source.gaps.y - 2.0 * rest, longest)
                )
                constraint = constraint._replace(
                    targets=targets, impulses=NO_IMPULSES, friction=0.0, rolling=0.0
                )
                if constraint.tier == TIER_KINEMATIC:
                    constraint = constraint._replace(
                        strongest=STRONGEST_PUSH * contacts.mass * max(targets.x, targets.y, 0.0)
                    )
                self._constraints.append(constraint)
                total, precision = total + max(targets.x, targets.y, 0.0), min(precision, rest / 4.0)
                if constraint.tier == TIER_STATIC and max(targets.x, targets.y) > 0.0:
                    self._is_in_static[constraint.a] = True
        solver.prepare(self._constraints, True)
        solver.solve(precision)
        if self._drives_in(contacts):
            self._solve_with_like_masses(precision)
        self._table, self._is_solved = table, is_solved
        self._push_all(total)
        for index in range(len(contacts.constraints)):
            if contacts.sources[index].pair >= 0:
                gaps = plus(
                    contacts.sources[index].gaps, parting_speeds(contacts.constraints[index], self._pushes)
                )
                contacts.sources[index] = contacts.sources[index]._replace(gaps=gaps)
        for constraint in self._constraints:
            self._pushes[constraint.a] = NO_VELOCITY
            self._pushes[constraint.b] = NO_VELOCITY
            self._is_in_static[constraint.a] = False

    def _drives_in(self, contacts: ConstraintSet) -> bool:
        """Whether the solver's moves would take two dynamic bodies far into each other."""
        solver, pushes, is_driven_in = self.solver, self._pushes, False
        for place in range(len(solver.slots)):
            pushes[solver.slots[place]] = solver.velocity_of(place)
        for index in range(len(contacts.constraints)):
            source, constraint = contacts.sources[index], contacts.constraints[index]
            if source.pair >= 0 and constraint.tier == TIER_DYNAMIC:
                gaps = plus(source.gaps, parting_speeds(constraint, pushes))
                deepest = min(source.gaps.x, source.gaps.y, -EASED_OVERLAP * source.min_extent)
                is_driven_in = is_driven_in or min(gaps.x, gaps.y) < deepest - SINKING * source.min_extent
        return is_driven_in

    def _solve_with_like_masses(self, precision: float) -> None:
        """Light bodies that a heavy one squeezes do not converge, and would be pushed through each other."""
        bodies, lightest, heaviest = self.context.bodies, 0.0, inf
        self._slots.clear()
        self._masses.clear()
        for slot in self.solver.slots:
            if slot != GROUND:
                self._slots.append(slot)
                self._masses.append(_InverseMass(bodies[slot].inverse_mass, bodies[slot].inverse_inertia))
                lightest, heaviest = (
                    max(lightest, bodies[slot].inverse_mass),
                    min(heaviest, bodies[slot].inverse_mass),
                )
        if lightest <= LIKE_MASSES * heaviest:
            return
        for slot in self._slots:
            factor = max(1.0, lightest / LIKE_MASSES / bodies[slot].inverse_mass)
            self._set_mass(
                slot, _InverseMass(bodies[slot].inverse_mass * factor, bodies[slot].inverse_inertia * factor)
            )
        self.solver.prepare(self._constraints, True)
        self.solver.solve(precision)
        for index in range(len(self._slots)):
            self._set_mass(self._slots[index], self._masses[index])

    def _set_mass(self, slot: int, inverses: _InverseMass) -> None:
        bodies = self.context.bodies
        bodies[slot] = bodies[slot]._replace(inverse_mass=inverses.linear, inverse_inertia=inverses.angular)

    def _push_all(self, total: float) -> None:
        """Make the solver's moves. `total` is all the island's overlaps together."""
        context, solver, share, longest = self.context, self.solver, 1.0, 0.0
        self._slots.clear()
        for place in range(len(solver.slots)):
            move, turn = (
                bounded_vector(solver.velocity_of(place).linear),
                bounded(solver.velocity_of(place).spin),
            )
            if solver.slots[place] != GROUND:
                # Between two faces that all but oppose each other, the solution is a long way that neither
                # has.
                scale = min(
                    1.0, 2.0 * total / max(length_of(move), 1e-300), MOST_PUSHED_TURN / max(abs(turn), 1e-300)
                )
                self._pushes[solver.slots[place]] = Velocity(scaled(move, scale), turn * scale)
                context.set_path(solver.slots[place], 0.0, scaled(move, scale), turn * scale)
                self._slots.append(solver.slots[place])
                longest = max(longest, context.travel_between(solver.slots[place], GROUND))
        # What the solver did not know of stops them all, or those behind would be pushed through those in
        # front.
        for slot in self._slots:
            if context.travel_between(slot, GROUND) > DEEPEST_SINKING * context.bodies[slot].thinnest:
                share = min(share, self._share_clear(slot, longest, False))
        for slot in self._slots:
            push, own = self._pushes[slot], share
            if context.travel_between(slot, GROUND) > LINEAR_SLOP * context.bodies[slot].thinnest:
                own = min(share, self._share_clear(slot, 0.0, True))
            context.displace(slot, own)
            context.table.members.set_box(context.bodies[slot].row, context.box_at(slot, 0.0))
            self._pushes[slot] = Velocity(scaled(push.linear, own), push.spin * own)

    def _share_clear(self, slot: int, margin: float, of_walls: bool) -> float:
        """How much of its push a body can take: before a wall, or a body it was not solved with."""
        context, table, share, row = self.context, self.context.table, 1.0, self.context.bodies[slot].row
        box = grown(context.path_box(slot, 0.0), margin)
        some_rows_near(table, box, context.has_kinematics or not of_walls, self._near)
        for other in self._near:
            other_slot, rows = context.slot_of(other), Pair(row, other)
            body = context.bodies[other_slot]
            # Leaving a static body comes before staying out of a moving one.
            if (body.is_driven and self._is_in_static[slot]) or (body.is_dynamic and of_walls):
                continue
            if not (
                may_collide(table, context.memory, row, other)
                and pair_rule(table, context.memory, rows).blocks
            ):
                continue
            if of_walls or not self._was_solved(table.members.ids[row], table.members.ids[other]):
                push = self._pushes[other_slot]  # time has not begun, so that is all that moves it
                context.bodies[other_slot] = body._replace(motion=push.linear, turn=push.spin)
                share = min(
                    share, self.sweeper.blocking_impact(rows, 0.0, 1.0, SINKING, DEEPEST_SINKING).time
                )
                context.bodies[other_slot] = body
        return share

    def _was_solved(self, a: Int64, b: Int64) -> bool:
        place = self._table.place_of(IdPair(min(a, b), max(a, b)))
        return place >= 0 and self._is_solved[place]
