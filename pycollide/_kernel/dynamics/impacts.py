"""What meets within a step, in the order of time. Each hit turns its bodies, which travel on from there."""

from typing import NamedTuple

from pycollide._kernel.bodies.proxies import bounds_of_proxy
from pycollide._kernel.contacts.approach import ANY_TOUCH, APPROACH, NO_ENTRY, Entry, Leeway
from pycollide._kernel.contacts.piece_contacts import MEETING
from pycollide._kernel.dialect import inf, resize
from pycollide._kernel.dynamics.actors import GROUND, Stage
from pycollide._kernel.dynamics.links import (
    AT_HIT,
    FLUSH,
    GRAZE,
    ONE_WAY_ARRIVING,
    ONE_WAY_STANDING,
    Linker,
)
from pycollide._kernel.dynamics.loads import LoadBook
from pycollide._kernel.dynamics.report import PASSED, PRESSED, STRUCK, TOUCHED_AT_START, Report
from pycollide._kernel.dynamics.velocities import respond
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.math.boxes import encloses, grown, tolerance_in
from pycollide._kernel.math.sorting import Pair, Ranked, heap_pop, heap_push
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    clamped,
    dot,
    is_zero,
    length_of,
    minus,
    turned,
)
from pycollide._kernel.queries.places import rows_near


class _Event(NamedTuple):
    rows: Pair  # the first is dynamic, if they can block
    versions: Pair  # of their paths when it was foreseen
    is_arrival: bool


class _Tally(NamedTuple):
    """An actor's hits in this step."""

    version: int
    on_static: int
    on_kinematic: int
    on_dynamic: int


# As shares of a piece's thickness: how far one that already touches may sink before it is a hit,
_SINK = 0.05
# how deep it may ever sink,
_DEEPEST = 0.25
# and from what depth it is taken to have been put there, and is left to be pushed out.
_BURIED = 0.5

# The most hits that one body takes in a step. After them it waits where it is for a static body, goes along
# with a kinematic one, and overlaps a dynamic one until the end of the step.
_STATIC_HITS = 256
_KINEMATIC_HITS = 24
_FAST_HITS = 48
_SLOW_HITS = 8


def blocking_entry(stage: Stage, rows: Pair, time: float, is_patient: bool) -> Entry:
    """When, after `time`, a dynamic body enters another.

    If patient, a pair that touches may sink a little first.
    """
    table, a, b = stage.table, stage.slot_of(rows.a), stage.slot_of(rows.b)
    form_a, form_b, skin_a, skin_b = (
        table.proxies.of[rows.a],
        table.proxies.of[rows.b],
        stage.actors[a].skin,
        stage.actors[b].skin,
    )
    if b == GROUND and not form_b.is_convex:
        reached = stage.path_box(a, time, stage.search_margin(a))
        if stage.clearings.is_clear(rows.a, rows.b, reached):
            return NO_ENTRY
    pose_a, pose_b = stage.pose_at(rows.a, time), stage.pose_at(rows.b, time)
    tolerance, passing = tolerance_in(grown(bounds_of_proxy(form_a, pose_a), skin_a)), _BURIED
    if form_a.is_one_way or form_b.is_one_way:
        is_standing = stage.actors[a].is_on_one_way or stage.actors[b].is_on_one_way
        passing = ONE_WAY_STANDING if is_standing else ONE_WAY_ARRIVING
    sunk = 0.0 if stage.actors[b].is_dynamic else stage.actors[a].sunk
    leeway = Leeway(GRAZE, _SINK if is_patient else 0.0, _DEEPEST, passing, 4.0 * tolerance, sunk)
    if not (form_a.is_convex and form_b.is_convex):
        APPROACH.a.become(table.traits[rows.a], pose_a, stage.path_at(a, time), skin_a)
        APPROACH.b.become(table.traits[rows.b], pose_b, stage.path_at(b, time), skin_b)
        return APPROACH.first_entry(leeway, 1.0 - time, tolerance)
    APPROACH.a.follow(stage.path_at(a, time), skin_a, form_a.is_disc and is_zero(form_a.anchor))
    APPROACH.b.follow(stage.path_at(b, time), skin_b, form_b.is_disc and is_zero(form_b.anchor))
    mark = len(CORNERS)
    own = table.proxies.placed(rows.a, pose_a)
    entry = APPROACH.entry_of_pieces(own, table.proxies.placed(rows.b, pose_b), leeway, 1.0 - time, tolerance)
    del CORNERS[mark:]
    return entry


class Impacts:
    """Owns the hits that are foreseen, and how many each actor has taken."""

    stage: Stage
    linker: Linker
    report: Report
    loads: LoadBook
    sweeps_fast: bool
    _events: list[_Event]
    _heap: list[Ranked]
    _tallies: list[_Tally]
    _near: list[int]
    _walls: list[int]

    def __init__(self, linker: Linker, report: Report, loads: LoadBook) -> None:
        self.stage, self.linker, self.report, self.loads = linker.stage, linker, report, loads
        self._events, self._heap, self._tallies = list[_Event](), list[Ranked](), list[_Tally]()
        self._near, self._walls = list[int](), list[int]()

    def run(self, near: list[Pair], linked: list[bool], gaps: list[float]) -> None:
        """`near` has the pairs whose search boxes touch, and `linked` says which the solver
        has held apart.
        """
        stage, members = self.stage, self.stage.table.members
        self._events.clear()
        self._heap.clear()
        self._tallies.clear()
        resize(self._tallies, len(stage.actors), _Tally(0, 0, 0, 0))
        APPROACH.passed.clear()
        strays = list[int]()
        for index in range(len(self.linker.links)):
            constraint = stage.solver.constraints[index]
            for side in range(2):
                slot = constraint.b if side else constraint.a
                if stage.actors[slot].is_dynamic and self._tallies[slot].version == 0:
                    self._tallies[slot] = _Tally(1, 0, 0, 0)
                    if not encloses(members.boxes[stage.actors[slot].row], stage.path_box(slot, 0.0, 0.0)):
                        members.set_box(
                            stage.actors[slot].row, stage.path_box(slot, 0.0, stage.search_margin(slot))
                        )
                        strays.append(slot)
        for index in range(len(near)):
            pair = near[index]
            if stage.travel_between(stage.slot_of(pair.a), stage.slot_of(pair.b)) >= gaps[index]:
                self._foresee(pair, 0.0, linked[index])
        for slot in strays:
            self._foresee_around(slot, 0.0, -1)
        while len(self._heap) > 0:
            entry = heap_pop(self._heap)
            event = self._events[entry.item]
            versions = self._versions(event.rows)
            if versions.a == event.versions.a and versions.b == event.versions.b:
                self._happen(event, entry.rank)

    def _versions(self, rows: Pair) -> Pair:
        return Pair(
            self._tallies[self.stage.slot_of(rows.a)].version,
            self._tallies[self.stage.slot_of(rows.b)].version,
        )

    def _foresee_around(self, slot: int, time: float, partner: int) -> None:
        """`partner` is the row that it has just been solved with, or -1 for all that it touches."""
        stage, row = self.stage, self.stage.actors[slot].row
        ids = stage.table.members.ids
        rows_near(stage.table, stage.table.members.boxes[row], self._near)
        for other in self._near:
            if (
                other != row
                and stage.table.members.may_touch(row, other)
                and not self.linker.memory.ignores(ids[row], ids[other])
            ):
                is_solved = (
                    partner < 0 or other == partner or not stage.actors[stage.slot_of(other)].is_dynamic
                )
                self._foresee(
                    Pair(row, other) if ids[row] < ids[other] else Pair(other, row), time, is_solved
                )

    def _foresee(self, rows: Pair, time: float, is_solved: bool) -> None:
        stage = self.stage
        a, b = stage.slot_of(rows.a), stage.slot_of(rows.b)
        travel, can_block = stage.travel_between(a, b) * (1.0 - time), stage.can_block(rows.a, rows.b)
        if travel == 0.0:
            return
        is_fast = (a != GROUND and stage.is_fast(a)) or (b != GROUND and stage.is_fast(b))
        if (is_fast and not self.sweeps_fast) or not (is_fast or can_block):
            return
        if can_block and not stage.actors[a].is_dynamic:
            rows, a, b = Pair(rows.b, rows.a), b, a
        first, second = stage.actors[a], stage.actors[b]
        if can_block and second.is_dynamic:
            is_slow, is_crowd = (
                travel <= min(first.room, second.room) / 2.0,
                first.is_crowded and second.is_crowded,
            )
            if max(self._tallies[a].on_dynamic, self._tallies[b].on_dynamic) >= (
                _SLOW_HITS if is_slow else _FAST_HITS
            ):
                return
            # The solver sees to a crowd, and what slips past it overlaps by little.
            if is_slow and is_crowd and (is_solved or not is_zero(first.fall)):
                return
            is_solved = is_solved or is_crowd
        elif can_block and stage.is_moving_wall(b) and self._tallies[a].on_kinematic >= _KINEMATIC_HITS:
            return
        if (can_block and travel <= GRAZE * first.skin) or not self._may_meet(rows, a, b, time):
            return
        entry = (
            blocking_entry(stage, rows, time, is_solved) if can_block else self._first_touch(rows, a, b, time)
        )
        if entry.time < inf:
            heap_push(self._heap, Ranked(min(time + entry.time, 1.0), len(self._events)))
            self._events.append(_Event(rows, self._versions(rows), entry.is_arrival))

    def _may_meet(self, rows: Pair, a: int, b: int, time: float) -> bool:
        """By circles that hold the bodies at any angle."""
        stage, places = self.stage, self.stage.table.places
        first, second = stage.actors[a], stage.actors[b]
        centre_a = places[rows.a].centre if a == GROUND else stage.centre_at(a, time)
        centre_b = places[rows.b].centre if b == GROUND else stage.centre_at(b, time)
        span = (
            self._reach_about_centre(rows.a, a)
            + self._reach_about_centre(rows.b, b)
            + first.skin
            + second.skin
        )
        offset, motion = minus(centre_b, centre_a), minus(second.motion, first.motion)
        nearest = (
            clamped(-dot(offset, motion) / dot(motion, motion), 0.0, 1.0 - time)
            if dot(motion, motion) > 0.0
            else 0.0
        )
        slack = 4.0 * (places[rows.a].tolerance + places[rows.b].tolerance) + 1e-12 * length_of(offset)
        return length_of(ahead(offset, motion, nearest)) <= span + slack

    def _reach_about_centre(self, row: int, slot: int) -> float:
        proxy = self.stage.table.proxies.of[row]
        return (
            proxy.reach
            if slot == GROUND
            else self.stage.actors[slot].swing + (proxy.reach if proxy.is_disc else 0.0)
        )

    def _first_touch(self, rows: Pair, a: int, b: int, time: float) -> Entry:
        stage = self.stage
        APPROACH.a.become(
            stage.table.traits[rows.a], stage.pose_at(rows.a, time), stage.path_at(a, time), 0.0
        )
        APPROACH.b.become(
            stage.table.traits[rows.b], stage.pose_at(rows.b, time), stage.path_at(b, time), 0.0
        )
        return APPROACH.first_entry(
            ANY_TOUCH, 1.0 - time, max(tolerance_in(APPROACH.a.bounds), tolerance_in(APPROACH.b.bounds))
        )

    def _happen(self, event: _Event, time: float) -> None:
        stage, rows = self.stage, event.rows
        a, b = stage.slot_of(rows.a), stage.slot_of(rows.b)
        is_fast = (a != GROUND and stage.is_fast(a)) or (b != GROUND and stage.is_fast(b))
        CORNERS.clear()
        if not (stage.can_block(rows.a, rows.b) and self._collide(event, time, is_fast)) and is_fast:
            self._note_passing(rows, time)

    def _note_passing(self, rows: Pair, time: float) -> None:
        stage = self.stage
        MEETING.begin(stage.table.traits[rows.a], stage.pose_at(rows.a, time), 0.0)
        MEETING.add(rows.b, stage.table.traits[rows.b], stage.pose_at(rows.b, time))
        tolerance = max(tolerance_in(MEETING.own.bounds), tolerance_in(MEETING.others.bounds))
        travel = stage.travel_between(stage.slot_of(rows.a), stage.slot_of(rows.b))
        MEETING.find(
            stage.actors[stage.slot_of(rows.a)].skin + 16.0 * tolerance + 1e-14 * travel, 0.0, tolerance
        )
        normal, least = Vec(0.0, 1.0), inf
        for contact in MEETING.contacts:
            if narrowest(contact.manifold) < least:
                normal, least = contact.manifold.normal, narrowest(contact.manifold)
        if MEETING.least_gap < inf:
            self.report.note(rows, PASSED if time > 0.0 else TOUCHED_AT_START, time, True, normal, 0.0)

    def _collide(self, event: _Event, time: float, is_fast: bool) -> bool:
        """Solve the pair together with the walls that either touches.

        Returns whether the pair itself blocked.
        """
        stage, linker, rows = self.stage, self.linker, event.rows
        a, b = stage.slot_of(rows.a), stage.slot_of(rows.b)
        is_mutual, has_blocked = stage.actors[b].is_dynamic, False
        linker.begin(AT_HIT, time)
        if is_mutual:
            linker.link_pair(
                rows, FLUSH * min(stage.actors[a].room, stage.actors[b].room), linker.was_loaded(rows)
            )
            self._link_walls(b, time)
        self._link_walls(a, time)
        respond(linker, True)
        self.loads.note(linker, False)
        for index in range(len(linker.links)):
            link, constraint = linker.links[index], stage.solver.constraints[index]
            impulse = link.bounced + constraint.impulses.first + constraint.impulses.second
            is_own = link.rows.a == rows.a and link.rows.b == rows.b
            has_blocked = has_blocked or is_own
            if impulse > 0.0:
                is_new = (
                    (is_own and event.is_arrival) or link.bounced > 0.0 or not linker.was_loaded(link.rows)
                )
                self.report.note(
                    link.rows, STRUCK if is_new else PRESSED, time, is_fast, constraint.normal, impulse
                )
        self._count_hit(a, b, time)
        if is_mutual:
            self._count_hit(b, a, time)
            self._foresee_around(b, time, rows.a)
        self._foresee_around(a, time, rows.b)
        return has_blocked

    def _link_walls(self, slot: int, time: float) -> None:
        stage, actor = self.stage, self.stage.actors[slot]
        table, margin = stage.table, FLUSH * actor.room
        box = bounds_of_proxy(table.proxies.of[actor.row], stage.pose_at(actor.row, time))
        stage.find_walls_near(grown(box, 4.0 * margin + actor.skin), self._near)
        self._walls.clear()
        for other in self._near:
            is_wall = not stage.actors[stage.slot_of(other)].is_dynamic and stage.can_block(actor.row, other)
            if (
                is_wall
                and table.members.may_touch(actor.row, other)
                and not self.linker.memory.ignores(table.members.ids[actor.row], table.members.ids[other])
            ):
                self._walls.append(other)
        if len(self._walls) > 0:
            self.linker.link_walls(slot, self._walls, margin)

    def _count_hit(self, slot: int, other: int, time: float) -> None:
        stage, tally = self.stage, self._tallies[slot]
        is_kinematic = stage.is_moving_wall(other)
        on_static, on_kinematic = (
            tally.on_static + (0 if is_kinematic or stage.actors[other].is_dynamic else 1),
            tally.on_kinematic + (1 if is_kinematic else 0),
        )
        self._tallies[slot] = _Tally(
            tally.version + 1,
            on_static,
            on_kinematic,
            tally.on_dynamic + (1 if stage.actors[other].is_dynamic else 0),
        )
        if on_static >= _STATIC_HITS:
            stage.set_path(slot, time, ZERO, 0.0)
        elif is_kinematic and on_kinematic == _KINEMATIC_HITS and time < 1.0:
            path, left = stage.path_at(other, time), 1.0 - time
            arm = minus(stage.centre_at(slot, time), path.pivot)
            swung = minus(turned(arm, rotation_of(path.turn * left)), arm)
            stage.set_path(slot, time, ahead(path.motion, swung, 1.0 / left), stage.actors[slot].turn)
        stage.table.members.set_box(stage.actors[slot].row, stage.path_box(slot, time, 0.0))
