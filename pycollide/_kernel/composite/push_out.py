"""The shortest move that separates two shapes of any number of pieces.

Each pair of pieces rules out a convex region of moves, its obstacle. The answer is the point nearest to
(0, 0) that is in no obstacle, and it lies on the outline of one. So keep a heap of stretches of outline,
nearest first. If an obstacle covers the nearest point, cut it out of that stretch and add its own outline.
The first point that nothing covers is the answer, and only the obstacles met on the way are ever built.
"""

from typing import NamedTuple

from pycollide._kernel.composite.field import MID_PHASE, gather_at
from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.composite.obstacles import Obstacle, add_unblocked, blocks_move
from pycollide._kernel.composite.slots import NO_PLUG
from pycollide._kernel.composite.spans import Span, add_spans, nearest_place, point_at
from pycollide._kernel.composite.sweeps import first_touch
from pycollide._kernel.composite.touches import contact_points, outward_normal, places_of, touches_of
from pycollide._kernel.dialect import inf, sqrt
from pycollide._kernel.geometry.gap import facing_stretch, gap_between
from pycollide._kernel.geometry.pieces import CORNERS, Piece, normal_of, point_of
from pycollide._kernel.math.affine import Pose, posed
from pycollide._kernel.math.boxes import Box, Interval, box_gap, meeting_moves, shifted
from pycollide._kernel.math.sorting import Ranked, first_ranked, heap_pop, heap_push
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.trigonometry import TAU, rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    cross,
    divided,
    dot,
    is_zero,
    length_of,
    opposite,
    same,
    scaled,
)


class WayOut(NamedTuple):
    """The penetration of two shapes: its depth and normal, and the minimum translation vector as `move`."""

    depth: float  # negative if the shapes are apart
    normal: Vec  # from a to b
    move: Vec  # of a
    is_exact: bool


class _Candidate(NamedTuple):
    span: Span
    within: Interval
    place: float  # where, within that range, the span is nearest to (0, 0)


APART = WayOut(-1.0, ZERO, ZERO, True)
NONE_FOUND = WayOut(inf, ZERO, ZERO, False)

# The search gives up after this much work, counted in edges and boxes looked at.
_BUDGET = 12_000_000.0
# What keeping an edge of outline, and cutting a round stretch with one, cost in those units.
_OUTLINE_COST = 16.0
_ROUND_COST = 16.0

_RECENT = 8
# When a move leaves the pieces gathered so far, those for one this many times as long are taken in.
_WIDENING = 2.5


def way_out(a: Composite, b: Composite, tolerance: float, points: list[Vec]) -> WayOut:
    """The shortest move of `a` out of `b`. Appends the contact points, halfway between the surfaces."""
    return way_out_within(a, b, inf, tolerance, points)


def way_out_within(a: Composite, b: Composite, longest: float, tolerance: float, points: list[Vec]) -> WayOut:
    """Gives NONE_FOUND as soon as it is known that the way out is longer than `longest`."""
    if box_gap(a.bounds, b.bounds) > tolerance:
        return APART
    if a.is_convex() and b.is_convex():
        return convex_way_out(a.only_piece(), b.only_piece(), tolerance, points)
    move, is_exact = ZERO, True
    gather_at(a, b, ZERO, tolerance)
    if MID_PHASE.blocker_at(ZERO).corners > 0:
        search = _PushOut()
        is_exact = search.run(a, b, longest, tolerance)
        if search.least > longest:
            return NONE_FOUND
        move = search.move
        if not is_exact:
            move = _move_that_separates(a, b, search.least, tolerance)
    if len(MID_PHASE.touching) == 0:
        return APART
    touches = touches_of(MID_PHASE.touching, move, tolerance)
    ends = contact_points(places_of(touches), tolerance)
    for end in ends:
        points.append(ahead(end, move, -0.5))
    depth = length_of(move)
    outward = divided(move, depth) if depth > 0.0 else outward_normal(touches, ZERO, tolerance)
    return WayOut(depth, opposite(outward), move, is_exact)


def convex_way_out(a: Piece, b: Piece, tolerance: float, points: list[Vec]) -> WayOut:
    gap = gap_between(a, b, tolerance, tolerance)
    if gap.width > tolerance:
        return APART
    stretch, depth = (
        facing_stretch(a, b, gap.normal, tolerance),
        -gap.width if gap.width < -tolerance else 0.0,
    )
    points.append(stretch.start)
    if not same(stretch.start, stretch.end):
        points.append(stretch.end)
    return WayOut(depth, gap.normal, scaled(gap.normal, -depth), True)


class _PushOut:
    """One search, for shapes that overlap. Owns the stretches of outline that may hold the answer."""

    move: Vec
    least: float  # no shorter move separates
    _candidates: list[_Candidate]
    _heap: list[Ranked]
    _rims: list[Piece]  # those whose outlines have been added
    _signatures: list[Ranked]  # a hash of each of those rims, sorted, to find repeats
    _recent: list[Piece]
    _spans: list[Span]

    def __init__(self) -> None:
        self._candidates, self._heap = list[_Candidate](), list[Ranked]()
        self._rims, self._signatures = list[Piece](), list[Ranked]()
        self._recent, self._spans = list[Piece](), list[Span]()
        self.move, self.least = ZERO, 0.0

    def run(self, a: Composite, b: Composite, longest: float, tolerance: float) -> bool:
        """Search for the move, and return whether it was found within the budget and `longest`.

        It starts from the obstacles in `MID_PHASE.touching`, and leaves there those that the move touches.
        """
        reach, left = -inf, list[Interval]()
        MID_PHASE.work = 0.0
        self._add_outlines()
        while len(self._heap) > 0 and MID_PHASE.work < _BUDGET:
            nearest = heap_pop(self._heap)
            candidate = self._candidates[nearest.item]
            self.least, self.move = max(self.least, nearest.rank), point_at(candidate.span, candidate.place)
            if self.least > longest:
                return False
            blocker = self._recent_blocker(tolerance)
            if blocker.corners == 0:
                if nearest.rank > reach:
                    reach = min(_WIDENING * nearest.rank, longest)
                    MID_PHASE.gather(a, b, Box(-reach, -reach, reach, reach), ZERO, tolerance)
                blocker = MID_PHASE.blocker_at(self.move)
                if blocker.corners == 0:
                    return len(MID_PHASE.touching) > 0
                self._recent.insert(0, blocker)
                del self._recent[_RECENT:]
                self._add_outlines()
            is_round = candidate.span.radius > 0.0 or blocker.radius > 0.0
            MID_PHASE.work += float(blocker.corners) * (_ROUND_COST if is_round else 1.0) + _OUTLINE_COST
            left.clear()
            add_unblocked(blocker, candidate.span, candidate.within, candidate.place, tolerance, left)
            for within in left:
                self._offer(candidate.span, within)
        return False

    def _recent_blocker(self, tolerance: float) -> Piece:
        for rim in self._recent:
            if blocks_move(rim, self.move, tolerance):
                return rim
        return NO_PLUG

    def _add_outlines(self) -> None:
        # Everything nearer than `least` is known to be covered. The margin keeps rounding out of it.
        covered = 0.99 * self.least
        for obstacle in MID_PHASE.touching:
            MID_PHASE.work += _OUTLINE_COST * float(obstacle.rim.corners)
            if self._is_new(obstacle.rim):
                self._spans.clear()
                add_spans(obstacle.rim, self._spans)
                for span in self._spans:
                    self._offer(span, _beyond(span, covered))

    def _is_new(self, rim: Piece) -> bool:
        """Record a rim, and say whether it was new. Repeating patterns give the same one many times."""
        signature = dot(point_of(rim, 0), Vec(0.7548776662, 0.5698402910)) + rim.centre.x
        place = first_ranked(self._signatures, signature)
        while place < len(self._signatures) and self._signatures[place].rank == signature:
            if _same_rim(rim, self._rims[self._signatures[place].item]):
                return False
            place += 1
        self._rims.append(rim)
        self._signatures.insert(place, Ranked(signature, len(self._rims) - 1))
        return True

    def _offer(self, span: Span, within: Interval) -> None:
        if within.low <= within.high:
            place = nearest_place(span, within)
            self._candidates.append(_Candidate(span, within, place))
            heap_push(self._heap, Ranked(length_of(point_at(span, place)), len(self._candidates) - 1))


def _same_rim(a: Piece, b: Piece) -> bool:
    if a.corners != b.corners or a.radius != b.radius:
        return False
    for corner in range(a.corners):
        if not (
            same(point_of(a, corner), point_of(b, corner))
            and same(normal_of(a, corner), normal_of(b, corner))
        ):
            return False
    return True


def _beyond(span: Span, radius: float) -> Interval:
    """The span's range without the ends that are within `radius` of (0, 0)."""
    if span.radius > 0.0:
        return (
            Interval(1.0, 0.0)
            if length_of(span.origin) + span.radius < radius
            else Interval(0.0, span.extent)
        )
    aside = abs(dot(span.normal, span.origin))
    if aside >= radius:
        return Interval(0.0, span.extent)
    middle, half = cross(span.origin, span.normal), sqrt((radius - aside) * (radius + aside))
    low = middle + half if abs(middle) < half else 0.0
    return Interval(low, middle - half if abs(middle - span.extent) < half else span.extent)


def _free_move(a: Composite, b: Composite, least: float, tolerance: float) -> Vec:
    """Some move that frees `a`, though not the shortest: eight directions are tried at doubling lengths."""
    moves = meeting_moves(a.bounds, b.bounds)
    clear = Vec(moves.left if -moves.left < moves.right else moves.right, 0.0)
    if min(-moves.top, moves.bottom) < abs(clear.x):
        clear = Vec(0.0, moves.top if -moves.top < moves.bottom else moves.bottom)
    length = 2.0 * max(least, length_of(clear) / 64.0)
    while 0.0 < length < length_of(clear):
        for eighth in range(8):
            mark, move = len(CORNERS), scaled(rotation_of(float(eighth - 2) * TAU / 8.0), length)
            gather_at(a, b, move, tolerance)
            is_free = MID_PHASE.deepest_at(move, inf).rim.corners == 0
            del CORNERS[mark:]
            if is_free:
                return move
        length *= 2.0
    return clear


def _move_that_separates(a: Composite, b: Composite, least: float, tolerance: float) -> Vec:
    """The answer once the budget is spent: jump to a free place, and sweep back until the shapes touch.

    It leaves the touching pairs in `MID_PHASE.touching`.
    """
    move, away = _free_move(a, b, least, tolerance), Composite()
    if not is_zero(move):
        for member in range(len(a.geometries)):
            placement = posed(a.placements[member], Pose(move, Vec(1.0, 0.0)))
            away.add(a.geometries[member], placement, shifted(a.bounds, move), a.owners[member])
        length = length_of(move)
        hit = first_touch(away, b, divided(move, -length), length, tolerance, list[Obstacle]())
        move = scaled(move, 1.0 - hit.travel / length if hit.travel < inf else 1.0)
    gather_at(a, b, move, LEEWAY * tolerance)
    MID_PHASE.blocker_at(move)
    return move
