"""Many bodies at once: adding and removing them, and reading and writing their columns."""

from typing import Any

from pycollide._kernel.bodies.table import BodyTable, bounds_at
from pycollide._kernel.bodies.traits import Handle, State, Traits, Transform
from pycollide._kernel.dialect import Buffer, Int64, dump, exported, load, reserve
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import Box
from pycollide._kernel.math.tolerances import LARGEST
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import Vec

_VECTORS = list[Vec]()
_NUMBERS = list[float]()
_FLAGS = list[int]()


class Batch:
    """Owns a fixed list of handles.

    Its writes return False, and change nothing, if a number is out of range.
    """

    table: BodyTable
    handles: list[Handle]
    _rows: list[int]  # the handles' rows, cached until the table's `turnover` changes
    _turnover: Int64

    def __init__(self, table: BodyTable) -> None:
        self.table, self.handles, self._rows, self._turnover = table, list[Handle](), list[int](), -1

    def _find_rows(self) -> None:
        if self._turnover != self.table.turnover or len(self._rows) != len(self.handles):
            self._rows.clear()
            for handle in self.handles:
                self._rows.append(handle.row)
            self._turnover = self.table.turnover

    def _state_at(self, index: int) -> State:
        return self.handles[index].last if self._rows[index] < 0 else self.table.states[self._rows[index]]

    def __len__(self) -> int:
        return len(self.handles)

    @exported
    def take(self, handle: Handle) -> None:
        self.handles.append(handle)

    @exported
    def take_all(self, other: "Batch") -> None:
        for index in range(len(other.handles)):
            self.handles.append(other.handles[index])

    @exported
    def handle(self, index: int) -> Handle:
        if not 0 <= index < len(self.handles):
            raise IndexError(f"there is no body {index} in a batch of {len(self.handles)}")
        return self.handles[index]

    @exported
    def picked(self, packed: Buffer) -> "Batch":
        batch, indices = Batch(self.table), list[int]()
        load(indices, int, "i", packed)
        for index in indices:
            if not 0 <= index < len(self.handles):
                raise IndexError(f"there is no body {index} in a batch of {len(self.handles)}")
            batch.handles.append(self.handles[index])
        return batch

    @exported
    def all_handles(self) -> Any:
        handles: Any = []
        for handle in self.handles:
            handles.append(handle)
        return handles

    @exported
    def distinct_settings(self) -> Any:
        """The settings of each run of bodies that share traits, and the packed run number of each body."""
        settings: Any = []
        runs = list[int]()
        for index in range(len(self.handles)):
            is_new = index == 0 or self.handles[index].traits is not self.handles[index - 1].traits
            if is_new:
                settings.append(self.handles[index].traits.settings)
            runs.append(0 if index == 0 else runs[-1] + (1 if is_new else 0))
        return settings, dump(runs, int, "i")

    @exported
    def ids(self) -> bytes:
        ids = list[Int64]()
        for handle in self.handles:
            ids.append(handle.id)
        return dump(ids, Int64, "q")

    @exported
    def shape_keys(self) -> bytes:
        _NUMBERS.clear()
        self._find_rows()
        for index in range(len(self._rows)):
            if self._rows[index] < 0:
                _NUMBERS.append(self.handles[index].traits.figure.serial)
            else:
                _NUMBERS.append(self.table.proxies.shape_keys[self._rows[index]])
        return dump(_NUMBERS, float, "d")

    @exported
    def vectors(self, velocities: bool) -> bytes:
        """The velocities, or else the positions."""
        _VECTORS.clear()
        self._find_rows()
        for index in range(len(self._rows)):
            state = self._state_at(index)
            _VECTORS.append(state.velocity if velocities else state.position)
        return dump(_VECTORS, Vec, "2d")

    @exported
    def numbers(self, spins: bool) -> bytes:
        """The spins, or else the angles."""
        _NUMBERS.clear()
        self._find_rows()
        for index in range(len(self._rows)):
            state = self._state_at(index)
            _NUMBERS.append(state.spin if spins else state.angle)
        return dump(_NUMBERS, float, "d")

    @exported
    def blended(self, fraction: float) -> bytes:
        """The x, y and angle of each, a fraction of the way through its latest move."""
        _NUMBERS.clear()
        for handle in self.handles:
            pose = blended_pose(self.table, handle, fraction)
            _NUMBERS.append(pose.position.x)
            _NUMBERS.append(pose.position.y)
            _NUMBERS.append(pose.angle)
        return dump(_NUMBERS, float, "d")

    @exported
    def flags(self, enabled: bool) -> bytes:
        """Whether each is enabled, or else whether it is alive."""
        _FLAGS.clear()
        for handle in self.handles:
            _FLAGS.append(1 if (self.table.is_enabled(handle) if enabled else handle.row >= 0) else 0)
        return dump(_FLAGS, int, "i")

    @exported
    def asleep(self) -> bytes:
        _FLAGS.clear()
        for handle in self.handles:
            _FLAGS.append(int(handle.row >= 0 and self.table.activities[handle.row].is_asleep))
        return dump(_FLAGS, int, "i")

    @exported
    def bounds(self) -> bytes:
        boxes = list[Box]()
        for handle in self.handles:
            state = self.table.state_of(handle)
            boxes.append(bounds_at(handle.traits, Pose(state.position, rotation_of(state.angle))))
        return dump(boxes, Box, "4d")

    @exported
    def write_vectors(self, packed: Buffer, velocities: bool) -> bool:
        """Write the velocities, or else the positions. `packed` has one value for all, or one each."""
        load(_VECTORS, Vec, "2d", packed)
        stride, table, is_fine = self._stride(len(_VECTORS)), self.table, True
        for vector in _VECTORS:
            is_fine = is_fine & (abs(vector.x) <= LARGEST) & (abs(vector.y) <= LARGEST)
        self._find_rows()
        rows, count = self._rows, len(self._rows) if is_fine else 0
        if table.is_unwatched() and not velocities:
            for index in range(count):
                if rows[index] >= 0:
                    table.jump_unwatched(
                        rows[index], _VECTORS[index * stride], table.states[rows[index]].angle
                    )
            return is_fine
        for index in range(count):
            row = rows[index]
            if row >= 0 and velocities:
                table.set_motion(row, _VECTORS[index * stride], table.states[row].spin)
            elif row >= 0:
                table.jump(row, _VECTORS[index * stride], table.states[row].angle)
        return is_fine

    @exported
    def write_numbers(self, packed: Buffer, spins: bool) -> bool:
        load(_NUMBERS, float, "d", packed)
        stride, table, is_fine = self._stride(len(_NUMBERS)), self.table, True
        for number in _NUMBERS:
            is_fine = is_fine & (abs(number) <= LARGEST)
        self._find_rows()
        rows, count = self._rows, len(self._rows) if is_fine else 0
        if table.is_unwatched() and not spins:
            for index in range(count):
                if rows[index] >= 0:
                    table.jump_unwatched(
                        rows[index], table.states[rows[index]].position, _NUMBERS[index * stride]
                    )
            return is_fine
        for index in range(count):
            row = rows[index]
            if row >= 0 and spins:
                table.set_motion(row, table.states[row].velocity, _NUMBERS[index * stride])
            elif row >= 0:
                table.jump(row, table.states[row].position, _NUMBERS[index * stride])
        return is_fine

    @exported
    def write_enabled(self, packed: Buffer) -> None:
        load(_FLAGS, int, "i", packed)
        stride = self._stride(len(_FLAGS))
        reserve(self.table.interrupted, len(self.table.interrupted) + len(self.handles))
        for index in range(len(self.handles)):
            if self.handles[index].row >= 0:
                self.table.enable(self.handles[index].row, _FLAGS[index * stride] != 0)

    def _stride(self, values: int) -> int:
        if values != 1 and values != len(self.handles):
            raise ValueError("there must be one value, or one for each body")
        return 0 if values == 1 else 1


def blended_pose(table: BodyTable, handle: Handle, fraction: float) -> Transform:
    if handle.row < 0:
        return Transform(handle.last.position, handle.last.angle)
    return table.blended(handle.row, fraction)


def new_handle(body_id: Int64, traits: Traits) -> Handle:
    handle = Handle()
    handle.id, handle.row, handle.traits, handle.body = body_id, -1, traits, None
    return handle


@exported
def add_bodies(
    table: BodyTable, all_traits: Any, packed_states: Buffer, packed_choices: Buffer, packed_enabled: Buffer
) -> Batch:
    """For each body there are six numbers of state, the index of its traits, and whether it is enabled."""
    batch, kinds, numbers, choices, enabled = (
        Batch(table),
        list[Traits](),
        list[float](),
        list[int](),
        list[int](),
    )
    load(numbers, float, "d", packed_states)
    load(choices, int, "i", packed_choices)
    load(enabled, int, "i", packed_enabled)
    if len(numbers) // 6 != len(choices) or len(enabled) != len(choices):
        raise ValueError("the columns differ in length")
    for traits in iter(all_traits):
        kinds.append(traits)
    for choice in choices:
        if not 0 <= choice < len(kinds):
            raise ValueError("a body has no traits")
        batch.handles.append(new_handle(table.next_id + len(batch.handles), kinds[choice]))
    table.make_room(len(choices))
    for index in range(len(choices)):
        position, velocity = (
            Vec(numbers[6 * index], numbers[6 * index + 1]),
            Vec(numbers[6 * index + 3], numbers[6 * index + 4]),
        )
        state = State(position, numbers[6 * index + 2], velocity, numbers[6 * index + 5])
        table.admit(table.free_row(), batch.handles[index], state, enabled[index] != 0)
    table.next_id += len(choices)
    for handle in batch.handles:
        table.disturb(handle.row)
    return batch
