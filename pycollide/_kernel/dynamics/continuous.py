"""Continuous collision: what meets within a step is hit in the order of time, and travels on from there.

Every path is swept against the walls, which is what makes them hold. When a budget of hits runs out, the body
waits where it is for the rest of the step, so the result is late and never wrong.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.broad_phase.found import lower_id_first
from pycollide._kernel.contacts.pair_rules import PairRule, may_collide, pair_rule
from pycollide._kernel.contacts.predictions import Predictions
from pycollide._kernel.contacts.table import BodyPair, ContactTable, blocking_rows
from pycollide._kernel.dialect import check_signals, inf, resize
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.dynamics.hits import HitSolver
from pycollide._kernel.dynamics.islands import Islands, is_pile
from pycollide._kernel.dynamics.sweeps import PathSweeper
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.math.boxes import encloses
from pycollide._kernel.math.sorting import Pair, Ranked, has_pair, heap_pop, heap_push
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.tuning import (
    EASED_OVERLAP,
    EMBEDDED,
    LIFTED_SHARE,
    LINEAR_SLOP,
    LONGEST_SWEPT_TURN,
    MOST_DYNAMIC_HITS,
    MOST_KINEMATIC_HITS,
    MOST_SLOW_HITS,
    MOST_STATIC_HITS,
    PILE_SINKING,
    PINCHED_HIT,
    SINKING,
    SPECULATIVE_STEP,
    SWEEP_BUDGET,
    SWEEP_BUDGET_A_BODY,
)
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    bounded,
    distance_between,
    dot,
    is_zero,
    largest_part,
    minus,
    turned,
)
from pycollide._kernel.queries.places import rows_near

# What happens at an event.
_HIT = 0
_PASSING = 1
_RESUMING = 2  # a long turn is swept a stretch at a time


class _Event(NamedTuple):
    rows: Pair  # the first is dynamic, if they can block
    versions: Pair  # of their paths when it was scheduled
    kind: int
    is_arrival: bool


class _Tally(NamedTuple):
    """A body's hits in this step."""

    version: int
    on_static: int
    on_kinematic: int
    on_dynamic: int
    is_waiting: bool
    carrier: int  # what it waits on: GROUND, or a kinematic body that it goes along with
    stopped_at: float  # the time from which it has waited


class _Leeway(NamedTuple):
    """What rules most of a body's pairs out of a sweep, kept small so that it stays in the cache."""

    travel: float  # no point of it moves farther in the step
    overlap: float  # this much is tolerated with any body that tolerates as much


class ContinuousCollision:
    """Owns the hits that are scheduled, and how many each body has taken."""

    context: StepContext
    islands: Islands
    sweeper: PathSweeper
    hits: HitSolver
    predictions: Predictions
    unswept: list[Pair]  # each a floor, and a character whose weight it bears
    _contacts: ContactTable
    _sweeps_fast: bool
    _budget: float
    _has_path_boxes: bool
    _events: list[_Event]
    _heap: list[Ranked]
    _tallies: list[_Tally]
    _near: list[int]
    _leeways: list[_Leeway]

    def __init__(self, hits: HitSolver, predictions: Predictions, unswept: list[Pair]) -> None:
        self.context, self.islands, self.sweeper = hits.context, hits.islands, hits.sweeper
        self.hits, self.predictions, self.unswept = hits, predictions, unswept
        self._events, self._heap, self._tallies, self._near = (
            list[_Event](),
            list[Ranked](),
            list[_Tally](),
            list[int](),
        )
        self._leeways = list[_Leeway]()

    def run(self, contacts: ContactTable, is_solved: list[bool], sweeps_fast: bool) -> None:
        """`is_solved` says which of the table's pairs the solver has held apart."""
        context = self.context
        self._contacts, self._sweeps_fast, self._has_path_boxes = contacts, sweeps_fast, False
        self._budget = SWEEP_BUDGET + SWEEP_BUDGET_A_BODY * float(context.count)
        self._events.clear()
        self._heap.clear()
        self._tallies.clear()
        resize(self._tallies, context.count, _Tally(0, 0, 0, 0, False, GROUND, 1.0))
        self._find_leeways()
        for place in range(len(contacts.pairs)):
            if self._exceeds_leeway(contacts.pairs[place]) and self._may_meet(place, is_solved[place]):
                self._schedule(contacts.pairs[place].rows, contacts.pairs[place].rule, 0.0, is_solved[place])
        for slot in range(1, context.count):
            if context.bodies[slot].is_awake and self._has_strayed(slot):
                self._schedule_unlisted(slot)
        while len(self._heap) > 0:
            entry = heap_pop(self._heap)
            event = self._events[entry.item]
            versions = self._versions(event.rows)
            if versions.a == event.versions.a and versions.b == event.versions.b:
                check_signals()
                self._happen(event, entry.rank)
        for slot in range(1, context.count if self._has_path_boxes else 1):
            row = context.bodies[slot].row
            context.table.members.set_box(row, context.table.fitted_box(row))
            if self._tallies[slot].stopped_at < 1.0 and self._tallies[slot].carrier == GROUND:
                is_joined = self.islands.articulations.number_of(slot) >= 0
                context.take_back_work(slot, 1.0 - self._tallies[slot].stopped_at, is_joined)

    def _find_leeways(self) -> None:
        context = self.context
        resize(self._leeways, context.count, _Leeway(0.0, 0.0))
        for slot in range(1, context.count if len(self._contacts.pairs) > 0 else 1):
            body = context.bodies[slot]
            travel = abs(body.motion.x) + abs(body.motion.y) + abs(body.turn) * body.swing + body.pushed
            is_crowded = context.table.activities[body.row].is_crowded and not is_zero(body.fall)
            self._leeways[slot] = _Leeway(travel, EASED_OVERLAP * body.min_extent * float(is_crowded))

    def _exceeds_leeway(self, pair: BodyPair) -> bool:
        a, b = (
            self._leeways[self.context.slot_of(pair.rows.a)],
            self._leeways[self.context.slot_of(pair.rows.b)],
        )
        return a.travel + b.travel - pair.separation >= min(a.overlap, b.overlap) * float(pair.is_convex)

    def _may_meet(self, place: int, is_solved: bool) -> bool:
        """Whether a pair needs a sweep, judged by the separation that the narrow phase found."""
        context, contacts, pair = self.context, self._contacts, self._contacts.pairs[place]
        if not pair.rule.blocks:
            return True
        if context.table.activities[pair.rows.a].is_asleep and self._are_still(pair.rows):
            return False
        end, rows = pair.separation - context.approach_of(pair), blocking_rows(pair)
        if end > 0.0 or (pair.contacts == 1 and contacts.contacts[pair.first].key_a < 0):
            return False
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        if context.bodies[b].is_dynamic:
            return -end > self._tolerated_overlap(a, b, pair.rule, is_solved)
        return not is_solved or -end > SINKING * context.bodies[a].thinnest

    def _are_still(self, rows: Pair) -> bool:
        bodies, a, b = self.context.bodies, self.context.slot_of(rows.a), self.context.slot_of(rows.b)
        return not (bodies[a].is_awake or bodies[b].is_awake)

    def _tolerated_overlap(self, a: int, b: int, rule: PairRule, is_solved: bool) -> float:
        """The solver sees to a crowd, and the next step takes out what little slips past it."""
        first, second, activities = (
            self.context.bodies[a],
            self.context.bodies[b],
            self.context.table.activities,
        )
        is_crowd = (
            activities[first.row].is_crowded and activities[second.row].is_crowded and not is_zero(first.fall)
        )
        in_pile = is_pile(self.islands.of(a)) or is_pile(self.islands.of(b))
        if not (is_solved or is_crowd or (in_pile and rule.restitution == 0.0)):
            return 0.0
        # A corner that got far into a seam would have no true contact to take it out again.
        is_eased = in_pile or self.context.table.are_convex(Pair(first.row, second.row))
        return (EASED_OVERLAP if is_eased else SINKING) * min(first.min_extent, second.min_extent)

    def _has_strayed(self, slot: int) -> bool:
        """Whether the solver has sent a body out of the box whose pairs the table has."""
        context = self.context
        body, predicted = context.bodies[slot], self.predictions.of(context.bodies[slot].row)
        aside = largest_part(minus(body.motion, predicted.motion)) + abs(body.turn) * body.swing + body.pushed
        if aside <= (SPECULATIVE_STEP * body.min_extent if body.is_dynamic else 0.0):
            return False
        return not encloses(predicted.box, context.path_box(slot, 0.0))

    def _index_paths(self) -> None:
        """Until the end of `run`, each moving body's box holds its path."""
        if not self._has_path_boxes:
            self._has_path_boxes = True
            for slot in range(1, self.context.count):
                self.context.table.members.set_box(
                    self.context.bodies[slot].row, self.context.path_box(slot, 0.0)
                )

    def _schedule_unlisted(self, slot: int) -> None:
        table, row = self.context.table, self.context.bodies[slot].row
        self._index_paths()
        rows_near(table, table.members.boxes[row], self._near)
        for other in self._near:
            if may_collide(table, self.context.memory, row, other):
                rows = lower_id_first(row, other, table.members.ids)
                if self._contacts.place_of(IdPair(table.members.ids[rows.a], table.members.ids[rows.b])) < 0:
                    self._schedule(rows, pair_rule(table, self.context.memory, rows), 0.0, False)

    def _schedule_around(self, slot: int, time: float) -> None:
        """After a hit, which has solved the body with its walls and with the other members."""
        context, table, row = self.context, self.context.table, self.context.bodies[slot].row
        rows_near(table, table.members.boxes[row], self._near)
        for other in self._near:
            other_slot = context.slot_of(other)
            is_member = self.hits.is_member(other_slot)
            if may_collide(table, context.memory, row, other) and not (is_member and other_slot < slot):
                rows = lower_id_first(row, other, table.members.ids)
                is_solved = is_member or not context.bodies[other_slot].is_dynamic
                self._schedule(rows, pair_rule(table, context.memory, rows), time, is_solved)

    def _versions(self, rows: Pair) -> Pair:
        return Pair(
            self._tallies[self.context.slot_of(rows.a)].version,
            self._tallies[self.context.slot_of(rows.b)].version,
        )

    def _add_event(self, rows: Pair, kind: int, time: float, is_arrival: bool) -> None:
        heap_push(self._heap, Ranked(min(time, 1.0), len(self._events)))
        self._events.append(_Event(rows, self._versions(rows), kind, is_arrival))

    def _is_fast(self, a: int, b: int) -> bool:
        return (a != GROUND and self.context.is_fast(a)) or (b != GROUND and self.context.is_fast(b))

    def _schedule(self, rows: Pair, rule: PairRule, time: float, is_solved: bool) -> None:
        """Find when a pair next meets."""
        context = self.context
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        if context.travel_between(a, b) * (1.0 - time) == 0.0:
            return
        is_fast = self._is_fast(a, b)
        if (is_fast and not self._sweeps_fast) or not (is_fast or rule.blocks):
            return
        if rule.blocks and self._schedules_hit(
            rows if context.bodies[a].is_dynamic else Pair(rows.b, rows.a), rule, time, is_solved
        ):
            return
        is_passing = not rule.blocks or context.table.has_one_way(rows)
        if is_fast and is_passing and self.sweeper.time_of_nearing(rows, time) < inf:
            touch = self.sweeper.first_touch(rows, time)
            if touch.time < inf:
                self._add_event(rows, _PASSING, time + touch.time, touch.is_arrival)

    def _schedules_hit(self, rows: Pair, rule: PairRule, time: float, is_solved: bool) -> bool:
        context = self.context
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        is_patient = is_solved and not (self._tallies[a].is_waiting or context.bodies[a].is_crushed)
        sinking = SINKING if is_patient else 0.0
        first, second, travel = (
            context.bodies[a],
            context.bodies[b],
            context.travel_between(a, b) * (1.0 - time),
        )
        if second.is_dynamic:
            tolerated = self._tolerated_overlap(a, b, rule, is_solved)
            if self._may_overlap(rows, travel, tolerated):
                return False
            if is_pile(self.islands.of(a)) and is_pile(self.islands.of(b)) and tolerated > 0.0:
                sinking = PILE_SINKING
            elif tolerated > 0.0:
                sinking = SINKING
        elif context.is_held(a) or has_pair(self.unswept, rows):
            return False
        if self._is_done_with(a, b):
            return False
        start = self.sweeper.time_of_nearing(rows, time)
        if travel <= LINEAR_SLOP * first.skin or start == inf:
            return False
        turn = abs(context.path_at(a, time).turn) + abs(context.path_at(b, time).turn)
        span, is_long = 1.0 - time, turn * (1.0 - time) > LONGEST_SWEPT_TURN
        if is_long and start > time:
            self._add_event(rows, _RESUMING, start, False)
            return True
        impact = self.sweeper.blocking_impact(
            rows, time, LONGEST_SWEPT_TURN / turn if is_long else span, sinking, EMBEDDED
        )
        self._budget -= float(impact.work)
        if impact.time < inf:
            self._add_event(rows, _HIT, time + impact.time, impact.is_arrival)
        elif is_long:
            self._add_event(rows, _RESUMING, time + LONGEST_SWEPT_TURN / turn, False)
        return impact.time < inf or is_long

    def _may_overlap(self, rows: Pair, travel: float, tolerated: float) -> bool:
        """Whether two dynamic bodies can end the step so little in each other that the next may see to it."""
        context, ids = self.context, self.context.table.members.ids
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        if max(self._tallies[a].on_dynamic, self._tallies[b].on_dynamic) >= MOST_SLOW_HITS:
            tolerated = EASED_OVERLAP * min(context.bodies[a].min_extent, context.bodies[b].min_extent)
        room = tolerated - travel
        if room < 0.0:
            return False
        place = self._contacts.place_of(IdPair(ids[rows.a], ids[rows.b]))
        return place < 0 or -self._contacts.pairs[place].separation <= room

    def _is_done_with(self, slot: int, other: int) -> bool:
        """Whether a waiting body's path against another is already the best that it can be."""
        tally, body = self._tallies[slot], self.context.bodies[slot]
        if self.context.bodies[other].is_dynamic:
            return (
                tally.is_waiting
                and self._tallies[other].is_waiting
                and tally.carrier == self._tallies[other].carrier
            )
        return self.context.bodies[other].is_driven and (body.is_crushed or tally.carrier != GROUND)

    def _happen(self, event: _Event, time: float) -> None:
        context, rows = self.context, event.rows
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        CORNERS.clear()
        if event.kind == _PASSING:
            self.hits.note_passing(rows, time)
            return
        self._count_hit(a, b)
        self._count_hit(b, a)
        if event.kind == _RESUMING and not (self._tallies[a].is_waiting or self._tallies[b].is_waiting):
            self._schedules_hit(rows, pair_rule(context.table, context.memory, rows), time, True)
            return
        self._index_paths()
        if not self.hits.solve(rows, time, event.is_arrival, self._is_fast(a, b), self._lift_of(event)):
            for _ in range(PINCHED_HIT - 1):
                self._count_hit(a, b)
                self._count_hit(b, a)
        # What is stopped by a body that waits must wait too, or it would run into it again at once.
        is_jammed, is_crushed, carrier = False, False, b if context.bodies[b].is_driven else GROUND
        for slot in self.hits.members:
            is_jammed = is_jammed or self._tallies[slot].is_waiting
            is_crushed = is_crushed or context.bodies[slot].is_crushed
            if context.bodies[b].is_dynamic:
                carrier = max(carrier, self._tallies[slot].carrier)
        for slot in self.hits.members:
            self._tallies[slot] = self._tallies[slot]._replace(version=self._tallies[slot].version + 1)
            if is_jammed:
                self._wait(slot, GROUND if is_crushed else carrier, is_crushed, time)
        for slot in self.hits.members:
            context.table.members.set_box(context.bodies[slot].row, context.path_box(slot, time))
        for slot in self.hits.members:
            self._schedule_around(slot, time)

    def _lift_of(self, event: _Event) -> float:
        """The speed that keeps a pair that slides and turns apart for a share of a step.

        Straight paths bend into a turning surface. A thin body may sink so little that it would spend all
        its hits on that, in every step, and never get on.
        """
        context, a, b = self.context, self.context.slot_of(event.rows.a), self.context.slot_of(event.rows.b)
        hits = self._tallies[a].on_static + self._tallies[a].on_kinematic
        if context.bodies[b].is_dynamic:
            hits = min(self._tallies[a].on_dynamic, self._tallies[b].on_dynamic)
        if event.is_arrival or hits < MOST_SLOW_HITS:
            return 0.0
        # Not by the paths, which closing a wide gap in a joint can make as fast as it likes.
        one, other, swings = (
            context.velocities[a],
            context.velocities[b],
            Vec(context.bodies[a].swing, context.bodies[b].swing),
        )
        spins = Vec(abs(one.spin) if swings.x > 0.0 else 0.0, abs(other.spin) if swings.y > 0.0 else 0.0)
        speed = distance_between(one.linear, other.linear) + dot(spins, swings)
        return bounded(LIFTED_SHARE * min((spins.x + spins.y) * context.dt, LONGEST_SWEPT_TURN) * speed)

    def _count_hit(self, slot: int, other: int) -> None:
        tally, body = self._tallies[slot], self.context.bodies[other]
        if not self.context.bodies[slot].is_dynamic:
            return
        on_static = tally.on_static + int(not (body.is_dynamic or body.is_driven))
        on_kinematic, on_dynamic = (
            tally.on_kinematic + int(body.is_driven),
            tally.on_dynamic + int(body.is_dynamic),
        )
        is_pinned = self.context.bodies[slot].is_crushed and on_static > tally.on_static
        is_spent = (
            is_pinned
            or on_static >= MOST_STATIC_HITS
            or on_dynamic >= MOST_DYNAMIC_HITS
            or self._budget < 0.0
        )
        is_waiting = tally.is_waiting or is_spent or on_kinematic >= MOST_KINEMATIC_HITS
        self._tallies[slot] = tally._replace(
            on_static=on_static, on_kinematic=on_kinematic, on_dynamic=on_dynamic, is_waiting=is_waiting
        )

    def _wait(self, slot: int, carrier: int, is_crushed: bool, time: float) -> None:
        """A kinematic body cannot wait, so it carries what does. Stopped after that, the body is crushed."""
        context, left, tally = self.context, 1.0 - time, self._tallies[slot]
        if carrier == GROUND and (tally.carrier != GROUND or is_crushed):
            context.bodies[slot] = context.bodies[slot]._replace(is_crushed=True)
        self._tallies[slot] = tally._replace(
            is_waiting=True, carrier=carrier, stopped_at=min(tally.stopped_at, time)
        )
        context.set_path(slot, time, ZERO, 0.0)
        if carrier != GROUND and left > 0.0:
            path = context.path_at(carrier, time)
            arm = minus(context.centre_at(slot, time), path.pivot)
            swung = minus(turned(arm, rotation_of(path.turn * left)), arm)
            turn = path.turn if context.bodies[slot].inverse_inertia > 0.0 else 0.0
            context.set_path(slot, time, ahead(path.motion, swung, 1.0 / left), turn)
