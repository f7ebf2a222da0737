"""One hit within a step. The pair is solved together with all that it touches at that moment."""

from pycollide._kernel.bodies.proxies import bounds_of_proxy
from pycollide._kernel.broad_phase.found import lower_id_first
from pycollide._kernel.contacts.colliders import fattened
from pycollide._kernel.contacts.detection import Summary
from pycollide._kernel.contacts.frames import MEASURED
from pycollide._kernel.contacts.manifolds import CompositeManifolds, Margins
from pycollide._kernel.contacts.narrow_phase import shared_tolerance
from pycollide._kernel.contacts.pair_rules import may_collide, pair_rule
from pycollide._kernel.contacts.report import PASSED, PRESSED, STRUCK, TOUCHED_AT_START, Meeting, Report
from pycollide._kernel.contacts.table import NO_IMPULSES, ContactRecord
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.constraints import ConstraintSet, parting_speed
from pycollide._kernel.dynamics.context import GROUND, StepContext, Velocity, velocity_at
from pycollide._kernel.dynamics.islands import Islands, is_pile
from pycollide._kernel.dynamics.sweeps import PathSweeper
from pycollide._kernel.dynamics.velocities import VelocitySolver
from pycollide._kernel.geometry.gap import gap_between
from pycollide._kernel.geometry.manifold import NO_MANIFOLD, flattened, manifold_of, narrowest
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.geometry.time_of_impact import Path
from pycollide._kernel.math.boxes import Box, boxes_touch, grown, tolerance_in
from pycollide._kernel.math.sorting import Pair, is_pair
from pycollide._kernel.math.tuning import (
    LARGEST_HIT_ARTICULATION,
    SEAM_SLACK,
    SHORTEST_JOINT_STEP,
    SMALL_ISLAND,
)
from pycollide._kernel.math.vectors import ZERO, ahead, dot, minus
from pycollide._kernel.queries.places import some_rows_near


class HitSolver:
    """Owns the bodies that take part in the hit in hand, and their contacts."""

    context: StepContext
    islands: Islands
    sweeper: PathSweeper
    velocity_solver: VelocitySolver
    report: Report
    members: list[int]  # the slots whose paths the latest hit changed
    _contacts: ConstraintSet
    _manifolds: CompositeManifolds
    _near: list[int]
    _paths: list[Path]  # the members', before the hit

    def __init__(
        self, islands: Islands, sweeper: PathSweeper, velocity_solver: VelocitySolver, report: Report
    ) -> None:
        self.context, self.islands, self.sweeper = islands.context, islands, sweeper
        self.velocity_solver, self.report, self.members = velocity_solver, report, list[int]()
        self._contacts, self._manifolds = ConstraintSet(self.context), CompositeManifolds(True)
        self._near, self._paths = list[int](), list[Path]()

    def is_member(self, slot: int) -> bool:
        return self._place_of(slot) >= 0

    def _place_of(self, slot: int) -> int:
        for place in range(len(self.members)):
            if self.members[place] == slot:
                return place
        return -1

    def solve(self, rows: Pair, time: float, is_arrival: bool, is_fast: bool, lift: float) -> bool:
        """Returns whether its bounces came to an end. `lift` is a speed at which the pair's paths part."""
        context, contacts = self.context, self._contacts
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        is_mutual = context.bodies[b].is_dynamic
        in_pile = is_pile(self.islands.of(a)) or is_pile(self.islands.of(b))
        contacts.begin(time, True)
        contacts.mass, contacts.is_in_pile = 0.0, in_pile
        self.members.clear()
        self._paths.clear()
        self._join(a)
        if is_mutual:
            self._join(b)
            self._add_pair(rows)
        own, place = len(contacts.constraints), 0
        contacts.lift, contacts.lifted = lift, rows
        while place < len(self.members):
            self._add_neighbours(place, rows, not in_pile)
            place += 1
        has_joints = len(self.velocity_solver.joints.numbers) > 0
        is_over = self.velocity_solver.solve(contacts)
        self._report(rows, is_arrival, is_fast)
        if in_pile and is_mutual and not has_joints:
            self._spare_piles(a, b, own)
        return is_over

    def _join(self, slot: int) -> None:
        """Make a body a member, with all that it is joined to."""
        articulations = self.islands.articulations
        number = articulations.number_of(slot)
        if self.is_member(slot):
            return
        self._add_member(slot)
        if number >= 0 and self.context.dt > SHORTEST_JOINT_STEP:
            articulation = articulations.listed[number]
            if articulation.end_body - articulation.first_body <= LARGEST_HIT_ARTICULATION:
                self.velocity_solver.joints.numbers.append(number)
                for place in range(articulation.first_body, articulation.end_body):
                    if articulations.bodies[place] != slot:
                        self._add_member(articulations.bodies[place])

    def _add_member(self, slot: int) -> None:
        bodies = self.context.bodies
        self.members.append(slot)
        self._contacts.mass += 0.0 if self.context.is_held(slot) else 1.0 / bodies[slot].inverse_mass
        self._paths.append(Path(ZERO, bodies[slot].motion, bodies[slot].turn))
        bodies[slot] = bodies[slot]._replace(is_awake=True)

    def _add_neighbours(self, place: int, hit: Pair, spreads: bool) -> None:
        """A member's contacts with walls and, if the hit spreads, with the dynamic bodies after it."""
        context, table, manifolds, slot = (
            self.context,
            self.context.table,
            self._manifolds,
            self.members[place],
        )
        body, time = context.bodies[slot], self._contacts.time
        if context.is_held(slot):
            return
        box = grown(context.box_at(slot, time), 4.0 * SEAM_SLACK * body.min_extent + body.skin)
        some_rows_near(table, box, spreads or context.has_kinematics, self._near)
        walls = 0
        for index in range(len(self._near)):
            row, other = self._near[index], context.slot_of(self._near[index])
            if not self._blocks(body.row, row):
                continue
            if not context.bodies[other].is_dynamic:
                self._near[walls] = row
                walls += 1
            elif spreads and not (is_pair(hit, body.row, row) or 0 <= self._place_of(other) < place):
                self._spread_to(body.row, other, box)
        if walls > 0:
            manifolds.begin(body.row, table.traits[body.row], context.pose_at(body.row, time), body.skin)
            for index in range(walls):
                row = self._near[index]
                manifolds.add(row, table.traits[row], context.pose_at(row, time), 0.0)
            self._add_contacts(slot, GROUND, body.min_extent)

    def _blocks(self, row: int, other: int) -> bool:
        table, memory = self.context.table, self.context.memory
        return may_collide(table, memory, row, other) and pair_rule(table, memory, Pair(row, other)).blocks

    def _spread_to(self, row: int, other: int, box: Box) -> None:
        context, count, is_new = self.context, len(self._contacts.constraints), not self.is_member(other)
        if is_new and (len(self.members) >= SMALL_ISLAND or is_pile(self.islands.of(other))):
            return  # a later hit, or the next step, passes the impulse on
        if boxes_touch(box, grown(context.box_at(other, self._contacts.time), context.bodies[other].skin)):
            self._add_pair(lower_id_first(row, context.bodies[other].row, context.table.members.ids))
            if is_new and len(self._contacts.constraints) > count:
                self._join(other)

    def _add_pair(self, rows: Pair) -> None:
        context, traits, time = self.context, self.context.table.traits, self._contacts.time
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        if context.table.are_convex(rows) and not context.table.has_one_way(rows):
            self._add_convex_pair(rows, a, b)
            return
        self._manifolds.begin(rows.a, traits[rows.a], context.pose_at(rows.a, time), context.bodies[a].skin)
        self._manifolds.add(rows.b, traits[rows.b], context.pose_at(rows.b, time), context.bodies[b].skin)
        self._add_contacts(a, b, min(context.bodies[a].min_extent, context.bodies[b].min_extent))

    def _add_convex_pair(self, rows: Pair, a: int, b: int) -> None:
        """With no seams and no open side, it is one manifold."""
        context, table, time, mark = self.context, self.context.table, self._contacts.time, len(CORNERS)
        pose_a, skin = context.pose_at(rows.a, time), context.bodies[a].skin
        one = fattened(table.proxies.placed(rows.a, pose_a), skin)
        other = fattened(table.proxies.placed(rows.b, context.pose_at(rows.b, time)), context.bodies[b].skin)
        own = tolerance_in(grown(bounds_of_proxy(table.proxies.of[rows.a], pose_a), skin))
        tolerance = shared_tolerance(own, table.places[rows.b].tolerance, skin)
        margin = SEAM_SLACK * min(context.bodies[a].min_extent, context.bodies[b].min_extent) + tolerance
        gap = gap_between(one, other, tolerance, margin)
        if gap.width <= margin:
            contact = ContactRecord(
                flattened(one, other, manifold_of(one, other, gap, tolerance)), 0, 0, False
            )
            self._contacts.add(
                rows, pair_rule(table, context.memory, rows), contact, NO_IMPULSES, Pair(-1, -1)
            )
        del CORNERS[mark:]

    def _add_contacts(self, slot: int, other: int, min_extent: float) -> None:
        context, table, manifolds = self.context, self.context.table, self._manifolds
        tolerance, skin = tolerance_in(manifolds.own.bounds), context.bodies[slot].skin
        for index in range(manifolds.count):
            tolerance = shared_tolerance(tolerance, tolerance_in(manifolds.others[index].bounds), skin)
        slack, allowance = SEAM_SLACK * min_extent, self.sweeper.one_way_allowance_of(slot, other) + skin
        first = len(self._contacts.constraints)
        for found in manifolds.find(Margins(slack + tolerance, slack, allowance, tolerance)):
            if found.manifold.points > 0:
                rows, contact = (
                    Pair(manifolds.own.row, manifolds.other_of(found).row),
                    ContactRecord(manifolds.smoothed(found), 0, 0, False),
                )
                self._contacts.add(
                    rows, pair_rule(table, context.memory, rows), contact, NO_IMPULSES, Pair(-1, -1)
                )
        self._contacts.keep_pinches_clear(first)

    def _report(self, hit: Pair, is_arrival: bool, is_fast: bool) -> None:
        context, contacts = self.context, self._contacts
        for index in range(len(contacts.constraints)):
            source, impulse = contacts.sources[index], contacts.impulse_of(index)
            contacts.note_support(index)
            if impulse > 0.0:
                speed, is_own = contacts.speed_of(index), is_pair(hit, source.rows.a, source.rows.b)
                is_new = (
                    (is_own and is_arrival)
                    or source.bounced > 0.0
                    or not self.report.was_pressed(source.rows)
                )
                self.report.note(
                    source.rows,
                    Meeting(
                        STRUCK if is_new else PRESSED,
                        contacts.time,
                        is_fast,
                        Summary(0.0, contacts.constraints[index].normal, MEASURED),
                        impulse,
                        speed,
                        context.transform_at(source.rows.a, contacts.time),
                        context.transform_at(source.rows.b, contacts.time),
                    ),
                )

    def _spare_piles(self, a: int, b: int, own: int) -> None:
        """For the rest of the step, a body in a pile moves as if it weighed as much as the pile.

        It keeps the velocity that the hit gave it, which the next step's solve passes on to the others.
        """
        context, contacts, time = self.context, self._contacts, self._contacts.time
        for place in range(2):
            if is_pile(self.islands.of(self.members[place])):
                context.set_path(
                    self.members[place], time, self._paths[place].motion, self._paths[place].turn
                )
        give_a, give_b = self._give_of(a), self._give_of(b)
        for index in range(own if give_a + give_b > 0.0 else 0):
            constraint, gaps = contacts.constraints[index], contacts.sources[index].gaps
            path_a = Velocity(context.bodies[a].motion, context.bodies[a].turn)
            path_b = Velocity(context.bodies[b].motion, context.bodies[b].turn)
            closing = -min(
                parting_speed(path_a, path_b, constraint.normal, constraint.first) + max(gaps.x, 0.0),
                parting_speed(path_a, path_b, constraint.normal, constraint.second) + max(gaps.y, 0.0),
            )
            if closing > 0.0:
                share = give_a / (give_a + give_b)
                context.set_path(
                    a, time, ahead(path_a.linear, constraint.normal, -closing * share), path_a.spin
                )
                context.set_path(
                    b, time, ahead(path_b.linear, constraint.normal, closing * (1.0 - share)), path_b.spin
                )

    def _give_of(self, slot: int) -> float:
        island = self.islands.of(slot)
        return (
            1.0 / island.mass
            if is_pile(island) and not self.context.is_held(slot)
            else self.context.bodies[slot].inverse_mass
        )

    def note_passing(self, rows: Pair, time: float) -> None:
        """Report a fast pair that touches and does not block."""
        context, traits, manifolds = self.context, self.context.table.traits, self._manifolds
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        manifolds.begin(rows.a, traits[rows.a], context.pose_at(rows.a, time), 0.0)
        manifolds.add(rows.b, traits[rows.b], context.pose_at(rows.b, time), 0.0)
        manifolds.own.one_way = manifolds.others[0].one_way = ZERO
        tolerance = max(tolerance_in(manifolds.own.bounds), tolerance_in(manifolds.others[0].bounds))
        margin = context.bodies[a].skin + 16.0 * tolerance + 1e-14 * context.travel_between(a, b)
        nearest, least = NO_MANIFOLD, inf
        for found in manifolds.find(Margins(margin, 0.0, inf, tolerance)):
            if found.manifold.points > 0 and narrowest(found.manifold) < least:
                nearest, least = manifolds.smoothed(found), narrowest(found.manifold)
        if least < inf:
            point = nearest.first.point if nearest.first.gap == least else nearest.second.point
            relative = minus(
                velocity_at(context.velocities[a], minus(point, context.centre_at(a, time))),
                velocity_at(context.velocities[b], minus(point, context.centre_at(b, time))),
            )
            meeting = Meeting(
                PASSED if time > 0.0 else TOUCHED_AT_START,
                time,
                True,
                Summary(0.0, nearest.normal, MEASURED),
                0.0,
                max(dot(relative, nearest.normal), 0.0) if time > 0.0 else 0.0,
                context.transform_at(rows.a, time),
                context.transform_at(rows.b, time),
            )
            self.report.note(rows, meeting)
