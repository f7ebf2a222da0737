"""From pairs of rows to the rows of a frame."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.bodies.proxies import FORM_OTHER
from pycollide._kernel.bodies.table import BodyTable, Place
from pycollide._kernel.composite.field import composites_touch
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.contacts.clearings import Clearings
from pycollide._kernel.contacts.frames import MEASURED, TO_MEASURE, Frame, Row
from pycollide._kernel.dialect import Int64, first_lane, resize, where_less
from pycollide._kernel.geometry.gap import gap_between
from pycollide._kernel.geometry.pieces import CORNERS, Piece
from pycollide._kernel.math.lanes import NO_LANES, both_lanes
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import Vec, dot, minus
from pycollide._kernel.queries.places import become_body


class Summary(NamedTuple):
    """How two bodies touch."""

    depth: float  # negative if they do not
    normal: Vec
    source: int


class Pieces(NamedTuple):
    a: Piece
    b: Piece


class _Kept(NamedTuple):
    """Where a row's piece is, and the pass that placed it."""

    stamp: Int64
    piece: int


NOT_TOUCHING = Summary(-1.0, Vec(0.0, 1.0), MEASURED)
UNMEASURED = Summary(0.0, Vec(0.0, 1.0), TO_MEASURE)

_CROWDED = 2  # with more near pairs than this for each moving body, a pass is over a crowd


class Detector:
    """Owns one pass over pairs of rows.

    A large piece and its partners are placed once a pass, and so is any in a crowd. Otherwise it is placed
    for each pair, which costs less than a cache miss.
    """

    table: BodyTable
    near: list[Pair]
    clearings: Clearings
    _kept: list[_Kept]
    _pieces: list[Piece]
    _kept_corners: int
    _keeps_all: bool
    _stamp: Int64

    def __init__(self, table: BodyTable) -> None:
        self.table, self.near, self._stamp = table, list[Pair](), 0
        self.clearings, self._kept, self._pieces = Clearings(table), list[_Kept](), list[Piece]()

    def begin_pass(self) -> None:
        self._stamp += 1
        self._pieces.clear()
        self._kept_corners = 0
        self._keeps_all = len(self.near) > _CROWDED * len(self.table.members.moving)
        CORNERS.clear()

    def pieces_of(self, pair: Pair) -> Pieces:
        """Place the pieces of two convex bodies. They last until the next call."""
        del CORNERS[self._kept_corners :]
        is_kept = (
            self._keeps_all
            or max(self.table.places[pair.a].form, self.table.places[pair.b].form) == FORM_OTHER
        )
        if not is_kept:
            first = self.table.piece_at(pair.a)
            return Pieces(first, self.table.piece_at(pair.b))
        if max(pair.a, pair.b) >= len(self._kept):
            resize(self._kept, self.table.rows(), _Kept(0, -1))
        if self._kept[pair.a].stamp != self._stamp:
            self._keep(pair.a)
        if self._kept[pair.b].stamp != self._stamp:
            self._keep(pair.b)
        return Pieces(self._pieces[self._kept[pair.a].piece], self._pieces[self._kept[pair.b].piece])

    def _keep(self, row: int) -> None:
        self._pieces.append(self.table.piece_at(row))
        self._kept[row] = _Kept(self._stamp, len(self._pieces) - 1)
        self._kept_corners = len(CORNERS)

    def tolerance_of(self, pair: Pair) -> float:
        return max(self.table.places[pair.a].tolerance, self.table.places[pair.b].tolerance)

    def may_be_within(self, pair: Pair, margin: float) -> bool:
        """Whether their bounding circles are within the margin."""
        return circles_are_within(self.table.places[pair.a], self.table.places[pair.b], margin)

    def summary_of(self, pair: Pair) -> Summary:
        if not self.may_be_within(pair, 0.0):
            return NOT_TOUCHING
        tolerance = self.tolerance_of(pair)
        if not self.table.are_convex(pair):
            return UNMEASURED if self._composites_touch(pair, tolerance) else NOT_TOUCHING
        pieces = self.pieces_of(pair)
        gap = gap_between(pieces.a, pieces.b, tolerance, tolerance)
        return Summary(depth_of_gap(gap.width, tolerance), gap.normal, MEASURED)

    def _composites_touch(self, pair: Pair, tolerance: float) -> bool:
        boxes = self.table.members.boxes
        if self.clearings.is_clear(pair.a, pair.b, boxes[pair.a]) or self.clearings.is_clear(
            pair.b, pair.a, boxes[pair.b]
        ):
            return False
        become_body(COMPOSITE_A, self.table, pair.a)
        become_body(COMPOSITE_B, self.table, pair.b)
        return composites_touch(COMPOSITE_A, COMPOSITE_B, tolerance)

    def id_pair_of(self, pair: Pair) -> IdPair:
        return IdPair(self.table.members.ids[pair.a], self.table.members.ids[pair.b])

    def add_row(self, frame: Frame, pair: Pair, summary: Summary, impulse: float, speed: float) -> None:
        """Add a row to a frame, with the bodies posed as they are now."""
        # All is read before anything is written, so that the cache misses overlap.
        ids, at_a, at_b = (
            self.id_pair_of(pair),
            self.table.transform_of(pair.a),
            self.table.transform_of(pair.b),
        )
        a = frame.seat_body(pair.a, at_a)
        b = frame.seat_body(pair.b, at_b)
        frame.id_pairs.append(ids)
        frame.rows.append(Row(a, b, summary.depth, summary.normal, 1.0, impulse, speed, summary.source))


def circles_are_within(a: Place, b: Place, margin: float) -> bool:
    """Whether two bodies' bounding circles are within a margin of each other."""
    offset, span = minus(b.centre, a.centre), a.reach + b.reach + margin + 2.0 * (a.tolerance + b.tolerance)
    return dot(offset, offset) <= span * span


def depth_of_gap(gap: float, tolerance: float) -> float:
    """The depth that a row reports for a gap. It is negative if they do not touch."""
    width, limit = both_lanes(gap), both_lanes(tolerance)  # lanes choose with no branch
    return first_lane(where_less(limit, width, both_lanes(-1.0), where_less(width, -limit, -width, NO_LANES)))
