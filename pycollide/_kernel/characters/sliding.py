"""Turning a motion along the surfaces that it meets: floors, walls, ceilings and steps."""

from typing import NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.traits import DYNAMIC
from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, ShapeHit, hit_of
from pycollide._kernel.composite.figures import lowest_along
from pycollide._kernel.composite.hits import ray_hit
from pycollide._kernel.dialect import Int64, inf, resize
from pycollide._kernel.math.affine import greatest_stretch, posed
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    clamped,
    cross,
    dot,
    is_zero,
    length_of,
    minus,
    opposite,
    plus,
    same,
    scaled,
    unit,
)


class Gait(NamedTuple):
    """The options of `move_and_slide` that decide how a motion turns along surfaces."""

    up: Vec  # unit, or zero when no surface is a floor
    least_rise: float  # the cosine of `max_slope`: the least that a floor's normal has along `up`
    step_height: float
    slides_on_ceiling: bool


class Encounter(NamedTuple):
    """A surface that a slide met, and whether it was a floor or was pushed away."""

    hit: ShapeHit  # its time is a share of the whole motion
    is_floor: bool
    gave_way: bool


class Shove(NamedTuple):
    """A body in the way that may give way, and the move that would clear it."""

    hit: ShapeHit
    motion: Vec


# For moves that the character did not ask for.
PLAIN_GAIT = Gait(ZERO, 0.0, 0.0, True)

# The most slides in a row that make no progress. A disc needs a dozen or so to find its way between two round
# posts that are just its width apart.
_MOST_STALLS = 32
# After this many the character waits, and the rest of its motion is not made.
_MOST_SLIDES = 4096
_FACING = -0.9999  # two normals whose dot product is below this all but face each other
_STEP_TRIES = 3
_SLIP_SKINS = 8.0  # in skins: the sidestep that `_slips_past` tries
_NO_SHOVE = Shove(NO_SHAPE_HIT, ZERO)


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


def shove_of(hit: ShapeHit, motion: Vec, gait: Gait) -> Shove:
    """The move that clears a body out of the way: along the ground, or with no `up` along the normal."""
    way = hit.normal if is_zero(gait.up) else _sideways(gait, hit.normal)
    return Shove(hit, scaled(way, dot(motion, hit.normal) / dot(way, hit.normal)))


class Slider:
    """Collide and slide: owns a mover, the corners of its path, and what it met in its latest slide."""

    mover: Mover
    corners: list[Vec]
    encounters: list[Encounter]
    is_grounded: bool
    foothold: float  # the height, along `up`, of the point that it last stood on
    barred: Vec  # the normal of a surface that it is in and cannot move against, or zero
    pushes: QueryFilter  # the groups that give way to it
    _motion: Vec  # as asked for
    _share: float  # the share of that motion which is still to be made
    _left: Vec  # that remainder, turned along the surfaces that it has met
    _slides: int
    _stalls: int
    _planes: list[Vec]  # the normals of what it has met since it last got anywhere
    _shoved_at: list[Int64]  # for each row; a body gives way once for each stamp
    _stamp: Int64

    def __init__(self, mover: Mover) -> None:
        self.mover, self.corners, self.encounters = mover, list[Vec](), list[Encounter]()
        self._planes, self._shoved_at, self._stamp = list[Vec](), list[Int64](), 0

    def start(self, pushes: QueryFilter) -> None:
        self.corners.clear()
        self.is_grounded, self.foothold, self.barred, self.pushes = False, -inf, ZERO, pushes

    def go(self, motion: Vec) -> None:
        if not is_zero(motion):
            self.corners.append(self.mover.position)
            self.mover.position = plus(self.mover.position, motion)

    def slide(self, motion: Vec, gait: Gait) -> None:
        self.begin(motion)
        self.advance(gait, False)

    def begin(self, motion: Vec) -> None:
        self.encounters.clear()
        self._forget_planes()
        self._motion, self._share, self._slides, self._stalls = motion, 1.0, 0, 0
        self._left = ahead(motion, self.barred, -min(dot(motion, self.barred), 0.0))

    def motion_left(self) -> Vec:
        return scaled(self._motion, self._share)

    def advance(self, gait: Gait, shoves: bool) -> Shove:
        """Slide on to the end, or if it `shoves`, until a body must give way. It can then be called again."""
        mover = self.mover
        while self._slides < _MOST_SLIDES and self._stalls < _MOST_STALLS:
            hit = mover.cast(self._left)
            self.go(scaled(self._left, min(hit.time, 1.0)))
            if hit.row < 0:
                break
            has_moved = hit.time * length_of(self._left) > mover.slop
            if has_moved:
                self._forget_planes()
            self._slides, self._share = self._slides + 1, self._share * (1.0 - hit.time)
            if shoves and self.is_pushable(hit, gait) and self.mark_shoved(hit.row):
                self._left = scaled(self._left, 1.0 - hit.time)
                # A character that is not on a floor does not push a crate aside by falling past it.
                shove = shove_of(hit, self._left if self.is_grounded else _sideways(gait, self._left), gait)
                if dot(shove.motion, hit.normal) < -mover.slop:
                    return shove
            self._stalls = 0 if has_moved else self._stalls + 1
            self._turn_at(hit, gait)
        return _NO_SHOVE

    def _turn_at(self, hit: ShapeHit, gait: Gait) -> None:
        mover, asked, normal = self.mover, self.motion_left(), hit.normal
        traits = mover.table.traits[hit.row]
        if traits.is_mask and traits.smoothing > 0.0 and not is_zero(gait.up):  # one pixel of it is no wall
            gait = gait._replace(step_height=max(gait.step_height, greatest_stretch(traits.placement)))
        is_ledge = self._is_ledge(hit, gait, self._sole(gait))
        if is_floor(gait, normal):
            self.is_grounded = True
        if gait.step_height > 0.0 and self.is_grounded and (is_ledge or not is_floor(gait, normal)):
            pace = _sideways(gait, asked)
            taken = self._step_up(pace, gait) if dot(pace, normal) < -mover.slop else 0.0
            is_leaving = is_ledge and not is_floor(gait, normal) and dot(pace, normal) >= -mover.slop
            if taken > 0.0 or is_leaving:
                self.note(Encounter(hit, True, False))
                self._forget_planes()
                self._share, self._motion = self._share * (1.0 - taken), _sideways(gait, self._motion)
                self._left = self.motion_left()
                return
        self.note(Encounter(hit, is_floor(gait, normal), False))
        self._left = self._along_planes(asked, normal, gait)
        if not is_floor(gait, normal) and mover.wall_skin() > 0.0 and self._slips_past(asked):
            self._forget_planes()
            self._left = asked

    def _slips_past(self, asked: Vec) -> bool:
        """Sidestep a corner that only a wall's skin has caught, and say whether the motion is then clear."""
        mover, start = self.mover, self.mover.position
        if is_zero(self._left) or not is_zero(self.barred):
            return False
        aside = scaled(unit(self._left), _SLIP_SKINS * mover.skin)
        if mover.cast(aside).row >= 0:
            return False
        mover.position = plus(start, aside)
        if mover.cast(asked).row >= 0:
            mover.position = start
        return not same(mover.position, start)

    def is_pushable(self, hit: ShapeHit, gait: Gait) -> bool:
        traits = self.mover.table.traits[hit.row]
        is_side = not (
            is_floor(gait, hit.normal) or is_ceiling(gait, hit.normal) or is_zero(_sideways(gait, hit.normal))
        )
        return is_side and traits.kind == DYNAMIC and self.pushes.has_group(traits.collision_filter)

    def forget_shoves(self) -> None:
        self._stamp += 1

    def mark_shoved(self, row: int) -> bool:
        """Record that a row has given way in this slide. Returns False if it already had."""
        resize(self._shoved_at, self.mover.table.rows(), 0)
        is_new = self._shoved_at[row] != self._stamp
        self._shoved_at[row] = self._stamp
        return is_new

    def _forget_planes(self) -> None:
        self._planes.clear()
        if not is_zero(self.barred):
            self._planes.append(self.barred)

    def note(self, encounter: Encounter) -> None:
        hit = encounter.hit
        if len(self.encounters) > 0:
            last = self.encounters[-1]
            if (
                last.hit.row == hit.row
                and dot(last.hit.normal, hit.normal) > 1.0 - 1e-12
                and last.gave_way == encounter.gave_way
            ):
                return
        hit = hit._replace(time=1.0 - self._share)
        self.encounters.append(Encounter(hit, encounter.is_floor, encounter.gave_way))

    def _along_planes(self, asked: Vec, normal: Vec, gait: Gait) -> Vec:
        """The motion turned along the newest plane that leads it into no other, or zero if it is wedged."""
        self._planes.append(normal)
        for index in range(len(self._planes) - 1, -1, -1):
            turned_motion, is_free = _deflected(asked, self._planes[index], gait), True
            for plane in self._planes:
                is_free = is_free and dot(turned_motion, plane) >= -self.mover.slop / 32.0
            if is_free:
                return turned_motion
        if len(self._planes) == 2 and dot(self._planes[0], normal) < _FACING:
            # Two surfaces that all but face each other may be a gap of its own width. The next cast tells.
            middle = across(unit(minus(self._planes[0], normal)))
            return scaled(middle, dot(_deflected(asked, normal, gait), middle))
        return ZERO

    def lowest_point(self, gait: Gait) -> float:
        """The height of the mover's lowest point, along `up`."""
        mover = self.mover
        return lowest_along(mover.traits.geometry, posed(mover.traits.placement, mover.pose()), gait.up)

    def _sole(self, gait: Gait) -> float:
        """The height that a rise is measured from. A round foot hangs below the corner that it stands on."""
        if gait.step_height == 0.0:
            return 0.0
        lowest = self.lowest_point(gait)
        return clamped(self.foothold, lowest, lowest + gait.step_height)

    def _is_low_enough(self, hit: ShapeHit, gait: Gait, sole: float) -> bool:
        return dot(hit.point, gait.up) - sole <= gait.step_height + self.mover.skin + 8.0 * self.mover.slop

    def _is_ledge(self, hit: ShapeHit, gait: Gait, sole: float) -> bool:
        """Whether a round foot is on a step's corner, where the normal is steeper than the tread's."""
        rise, table = dot(hit.normal, gait.up), self.mover.table
        if gait.step_height == 0.0 or not self.is_grounded or rise <= 0.0:
            return False
        if not self._is_low_enough(hit, gait, sole) or is_zero(_sideways(gait, hit.normal)):
            return False
        inward, hair = opposite(unit(_sideways(gait, hit.normal))), 64.0 * self.mover.skin
        origin, bounds = (
            ahead(ahead(hit.point, inward, hair), gait.up, 64.0 * hair),
            table.members.boxes[hit.row],
        )
        geometry = table.traits[hit.row].geometry
        tread = ray_hit(
            geometry,
            table.placement_at(hit.row),
            bounds,
            origin,
            opposite(gait.up),
            128.0 * hair,
            self.mover.tolerance,
        )
        is_corner = dot(tread.normal, gait.up) > rise + 1e-9
        return 0.0 < tread.when < inf and is_floor(gait, tread.normal) and is_corner

    def _step_up(self, pace: Vec, gait: Gait) -> float:
        """Climb a step by three casts: up, forward and down again.

        Returns the share of the sideways motion `pace` that this used, or 0 if it could not be done.
        """
        mover, start, mark, sole = self.mover, self.mover.position, len(self.corners), self._sole(gait)
        rise = scaled(gait.up, gait.step_height + 2.0 * mover.slop)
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
            if taken * length_of(pace) <= 4.0 * mover.slop or (
                not can_stand and self._is_low_enough(landing, gait, sole)
            ):
                break
            if can_stand:
                self.foothold = dot(landing.point, gait.up) if landing.row >= 0 else -inf
                return taken
            mover.position, taken = top, taken / 2.0
            del self.corners[top_mark:]
        mover.position = start
        del self.corners[mark:]
        return 0.0

    def find_floor(self, gait: Gait, within: float) -> ShapeHit:
        """Drop on to what holds it up, if it touches that or is no farther above it than `within`."""
        mover, start = self.mover, self.mover.position
        drop = scaled(gait.up, -(within + 16.0 * mover.slop))
        hit = mover.cast(drop)
        if hit.row < 0:
            return NO_SHAPE_HIT
        mover.position = ahead(start, drop, hit.time)
        if not (is_floor(gait, hit.normal) or self._is_ledge(hit, gait, self._sole(gait))):
            hit = self._support_among_contacts(gait, hit.time)
        mover.position = start
        if hit.row >= 0:
            self.go(scaled(drop, hit.time))
        return hit

    def _support_among_contacts(self, gait: Gait, time: float) -> ShapeHit:
        """What holds the mover up when its cast met a steep face: a floor beside it, or a wedge."""
        mover, left, right, left_rise, right_rise = self.mover, NO_SHAPE_HIT, NO_SHAPE_HIT, -inf, -inf
        for contact in mover.contacts_within(4.0 * mover.slop, False):
            if contact.manifold.points == 0:
                continue
            hit = hit_of(mover.manifolds, contact, time)
            if is_floor(gait, hit.normal):
                return hit
            aside = cross(hit.normal, gait.up)
            rise = dot(hit.normal, gait.up) / abs(aside) if aside != 0.0 else -inf
            if aside > 0.0 and rise > left_rise:
                left, left_rise = hit, rise
            elif aside < 0.0 and rise > right_rise:
                right, right_rise = hit, rise
        # Pushes from the two sides that cancel sideways leave one that is upward.
        if not left_rise + right_rise > 1e-9:
            return NO_SHAPE_HIT
        gentler = left if left_rise >= right_rise else right
        return ShapeHit(time, gentler.row, gait.up, gentler.point)
