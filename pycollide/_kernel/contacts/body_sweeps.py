"""The time of impact of two moving bodies of any number of pieces.

Touching is not entering: a body that slides on a floor touches the next tile, and must not be stopped by it.
So a pair of pieces counts only if it would sink in. The time is then that at which they first touch.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.traits import Traits
from pycollide._kernel.contacts.colliders import Collider
from pycollide._kernel.contacts.one_way import passes_one_way
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.geometry.cast import exit_distance, minkowski_difference
from pycollide._kernel.geometry.gap import Gap, gap_between
from pycollide._kernel.geometry.lookup import Region, region_along, region_in
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, is_thin
from pycollide._kernel.geometry.time_of_impact import Path, piece_after, swept_box, time_to_gap
from pycollide._kernel.math.affine import Pose, greatest_stretch
from pycollide._kernel.math.boxes import (
    Box,
    Interval,
    boxes_touch,
    grown,
    longer_side,
    projection_of_box,
    shifted,
)
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    is_zero,
    largest_part,
    minus,
    scaled,
    turned,
    unit,
)


class SweepRule(NamedTuple):
    """What counts as entering. The first four are shares of the thickness of the first body's piece."""

    slop: float  # how deep a piece that arrives may go
    sinking: float  # how much deeper one that already touches may go; 0 to stop it at once
    deepest: float  # from this depth it is stopped at once
    embedded: float  # one that starts deeper than this is not stopped; negative to stop at any touch
    least_slop: float  # a length, as are the rest
    sunk: float  # how deep the body already lies in the surface that it slides on
    one_way: float  # how deep in a one-way body it may start and still stand on it
    tolerance: float


class Impact(NamedTuple):
    time: float  # infinite if it never enters
    normal: Vec  # from a to b: the last axis that parted the pieces
    is_arrival: bool  # whether they were apart at the start
    key: Int64  # of the second body's piece
    work: int  # the pairs of pieces that were swept


NO_IMPACT = Impact(inf, ZERO, False, 0, 0)

# A path is searched in legs that double. The first is this many pieces long, or this share of the path.
_PIECES_A_LEG = 8.0
_SHORTEST_LEG = 1.0 / 1048576.0


def any_touch(tolerance: float) -> SweepRule:
    return SweepRule(0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, tolerance)


class Sweep:
    """Owns a body as it is at the start of a path, and its pieces that are near the other's."""

    collider: Collider
    path: Path
    parts: list[Part]
    passed: list[Int64]  # the keys of pieces that are not to stop the other

    def __init__(self) -> None:
        self.collider, self.parts, self.passed = Collider(), list[Part](), list[Int64]()

    def become(self, traits: Traits, pose: Pose, path: Path, skin: float) -> None:
        self.collider.become(-1, traits, pose, skin)
        self.path = Path(path.pivot, path.motion, 0.0 if traits.is_steady else path.turn)
        self.passed.clear()

    def is_passed(self, key: Int64) -> bool:
        for passed in self.passed:  # noqa: SIM110 (the kernel has no generators)
            if passed == key:
                return True
        return False

    def bounds(self) -> Box:
        return grown(self.collider.bounds, self.collider.skin)

    def piece_size(self) -> float:
        geometry = self.collider.geometry
        return inf if geometry.is_convex else geometry.piece_size * greatest_stretch(self.collider.placement)

    def find(self, region: Region) -> None:
        self.parts.clear()
        self.collider.find(region, 0, self.parts)

    def find_met(self, box: Box, path: Path, start: float, end: float, margin: float) -> None:
        """Find the pieces that may meet a box on another path between two times."""
        own, motion, margin = self.path, minus(path.motion, self.path.motion), margin + self.collider.skin
        box = swept_box(box, Path(path.pivot, ZERO, path.turn), end)
        reached = swept_box(shifted(box, scaled(motion, start)), Path(ZERO, motion, 0.0), end - start)
        if own.turn != 0.0 or is_zero(motion) or self.collider.geometry.is_convex:
            self.find(region_in(grown(swept_box(reached, Path(own.pivot, ZERO, -own.turn), end), margin)))
        else:
            axis = across(unit(motion))
            self.find(region_along(reached, axis, projection_of_box(box, axis), margin))

    def one_way_at(self, time: float) -> Vec:
        side = self.collider.one_way
        return side if self.path.turn == 0.0 else turned(side, rotation_of(self.path.turn * time))


def first_impact(a: Sweep, b: Sweep, rule: SweepRule, end: float) -> Impact:
    """The first impact of one body on another, between times 0 and `end`."""
    speed, first = largest_part(minus(a.path.motion, b.path.motion)), NO_IMPACT
    leg = _PIECES_A_LEG * min(a.piece_size(), b.piece_size()) + min(
        longer_side(a.bounds()), longer_side(b.bounds())
    )
    start, step = 0.0, max(leg / speed, end * _SHORTEST_LEG) if speed * end > leg else end
    while True:
        stop = min(start + step, end)
        first = _first_impact_in(a, b, rule, Interval(start, stop), end, first)
        if first.time <= stop or not stop < end:
            return first
        start, step = stop, 2.0 * step


def _first_impact_in(a: Sweep, b: Sweep, rule: SweepRule, leg: Interval, end: float, first: Impact) -> Impact:
    mark, margin, work = len(CORNERS), LEEWAY * rule.tolerance, first.work + 1
    a.find_met(b.bounds(), b.path, leg.low, leg.high, margin)
    for own in a.parts:
        inner_mark = len(CORNERS)
        b.find_met(own.bounds, a.path, leg.low, leg.high, margin)
        work += len(b.parts)
        for other in b.parts:
            impact = _blocking_impact(a, own.piece, b, other.piece, rule, Interval(min(first.time, end), end))
            if impact.time < first.time and not b.is_passed(other.key):
                first = impact._replace(key=other.key)
        del CORNERS[inner_mark:]
    del CORNERS[mark:]
    first = first._replace(work=work)
    return first


def _blocking_impact(a: Sweep, own: Piece, b: Sweep, other: Piece, rule: SweepRule, ends: Interval) -> Impact:
    gap = gap_between(own, other, rule.tolerance, inf)
    # A piece with no thickness that meets a seam end on sinks into neither side of it.
    is_edge_on = not a.collider.geometry.is_convex and is_thin(other)
    impact = impact_of_pieces(own, a.path, other, b.path, gap, rule, ends, is_edge_on)
    if impact.time == inf or rule.embedded < 0.0:
        return impact
    side_a, side_b = a.one_way_at(impact.time), b.one_way_at(impact.time)
    return NO_IMPACT if passes_one_way(side_a, side_b, impact.normal, gap.width, rule.one_way) else impact


def impact_of_pieces(
    a: Piece,
    path_a: Path,
    b: Piece,
    path_b: Path,
    gap: Gap,
    rule: SweepRule,
    ends: Interval,
    is_edge_on: bool,
) -> Impact:
    """The touch must come by the first of the `ends`, and the sinking that makes it count by the second."""
    thickness, tolerance = a.inner + a.radius, rule.tolerance
    slop = max(rule.slop * thickness, rule.least_slop)
    if rule.embedded < 0.0 and gap.width <= tolerance:
        return Impact(0.0, gap.normal, False, 0, 1)
    if gap.width > slop or rule.embedded < 0.0:
        touch = time_to_gap(a, path_a, b, path_b, gap, 0.0, ends.low, tolerance)
        if touch.time < inf and rule.embedded >= 0.0 and not is_edge_on:
            level = -slop - min(rule.sunk, rule.deepest * thickness)
            if time_to_gap(a, path_a, b, path_b, gap, level, ends.high, tolerance).time == inf:
                return NO_IMPACT
        return Impact(touch.time, touch.normal, True, 0, 1)
    if gap.width + 2.0 * rule.least_slop < -rule.embedded * thickness - 4.0 * slop:
        return NO_IMPACT
    if rule.sinking > 0.0 and gap.width - slop > -rule.deepest * thickness:
        level = max(gap.width - rule.sinking * thickness, -rule.deepest * thickness)
        sunk = time_to_gap(a, path_a, b, path_b, gap, level, ends.low, tolerance)
        return Impact(sunk.time, sunk.normal, False, 0, 1)
    sunk = time_to_gap(a, path_a, b, path_b, gap, min(gap.width, 0.0) - slop, ends.high, tolerance)
    if sunk.time == inf:
        return NO_IMPACT
    if rule.slop == 0.0 and path_a.turn != 0.0:  # it may have left and come back, and sinks as it touches
        return Impact(sunk.time, sunk.normal, False, 0, 1)
    if path_a.turn != 0.0 or path_b.turn != 0.0:
        # A pair that parts first, and only then turns back, need not be stopped where it is.
        mark, half = len(CORNERS), sunk.time / 2.0
        later = gap_between(piece_after(a, path_a, half), piece_after(b, path_b, half), tolerance, inf)
        del CORNERS[mark:]
        if later.width > gap.width + slop:
            return Impact(half, sunk.normal, False, 0, 1)
    time = (
        time_to_gap(a, path_a, b, path_b, gap, 0.0, ends.high, tolerance).time
        if gap.width > tolerance
        else 0.0
    )
    return Impact(time, sunk.normal, False, 0, 1)


def depth_along(a: Sweep, b: Sweep, direction: Vec, tolerance: float) -> float:
    """How far the first body must go along a unit direction to leave the pieces that it overlaps."""
    mark, depth = len(CORNERS), 0.0
    a.find(region_in(b.bounds()))
    b.find(region_in(a.bounds()))
    for own in a.parts:
        for other in b.parts:
            if (
                boxes_touch(own.bounds, other.bounds)
                and gap_between(own.piece, other.piece, tolerance, 0.0).width < -tolerance
            ):
                far = 2.0 * (longer_side(own.bounds) + longer_side(other.bounds))
                rim = minkowski_difference(own.piece, other.piece)
                depth = max(depth, exit_distance(rim, ZERO, direction, far, tolerance))
    del CORNERS[mark:]
    return depth
