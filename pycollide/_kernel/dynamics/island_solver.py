"""Solves each island that is awake, from the contacts that the table has at the start of a step."""

from typing import NamedTuple

from pycollide._kernel.contacts.detection import Summary
from pycollide._kernel.contacts.frames import MEASURED
from pycollide._kernel.contacts.report import OVERLAPPED, STRUCK, Report, summary_of_pair
from pycollide._kernel.contacts.table import (
    NO_IMPULSES,
    ContactTable,
    Impulses,
    blocking_rows,
    is_loaded,
    scaled_impulses,
)
from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.constraints import ConstraintSet
from pycollide._kernel.dynamics.context import StepContext
from pycollide._kernel.dynamics.depenetration import Depenetration
from pycollide._kernel.dynamics.islands import Island, Islands, is_pile
from pycollide._kernel.dynamics.velocities import VelocitySolver
from pycollide._kernel.math.sorting import Pair, has_pair
from pycollide._kernel.math.tolerances import LARGEST
from pycollide._kernel.math.tuning import SEAM_SLACK, SHORTEST_JOINT_STEP
from pycollide._kernel.math.vectors import Vec, is_zero


class _Weight(NamedTuple):
    """A character that presses on a dynamic floor."""

    rows: Pair  # the floor and the character
    foot: Vec
    mass: float


class IslandSolver:
    """Owns the constraints of the island in hand, and what the solves leave for the rest of the step."""

    context: StepContext
    islands: Islands
    velocity_solver: VelocitySolver
    depenetration: Depenetration
    report: Report
    forces: list[Impulses]  # for the table's contacts
    is_solved: list[bool]  # for the table's pairs
    weighted: list[Pair]  # the rows of each of the weights
    _weights: list[_Weight]
    _contacts: ConstraintSet
    _numbers: list[int]  # of the island's articulations

    def __init__(
        self, islands: Islands, velocity_solver: VelocitySolver, depenetration: Depenetration, report: Report
    ) -> None:
        self.context, self.islands, self.velocity_solver = islands.context, islands, velocity_solver
        self.depenetration, self.report, self._contacts = depenetration, report, ConstraintSet(self.context)
        self.forces, self.is_solved = list[Impulses](), list[bool]()
        self.weighted, self._weights, self._numbers = list[Pair](), list[_Weight](), list[int]()

    def solve_all(self, table: ContactTable) -> None:
        self.forces.clear()
        self.forces.extend(table.forces)
        self.is_solved.clear()
        resize(self.is_solved, len(table.pairs), False)
        self._find_weights()
        self.velocity_solver.joints.clear()  # in case the last step was interrupted
        for number in range(len(self.islands.awake)):
            island = self.islands.awake[number]
            self._find_articulations(island)
            if island.first_pair < island.end_pair or len(self._weights) + len(self._numbers) > 0:
                self._prepare(table, island)
                self._add_weights(number)
                self._solve(table)

    def _find_articulations(self, island: Island) -> None:
        articulations = self.islands.articulations
        self._numbers.clear()
        if len(articulations.listed) > 0 and self.context.dt > SHORTEST_JOINT_STEP:
            for place in range(island.first_body, island.end_body):
                slot = self.islands.bodies[place]
                number = articulations.number_of(slot)
                if number >= 0 and articulations.bodies[articulations.listed[number].first_body] == slot:
                    self._numbers.append(number)

    def _find_weights(self) -> None:
        context, table = self.context, self.context.table
        self._weights.clear()
        self.weighted.clear()
        for footing in context.memory.footings:
            if footing.weight > 0.0 and footing.floor >= 0 and not is_zero(context.memory.gravity):
                rows = Pair(table.row_of(footing.floor), table.row_of(footing.id))
                if (
                    min(rows.a, rows.b) >= 0
                    and table.enabled[rows.b]
                    and self.islands.number_of(context.slot_of(rows.a)) >= 0
                ):
                    self._weights.append(_Weight(rows, footing.foot, footing.weight))
                    self.weighted.append(rows)

    def _add_weights(self, number: int) -> None:
        for weight in self._weights:
            slot = self.context.slot_of(weight.rows.a)
            if self.islands.number_of(slot) == number:
                self._contacts.add_weight(slot, weight.foot, weight.mass)
                self.islands.drive(slot)

    def _prepare(self, table: ContactTable, island: Island) -> None:
        context, contacts = self.context, self._contacts
        contacts.begin(0.0, False)
        contacts.mass, contacts.is_pile = island.mass, is_pile(island) and context.dt > 0.0
        for entry in range(island.first_pair, island.end_pair):
            place = self.islands.pairs[entry]
            pair, count = table.pairs[place], len(contacts.constraints)
            rows = blocking_rows(pair)
            a, b = context.slot_of(rows.a), context.slot_of(rows.b)
            is_idle = not context.bodies[b].is_dynamic and (
                context.is_held(a) or has_pair(self.weighted, rows)
            )
            if context.bodies[b].is_driven:
                self.islands.drive(a)
            for index in range(pair.first, pair.first + pair.contacts):
                if not is_idle:
                    contacts.add(
                        rows, pair.rule, table.contacts[index], table.forces[index], Pair(place, index)
                    )
                if context.dt > 0.0:
                    self.forces[index] = NO_IMPULSES
            if pair.contacts > 1:
                contacts.keep_pinches_clear(count)
            self.is_solved[place] = len(contacts.constraints) > count

    def _solve(self, table: ContactTable) -> None:
        context, contacts = self.context, self._contacts
        if self.depenetration.is_needed(contacts):
            self._report_overlaps(table)
            self.depenetration.separate(contacts, table, self.is_solved)
        self.velocity_solver.joints.numbers.extend(self._numbers)
        self.velocity_solver.solve(contacts)
        rate = 1.0 / context.dt if context.dt > 1e-100 else 0.0
        is_struck = not contacts.is_pile and contacts.has_impact()
        for index in range(len(contacts.constraints)):
            source, held = contacts.sources[index], contacts.constraints[index].impulses
            if source.pair < 0:
                continue
            contacts.note_support(index)
            if source.bounced > 0.0:
                summary = Summary(0.0, contacts.constraints[index].normal, MEASURED)
                self.report.note_as_posed(
                    source.rows, STRUCK, summary, contacts.impulse_of(index), contacts.speed_of(index)
                )
            elif is_loaded(held):
                self.report.press(source.pair, contacts.impulse_of(index), contacts.speed_of(index))
            is_sane = max(held.first + held.second, abs(held.tangent), abs(held.rolling)) * rate <= LARGEST
            if is_struck:  # an impact's forces would warm-start the next step into a rebound
                self.forces[source.contact] = table.forces[source.contact]
            elif context.dt > 0.0 and is_loaded(held) and is_sane:
                self.forces[source.contact] = scaled_impulses(held, rate)

    def _report_overlaps(self, table: ContactTable) -> None:
        """An overlap is reported as it was before it is pushed apart, unless it is one of resting."""
        contacts, latest = self._contacts, -1
        for index in range(len(contacts.constraints)):
            source = contacts.sources[index]
            least = 0.0 if is_zero(self.context.memory.gravity) else SEAM_SLACK * source.min_extent
            if source.pair > latest and self.depenetration.excess_of(contacts, index) > least:
                pair, latest = table.pairs[source.pair], source.pair
                if pair.depth >= 0.0:
                    self.report.note_as_posed(pair.rows, OVERLAPPED, summary_of_pair(pair), 0.0, 0.0)
