"""Some rows of a frame, each perhaps turned round, as Python reads them."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.composite.questions import pairs_of
from pycollide._kernel.contacts.frames import INEXACT, Frame
from pycollide._kernel.dialect import Buffer, dump, exported, load, resize
from pycollide._kernel.math.python_vectors import pair_of
from pycollide._kernel.math.vectors import ZERO, Vec, opposite, plus


class Pick(NamedTuple):
    row: int
    is_flipped: bool


_ID_PAIRS = list[IdPair]()
_NORMALS = list[Vec]()
_COLUMN = list[float]()


class Selection:
    """Owns its picks, unless it is of every row in order."""

    frame: Frame
    before: Frame  # the frame that `ended` counts from
    is_all: bool
    picks: list[Pick]

    def __init__(self, frame: Frame, before: Frame, is_all: bool) -> None:
        self.frame, self.before, self.is_all, self.picks = frame, before, is_all, list[Pick]()

    def __len__(self) -> int:
        return self.size()

    @exported
    def broken(self) -> Any:
        return self.frame.broken or ()

    def size(self) -> int:
        return len(self.frame.rows) if self.is_all else len(self.picks)

    def pick(self, index: int) -> Pick:
        return Pick(index, False) if self.is_all else self.picks[index]

    def checked_pick(self, index: int) -> Pick:
        if not 0 <= index < self.size():
            raise IndexError(f"there is no contact {index}: there are {self.size()}")
        return self.pick(index)

    def body_at(self, pick: Pick, is_second: bool) -> int:
        row = self.frame.rows[pick.row]
        return row.a if is_second == pick.is_flipped else row.b

    def normal_at(self, pick: Pick) -> Vec:
        normal = self.frame.measured(pick.row).normal
        return opposite(normal) if pick.is_flipped else plus(normal, ZERO)

    @exported
    def ids(self) -> bytes:
        if self.is_all:
            return dump(self.frame.id_pairs, IdPair, "2q")
        _ID_PAIRS.clear()
        for pick in self.picks:
            id_pair = self.frame.id_pairs[pick.row]
            _ID_PAIRS.append(IdPair(id_pair.b, id_pair.a) if pick.is_flipped else id_pair)
        return dump(_ID_PAIRS, IdPair, "2q")

    @exported
    def normals(self) -> bytes:
        resize(_NORMALS, self.size(), ZERO)
        for index in range(len(_NORMALS)):
            _NORMALS[index] = self.normal_at(self.pick(index))
        return dump(_NORMALS, Vec, "2d")

    @exported
    def depths(self) -> bytes:
        resize(_COLUMN, self.size(), 0.0)
        for index in range(len(_COLUMN)):
            _COLUMN[index] = self.frame.measured(self.pick(index).row).depth
        return dump(_COLUMN, float, "d")

    @exported
    def times(self) -> bytes:
        _COLUMN.clear()
        for index in range(self.size()):
            _COLUMN.append(self.frame.rows[self.pick(index).row].time)
        return dump(_COLUMN, float, "d")

    @exported
    def impulses(self) -> bytes:
        _COLUMN.clear()
        for index in range(self.size()):
            _COLUMN.append(self.frame.rows[self.pick(index).row].impulse)
        return dump(_COLUMN, float, "d")

    @exported
    def speeds(self) -> bytes:
        _COLUMN.clear()
        for index in range(self.size()):
            _COLUMN.append(self.frame.rows[self.pick(index).row].speed)
        return dump(_COLUMN, float, "d")

    @exported
    def handle(self, index: int, is_second: bool) -> Any:
        return self.frame.handle_at(self.body_at(self.checked_pick(index), is_second))

    @exported
    def transform(self, index: int, is_second: bool) -> Any:
        """The body's settings, position and angle as they were."""
        body = self.body_at(self.checked_pick(index), is_second)
        transform = self.frame.seats[body].transform
        return (
            self.frame.traits_at(body).settings,
            (transform.position.x, transform.position.y),
            transform.angle,
        )

    @exported
    def depth(self, index: int) -> float:
        return self.frame.measured(self.checked_pick(index).row).depth

    @exported
    def normal(self, index: int) -> Any:
        return pair_of(self.normal_at(self.checked_pick(index)))

    @exported
    def time(self, index: int) -> float:
        return self.frame.rows[self.checked_pick(index).row].time

    @exported
    def impulse(self, index: int) -> float:
        return self.frame.rows[self.checked_pick(index).row].impulse

    @exported
    def speed(self, index: int) -> float:
        return self.frame.rows[self.checked_pick(index).row].speed

    @exported
    def is_exact(self, index: int) -> bool:
        return self.frame.measured(self.checked_pick(index).row).source != INEXACT

    @exported
    def points(self, index: int) -> Any:
        return pairs_of(self.frame.points_of(self.checked_pick(index).row))

    @exported
    def picked(self, packed: Buffer) -> "Selection":
        chosen, indices = Selection(self.frame, self.before, False), list[int]()
        load(indices, int, "i", packed)
        for index in indices:
            chosen.picks.append(self.checked_pick(index))
        return chosen

    @exported
    def began(self) -> "Selection":
        if self.size() == 0:
            return self
        chosen = Selection(self.frame, self.before, False)
        for index in range(self.size() if len(self.frame.began) > 0 else 0):
            if self.frame.began[self.pick(index).row]:
                chosen.picks.append(self.pick(index))
        return chosen

    @exported
    def ended(self) -> "Selection":
        """All that ended, whatever has been picked."""
        frame = Frame()
        chosen = Selection(frame, frame, True)
        for row in self.frame.ended:
            frame.copy_row(self.before, row)
        return chosen

    @exported
    def between(self, a: QueryFilter, b: QueryFilter) -> "Selection":
        if self.size() == 0:
            return self
        chosen = Selection(self.frame, self.before, False)
        for index in range(self.size()):
            pick = self.pick(index)
            first, second = self.body_at(pick, False), self.body_at(pick, True)
            if self._is_in(first, a) and self._is_in(second, b):
                chosen.picks.append(pick)
            elif self._is_in(second, a) and self._is_in(first, b):
                chosen.picks.append(Pick(pick.row, not pick.is_flipped))
        return chosen

    def _is_in(self, body: int, choice: QueryFilter) -> bool:
        if choice.groups is None:
            return True
        return choice.has_group(self.frame.traits_at(body).collision_filter) or choice.has_body(
            self.frame.handle_at(body).id
        )
