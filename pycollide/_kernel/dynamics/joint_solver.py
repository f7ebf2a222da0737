"""Solves the rows of joints, as one more constraint in each of the contact solver's passes.

An articulation's rows are solved together and exactly, by a skyline LDL factorisation, so no ratio of masses
makes it stretch. An active set takes out of the factor each row that is at a bound. Those rows, and all those
of a mesh that would be too dear to factor, get a Gauss-Seidel update instead.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.constraints import Arms
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.dynamics.joint_frames import joint_speed
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import DIRECT_WORK, MOST_FACTORINGS
from pycollide._kernel.math.vectors import Vec, ahead, clamped, dot


class JointRow(NamedTuple):
    """Asks for `speed + softness * impulse == target`, as far as the impulse's bounds allow."""

    slots: Pair  # of the joint's a and b
    places: Pair  # theirs among the solver's own bodies
    direction: Vec
    arms: Arms
    linear_a: float  # the velocity and spin that a unit impulse gives each body
    linear_b: float
    spins: Arms
    response: float  # the speed along the row that it gives
    target: float
    softness: float
    low: float
    high: float
    impulse: float
    heading: float  # these two are as for a contact
    change: float
    mass: float  # the inverse of the response and softness together
    weight: float  # turns the square of its speed into that of a body's centre


class _Block(NamedTuple):
    """An articulation's rows."""

    first: int
    end: int
    is_direct: bool
    factorings: int


class _FactorRow(NamedTuple):
    is_active: bool
    first: int  # the first row that it is coupled to
    start: int  # its entry for a row is at this plus that row
    inverse_pivot: float  # 0 if it is not active
    solution: float


_ALMOST_ALL = 1.0 - 1e-15


class JointSolver:
    """Owns the rows in hand and their factor."""

    rows: list[JointRow]
    is_exact: bool  # whether the latest pass met every row, unless a contact has moved their bodies since
    _blocks: list[_Block]
    _factor: list[_FactorRow]
    _entries: list[float]
    _first_rows: list[int]  # for each slot; -1 between blocks

    def __init__(self) -> None:
        self.rows, self._blocks, self._factor = list[JointRow](), list[_Block](), list[_FactorRow]()
        self._entries, self._first_rows, self.is_exact = list[float](), list[int](), True

    def clear(self) -> None:
        self.rows.clear()
        self._blocks.clear()
        self._factor.clear()
        self._entries.clear()

    def close_block(self, slots: int) -> bool:
        """The rows since the last block are one articulation's. Returns whether they are solved directly."""
        rows, first_rows, first, size, work = (
            self.rows,
            self._first_rows,
            len(self._factor),
            len(self._entries),
            0.0,
        )
        resize(first_rows, max(len(first_rows), slots), -1)
        for index in range(first, len(rows)):
            earliest = index
            for side in range(2):
                slot = rows[index].slots.b if side else rows[index].slots.a
                if (rows[index].linear_b if side else rows[index].linear_a) > 0.0:
                    first_rows[slot] = index if first_rows[slot] < 0 else first_rows[slot]
                    earliest = min(earliest, first_rows[slot])
            self._factor.append(_FactorRow(False, earliest, size - earliest, 0.0, 0.0))
            work += float(index - earliest) * float(index - earliest)
            size += index - earliest if work <= DIRECT_WORK * float(len(rows) - first) else 0
        for index in range(first, len(self._factor)):
            first_rows[rows[index].slots.a] = -1
            first_rows[rows[index].slots.b] = -1
        is_direct = work <= DIRECT_WORK * float(len(rows) - first)
        if is_direct:
            resize(self._entries, size, 0.0)
        self._blocks.append(_Block(first, len(rows), is_direct, 0))
        return is_direct

    def warm_start(self, velocities: list[Velocity]) -> None:
        """Call once the rows have their places."""
        for index in range(len(self.rows)):
            _apply_row(self.rows[index], velocities, self.rows[index].impulse)
        for number in range(len(self._blocks)):
            block = self._blocks[number]
            if block.is_direct and block.factorings == 0:
                for index in range(block.first, block.end):
                    self._factor[index] = self._factor[index]._replace(is_active=self._is_within(index))
                self._factorise(number)

    def restart(self) -> None:
        """Before the passes of a solve."""
        for index in range(len(self.rows)):
            self.rows[index] = self.rows[index]._replace(heading=0.0, change=0.0)

    def _is_within(self, index: int) -> bool:
        return self.rows[index].low < self.rows[index].impulse < self.rows[index].high

    def _factorise(self, number: int) -> None:
        rows, factor, entries, block = self.rows, self._factor, self._entries, self._blocks[number]
        self._blocks[number] = block._replace(factorings=block.factorings + 1)
        for index in range(block.first, block.end):
            own, row = factor[index], rows[index]
            if not own.is_active:
                factor[index] = own._replace(inverse_pivot=0.0)
                for column in range(own.first, index):
                    entries[own.start + column] = 0.0
                continue
            for column in range(own.first, index):
                other, entry = factor[column], 0.0
                if other.is_active:
                    entry = _coupling(row, rows[column])
                    for inner in range(max(own.first, other.first), column):
                        entry -= entries[own.start + inner] * entries[other.start + inner]
                entries[own.start + column] = entry
            pivot = row.response + row.softness
            for column in range(own.first, index):
                entry = entries[own.start + column]
                entries[own.start + column] = entry * factor[column].inverse_pivot
                pivot -= entry * entries[own.start + column]
            factor[index] = own._replace(inverse_pivot=1.0 / max(pivot, row.softness, 1e-13 * row.response))

    def relax(self, velocities: list[Velocity], share: float) -> float:
        """As for bundles."""
        rows, residual = self.rows, 0.0
        self.is_exact = True
        for number in range(len(self._blocks)):
            block, has_joined = self._blocks[number], False
            for index in range(block.first, block.end):
                row = rows[index]
                more = share * row.heading
                held, change = row.impulse + more, 0.0
                is_active = block.is_direct and self._factor[index].is_active
                if is_active:
                    impulse = clamped(held, row.low, row.high)
                else:
                    lack = row.target - row.softness * held - _speed_of_row(row, velocities)
                    impulse = clamped(held + lack * row.mass, row.low, row.high)
                if impulse != held:
                    change, self.is_exact = impulse - held, False
                    _apply_row(row, velocities, change)
                    residual += change * change * row.response * (row.linear_a + row.linear_b)
                rows[index] = rows[index]._replace(impulse=impulse, heading=more + row.change, change=change)
                if (
                    block.is_direct
                    and not is_active
                    and block.factorings < MOST_FACTORINGS
                    and self._is_within(index)
                ):
                    self._factor[index] = self._factor[index]._replace(is_active=True)
                    has_joined = True
            if has_joined:
                self._factorise(number)
            if block.is_direct:
                residual += self._solve_block(number, velocities)
        return residual

    def _solve_block(self, number: int, velocities: list[Velocity]) -> float:
        """Goes towards the solution until a bound stops it, then on without the rows past theirs."""
        rows, factor, block, residual = self.rows, self._factor, self._blocks[number], -1.0
        while True:
            squares, share = self._substitute(block, velocities), 1.0
            residual = squares if residual < 0.0 else residual
            for index in range(block.first, block.end):
                step, held = factor[index].solution, rows[index].impulse
                if not rows[index].low <= held + step <= rows[index].high:
                    room = (rows[index].high if step > 0.0 else rows[index].low) - held
                    share = min(share, room / step if abs(step) > 0.0 else 0.0, _ALMOST_ALL)
                    factor[index] = factor[index]._replace(is_active=False)
            for index in range(block.first, block.end if share > 0.0 else block.first):
                step = share * factor[index].solution
                if step != 0.0:
                    _apply_row(rows[index], velocities, step)
                    impulse = clamped(rows[index].impulse + step, rows[index].low, rows[index].high)
                    rows[index] = rows[index]._replace(impulse=impulse, change=rows[index].change + step)
            if share == 1.0:
                return residual
            self.is_exact = False
            if self._blocks[number].factorings > 2 * MOST_FACTORINGS:
                self._blocks[number] = self._blocks[number]._replace(is_direct=False)
                return residual
            self._factorise(number)

    def _substitute(self, block: _Block, velocities: list[Velocity]) -> float:
        """Forward and back, for the speeds that the active rows lack. Returns the sum of their squares."""
        rows, factor, entries, squares = self.rows, self._factor, self._entries, 0.0
        for index in range(block.first, block.end):
            own, lack = factor[index], 0.0
            if own.is_active:
                row = rows[index]
                lack = row.target - row.softness * row.impulse - _speed_of_row(row, velocities)
                squares += lack * lack * row.weight
                for column in range(own.first, index):
                    lack -= entries[own.start + column] * factor[column].solution
            factor[index] = factor[index]._replace(solution=lack)
        for index in range(block.first, block.end):
            factor[index] = factor[index]._replace(
                solution=factor[index].solution * factor[index].inverse_pivot
            )
        for index in range(block.end - 1, block.first, -1):
            own = factor[index]
            for column in range(own.first, index if own.is_active else own.first):
                solution = factor[column].solution - entries[own.start + column] * own.solution
                factor[column] = factor[column]._replace(solution=solution)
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
