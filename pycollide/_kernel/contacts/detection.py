"""From pairs of rows to the rows of a frame."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import Transform
from pycollide._kernel.composite.field import composites_touch
from pycollide._kernel.contacts.clearings import Clearings
from pycollide._kernel.contacts.frames import BURIED, OF_PIECES, SNAPPED, Frame, Row
from pycollide._kernel.contacts.piece_contacts import MEETING
from pycollide._kernel.dialect import Int64, inf, resize
from pycollide._kernel.geometry.gap import FROM_CORNERS, Gap, gap_between
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.geometry.pieces import CORNERS, Piece
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.vectors import Vec, dot, minus


class Summary(NamedTuple):
    """How two bodies touch."""

    depth: float  # negative if they do not
    normal: Vec
    source: int


class Pieces(NamedTuple):
    a: Piece
    b: Piece


class _Kept(NamedTuple):
    """Where a row's large piece is, and the pass that placed it."""

    stamp: Int64
    piece: int


NOT_TOUCHING = Summary(-1.0, Vec(0.0, 1.0), OF_PIECES)

_CROWDED = 2  # near pairs a moving body
_FETCHED = 128
_ROWS_IN_CACHE = 2048


class Detector:
    """Owns one pass over pairs of rows.

    A large piece is placed once a pass, and so is any in a crowd. Otherwise it is placed for each pair, which
    costs less than a cache miss.
    """

    table: BodyTable
    near: list[Pair]
    clearings: Clearings
    _kept: list[_Kept]
    _pieces: list[Piece]
    _kept_corners: int
    _keeps_all: bool
    _stamp: Int64
    _close: list[Pair]  # those of a fetched batch whose bounding circles touch
    _fetched: float  # of no use but that the compiler must keep the reads

    def __init__(self, table: BodyTable) -> None:
        self.table, self.near, self._stamp = table, list[Pair](), 0
        self.clearings, self._kept, self._pieces = Clearings(table), list[_Kept](), list[Piece]()
        self._close = list[Pair]()

    def begin_pass(self) -> None:
        resize(self._kept, self.table.rows(), _Kept(0, -1))
        self._stamp += 1
        self._pieces.clear()
        self._kept_corners = 0
        self._keeps_all = len(self.near) > _CROWDED * len(self.table.members.moving)
        CORNERS.clear()

    def fetch_ahead(self, index: int) -> None:
        """Call before each near pair.

        It reads a batch of them with no branch between, so their cache misses overlap.
        """
        if index % _FETCHED == 0 and len(self._kept) > _ROWS_IN_CACHE:
            self._fetch(index, min(index + _FETCHED, len(self.near)))

    def _fetch(self, first: int, end: int) -> None:
        total, table, count = 0.0, self.table, 0
        for index in range(first, end):
            place = table.places[self.near[index].b]
            total += place.centre.x + float(place.changed_at)
        resize(self._close, _FETCHED, Pair(0, 0))
        for index in range(first, end):
            self._close[count] = self.near[index]
            count += self.may_be_within(self.near[index], 0.0)
        for index in range(count):
            row = self._close[index].b
            proxy, state = table.proxies.of[row], table.states[row]
            total += float(proxy.is_disc + proxy.piece.first + table.members.ids[row])
            total += state.position.x + state.angle
        for index in range(count):
            pair = self._close[index]
            total += table.proxies.touch_corners(pair.a) + table.proxies.touch_corners(pair.b)
        self._fetched = total

    def pieces_of(self, pair: Pair) -> Pieces:
        """For two convex bodies. They last until the next call."""
        del CORNERS[self._kept_corners :]
        if not (self._is_kept(pair.a) | self._is_kept(pair.b)):
            first = self.table.piece_at(pair.a)
            return Pieces(first, self.table.piece_at(pair.b))
        self._keep(pair.a)
        self._keep(pair.b)
        first = self._piece_of(pair.a)
        return Pieces(first, self._piece_of(pair.b))

    def _is_kept(self, row: int) -> bool:
        return self._keeps_all | self.table.proxies.of[row].is_large

    def _keep(self, row: int) -> None:
        if self._is_kept(row) and self._kept[row].stamp != self._stamp:
            self._pieces.append(self.table.piece_at(row))
            self._kept[row] = _Kept(self._stamp, len(self._pieces) - 1)
            self._kept_corners = len(CORNERS)

    def _piece_of(self, row: int) -> Piece:
        return self._pieces[self._kept[row].piece] if self._is_kept(row) else self.table.piece_at(row)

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
        return self.table.proxies.of[pair.a].is_convex and self.table.proxies.of[pair.b].is_convex

    def summary_of(self, pair: Pair) -> Summary:
        if not self.may_be_within(pair, 0.0):
            return NOT_TOUCHING
        tolerance = self.tolerance_of(pair)
        if not self.are_convex(pair):
            boxes = self.table.members.boxes
            if self.clearings.is_clear(pair.a, pair.b, boxes[pair.a]) or self.clearings.is_clear(
                pair.b, pair.a, boxes[pair.b]
            ):
                return NOT_TOUCHING
            return self._summary_of_pieces(pair, tolerance)
        pieces = self.pieces_of(pair)
        return summary_of_gap(gap_between(pieces.a, pieces.b, tolerance, tolerance), tolerance)

    def _summary_of_pieces(self, pair: Pair, tolerance: float) -> Summary:
        table, a, b = self.table, self.table.traits[pair.a], self.table.traits[pair.b]
        MEETING.begin(a, table.pose_of(pair.a), 0.0)
        MEETING.add(pair.b, b, table.pose_of(pair.b))
        buried = Summary(0.0, NOT_TOUCHING.normal, BURIED)
        # A mask's pieces are slivers, whose depths in another shape's pieces say nothing.
        if not (a.is_convex or b.is_convex) and (a.is_mask or b.is_mask) and a.smoothing + b.smoothing == 0.0:
            return buried if composites_touch(MEETING.own, MEETING.others, tolerance) else NOT_TOUCHING
        MEETING.find(tolerance, 0.0, tolerance)
        if len(MEETING.contacts) == 0:
            return buried if MEETING.least_gap < inf else NOT_TOUCHING
        deepest = MEETING.contacts[0].manifold
        for contact in MEETING.contacts:
            gain = narrowest(deepest) - narrowest(contact.manifold)
            if gain > tolerance or (gain >= -tolerance and contact.manifold.points > deepest.points):
                deepest = contact.manifold
        summary = summary_of_gap(Gap(narrowest(deepest), deepest.normal, FROM_CORNERS, 0), tolerance)
        # No two pieces overlap by more than the wholes do. Any other depth is one that the seam rule made.
        if abs(narrowest(deepest) - MEETING.least_gap) > SAME_PLACE * tolerance:
            return Summary(max(summary.depth, 0.0), deepest.normal, SNAPPED)
        return summary

    def body_in(self, frame: Frame, row: int) -> int:
        """Gives the row a place among the frame's bodies, posed as it is now."""
        state = self.table.states[row]
        return frame.seat_body(row, Transform(state.position, state.angle))

    def id_pair_of(self, pair: Pair) -> IdPair:
        return IdPair(self.table.members.ids[pair.a], self.table.members.ids[pair.b])

    def add_row(self, frame: Frame, pair: Pair, summary: Summary, impulse: float) -> None:
        a = self.body_in(frame, pair.a)
        b = self.body_in(frame, pair.b)
        frame.id_pairs.append(self.id_pair_of(pair))
        frame.rows.append(Row(a, b, summary.depth, summary.normal, 1.0, impulse, summary.source))


def summary_of_gap(gap: Gap, tolerance: float) -> Summary:
    if gap.width > tolerance:
        return NOT_TOUCHING
    return Summary(-gap.width if gap.width < -tolerance else 0.0, gap.normal, OF_PIECES)
