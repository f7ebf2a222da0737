"""Moves one body through the others, sliding along them.

It keeps no gap: it rests exactly on a surface, and a piece counts only if the motion would sink into it.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable, bounds_at
from pycollide._kernel.bodies.traits import STATIC, Traits
from pycollide._kernel.broad_phase.row_index import RowIndex
from pycollide._kernel.contacts.approach import APPROACH, Entry, Leeway
from pycollide._kernel.contacts.one_way import lets_through
from pycollide._kernel.contacts.piece_contacts import MEETING, PieceContact
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.dynamics.simulation import Simulation
from pycollide._kernel.geometry.turning import AT_REST, Path
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import (
    NOWHERE,
    Box,
    box_between,
    box_sum,
    boxes_touch,
    centre_of,
    encloses,
    grown,
    half_of,
    longer_side,
    tolerance_in,
)
from pycollide._kernel.math.tolerances import LEEWAY, TOLERANCE
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    divided,
    dot,
    is_zero,
    largest_part,
    length_of,
    midway,
    opposite,
)
from pycollide._kernel.queries.places import WALK, is_asked_for, rows_near


class ShapeHit(NamedTuple):
    """What stops a motion."""

    time: float  # infinite if nothing does
    row: int
    normal: Vec  # out of what it met
    point: Vec


class _Entered(NamedTuple):
    """A piece that a motion would sink into."""

    time: float
    row: int
    key: Int64


NO_SHAPE_HIT = ShapeHit(inf, -1, ZERO, ZERO)
_NONE_ENTERED = _Entered(inf, -1, 0)

# In tolerances: how far into a piece counts as entering it, and the thickness given to a piece that has none.
_ENTERING = 64.0
_MOVER_SKIN = 4096.0
_MOST_PASSED = 512


class Mover:
    """Owns where a body has got to. The table has it where it started until `commit`."""

    world: Simulation
    table: BodyTable
    row: int
    traits: Traits
    choice: QueryFilter
    position: Vec
    rotation: Vec
    tolerance: float
    graze: float
    skin: float
    passes: list[int]  # rows that do not block it for now
    only_statics: bool
    near: list[int]
    _passed: list[_Entered]
    _searched: Box
    _neighbours: list[int]  # all that may block it there

    def __init__(self, world: Simulation) -> None:
        self.world, self.table = world, world.table
        self.passes, self.near, self._passed = list[int](), list[int](), list[_Entered]()
        self._neighbours = list[int]()

    def take(self, row: int, choice: QueryFilter, reach: float) -> None:
        """`reach` is about how far it will go."""
        self.row, self.traits, self.choice, self.only_statics = row, self.table.traits[row], choice, False
        self.position, self.rotation = self.table.states[row].position, self.table.places[row].rotation
        self.tolerance = max(self.table.places[row].tolerance + TOLERANCE * reach, 1e-100)
        self.graze, self.skin = _ENTERING * self.tolerance, _MOVER_SKIN * self.tolerance
        self.passes.clear()
        self.forget_neighbours()

    def pose(self) -> Pose:
        return Pose(self.position, self.rotation)

    def bounds(self) -> Box:
        return bounds_at(self.traits, self.pose())

    def may_meet_row(self, row: int) -> bool:
        members = self.table.members
        return (
            row != self.row
            and members.may_touch(self.row, row)
            and not self.world.memory.ignores(members.ids[self.row], members.ids[row])
        )

    def _may_block(self, row: int) -> bool:
        return (
            not self.table.proxies.of[row].is_sensor
            and is_asked_for(self.table, self.choice, row)
            and self.may_meet_row(row)
        )

    def _passes_now(self, row: int) -> bool:
        for passed in self.passes:
            if passed == row:
                return True
        return self.only_statics and self.table.proxies.of[row].kind != STATIC

    def find_blockers(self, box: Box) -> None:
        """Fill `near` with the rows that block it and whose boxes touch this one, by id."""
        box = grown(box, LEEWAY * tolerance_in(box))
        # A move asks about much the same place many times, so one wider search serves them all.
        if not encloses(self._searched, box):
            self._searched = grown(box, longer_side(self.bounds()) / 2.0)
            rows_near(self.table, self._searched, self.near)
            self._neighbours.clear()
            for row in self.near:
                if self._may_block(row):
                    self._neighbours.append(row)
        self.near.clear()
        for row in self._neighbours:
            if boxes_touch(box, self.table.members.boxes[row]) and not self._passes_now(row):
                self.near.append(row)

    def forget_neighbours(self) -> None:
        """Call when another body has moved."""
        self._searched = NOWHERE

    def leeway(self, is_one_way: bool) -> Leeway:
        """What it is deep in still stops it from going deeper, unless that is one-way."""
        return Leeway(0.0, 0.0, 0.0, 0.0 if is_one_way else inf, self.graze, 0.0)

    def meet(self, margin: float, reach: float, only_solid: bool) -> None:
        """Set MEETING to the body and all that blocks it within `reach`, and find the
        contacts within `margin`.
        """
        table = self.table
        MEETING.begin(self.traits, self.pose(), self.skin)
        self.find_blockers(grown(MEETING.own.bounds, reach + self.skin + self.graze))
        for row in self.near:
            if not (only_solid and not is_zero(table.traits[row].one_way)):
                MEETING.add(row, table.traits[row], table.pose_of(row))
        if len(MEETING.surfaces) == 0 or margin == -inf:
            MEETING.clear_contacts()
        else:
            MEETING.find(margin, self.graze, self.tolerance)

    def blow_of(self, contact: PieceContact, time: float) -> ShapeHit:
        manifold = contact.manifold
        return ShapeHit(
            time,
            MEETING.others.owners[contact.other],
            opposite(manifold.normal),
            midway(manifold.first.point, manifold.second.point),
        )

    def blocks(self, contact: PieceContact) -> bool:
        """For one of MEETING's."""
        return not lets_through(
            ZERO, MEETING.surfaces[contact.other].one_way, contact.manifold, self.skin + 4.0 * self.graze
        )

    def cast(self, motion: Vec) -> ShapeHit:
        """The first surface in the way of a motion."""
        start, blow = self.position, NO_SHAPE_HIT
        self._passed.clear()
        while blow.row < 0:
            first = self._first_entered(motion)
            if first.time == inf:
                break
            self._passed.append(first)  # in case it is behind a seam, or open on this side
            self.position = ahead(start, motion, first.time)
            blow = self._blow_from(first.row, first.key, motion, first.time)
            if blow.row < 0 and len(self._passed) >= _MOST_PASSED:
                blow = ShapeHit(first.time, first.row, divided(motion, -length_of(motion)), self.position)
            self.position = start
        return blow

    def _first_entered(self, motion: Vec) -> _Entered:
        first, box = _NONE_ENTERED, grown(self.bounds(), self.skin + self.graze)
        if length_of(motion) <= self.tolerance:
            return first
        APPROACH.a.become(self.traits, self.pose(), Path(ZERO, motion, 0.0), self.skin)
        if largest_part(motion) > longer_side(box):
            first = self._first_along(self.table.members.statics, box, motion, first)
            return self._first_along(self.table.members.movers, box, motion, first)
        self.find_blockers(box_sum(box, box_between(ZERO, motion)))
        for row in self.near:
            first = self._earlier_of(first, row)
        return first

    def _first_along(self, index: RowIndex, box: Box, motion: Vec, first: _Entered) -> _Entered:
        """A long move costs what it passes, and not what lies in its bounds."""
        length = length_of(motion)
        WALK.start(index, centre_of(box), half_of(box), divided(motion, length), length)
        row = WALK.next_row(length * min(first.time, 1.0))
        while row >= 0:
            if self._may_block(row) and not self._passes_now(row):
                first = self._earlier_of(first, row)
            row = WALK.next_row(length * min(first.time, 1.0))
        return first

    def _earlier_of(self, first: _Entered, row: int) -> _Entered:
        """A tie goes to the lower id."""
        entry, ids = self._entry_into(row), self.table.members.ids
        if entry.time < first.time or (
            entry.time == first.time and entry.time < inf and ids[row] < ids[first.row]
        ):
            return _Entered(entry.time, row, entry.key)
        return first

    def _entry_into(self, row: int) -> Entry:
        traits = self.table.traits[row]
        APPROACH.b.become(traits, self.table.pose_of(row), AT_REST, 0.0)
        APPROACH.passed.clear()
        for passed in self._passed:
            if passed.row == row:
                APPROACH.passed.append(passed.key)
        return APPROACH.first_entry(self.leeway(not is_zero(traits.one_way)), 1.0, self.tolerance)

    def _blow_from(self, row: int, key: Int64, motion: Vec, time: float) -> ShapeHit:
        self.meet(2.0 * self.graze, 0.0, False)
        blow, hardest = NO_SHAPE_HIT, self.graze / 16.0
        for contact in MEETING.contacts:
            closing = dot(contact.manifold.normal, motion)
            if (
                MEETING.others.owners[contact.other] == row
                and contact.other_key == key
                and closing > hardest
                and self.blocks(contact)
            ):
                blow, hardest = self.blow_of(contact, time), closing
        return blow

    def commit(self) -> None:
        self.table.move(self.row, self.position, self.table.states[self.row].angle)
        self.table.refresh()
