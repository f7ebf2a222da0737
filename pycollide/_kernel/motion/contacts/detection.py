"""From pairs of rows to the rows of a frame."""

from typing import NamedTuple

from pycollide._kernel.dialect import Int64, inf, resize
from pycollide._kernel.geometry.gap import FROM_CORNERS, Gap, gap_between
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.geometry.pieces import CORNERS, Piece
from pycollide._kernel.geometry.plane.sorting import Pair
from pycollide._kernel.geometry.plane.vectors import Vec, dot, minus
from pycollide._kernel.geometry.wholes.field import wholes_touch
from pycollide._kernel.motion.bodies.memory import Couple
from pycollide._kernel.motion.bodies.table import BodyTable
from pycollide._kernel.motion.contacts.frames import BURIED, OF_PIECES, Frame, Row, Stance
from pycollide._kernel.motion.contacts.piece_contacts import MEETING


class Summary(NamedTuple):
    """How two bodies touch."""

    depth: float  # negative if they do not
    normal: Vec
    source: int


class _Use(NamedTuple):
    """What a pass over the pairs has already done for a row."""

    stamp: Int64
    piece: int
    body: int


NOT_TOUCHING = Summary(-1.0, Vec(0.0, 1.0), OF_PIECES)

_FETCHED = 32
_ROWS_IN_CACHE = 2048


class Detector:
    """Owns one pass over pairs of rows, in which each convex body is placed at most once."""

    table: BodyTable
    near: list[Pair]
    _uses: list[_Use]
    _pieces: list[Piece]
    _stamp: Int64
    _fetched: float  # of no use but that the compiler must keep the reads

    def __init__(self, table: BodyTable) -> None:
        self.table, self.near, self._uses, self._pieces, self._stamp = (
            table,
            list[Pair](),
            list[_Use](),
            list[Piece](),
            0,
        )

    def begin_pass(self) -> None:
        resize(self._uses, self.table.rows(), _Use(0, -1, -1))
        self._stamp += 1
        self._pieces.clear()
        CORNERS.clear()

    def fetch_ahead(self, index: int) -> None:
        """Call before each near pair.

        It reads a batch of them with no branch between, so their cache misses overlap.
        """
        if index % _FETCHED == 0 and len(self._uses) > _ROWS_IN_CACHE:
            total, table = 0.0, self.table
            for pair_index in range(index, min(index + _FETCHED, len(self.near))):
                row = self.near[pair_index].b
                total += table.places[row].centre.x + float(
                    table.places[row].changed_at + self._uses[row].stamp
                )
                total += (
                    float(table.forms.of[row].kind + table.forms.of[row].piece.first)
                    + table.states[row].angle
                )
            for pair_index in range(index, min(index + _FETCHED, len(self.near))):
                total += table.forms.touch_corners(self.near[pair_index].b)
            self._fetched = total

    def _claim(self, row: int) -> None:
        if self._uses[row].stamp != self._stamp:
            self._uses[row] = _Use(self._stamp, -1, -1)

    def piece_of(self, row: int) -> Piece:
        self._claim(row)
        if self._uses[row].piece < 0:
            self._pieces.append(self.table.piece_at(row))
            self._uses[row] = self._uses[row]._replace(piece=len(self._pieces) - 1)
        return self._pieces[self._uses[row].piece]

    def tolerance_of(self, pair: Pair) -> float:
        return max(self.table.places[pair.a].tolerance, self.table.places[pair.b].tolerance)

    def may_be_within(self, pair: Pair, margin: float) -> bool:
        """By their bounding circles."""
        a, b = self.table.places[pair.a], self.table.places[pair.b]
        offset, span = (
            minus(b.centre, a.centre),
            a.reach + b.reach + margin + 2.0 * (a.tolerance + b.tolerance),
        )
        return dot(offset, offset) <= span * span

    def are_convex(self, pair: Pair) -> bool:
        return self.table.forms.of[pair.a].is_convex and self.table.forms.of[pair.b].is_convex

    def summary_of(self, pair: Pair) -> Summary:
        if not self.may_be_within(pair, 0.0):
            return NOT_TOUCHING
        tolerance = self.tolerance_of(pair)
        if not self.are_convex(pair):
            return self._summary_of_pieces(pair, tolerance)
        a = self.piece_of(pair.a)
        b = self.piece_of(pair.b)
        return summary_of_gap(gap_between(a, b, tolerance, tolerance), tolerance)

    def _summary_of_pieces(self, pair: Pair, tolerance: float) -> Summary:
        table, a, b = self.table, self.table.traits[pair.a], self.table.traits[pair.b]
        MEETING.begin(a, table.pose_of(pair.a), 0.0)
        MEETING.add(pair.b, b, table.pose_of(pair.b))
        buried = Summary(0.0, NOT_TOUCHING.normal, BURIED)
        # A mask's pieces are slivers, whose depths in another shape's pieces say nothing.
        if not (a.is_convex or b.is_convex) and (a.is_mask or b.is_mask) and a.smoothing + b.smoothing == 0.0:
            return buried if wholes_touch(MEETING.own, MEETING.others, tolerance) else NOT_TOUCHING
        MEETING.find(tolerance, 0.0, tolerance)
        if len(MEETING.contacts) == 0:
            return buried if MEETING.least_gap < inf else NOT_TOUCHING
        deepest = MEETING.contacts[0].manifold
        for contact in MEETING.contacts:
            gain = narrowest(deepest) - narrowest(contact.manifold)
            if gain > tolerance or (gain >= -tolerance and contact.manifold.spots > deepest.spots):
                deepest = contact.manifold
        return summary_of_gap(Gap(narrowest(deepest), deepest.normal, FROM_CORNERS, 0), tolerance)

    def body_in(self, frame: Frame, row: int) -> int:
        """The row's place among the frame's bodies, posed as it is now."""
        self._claim(row)
        if self._uses[row].body < 0:
            state = self.table.states[row]
            body = frame.seat_body(row, Stance(state.position, state.angle))
            self._uses[row] = self._uses[row]._replace(body=body)
        return self._uses[row].body

    def couple_of(self, pair: Pair) -> Couple:
        return Couple(self.table.members.ids[pair.a], self.table.members.ids[pair.b])

    def add_row(self, frame: Frame, pair: Pair, summary: Summary, impulse: float) -> None:
        a = self.body_in(frame, pair.a)
        b = self.body_in(frame, pair.b)
        frame.couples.append(self.couple_of(pair))
        frame.rows.append(Row(a, b, summary.depth, summary.normal, 1.0, impulse, summary.source))


def summary_of_gap(gap: Gap, tolerance: float) -> Summary:
    if gap.width > tolerance:
        return NOT_TOUCHING
    return Summary(-gap.width if gap.width < -tolerance else 0.0, gap.normal, OF_PIECES)
