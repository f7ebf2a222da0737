"""Turning a motion along the surfaces that it meets: floors, walls, ceilings, steps, and
bodies that give way.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.traits import DYNAMIC
from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, ShapeHit
from pycollide._kernel.composite.figures import lowest_along
from pycollide._kernel.composite.hits import ray_hit
from pycollide._kernel.contacts.piece_contacts import MEETING
from pycollide._kernel.dialect import inf
from pycollide._kernel.math.affine import posed
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    dot,
    is_zero,
    length_of,
    minus,
    opposite,
    plus,
    scaled,
    unit,
)


class Gait(NamedTuple):
    up: Vec  # unit, or zero when no surface is a floor
    least_rise: float  # of a floor's normal along `up`
    step_height: float
    slides_on_ceiling: bool


class Encounter(NamedTuple):
    blow: ShapeHit  # its time is a share of the whole motion
    is_floor: bool
    gave_way: bool


# For moves that the character did not ask for.
PLAIN_GAIT = Gait(ZERO, 0.0, 0.0, True)

# Between two round posts of its own width, a disc takes a dozen or so to find the way through.
_MOST_SLIDES = 32
_FACING = -0.9999
_STEP_TRIES = 3
_LONGEST_ROW = 64
_MOST_SHOVES = 1024


def is_floor(gait: Gait, normal: Vec) -> bool:
    return not is_zero(gait.up) and dot(normal, gait.up) >= gait.least_rise


def is_ceiling(gait: Gait, normal: Vec) -> bool:
    return is_floor(gait, opposite(normal)) and not is_floor(gait, normal)  # at 90 degrees a wall is both


def _sideways(gait: Gait, motion: Vec) -> Vec:
    return ahead(motion, gait.up, -dot(motion, gait.up))


def _deflected(asked: Vec, normal: Vec, gait: Gait) -> Vec:
    if is_ceiling(gait, normal) and not gait.slides_on_ceiling and dot(asked, gait.up) > 0.0:
        asked = _sideways(gait, asked)
    along, slid = across(normal), ahead(asked, normal, -min(dot(asked, normal), 0.0))
    if is_floor(gait, normal):
        # Keep the pace across the ground and drop the fall, so that standing on a slope does not slide.
        level = dot(along, across(gait.up))
        return scaled(along, dot(asked, across(gait.up)) / level) if abs(level) > 1e-9 else slid
    climb = max(dot(asked, gait.up), 0.0)
    if dot(normal, gait.up) > 0.0 and dot(slid, gait.up) > climb:  # too steep to walk up
        return scaled(slid, climb / dot(slid, gait.up))
    return slid


class Slider:
    """Owns a mover, the corners of the path that it has taken, and what it met in its latest slide."""

    mover: Mover
    corners: list[Vec]
    encounters: list[Encounter]
    is_grounded: bool
    barred: Vec  # the normal of a surface that it is in and cannot move against, or zero
    pushes: QueryFilter  # the groups that give way to it
    can_push: bool
    shoves_left: int
    depth: int  # how many bodies push it along
    _planes: list[Vec]  # the normals of what it has met since it last got anywhere
    _shoved: list[int]

    def __init__(self, mover: Mover) -> None:
        self.mover, self.corners, self.encounters = mover, list[Vec](), list[Encounter]()
        self._planes, self._shoved = list[Vec](), list[int]()
        self.start()

    def start(self) -> None:
        self.corners.clear()
        self.is_grounded, self.can_push, self.barred, self.depth, self.shoves_left = (
            False,
            False,
            ZERO,
            0,
            _MOST_SHOVES,
        )

    def go(self, motion: Vec) -> None:
        if not is_zero(motion):
            self.corners.append(self.mover.position)
            self.mover.position = plus(self.mover.position, motion)

    def slide(self, motion: Vec, gait: Gait) -> None:
        mover, share = self.mover, 1.0
        self.encounters.clear()
        self._shoved.clear()
        self._forget_planes()
        left = ahead(motion, self.barred, -min(dot(motion, self.barred), 0.0))
        for _ in range(_MOST_SLIDES):
            blow = mover.cast(left)
            self.go(scaled(left, min(blow.time, 1.0)))
            if blow.row < 0:
                return
            if blow.time * length_of(left) > mover.graze:
                self._forget_planes()
            share *= 1.0 - blow.time
            asked, normal = scaled(motion, share), blow.normal
            if self._shove(blow, asked, gait):
                self._note(Encounter(blow, False, True), share)
                left = scaled(left, 1.0 - blow.time)
                continue
            is_ledge = self._is_ledge(blow, gait, self._sole(gait))
            self.is_grounded = self.is_grounded or is_floor(gait, normal)
            if gait.step_height > 0.0 and self.is_grounded and (is_ledge or not is_floor(gait, normal)):
                pace = _sideways(gait, asked)
                taken = self._step_up(pace, gait) if dot(pace, normal) < -mover.graze else 0.0
                is_leaving = is_ledge and not is_floor(gait, normal) and dot(pace, normal) >= -mover.graze
                if taken > 0.0 or is_leaving:
                    self._note(Encounter(blow, True, False), share)
                    self._forget_planes()
                    share *= 1.0 - taken
                    motion = _sideways(gait, motion)
                    left = scaled(motion, share)
                    continue
            self._note(Encounter(blow, is_floor(gait, normal), False), share)
            left = self._along_planes(asked, normal, gait)

    def _forget_planes(self) -> None:
        self._planes.clear()
        if not is_zero(self.barred):
            self._planes.append(self.barred)

    def _note(self, encounter: Encounter, share: float) -> None:
        blow = encounter.blow
        if len(self.encounters) > 0:
            last = self.encounters[-1]
            if (
                last.blow.row == blow.row
                and dot(last.blow.normal, blow.normal) > 1.0 - 1e-12
                and last.gave_way == encounter.gave_way
            ):
                return
        blow = blow._replace(time=1.0 - share)
        self.encounters.append(Encounter(blow, encounter.is_floor, encounter.gave_way))

    def _along_planes(self, asked: Vec, normal: Vec, gait: Gait) -> Vec:
        """The motion turned along the newest surface that lets it into none of the others;
        zero if it is wedged.
        """
        self._planes.append(normal)
        for index in range(len(self._planes) - 1, -1, -1):
            turned_motion, is_free = _deflected(asked, self._planes[index], gait), True
            for plane in self._planes:
                is_free = is_free and dot(turned_motion, plane) >= -self.mover.graze / 32.0
            if is_free:
                return turned_motion
        if len(self._planes) == 2 and dot(self._planes[0], normal) < _FACING:
            # Two surfaces that all but face each other may be a gap of its own width. The next cast will
            # tell.
            middle = across(unit(minus(self._planes[0], normal)))
            return scaled(middle, dot(_deflected(asked, normal, gait), middle))
        return ZERO

    def _sole(self, gait: Gait) -> float:
        """The height of its lowest point."""
        mover = self.mover
        if gait.step_height == 0.0:
            return 0.0
        return lowest_along(mover.traits.geometry, posed(mover.traits.placement, mover.pose()), gait.up)

    def _is_low_enough(self, blow: ShapeHit, gait: Gait, sole: float) -> bool:
        return dot(blow.point, gait.up) - sole <= gait.step_height + self.mover.skin + 8.0 * self.mover.graze

    def _is_ledge(self, blow: ShapeHit, gait: Gait, sole: float) -> bool:
        """Whether a round foot is on the corner of a step, whose normal is not that of the
        floor beyond it.
        """
        rise, table = dot(blow.normal, gait.up), self.mover.table
        if gait.step_height == 0.0 or not self.is_grounded or rise <= 0.0:
            return False
        if not self._is_low_enough(blow, gait, sole) or is_zero(_sideways(gait, blow.normal)):
            return False
        inward, hair = opposite(unit(_sideways(gait, blow.normal))), 64.0 * self.mover.skin
        origin, bounds = (
            ahead(ahead(blow.point, inward, hair), gait.up, 64.0 * hair),
            table.members.boxes[blow.row],
        )
        geometry = table.traits[blow.row].geometry
        tread = ray_hit(
            geometry,
            table.placement_at(blow.row),
            bounds,
            origin,
            opposite(gait.up),
            128.0 * hair,
            self.mover.tolerance,
        )
        is_corner = dot(tread.normal, gait.up) > rise + 1e-9
        return 0.0 < tread.when < inf and is_floor(gait, tread.normal) and is_corner

    def _step_up(self, pace: Vec, gait: Gait) -> float:
        """Go up, on and down again.

        Returns the share of the pace that this took, or 0 if it could not be done.
        """
        mover, start, mark, sole = self.mover, self.mover.position, len(self.corners), self._sole(gait)
        rise = scaled(gait.up, gait.step_height + 2.0 * mover.graze)
        rise = scaled(rise, min(mover.cast(rise).time, 1.0))
        self.go(rise)
        taken = min(mover.cast(pace).time, 1.0)
        top, top_mark = mover.position, len(self.corners)
        # A round foot that goes as far as it can ends on the corner of the next step, which is too high.
        for _ in range(_STEP_TRIES):
            self.go(scaled(pace, taken))
            landing = mover.cast(opposite(rise))
            self.go(scaled(rise, -min(landing.time, 1.0)))
            can_stand = landing.row < 0 or (
                self._is_low_enough(landing, gait, sole)
                and (is_floor(gait, landing.normal) or self._is_ledge(landing, gait, sole))
            )
            if taken * length_of(pace) <= 4.0 * mover.graze or (
                not can_stand and self._is_low_enough(landing, gait, sole)
            ):
                break
            if can_stand:
                return taken
            mover.position, taken = top, taken / 2.0
            del self.corners[top_mark:]
        mover.position = start
        del self.corners[mark:]
        return 0.0

    def _shove(self, blow: ShapeHit, asked: Vec, gait: Gait) -> bool:
        """Push what it met ahead of it, if that gives way. Returns whether it moved."""
        mover, traits = self.mover, self.mover.table.traits[blow.row]
        if not (self.can_push and traits.kind == DYNAMIC and self.pushes.has_group(traits.collision_filter)):
            return False
        motion = scaled(blow.normal, dot(asked, blow.normal)) if is_zero(gait.up) else _sideways(gait, asked)
        if (
            is_floor(gait, blow.normal)
            or is_ceiling(gait, blow.normal)
            or dot(motion, blow.normal) >= -mover.graze
        ):
            return False
        for row in self._shoved:
            if row == blow.row:
                return False
        if self.depth >= _LONGEST_ROW or self.shoves_left <= 0:
            return False
        self._shoved.append(blow.row)
        crate = Slider(Mover(mover.world))
        crate.mover.take(blow.row, QueryFilter(None), length_of(motion))
        crate.mover.passes.append(mover.row)
        crate.pushes, crate.can_push, crate.depth, crate.shoves_left = (
            self.pushes,
            True,
            self.depth + 1,
            self.shoves_left - 1,
        )
        start = crate.mover.position
        crate.slide(motion, Gait(gait.up, gait.least_rise, 0.0, True))
        self.shoves_left = crate.shoves_left
        mover.forget_neighbours()
        if length_of(minus(crate.mover.position, start)) <= mover.graze:
            return False
        crate.mover.commit()
        return True

    def find_floor(self, gait: Gait, within: float) -> ShapeHit:
        """Drop on to a floor that it touches, or that is no farther below than `within`."""
        mover, start = self.mover, self.mover.position
        drop = scaled(gait.up, -(within + 16.0 * mover.graze))
        blow = mover.cast(drop)
        if blow.row < 0:
            return NO_SHAPE_HIT
        mover.position = ahead(start, drop, blow.time)
        if not is_floor(gait, blow.normal):
            # At the foot of a steep face it has met that and the floor at once.
            for contact in MEETING.contacts:
                if is_floor(gait, opposite(contact.manifold.normal)) and mover.blocks(contact):
                    blow = mover.blow_of(contact, blow.time)
        can_stand = is_floor(gait, blow.normal) or self._is_ledge(blow, gait, self._sole(gait))
        mover.position = start
        if not can_stand:
            return NO_SHAPE_HIT
        self.go(scaled(drop, blow.time))
        return blow
