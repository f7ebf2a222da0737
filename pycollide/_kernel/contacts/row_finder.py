"""The narrow phase of `detect`: from the near pairs to a frame's rows.

The pairs are taken in batches, and each batch is sorted by the forms of its shapes. A loop over one kind of
pair has few branches to guess wrong, so the processor also overlaps its cache misses.
"""

from pycollide._kernel.bodies.memory import IdPair, id_pair_precedes, same_id_pair
from pycollide._kernel.bodies.proxies import FORM_DISC, FORM_OTHER, FORM_POLYGON
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.contacts.detection import (
    NOT_TOUCHING,
    Detector,
    Summary,
    circles_are_within,
    depth_of_gap,
)
from pycollide._kernel.contacts.frames import MEASURED, Frame
from pycollide._kernel.dialect import Int64, resize
from pycollide._kernel.geometry.gap import gap_between, gap_between_points, gap_to_point
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.math.boxes import EVERYWHERE, Box, boxes_touch
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import Vec, scaled

_PAIRS_A_BATCH = 256
_ROWS_IN_CACHE = 2048

# The kinds of pair: the sum of the two forms, or at most that of any other pair.
_TWO_DISCS = 2 * FORM_DISC
_DISC_AND_POLYGON = FORM_DISC + FORM_POLYGON
_TWO_POLYGONS = 2 * FORM_POLYGON
_OTHER_PAIR = FORM_OTHER
_SETTLED = _OTHER_PAIR + 1  # it needs no test


class RowFinder:
    """Owns the batch in hand."""

    table: BodyTable
    detector: Detector
    tested: int  # how many of the latest frame's pairs needed a test
    _known: Frame
    _known_at: Int64
    _known_place: int
    _pairs: list[Pair]
    _summaries: list[Summary]  # for each of those
    _kinds: list[int]
    _queues: list[int]  # a batch's length for each kind: the places of its pairs
    _ends: list[int]  # of each kind's queue
    _fetched: float  # of no use, but that the compiler must keep the reads

    def __init__(self, detector: Detector) -> None:
        self.table, self.detector, self._pairs = detector.table, detector, list[Pair]()
        self._summaries, self._queues, self._ends = list[Summary](), list[int](), list[int]()
        self._kinds = list[int]()

    def fill(self, frame: Frame, region: Box, known: Frame, known_at: Int64) -> None:
        """Add the touching pairs in a region. One that has not changed since `known` keeps its row there."""
        near, boxes = self.detector.near, self.table.members.boxes
        self._known, self._known_at, self._known_place, self.tested = known, known_at, 0, 0
        if region.left > EVERYWHERE.left:
            kept = 0
            for pair in near:
                near[kept] = pair
                kept += boxes_touch(boxes[pair.a], region) & boxes_touch(boxes[pair.b], region)
            del near[kept:]
        self.detector.begin_pass()
        frame.make_room(len(known.rows), len(known.seats))
        resize(self._pairs, _PAIRS_A_BATCH, Pair(0, 0))
        resize(self._summaries, _PAIRS_A_BATCH, NOT_TOUCHING)
        resize(self._queues, (_SETTLED + 1) * _PAIRS_A_BATCH, 0)
        resize(self._ends, _SETTLED + 1, 0)
        resize(self._kinds, _PAIRS_A_BATCH, 0)
        for first in range(0, len(near), _PAIRS_A_BATCH):
            size = min(_PAIRS_A_BATCH, len(near) - first)
            self._sort_by_kind(first, size)
            if self.table.rows() > _ROWS_IN_CACHE:
                self._prefetch()
            self._test_discs()
            self._test_discs_and_polygons()
            self._test_polygons()
            for entry in range(_OTHER_PAIR * _PAIRS_A_BATCH, self._ends[_OTHER_PAIR]):
                self._summaries[self._queues[entry]] = self.detector.summary_of(self._pair_at(entry))
            self._add_rows(frame, size)

    def _pair_at(self, entry: int) -> Pair:
        return self._pairs[self._queues[entry]]

    def _sort_by_kind(self, first: int, size: int) -> None:
        near, places, kinds, tested = self.detector.near, self.table.places, self._kinds, 0
        for place in range(size):
            pair = near[first + place]
            a, b = places[pair.a], places[pair.b]
            self._pairs[place] = pair
            if max(a.changed_at, b.changed_at) > self._known_at:
                kinds[place] = max(
                    min(a.form + b.form, _OTHER_PAIR), _SETTLED * (not circles_are_within(a, b, 0.0))
                )
                self._summaries[place] = self._summaries[place]._replace(depth=-1.0)
                tested += 1
            else:
                kinds[place] = _SETTLED
                self._summaries[place] = self._known_summary(self.detector.id_pair_of(pair))
        self.tested += tested
        # Apart from the loop above, whose reads would otherwise wait to learn where each write goes.
        queues, ends = self._queues, self._ends
        for kind in range(_SETTLED + 1):
            ends[kind] = kind * _PAIRS_A_BATCH
        for place in range(size):
            kind = kinds[place]
            end = ends[kind]
            queues[end] = place
            ends[kind] = end + 1

    def _known_summary(self, id_pair: IdPair) -> Summary:
        """For pairs that are asked about in the order of their ids."""
        known, place = self._known, self._known_place
        while place < len(known.id_pairs) and id_pair_precedes(known.id_pairs[place], id_pair):
            place += 1
        self._known_place = place
        if place < len(known.id_pairs) and same_id_pair(known.id_pairs[place], id_pair):
            return Summary(known.rows[place].depth, known.rows[place].normal, known.rows[place].source)
        return NOT_TOUCHING

    def _prefetch(self) -> None:
        """Read what the tests and the rows will need, with no branch between the reads."""
        table, total = self.table, 0.0
        for kind in range(_TWO_POLYGONS + 1):
            for entry in range(kind * _PAIRS_A_BATCH, self._ends[kind]):
                row = self._pair_at(entry).b
                total += (
                    table.states[row].position.x + table.states[row].angle + float(table.members.ids[row])
                )
        for entry in range(_DISC_AND_POLYGON * _PAIRS_A_BATCH, self._ends[_DISC_AND_POLYGON]):
            total += table.proxies.prefetch_corners(self._polygon_first(self._pair_at(entry)).a)
        for entry in range(_TWO_POLYGONS * _PAIRS_A_BATCH, self._ends[_TWO_POLYGONS]):
            pair = self._pair_at(entry)
            total += table.proxies.prefetch_corners(pair.a) + table.proxies.prefetch_corners(pair.b)
        self._fetched = total

    def _polygon_first(self, pair: Pair) -> Pair:
        polygon = pair.b if self.table.places[pair.a].form == FORM_DISC else pair.a
        return Pair(polygon, pair.a + pair.b - polygon)

    def _note(self, entry: int, width: float, normal: Vec, tolerance: float) -> None:
        self._summaries[self._queues[entry]] = Summary(depth_of_gap(width, tolerance), normal, MEASURED)

    def _test_discs(self) -> None:
        places = self.table.places
        for entry in range(_TWO_DISCS * _PAIRS_A_BATCH, self._ends[_TWO_DISCS]):
            a, b = places[self._pair_at(entry).a], places[self._pair_at(entry).b]
            core = gap_between_points(a.centre, b.centre)
            self._note(entry, core.width - (a.reach + b.reach), core.normal, max(a.tolerance, b.tolerance))

    def _test_discs_and_polygons(self) -> None:
        table, mark = self.table, len(CORNERS)
        for entry in range(_DISC_AND_POLYGON * _PAIRS_A_BATCH, self._ends[_DISC_AND_POLYGON]):
            pair = self._pair_at(entry)
            rows = self._polygon_first(pair)
            polygon, disc = table.proxies.placed_at(rows.a, table.pose_of(rows.a), mark), table.places[rows.b]
            radii, tolerance = polygon.radius + disc.reach, self.detector.tolerance_of(rows)
            core = gap_to_point(polygon, disc.centre, tolerance, tolerance + radii)
            sign = float(1 if rows.a == pair.a else -1)
            self._note(entry, core.width - radii, scaled(core.normal, sign), tolerance)

    def _test_polygons(self) -> None:
        table, mark = self.table, len(CORNERS)
        for entry in range(_TWO_POLYGONS * _PAIRS_A_BATCH, self._ends[_TWO_POLYGONS]):
            pair = self._pair_at(entry)
            a, tolerance = (
                table.proxies.placed_at(pair.a, table.pose_of(pair.a), mark),
                self.detector.tolerance_of(pair),
            )
            b = table.proxies.placed_at(pair.b, table.pose_of(pair.b), mark + a.corners)
            gap = gap_between(a, b, tolerance, tolerance)
            self._note(entry, gap.width, gap.normal, tolerance)

    def _add_rows(self, frame: Frame, size: int) -> None:
        touching, count = self._queues, 0  # the queues have been served
        for place in range(size):
            touching[count] = place
            count += self._summaries[place].depth >= 0.0
        for entry in range(count):
            self.detector.add_row(frame, self._pair_at(entry), self._summaries[touching[entry]], 0.0, 0.0)
