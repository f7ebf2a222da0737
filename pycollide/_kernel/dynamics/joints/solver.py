"""Solves the rows of joints, as one more constraint in each of the contact solver's passes.

An articulation's rows are solved together and exactly, by a skyline LDL factorisation, so no ratio of masses
makes it stretch. An active set takes out of the factor each row that is at a bound, and those get a
Gauss-Seidel update instead. So do, in bundles, all the rows of a mesh that would be too dear to factor.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, both_at_most, cold, first_lane, resize, second_lane, where_less
from pycollide._kernel.dynamics.bundles import WideImpulse, pressed_on
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.dynamics.joints.bundles import JointBundles, JointRow
from pycollide._kernel.dynamics.joints.row_pairs import RowPair, apply_to_pair, lacking_speeds, row_pair_of
from pycollide._kernel.dynamics.joints.skyline import Skyline
from pycollide._kernel.math.lanes import (
    NO_LANES,
    both_lanes,
    lane_of,
    lanes_abs,
    lanes_max,
    lanes_min,
    sum_of_lanes,
)
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import DIRECT_WORK, MOST_FACTORINGS


class _Block(NamedTuple):
    """An articulation's pairs of rows. The same stretch of the factor has those with an active row."""

    first: int
    end: int
    end_active: int
    first_entry: int
    factorings: int


_ALMOST_ALL = 1.0 - 1e-15
_TOGETHER = 4  # articulations whose substitutions take turns. More of them would not stay in the cache


class JointSolver:
    """Owns the rows in hand, in pairs, and which of them are active."""

    rows: list[JointRow]
    is_exact: bool  # whether the latest pass met every row, unless a contact has moved their bodies since
    _bundles: JointBundles
    _closed: int  # how many rows are in a block or in the bundles
    _entries: int  # how many the blocks' factors may need
    _blocks: list[_Block]
    _sources: list[Pair]  # each pair's first row, and its last
    _pairs: list[RowPair]
    _active: list[Lanes]  # for each pair, 1 or 0
    _skyline: Skyline
    _stretches: list[Pair]  # of the factor, for the blocks that are solved together
    _first_places: list[int]  # for each slot, that of its first pair; -1 between blocks

    def __init__(self) -> None:
        self.rows, self._blocks, self._sources = list[JointRow](), list[_Block](), list[Pair]()
        self._pairs, self._active, self._first_places = list[RowPair](), list[Lanes](), list[int]()
        self._bundles, self._skyline = JointBundles(self.rows), Skyline(self._pairs)
        self._closed, self._entries, self.is_exact, self._stretches = 0, 0, True, list[Pair]()

    def clear(self) -> None:
        self.rows.clear()
        self._blocks.clear()
        self._sources.clear()
        self._bundles.clear()
        self._closed, self._entries = 0, 0

    def has_blocks(self) -> bool:
        return len(self._blocks) > 0

    def close_block(self, slots: int) -> bool:
        """The rows since the last block are one articulation's. Returns whether they are solved directly."""
        rows, sources, first, size = self.rows, self._sources, len(self._sources), self._entries
        index, budget = self._closed, DIRECT_WORK * float(len(rows) - self._closed)
        resize(self._first_places, max(len(self._first_places), slots), -1)
        while index < len(rows) and budget >= 0.0:
            place, last = len(sources), min(index + 1, len(rows) - 1)
            if rows[last].slots.a != rows[index].slots.a or rows[last].slots.b != rows[index].slots.b:
                last = index
            sources.append(Pair(index, last))
            coupled = self._first_coupled(place, place)
            width = float(last - sources[coupled].a)
            size, budget = size + place - coupled, budget - width * width * float(last + 1 - index)
            index = last + 1
        self._forget_places(first, len(sources))
        if budget < 0.0:
            del sources[first:]
            for index in range(self._closed, len(rows)):
                self._bundles.chosen.append(index)
        else:
            self._blocks.append(_Block(first, len(sources), first, self._entries, 0))
            self._entries = size
        self._closed = len(rows)
        return budget >= 0.0

    def _first_coupled(self, index: int, place: int) -> int:
        """Give a pair a place, and return the first place that has a pair on one of its dynamic bodies."""
        row, first_places, earliest = self.rows[self._sources[index].a], self._first_places, place
        for side in range(2):
            slot = row.slots.b if side else row.slots.a
            if (row.linear_b if side else row.linear_a) > 0.0:
                first_places[slot] = place if first_places[slot] < 0 else first_places[slot]
                earliest = min(earliest, first_places[slot])
        return earliest

    def _forget_places(self, first: int, end: int) -> None:
        for index in range(first, end):
            slots = self.rows[self._sources[index].a].slots
            self._first_places[slots.a] = -1
            self._first_places[slots.b] = -1

    def warm_start(self, velocities: list[Velocity]) -> None:
        """Call once the rows have their places."""
        rows, pairs = self.rows, self._pairs
        if len(self._bundles.chosen) > 0:
            self._bundles.warm_start(velocities)
        pairs.clear()
        if len(self._blocks) == 0:
            return
        for source in self._sources:
            pairs.append(row_pair_of(rows[source.a], rows[source.b], source.a == source.b))
            apply_to_pair(pairs[-1], velocities, pairs[-1].impulse.total)
        resize(self._active, len(pairs), NO_LANES)
        self._skyline.make_room(len(pairs), self._entries)
        for number in range(len(self._blocks)):
            block = self._blocks[number]
            if block.factorings == 0:
                for index in range(block.first, block.end):
                    self._active[index] = _where_within(pairs[index])
                self._factorise(number)

    def restart(self) -> None:
        """Forget the headings of the conjugate-gradient step, before the passes of a solve."""
        pairs = self._pairs
        for index in range(len(pairs)):
            impulse = WideImpulse(pairs[index].impulse.total, NO_LANES, NO_LANES)
            pairs[index] = pairs[index]._replace(impulse=impulse)

    def load_targets(self) -> None:
        """Call after a change to the targets of rows that are solved directly."""
        for index in range(len(self._pairs)):
            source = self._sources[index]
            other = self.rows[source.b].target if source.b > source.a else 0.0
            self._pairs[index] = self._pairs[index]._replace(target=Lanes(self.rows[source.a].target, other))

    def store_impulses(self) -> None:
        """Bring the rows up to date with their pairs and bundles."""
        rows = self.rows
        self._bundles.store_impulses()
        for index in range(len(self._pairs)):
            source, total = self._sources[index], self._pairs[index].impulse.total
            rows[source.b] = rows[source.b]._replace(impulse=second_lane(total))
            rows[source.a] = rows[source.a]._replace(impulse=first_lane(total))

    def _factorise(self, number: int) -> None:
        block = self._blocks[number]
        place, free = block.first, block.first_entry
        for index in range(block.first, block.end):
            if sum_of_lanes(self._active[index]) > 0.0:
                first = self._first_coupled(index, place)
                self._skyline.eliminate(place, index, first, free - first, self._active[index])
                place, free = place + 1, free + place - first
        self._forget_places(block.first, block.end)
        self._blocks[number] = block._replace(end_active=place, factorings=block.factorings + 1)

    def relax(self, velocities: list[Velocity], share: float) -> float:
        """One pass, as for contacts."""
        residual, self.is_exact = 0.0, len(self._bundles.chosen) == 0
        if not self.is_exact:
            residual = self._bundles.relax(velocities, both_lanes(share))
        first = 0
        while first < len(self._blocks):
            end = min(first + _TOGETHER, len(self._blocks))
            for number in range(first, end):
                residual += self._relax_singly(number, velocities, both_lanes(share))
            residual += self._substitute(first, end, velocities)
            for number in range(first, end):
                self._apply_solution(number, velocities)
            first = end
        return residual

    def _substitute(self, first: int, end: int, velocities: list[Velocity]) -> float:
        self._stretches.clear()
        for number in range(first, end):
            self._stretches.append(Pair(self._blocks[number].first, self._blocks[number].end_active))
        return self._skyline.substitute(self._stretches, velocities)

    def _relax_singly(self, number: int, velocities: list[Velocity], share: Lanes) -> float:
        """Take each row on along its heading, and update those that are not active, which may then be."""
        pairs, block, residual, has_joined = self._pairs, self._blocks[number], 0.0, False
        for index in range(block.first, block.end):
            pairs[index] = pairs[index]._replace(impulse=pressed_on(pairs[index].impulse, share))
            if pairs[index].is_unbounded and block.factorings <= 2 * MOST_FACTORINGS:
                continue
            if both_at_most(lanes_abs(self._single_changes(index, velocities)), NO_LANES):
                continue
            residual += self._update_rows(index, velocities)
            active = lanes_max(self._active[index], _where_within(pairs[index]))
            if block.factorings < MOST_FACTORINGS and not both_at_most(active, self._active[index]):
                self._active[index] = active
                has_joined = True
        if has_joined:
            self._factorise(number)
        return residual

    def _single_changes(self, index: int, velocities: list[Velocity]) -> Lanes:
        """What a Gauss-Seidel update would change. An active row is only kept within its bounds."""
        pair, active = self._pairs[index], self._active[index]
        wanted = pair.impulse.total
        if not both_at_most(both_lanes(1.0), active):
            wanted = wanted + where_less(
                NO_LANES, active, NO_LANES, lacking_speeds(pair, velocities) * pair.mass
            )
        return _clamped_impulses(pair, wanted) - pair.impulse.total

    @cold
    def _update_rows(self, index: int, velocities: list[Velocity]) -> float:
        """One after the other, as a limit and a motor push along the same line."""
        residual, self.is_exact = 0.0, False
        for lane in range(2):
            change = self._single_changes(index, velocities) * Lanes(float(1 - lane), float(lane))
            self._add_within_bounds(index, velocities, change)
            pair = self._pairs[index]
            speeds = change / pair.mass - change * pair.softness
            residual += sum_of_lanes(speeds * speeds * pair.weight)
        return residual

    def _add_impulses(self, index: int, velocities: list[Velocity], total: Lanes, change: Lanes) -> None:
        pair = self._pairs[index]
        apply_to_pair(pair, velocities, change)
        impulse = WideImpulse(total, pair.impulse.heading, pair.impulse.change + change)
        self._pairs[index] = self._pairs[index]._replace(impulse=impulse)

    def _add_within_bounds(self, index: int, velocities: list[Velocity], change: Lanes) -> None:
        """Rounding must not leave a row a hair past its bound."""
        pair = self._pairs[index]
        total = where_less(
            NO_LANES,
            lanes_abs(change),
            _clamped_impulses(pair, pair.impulse.total + change),
            pair.impulse.total,
        )
        self._add_impulses(index, velocities, total, change)

    def _apply_solution(self, number: int, velocities: list[Velocity]) -> None:
        while not self._is_within_bounds(self._blocks[number]):
            self._go_to_bound(number, velocities)
        skyline, block = self._skyline, self._blocks[number]
        for place in range(block.first, block.end_active):
            index, step = skyline.places[place].pair, skyline.solution[place]
            self._add_impulses(index, velocities, self._pairs[index].impulse.total + step, step)

    def _is_within_bounds(self, block: _Block) -> bool:
        skyline, excess = self._skyline, NO_LANES
        for place in range(block.first, block.end_active):
            pair = self._pairs[skyline.places[place].pair]
            if not pair.is_unbounded:
                total = pair.impulse.total + skyline.solution[place]
                excess = excess + lanes_abs(total - _clamped_impulses(pair, total))
        return both_at_most(excess, NO_LANES)

    @cold
    def _go_to_bound(self, number: int, velocities: list[Velocity]) -> None:
        """Go towards the solution until a bound stops it, and take the rows past theirs out of the factor."""
        skyline, block, share = self._skyline, self._blocks[number], _ALMOST_ALL
        for place in range(block.first, block.end_active):
            index, step = skyline.places[place].pair, skyline.solution[place]
            pair = self._pairs[index]
            total = pair.impulse.total + step
            within = _clamped_impulses(pair, total)
            for lane in range(2):
                if lane_of(within, lane) != lane_of(total, lane):
                    room, length = lane_of(within - pair.impulse.total, lane), lane_of(step, lane)
                    share = min(share, room / length if abs(length) > 0.0 else 0.0)
                    self._active[index] = self._active[index] * Lanes(float(lane), float(1 - lane))
        for place in range(block.first, block.end_active if share > 0.0 else block.first):
            change = both_lanes(share) * skyline.solution[place]
            self._add_within_bounds(skyline.places[place].pair, velocities, change)
        self.is_exact = False
        for index in range(block.first, block.end if block.factorings > 2 * MOST_FACTORINGS else 0):
            self._active[index] = NO_LANES  # Gauss-Seidel alone is left
        self._factorise(number)
        self._substitute(number, number + 1, velocities)


def _clamped_impulses(pair: RowPair, impulses: Lanes) -> Lanes:
    return lanes_min(lanes_max(impulses, pair.low), pair.high)


def _where_within(pair: RowPair) -> Lanes:
    """1 for a row that is at neither of its bounds, or else 0."""
    total = pair.impulse.total
    return where_less(pair.low, total, where_less(total, pair.high, both_lanes(1.0), NO_LANES), NO_LANES)
