"""What the search knows of each row: its id, filter and box, whether it moves, and how it has been moving."""

from typing import NamedTuple

from pycollide._kernel.broad_phase.filters import CollisionFilter, may_meet
from pycollide._kernel.broad_phase.row_index import RowIndex
from pycollide._kernel.dialect import Int64, reserve, resize
from pycollide._kernel.math.boxes import (
    NOWHERE,
    Box,
    around,
    box_about,
    centre_of,
    grown,
    half_of,
    is_nowhere,
    shifted,
)
from pycollide._kernel.math.sorting import Ranked, select_ranked, sort_ranked
from pycollide._kernel.math.vectors import ZERO, Vec, largest_part, minus, scaled


class _Drift(NamedTuple):
    """A row's move since the previous frame."""

    motion: Vec
    speed: float  # along the axis that it is faster on


# A move of more than this many sizes is a teleport, and no box is stretched further than that.
_LONGEST_STRETCH = 12.0
_WIDEST_MARGIN = 1.3  # the widest margin of an enlarged box, in body sizes
_MEMORY = 0.95  # the share of a row's expected speed that is kept each time its box is enlarged
_PACE_SAMPLES = 64


class Members:
    """The broad phase's proxies: a column for each fact, and indices of the static and the moving rows."""

    ids: list[Int64]
    filters: list[CollisionFilter]
    boxes: list[Box]
    reaches: list[float]  # from the middle of a row's box to its farthest point, at any angle
    statics: RowIndex
    movers: RowIndex
    static_count: int
    moving: list[int]  # by id, once `settle` has run
    _is_in_moving: list[bool]
    _is_settled: bool
    _last_boxes: list[Box]
    _paces: list[float]  # how far each is expected to move in a frame
    _usual_size: float
    _usual_speed: float
    _is_filtering: bool  # whether any filter has ever left a group out

    def __init__(self) -> None:
        self.ids, self.filters, self.boxes, self.reaches = (
            list[Int64](),
            list[CollisionFilter](),
            list[Box](),
            list[float](),
        )
        self.statics, self.movers, self.static_count = RowIndex(self.boxes), RowIndex(self.boxes), 0
        self.moving, self._is_in_moving, self._is_settled = list[int](), list[bool](), True
        self._last_boxes, self._paces = list[Box](), list[float]()
        self._usual_size, self._usual_speed, self._is_filtering = 0.0, 0.0, False

    def make_room(self, rows: int, vacant: CollisionFilter) -> None:
        self.statics.make_room(rows)
        self.movers.make_room(rows)
        reserve(self.moving, rows)
        resize(self._is_in_moving, rows, False)
        resize(self._last_boxes, rows, NOWHERE)
        resize(self._paces, rows, 0.0)
        resize(self.ids, rows, -1)
        resize(self.filters, rows, vacant)
        resize(self.reaches, rows, 0.0)
        resize(self.boxes, rows, NOWHERE)

    def assign(self, row: int, collision_filter: CollisionFilter, is_static: bool, is_moving: bool) -> None:
        """Set a row's filter, and which index holds it. A disabled or removed row is in neither."""
        self.filters[row] = collision_filter
        self._is_filtering = self._is_filtering or not collision_filter.is_open
        self.static_count += (1 if is_static else 0) - (1 if self.statics.holds[row] else 0)
        if is_moving != self.movers.holds[row]:
            self._is_settled = False
            self._last_boxes[row] = NOWHERE  # arriving is not a move
            self._paces[row] = 0.0
        if is_moving and not self._is_in_moving[row]:
            self._is_in_moving[row] = True
            self.moving.append(row)
        self.statics.hold(row, is_static)
        self.movers.hold(row, is_moving)

    def unsettle(self) -> None:
        """Note that a row has a new id, so that `moving` must be sorted again."""
        self._is_settled = False

    def settle(self) -> None:
        """Sort `moving` by id, and drop the rows that have left it."""
        if self._is_settled:
            return
        order = list[Ranked]()
        for row in self.moving:
            if self.movers.holds[row]:
                order.append(Ranked(float(self.ids[row]), row))
        sort_ranked(order)
        for row in self.moving:
            self._is_in_moving[row] = self.movers.holds[row]
        self.moving.clear()
        for entry in order:
            self.moving.append(entry.item)
        self._is_settled = True

    def set_box(self, row: int, box: Box) -> None:
        self.boxes[row] = box
        if self.movers.holds[row]:
            self.movers.note(row)
        elif self.statics.holds[row]:
            self.statics.note(row)

    def may_touch(self, a: int, b: int) -> bool:
        return not self._is_filtering or may_meet(self.filters[a], self.filters[b])

    def end_frame(self) -> None:
        for row in self.moving:
            self._last_boxes[row] = self.boxes[row]

    def _drift_of(self, row: int, size: float) -> _Drift:
        if is_nowhere(self._last_boxes[row]):
            return _Drift(ZERO, 0.0)
        motion = minus(centre_of(self.boxes[row]), centre_of(self._last_boxes[row]))
        return (
            _Drift(motion, largest_part(motion))
            if largest_part(motion) <= _LONGEST_STRETCH * size
            else _Drift(ZERO, 0.0)
        )

    def forget_paces(self) -> None:
        for row in self.moving:
            self._paces[row] = 0.0

    def judge_pace(self) -> None:
        """Estimate the median size and the mean speed of the moving rows, from a sample."""
        sizes, total = list[Ranked](), 0.0
        reserve(sizes, _PACE_SAMPLES)
        for place in range(0, len(self.moving), len(self.moving) // _PACE_SAMPLES + 1):
            sizes.append(Ranked(self.reaches[self.moving[place]], self.moving[place]))
        smaller, self._usual_size = (len(sizes) + 1) // 2, 0.0
        select_ranked(sizes, 0, len(sizes), smaller)
        for place in range(smaller):
            self._usual_size = max(self._usual_size, sizes[place].rank)
        for entry in sizes:
            total += self._drift_of(entry.item, max(entry.rank, self._usual_size)).speed
        self._usual_speed = total / float(max(len(sizes), 1))

    def enlarged(self, row: int, frames: int) -> Box:
        """The row's fat box: one that should hold it for some frames, judging by its latest move.

        A slow row gets a margin all round, which survives a bounce or a jitter. A fast one's box is also
        stretched ahead of it.
        """
        box, reach = self.boxes[row], self.reaches[row]
        if frames == 0:
            return box
        size, span = max(reach, self._usual_size), float(frames) + 0.5
        drift = self._drift_of(row, size)
        # One move understates the speed of a row that has just bounced, so a higher one is forgotten slowly.
        pace = max(drift.speed, _MEMORY * min(self._paces[row], size / float(frames)))
        self._paces[row] = pace
        travel = min(pace * span, _LONGEST_STRETCH * size)
        margin = min(max(travel, self._usual_speed * span), _WIDEST_MARGIN * size)
        last = self._last_boxes[row]
        if not is_nowhere(last) and largest_part(minus(half_of(box), half_of(last))) > 1e-6 * reach:
            box = around(box, box_about(centre_of(box), Vec(reach, reach)))  # it is turning
        if travel > margin:
            box = around(box, shifted(box, scaled(drift.motion, (travel - margin) / pace)))
        return grown(box, margin + 1e-6 * reach)
