"""When one moving body first enters another.

Touching is not entering: a body that slides on a floor touches the next tile, and must not be stopped by it.
So a pair of pieces counts only if it would sink in. The time is then that at which they first touch.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.table import bounds_at
from pycollide._kernel.bodies.traits import Traits
from pycollide._kernel.contacts.piece_contacts import fatten_parts, fattened
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.geometry.cast import cast_point, difference
from pycollide._kernel.geometry.gap import Gap, gap_between
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.lookup import Region, find_parts, region_along, region_in
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece
from pycollide._kernel.geometry.turning import Path, swept_box, time_to_gap
from pycollide._kernel.math.affine import Placement, Pose, greatest_stretch, posed
from pycollide._kernel.math.boxes import (
    Box,
    boxes_touch,
    grown,
    longer_side,
    shadow_of_box,
    shifted,
)
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    is_zero,
    largest_part,
    minus,
    opposite,
    scaled,
    unit,
)


class Leeway(NamedTuple):
    """What counts as entering. The first four are shares of the thickness of the first body's piece."""

    graze: float  # how deep a piece that arrives may go
    # How much deeper one that already touches may go; 0 to allow it only a graze, and stop it at once.
    sink: float
    deepest: float  # past this it may sink by no more than a graze
    passing: float  # one that starts deeper than this is not stopped; negative to stop at any touch
    least_graze: float  # a length
    sunk: float  # how deep the body already lies in the surface that it slides on


class Entry(NamedTuple):
    time: float  # infinite if it never enters
    is_arrival: bool  # whether the pieces were apart at the start
    key: Int64  # of the second body's piece


NO_ENTRY = Entry(inf, False, 0)
ANY_TOUCH = Leeway(0.0, 0.0, 0.0, -1.0, 0.0, 0.0)

# A path is searched in legs that double. The first is this many pieces long, or this share of the path.
_PIECES_A_LEG = 8.0
_SHORTEST_LEG = 1.0 / 1048576.0


class Traveller:
    """One of the two bodies, as it is at the start of its path."""

    geometry: Geometry
    placement: Placement
    bounds: Box
    path: Path
    skin: float  # the least thickness that its pieces are given
    parts: list[Part]

    def __init__(self) -> None:
        self.parts = list[Part]()

    def become(self, traits: Traits, pose: Pose, path: Path, skin: float) -> None:
        self.geometry, self.placement = traits.geometry, posed(traits.placement, pose)
        self.bounds = grown(bounds_at(traits, pose), skin)
        self.follow(path, skin, traits.is_steady)

    def follow(self, path: Path, skin: float, is_steady: bool) -> None:
        self.path, self.skin = Path(path.pivot, path.motion, 0.0 if is_steady else path.turn), skin

    def grain(self) -> float:
        return inf if self.geometry.is_convex else self.geometry.grain * greatest_stretch(self.placement)

    def find(self, region: Region) -> None:
        self.parts.clear()
        find_parts(self.geometry, self.placement, region, 0, self.parts)
        fatten_parts(self.parts, self.skin)

    def find_met(self, box: Box, path: Path, start: float, end: float, margin: float) -> None:
        """Find the pieces that may meet a box on another path between two times."""
        own, motion, margin = self.path, minus(path.motion, self.path.motion), margin + self.skin
        box = swept_box(box, Path(path.pivot, ZERO, path.turn), end)
        reached = swept_box(shifted(box, scaled(motion, start)), Path(ZERO, motion, 0.0), end - start)
        if own.turn != 0.0 or is_zero(motion) or self.geometry.is_convex:
            self.find(region_in(grown(swept_box(reached, Path(own.pivot, ZERO, -own.turn), end), margin)))
        else:
            axis = across(unit(motion))
            self.find(region_along(reached, axis, shadow_of_box(box, axis), margin))


class Approach:
    """Owns two travellers, and the pieces of the second that are to be passed."""

    a: Traveller
    b: Traveller
    passed: list[Int64]  # keys
    leeway: Leeway
    tolerance: float
    _gap: Gap  # of the two pieces in hand

    def __init__(self) -> None:
        self.a, self.b, self.passed = Traveller(), Traveller(), list[Int64]()

    def first_entry(self, leeway: Leeway, end: float, tolerance: float) -> Entry:
        """Between times 0 and `end`."""
        self.leeway, self.tolerance = leeway, tolerance
        speed, first = largest_part(minus(self.a.path.motion, self.b.path.motion)), NO_ENTRY
        leg = _PIECES_A_LEG * min(self.a.grain(), self.b.grain()) + min(
            longer_side(self.a.bounds), longer_side(self.b.bounds)
        )
        start, step = 0.0, max(leg / speed, end * _SHORTEST_LEG) if speed * end > leg else end
        while True:
            stop = min(start + step, end)
            first = self._first_in_leg(start, stop, end, first)
            if first.time <= stop or not stop < end:
                return first
            start, step = stop, 2.0 * step

    def entry_of_pieces(
        self, own: Piece, other: Piece, leeway: Leeway, end: float, tolerance: float
    ) -> Entry:
        """The same for two convex bodies, whose travellers need only their paths and skins."""
        self.leeway, self.tolerance = leeway, tolerance
        return self._entry_of(fattened(own, self.a.skin), fattened(other, self.b.skin), 0, end, end)

    def _first_in_leg(self, start: float, stop: float, end: float, first: Entry) -> Entry:
        a, b, mark, margin = self.a, self.b, len(CORNERS), LEEWAY * self.tolerance
        a.find_met(b.bounds, b.path, start, stop, margin)
        for own in a.parts:
            inner_mark = len(CORNERS)
            b.find_met(own.bounds, a.path, start, stop, margin)
            for other in b.parts:
                if not self._is_passed(other.key):
                    entry = self._entry_of(own.piece, other.piece, other.key, min(first.time, end), end)
                    first = entry if entry.time < first.time else first
            del CORNERS[inner_mark:]
        del CORNERS[mark:]
        return first

    def _is_passed(self, key: Int64) -> bool:
        for passed in self.passed:  # noqa: SIM110 (the kernel has no generators)
            if passed == key:
                return True
        return False

    def _time_to(self, own: Piece, other: Piece, level: float, end: float) -> float:
        return time_to_gap(own, self.a.path, other, self.b.path, self._gap, level, end, self.tolerance)

    def _entry_of(self, own: Piece, other: Piece, key: Int64, soonest: float, end: float) -> Entry:
        self._gap = gap_between(own, other, self.tolerance, inf)
        leeway, gap = self.leeway, self._gap.width
        if leeway.passing < 0.0:
            is_apart = gap > self.tolerance
            return Entry(self._time_to(own, other, 0.0, soonest) if is_apart else 0.0, is_apart, key)
        room = own.inner + own.radius
        graze = max(leeway.graze * room, leeway.least_graze)
        if gap > graze:
            time = self._time_to(own, other, 0.0, soonest)
            level = -graze - min(leeway.sunk, leeway.deepest * room)
            return (
                Entry(time, True, key)
                if time < inf and self._time_to(own, other, level, end) < inf
                else NO_ENTRY
            )
        if gap + self.a.skin + self.b.skin < -leeway.passing * room - 4.0 * graze:
            return NO_ENTRY
        if leeway.sink == 0.0:
            if self._time_to(own, other, min(gap, 0.0) - graze, end) == inf:
                return NO_ENTRY
            return Entry(self._time_to(own, other, 0.0, end) if gap > self.tolerance else 0.0, False, key)
        level = min(gap - graze, max(gap - leeway.sink * room, -leeway.deepest * room))
        return Entry(self._time_to(own, other, level, soonest), False, key)

    def depth_along(self, direction: Vec, tolerance: float) -> float:
        """How far the first body must go along a unit direction to leave the pieces that it overlaps."""
        a, b, mark, depth = self.a, self.b, len(CORNERS), 0.0
        a.find(region_in(b.bounds))
        b.find(region_in(a.bounds))
        for own in a.parts:
            for other in b.parts:
                if (
                    boxes_touch(own.bounds, other.bounds)
                    and gap_between(own.piece, other.piece, tolerance, 0.0).width < -tolerance
                ):
                    far = 2.0 * (longer_side(own.bounds) + longer_side(other.bounds))
                    rim = difference(own.piece, other.piece)
                    depth = max(
                        depth,
                        far
                        - cast_point(
                            rim, ahead(ZERO, direction, far), opposite(direction), far, tolerance
                        ).travel,
                    )
        del CORNERS[mark:]
        return depth


APPROACH = Approach()
