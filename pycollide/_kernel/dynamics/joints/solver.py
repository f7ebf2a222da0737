"""Solves the rows of joints, as one more constraint in each of the contact solver's passes.

An articulation's rows are solved together and exactly, by a skyline LDL factorisation, so no ratio of masses
makes it stretch. An active set takes out of the factor each row that is at a bound, and those get a
Gauss-Seidel update instead. So do, in bundles, all the rows of a mesh that would be too dear to factor.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.dynamics.joints.bundles import JointBundles, JointRow
from pycollide._kernel.dynamics.joints.frames import joint_speed
from pycollide._kernel.math.lanes import both_lanes
from pycollide._kernel.math.tuning import DIRECT_WORK, MOST_FACTORINGS
from pycollide._kernel.math.vectors import ahead, clamped, dot


class _Block(NamedTuple):
    """An articulation's rows. The same stretch of the factor begins with those that are active."""

    first: int
    end: int
    end_active: int
    first_entry: int
    factorings: int


class _FactorRow(NamedTuple):
    row: int
    first: int  # the first place in the factor that it is coupled to
    start: int  # its entry for a place is at this plus that place
    inverse_pivot: float


_ALMOST_ALL = 1.0 - 1e-15


class JointSolver:
    """Owns the rows in hand and their factor."""

    rows: list[JointRow]
    is_exact: bool  # whether the latest pass met every row, unless a contact has moved their bodies since
    _bundles: JointBundles
    _closed: int  # how many rows are in a block or in the bundles
    _blocks: list[_Block]
    _is_active: list[bool]  # for each row
    _factor: list[_FactorRow]
    _solution: list[float]  # for each place in the factor
    _entries: list[float]
    _first_places: list[int]  # for each slot, that of its first row; -1 between blocks

    def __init__(self) -> None:
        self.rows, self._blocks, self._factor = list[JointRow](), list[_Block](), list[_FactorRow]()
        self._entries, self._first_places, self.is_exact = list[float](), list[int](), True
        self._is_active, self._solution = list[bool](), list[float]()
        self._bundles, self._closed = JointBundles(self.rows), 0

    def clear(self) -> None:
        self.rows.clear()
        self._blocks.clear()
        self._entries.clear()
        self._bundles.clear()
        self._closed = 0

    def has_blocks(self) -> bool:
        return len(self._blocks) > 0

    def close_block(self, slots: int) -> bool:
        """The rows since the last block are one articulation's. Returns whether they are solved directly."""
        first, end, size = self._closed, len(self.rows), len(self._entries)
        budget, index = DIRECT_WORK * float(end - first), first
        resize(self._first_places, max(len(self._first_places), slots), -1)
        while index < end and budget >= 0.0:
            width = index - self._first_coupled(index, index)
            size, budget, index = size + width, budget - float(width) * float(width), index + 1
        self._forget_places(first, index)
        self._closed = end
        if budget < 0.0:
            for index in range(first, end):
                self._bundles.chosen.append(index)
            return False
        self._blocks.append(_Block(first, end, first, len(self._entries), 0))
        resize(self._entries, size, 0.0)
        resize(self._is_active, end, False)
        resize(self._factor, end, _FactorRow(0, 0, 0, 0.0))
        resize(self._solution, end, 0.0)
        return True

    def _first_coupled(self, index: int, place: int) -> int:
        """Give a row a place, and return the first place that has a row on one of its dynamic bodies."""
        row, first_places, earliest = self.rows[index], self._first_places, place
        for side in range(2):
            slot = row.slots.b if side else row.slots.a
            if (row.linear_b if side else row.linear_a) > 0.0:
                first_places[slot] = place if first_places[slot] < 0 else first_places[slot]
                earliest = min(earliest, first_places[slot])
        return earliest

    def _forget_places(self, first: int, end: int) -> None:
        for index in range(first, end):
            self._first_places[self.rows[index].slots.a] = -1
            self._first_places[self.rows[index].slots.b] = -1

    def warm_start(self, velocities: list[Velocity]) -> None:
        """Call once the rows have their places."""
        if len(self._bundles.chosen) > 0:
            self._bundles.prepare(len(velocities))
        for index in range(len(self.rows)):
            _apply_row(self.rows[index], velocities, self.rows[index].impulse)
        for number in range(len(self._blocks)):
            block = self._blocks[number]
            if block.factorings == 0:
                for index in range(block.first, block.end):
                    self._is_active[index] = self._is_within(index)
                self._factorise(number)

    def restart(self) -> None:
        """Forget the headings of the conjugate-gradient step, before the passes of a solve."""
        for block in self._blocks:
            for index in range(block.first, block.end):
                self.rows[index] = self.rows[index]._replace(heading=0.0, change=0.0)

    def store_impulses(self) -> None:
        """Bring the rows up to date with their bundles."""
        self._bundles.store_impulses()

    def _is_within(self, index: int) -> bool:
        return self.rows[index].low < self.rows[index].impulse < self.rows[index].high

    def _factorise(self, number: int) -> None:
        block = self._blocks[number]
        place, free, resting = block.first, block.first_entry, block.end
        for index in range(block.first, block.end):
            if self._is_active[index]:
                first = self._first_coupled(index, place)
                self._eliminate(_FactorRow(index, first, free - first, 0.0), place)
                place, free = place + 1, free + place - first
            else:
                resting -= 1
                self._factor[resting] = _FactorRow(index, 0, 0, 0.0)
        self._forget_places(block.first, block.end)
        self._blocks[number] = block._replace(end_active=place, factorings=block.factorings + 1)

    def _eliminate(self, own: _FactorRow, place: int) -> None:
        """Work out the next row of L, and its pivot in D."""
        factor, entries, row = self._factor, self._entries, self.rows[own.row]
        for column in range(own.first, place):
            other = factor[column]
            entry = _coupling(row, self.rows[other.row])
            for inner in range(max(own.first, other.first), column):
                entry -= entries[own.start + inner] * entries[other.start + inner]
            entries[own.start + column] = entry
        pivot = row.response + row.softness
        for column in range(own.first, place):
            entry = entries[own.start + column]
            entries[own.start + column] = entry * factor[column].inverse_pivot
            pivot -= entry * entries[own.start + column]
        factor[place] = own._replace(inverse_pivot=1.0 / max(pivot, row.softness, 1e-13 * row.response))

    def relax(self, velocities: list[Velocity], share: float) -> float:
        """One pass, as for contacts."""
        residual, self.is_exact = 0.0, len(self._bundles.chosen) == 0
        if not self.is_exact:
            residual = self._bundles.relax(velocities, both_lanes(share))
        for number in range(len(self._blocks)):
            residual += self._relax_singly(number, velocities, share)
            residual += self._solve_block(number, velocities)
        return residual

    def _relax_singly(self, number: int, velocities: list[Velocity], share: float) -> float:
        """Take each row on along its heading, and update those that are not active, which may then be."""
        rows, block, residual, has_joined = self.rows, self._blocks[number], 0.0, False
        for place in range(block.first, block.end):
            index = self._factor[place].row
            row = rows[index]
            more = share * row.heading
            held = impulse = row.impulse + more
            if place >= block.end_active:
                impulse += (row.target - row.softness * held - _speed_of_row(row, velocities)) * row.mass
            is_within, change = row.low < impulse < row.high, 0.0
            if not is_within or place >= block.end_active:
                impulse = clamped(impulse, row.low, row.high)
                if impulse != held:
                    change, self.is_exact = impulse - held, False
                    _apply_row(rows[index], velocities, change)
                    residual += change * change * row.response * (row.linear_a + row.linear_b)
                if is_within and block.factorings < MOST_FACTORINGS:
                    self._is_active[index] = True
                    has_joined = True
            rows[index] = rows[index]._replace(impulse=impulse, heading=more + row.change, change=change)
        if has_joined:
            self._factorise(number)
        return residual

    def _solve_block(self, number: int, velocities: list[Velocity]) -> float:
        """Goes towards the solution until a bound stops it, then on without the rows past theirs."""
        rows, factor, solution, residual = self.rows, self._factor, self._solution, -1.0
        while True:
            block = self._blocks[number]
            squares, share = self._substitute(block, velocities), 1.0
            residual = squares if residual < 0.0 else residual
            for place in range(block.first, block.end_active):
                row, step = rows[factor[place].row], solution[place]
                if not row.low <= row.impulse + step <= row.high:
                    room = (row.high if step > 0.0 else row.low) - row.impulse
                    share = min(share, room / step if abs(step) > 0.0 else 0.0, _ALMOST_ALL)
                    self._is_active[factor[place].row] = False
            for place in range(block.first, block.end_active if share > 0.0 else block.first):
                index, step = factor[place].row, share * solution[place]
                _apply_row(rows[index], velocities, step)
                impulse = rows[index].impulse + step
                if share < 1.0:
                    impulse = clamped(impulse, rows[index].low, rows[index].high)
                rows[index] = rows[index]._replace(impulse=impulse, change=rows[index].change + step)
            if share == 1.0:
                return residual
            self.is_exact = False
            for index in range(block.first, block.end if block.factorings > 2 * MOST_FACTORINGS else 0):
                self._is_active[index] = False  # Gauss-Seidel alone is left
            self._factorise(number)

    def _substitute(self, block: _Block, velocities: list[Velocity]) -> float:
        """Forward and back, for the speeds that the active rows lack. Returns the sum of their squares."""
        factor, solution, entries, squares = self._factor, self._solution, self._entries, 0.0
        for place in range(block.first, block.end_active):
            own = factor[place]
            row = self.rows[own.row]
            lack = row.target - row.softness * row.impulse - _speed_of_row(row, velocities)
            squares += lack * lack * row.weight
            for column in range(own.first, place):
                lack -= entries[own.start + column] * solution[column]
            solution[place] = lack
        for place in range(block.first, block.end_active):
            solution[place] *= factor[place].inverse_pivot
        for place in range(block.end_active - 1, block.first, -1):
            own, known = factor[place], solution[place]
            for column in range(own.first, place):
                solution[column] -= entries[own.start + column] * known
        return squares


def _speed_of_row(row: JointRow, velocities: list[Velocity]) -> float:
    return joint_speed(row.direction, row.arms, velocities[row.places.a], velocities[row.places.b])


def _apply_row(row: JointRow, velocities: list[Velocity], impulse: float) -> None:
    a, b = velocities[row.places.a], velocities[row.places.b]
    velocities[row.places.a] = Velocity(
        ahead(a.linear, row.direction, impulse * row.linear_a), a.spin + impulse * row.spins.a
    )
    velocities[row.places.b] = Velocity(
        ahead(b.linear, row.direction, -impulse * row.linear_b), b.spin - impulse * row.spins.b
    )


def _coupling(row: JointRow, other: JointRow) -> float:
    """The speed along one row from a unit impulse along another."""
    aligned, total = dot(row.direction, other.direction), 0.0
    if row.slots.a == other.slots.a:
        total += row.linear_a * aligned + row.spins.a * other.arms.a
    elif row.slots.a == other.slots.b:
        total -= row.linear_a * aligned + row.spins.a * other.arms.b
    if row.slots.b == other.slots.b:
        total += row.linear_b * aligned + row.spins.b * other.arms.b
    elif row.slots.b == other.slots.a:
        total -= row.linear_b * aligned + row.spins.b * other.arms.a
    return total
