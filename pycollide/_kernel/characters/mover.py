"""Casts one body through the others.

It keeps no gap: it rests exactly on a surface, and a piece counts only if the motion would sink into it.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable, bounds_at
from pycollide._kernel.bodies.traits import DYNAMIC, STATIC, Traits
from pycollide._kernel.broad_phase.row_index import RowIndex
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.contacts.body_sweeps import Sweep, SweepRule, first_impact
from pycollide._kernel.contacts.manifolds import CompositeManifolds, Margins
from pycollide._kernel.contacts.one_way import one_way_allowance
from pycollide._kernel.contacts.pair_rules import is_solid_to, may_collide
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.geometry.seams import PieceContact
from pycollide._kernel.geometry.time_of_impact import AT_REST, Path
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
from pycollide._kernel.math.sorting import Pair, has_item
from pycollide._kernel.math.tolerances import LEEWAY, TOLERANCE
from pycollide._kernel.math.tuning import SKIN_TOLERANCES
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    distance_between,
    divided,
    dot,
    largest_part,
    length_of,
    midway,
    minus,
    opposite,
    same,
)
from pycollide._kernel.queries.places import WALK, is_asked_for, rows_near
from pycollide._kernel.worlds.simulation import Simulation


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
    normal: Vec


_NONE_ENTERED = _Entered(inf, -1, 0, ZERO)
NO_SHAPE_HIT = ShapeHit(inf, -1, ZERO, ZERO)

# In tolerances: how far into a piece counts as entering it.
ENTERING = 64.0
_TREMBLING = 1e-5  # as a share of a body's reach: a move so small that it wakes nothing


def entering_rule(tolerance: float) -> SweepRule:
    """The rule of a mover's sweeps: only sinking further into a piece is a hit, however deep it starts."""
    slop = ENTERING * tolerance
    return SweepRule(0.0, 0.0, 0.0, inf, slop, 0.0, 2.0 * SKIN_TOLERANCES * tolerance + 4.0 * slop, tolerance)


def touching_margins(gap: float, tolerance: float) -> Margins:
    return Margins(gap, ENTERING * tolerance, entering_rule(tolerance).one_way, tolerance)


def hit_of(manifolds: CompositeManifolds, contact: PieceContact, time: float) -> ShapeHit:
    manifold, level = contact.manifold, narrowest(contact.manifold) + manifolds.own_patch.slack
    first = manifold.first.point if manifold.first.gap <= level else manifold.second.point
    second = manifold.second.point if manifold.second.gap <= level else first
    return ShapeHit(time, manifolds.other_of(contact).row, opposite(manifold.normal), midway(first, second))


def hardest_hit(
    manifolds: CompositeManifolds, contacts: list[PieceContact], path: Path, swept: ShapeHit
) -> ShapeHit:
    """The contact that a path closes fastest, with a preference for the body that the sweep met.

    The sweep's own normal may come through a seam, so it serves only if no contact closes.
    """
    best, hardest, least = swept, 0.0, manifolds.own_patch.slack / 16.0
    for contact in contacts:
        if contact.manifold.points > 0:
            hit = hit_of(manifolds, contact, swept.time)
            closing = -dot(ahead(path.motion, across(minus(hit.point, path.pivot)), path.turn), hit.normal)
            is_own, was_own = hit.row == swept.row, hardest > 0.0 and best.row == swept.row
            if closing > least and (closing > hardest if is_own == was_own else is_own):
                best, hardest = hit, closing
            elif hardest == 0.0 and is_own:
                best = best._replace(point=hit.point)
    return best


class Mover:
    """A body's trial position, and the casts from it. The table is not written until `commit`."""

    world: Simulation
    table: BodyTable
    row: int
    traits: Traits
    query_filter: QueryFilter
    position: Vec
    rotation: Vec
    tolerance: float
    slop: float
    skin: float
    rule: SweepRule
    passes: list[int]  # rows that do not block it for now
    riders: list[int]  # rows that move with it, and so do not block it
    only_statics: bool
    near: list[int]
    manifolds: CompositeManifolds
    own: Sweep
    other: Sweep
    _passed: list[_Entered]
    _searched: Box
    _neighbours: list[int]  # the rows that may block it within `_searched`

    def __init__(self, world: Simulation) -> None:
        self.world, self.table = world, world.table
        self.passes, self.riders, self.near, self._neighbours = (
            list[int](),
            list[int](),
            list[int](),
            list[int](),
        )
        self.manifolds, self.own, self.other = CompositeManifolds(False), Sweep(), Sweep()
        self._passed = list[_Entered]()

    def take(self, row: int, query_filter: QueryFilter, reach: float) -> None:
        """Start to move the body in a row. `reach` is about how far it will go, which sets the tolerance."""
        self.row, self.traits, self.query_filter = row, self.table.traits[row], query_filter
        self.position, self.rotation = self.table.states[row].position, self.table.places[row].rotation
        self.tolerance = max(self.table.places[row].tolerance + TOLERANCE * reach, 1e-100)
        self.slop, self.skin = ENTERING * self.tolerance, SKIN_TOLERANCES * self.tolerance
        self.only_statics, rule = False, entering_rule(self.tolerance)
        if self.traits.kind == DYNAMIC:  # a step leaves it resting a little way in a one-way body
            min_extent = self.table.proxies.mass_data_of(row).min_extent
            rule = rule._replace(
                one_way=rule.one_way + one_way_allowance(min_extent, self.table.activities[row].is_on_one_way)
            )
        self.rule = rule
        self.passes.clear()
        self.riders.clear()
        self.forget_neighbours()

    def pose(self) -> Pose:
        return Pose(self.position, self.rotation)

    def bounds(self) -> Box:
        return bounds_at(self.traits, self.pose())

    def wall_skin(self) -> float:
        """The thickness to give a wall that has none, or it could slip into a seam of a composite mover."""
        return 0.0 if self.traits.is_convex else self.skin

    def _may_block(self, row: int) -> bool:
        table, memory = self.table, self.world.memory
        return (
            is_asked_for(table, self.query_filter, row)
            and may_collide(table, memory, self.row, row)
            and is_solid_to(table, memory, Pair(self.row, row))
        )

    def _passes_now(self, row: int) -> bool:
        is_left_out = self.only_statics and self.table.proxies.of[row].kind != STATIC
        return is_left_out or has_item(self.passes, row) or has_item(self.riders, row)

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
        """Drop the cached search. Call it when another body has moved."""
        self._searched = NOWHERE

    def gather(self, reach: float, only_solid: bool) -> None:
        """Pose in `manifolds` the body, and all that blocks it within `reach`."""
        table, manifolds = self.table, self.manifolds
        manifolds.begin(self.row, self.traits, self.pose(), self.skin)
        self.find_blockers(grown(manifolds.own.bounds, reach + 2.0 * self.skin + 2.0 * self.slop))
        for row in self.near:
            if not (only_solid and table.proxies.of[row].is_one_way):
                manifolds.add(row, table.traits[row], table.pose_of(row), self.wall_skin())

    def load_composites(self, reach: float) -> None:
        """Put the body in COMPOSITE_A, and the solid bodies that block it within `reach` in COMPOSITE_B."""
        self.gather(reach, True)
        COMPOSITE_A.clear()
        COMPOSITE_B.clear()
        self.manifolds.own.add_to(COMPOSITE_A)
        for index in range(self.manifolds.count):
            self.manifolds.others[index].add_to(COMPOSITE_B)

    def contacts_within(self, gap: float, only_solid: bool) -> list[PieceContact]:
        self.gather(max(gap, 0.0), only_solid)
        return self.manifolds.find(Margins(gap, self.slop, self.rule.one_way, self.tolerance))

    def cast(self, motion: Vec) -> ShapeHit:
        """The first surface in the way of a motion."""
        start = self.position
        self._passed.clear()
        while True:
            first = self._first_entered(motion)
            if first.row < 0:
                return NO_SHAPE_HIT
            self.position = ahead(start, motion, first.time)
            swept = ShapeHit(first.time, first.row, first.normal, centre_of(self.bounds()))
            contacts = self.contacts_within(2.0 * self.slop, False)
            self.position = start
            if not self._lets_through(contacts, first):
                return hardest_hit(self.manifolds, contacts, Path(ZERO, motion, 0.0), swept)
            self._passed.append(first)

    def _lets_through(self, contacts: list[PieceContact], entered: _Entered) -> bool:
        """Whether a one-way piece that a sweep met proves open once its neighbours are taken into account."""
        if not self.table.proxies.of[entered.row].is_one_way:
            return False
        for contact in contacts:
            is_it = self.manifolds.other_patch.parts[contact.other].key == entered.key
            if is_it and self.manifolds.other_of(contact).row == entered.row and contact.manifold.points > 0:
                return False
        return True

    def _first_entered(self, motion: Vec) -> _Entered:
        first, box = _NONE_ENTERED, grown(self.bounds(), 2.0 * self.skin + self.slop)
        if length_of(motion) <= self.tolerance:
            return first
        self.own.become(self.traits, self.pose(), Path(ZERO, motion, 0.0), self.skin)
        if largest_part(motion) > longer_side(box):
            first = self._first_along(self.table.members.statics, box, motion, first)
            return self._first_along(self.table.members.movers, box, motion, first)
        self.find_blockers(box_sum(box, box_between(ZERO, motion)))
        for row in self.near:
            first = self._earlier_of(first, row)
        return first

    def _first_along(self, index: RowIndex, box: Box, motion: Vec, first: _Entered) -> _Entered:
        """Search an index along the path, so that a long move costs what it passes and not its bounds."""
        length = length_of(motion)
        WALK.start(index, centre_of(box), half_of(box), divided(motion, length), length)
        row = WALK.next_row(length * min(first.time, 1.0))
        while row >= 0:
            if self._may_block(row) and not self._passes_now(row):
                first = self._earlier_of(first, row)
            row = WALK.next_row(length * min(first.time, 1.0))
        return first

    def _earlier_of(self, first: _Entered, row: int) -> _Entered:
        """The earlier of `first` and the mover's impact with a row. A tie goes to the lower id."""
        self.other.become(self.table.traits[row], self.table.pose_of(row), AT_REST, self.wall_skin())
        for passed in self._passed:
            if passed.row == row:
                self.other.passed.append(passed.key)
        impact, ids = (
            first_impact(self.own, self.other, self.rule, 1.0),
            self.table.members.ids,
        )
        if impact.time < first.time or (impact.time == first.time < inf and ids[row] < ids[first.row]):
            return _Entered(impact.time, row, impact.key, opposite(impact.normal))
        return first

    def commit(self) -> None:
        table, state = self.table, self.table.states[self.row]
        if same(self.position, state.position):
            return
        # A character follows the tiny moves of a floor that is settling. They must not wake that floor.
        is_slight = distance_between(self.position, state.position) <= _TREMBLING * self.traits.reach
        if is_slight and self.traits.kind != DYNAMIC:
            table.states[self.row] = state._replace(position=self.position)
            table.moved(self.row)
        else:
            table.move(self.row, self.position, state.angle)
        table.refresh()
