"""The rows of a step: the pairs that touch at its end, and those that met or pressed on the way."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import has_id_pair
from pycollide._kernel.bodies.traits import Transform
from pycollide._kernel.broad_phase.found import order_by_ids, precedes_by_ids
from pycollide._kernel.contacts.detection import NOT_TOUCHING, Detector, Summary
from pycollide._kernel.contacts.frames import OF_PIECES, Frame, Row
from pycollide._kernel.dynamics.actors import Stage, bounded
from pycollide._kernel.math.sorting import Pair, Ranked
from pycollide._kernel.math.vectors import Vec, opposite

# How a pair was felt. Of several for one pair, the row tells of the first kind, at its earliest.
STRUCK = 0
TOUCHED_AT_START = 1  # and nothing blocked
PRESSED = 2
PASSED = 3


class _Felt(NamedTuple):
    kind: int
    time: float
    is_swept: bool  # whether either was fast
    normal: Vec
    impulse: float
    a: Transform
    b: Transform


class Report:
    """Owns what was felt in a step, and the place that the rows have reached in it."""

    stage: Stage
    _pairs: list[Pair]
    _felt: list[_Felt]
    _order: list[Ranked]
    _taken: int

    def __init__(self, stage: Stage) -> None:
        self.stage, self._pairs, self._felt, self._order = stage, list[Pair](), list[_Felt](), list[Ranked]()

    def clear(self) -> None:
        self._pairs.clear()
        self._felt.clear()

    def note(self, rows: Pair, kind: int, time: float, is_swept: bool, normal: Vec, impulse: float) -> None:
        stage = self.stage
        if stage.table.members.ids[rows.a] > stage.table.members.ids[rows.b]:
            rows, normal = Pair(rows.b, rows.a), opposite(normal)
        a = b = Transform(normal, 0.0)  # a pair that only pressed is shown as it ends the step
        if kind != PRESSED:
            a, b = stage.transform_at(rows.a, time), stage.transform_at(rows.b, time)
        self._pairs.append(rows)
        self._felt.append(_Felt(kind, time, is_swept, normal, impulse, a, b))

    def begin_rows(self) -> None:
        order_by_ids(self._pairs, self.stage.table.members.ids, self._order)
        self._taken = 0

    def add_rows_up_to(
        self, detector: Detector, before: Frame, frame: Frame, pair: Pair, summary: Summary
    ) -> None:
        """Add the row of a pair, as it is at the end, after those of the felt pairs that come before it."""
        ids = self.stage.table.members.ids
        while self._taken < len(self._order) and precedes_by_ids(self._next_pair(), pair, ids):
            self._add_felt(detector, before, frame, NOT_TOUCHING)
        if self._taken < len(self._order) and self._next_pair().a == pair.a and self._next_pair().b == pair.b:
            self._add_felt(detector, before, frame, summary)
        elif summary.depth >= 0.0:
            detector.add_row(frame, pair, summary, 0.0)

    def finish_rows(self, detector: Detector, before: Frame, frame: Frame) -> None:
        while self._taken < len(self._order):
            self._add_felt(detector, before, frame, NOT_TOUCHING)

    def _next_pair(self) -> Pair:
        return self._pairs[self._order[self._taken].item]

    def _add_felt(self, detector: Detector, before: Frame, frame: Frame, summary: Summary) -> None:
        pair, best, impulse = self._next_pair(), self._order[self._taken].item, 0.0
        while (
            self._taken < len(self._order) and self._next_pair().a == pair.a and self._next_pair().b == pair.b
        ):
            index = self._order[self._taken].item
            felt, leader = self._felt[index], self._felt[best]
            is_earlier = felt.time < leader.time or (
                felt.time == leader.time and felt.impulse > leader.impulse
            )
            best = index if felt.kind < leader.kind or (felt.kind == leader.kind and is_earlier) else best
            impulse, self._taken = bounded(impulse + felt.impulse), self._taken + 1
        felt = self._felt[best]
        is_hit = felt.is_swept and felt.time > 0.0 and felt.kind != PRESSED
        if summary.depth >= 0.0 and not is_hit:
            detector.add_row(frame, pair, summary, impulse)
        elif felt.kind == PRESSED:
            detector.add_row(frame, pair, Summary(0.0, felt.normal, OF_PIECES), impulse)
        elif felt.kind != TOUCHED_AT_START or not has_id_pair(before.id_pairs, detector.id_pair_of(pair)):
            a = frame.seat_body(pair.a, felt.a)
            b = frame.seat_body(pair.b, felt.b)
            frame.id_pairs.append(detector.id_pair_of(pair))
            frame.rows.append(
                Row(a, b, 0.0, felt.normal, felt.time if felt.is_swept else 1.0, impulse, OF_PIECES)
            )
