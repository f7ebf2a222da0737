"""Crates that give way to a character, in a row of any length."""

from typing import NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.traits import DYNAMIC
from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, ShapeHit
from pycollide._kernel.characters.sliding import Encounter, Gait, Shove, Slider, is_floor, shove_of
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.math.boxes import centre_of
from pycollide._kernel.math.tuning import DEEPEST_SINKING
from pycollide._kernel.math.vectors import ZERO, Vec, ahead, distance_between, dot, length_of, minus, scaled


class _Pending(NamedTuple):
    """A crate that has yet to finish its move, as it waits for those ahead of it."""

    row: int
    motion: Vec
    highest: float  # along `up`: its sole may not climb above the middle of what pushes it


class Pusher:
    """Pushes crates for a character. It owns the stack of those that wait for the ones ahead to move."""

    slider: Slider
    _crate: Slider
    _pending: list[_Pending]
    _any_body: QueryFilter

    def __init__(self, slider: Slider) -> None:
        self.slider, self._crate = slider, Slider(Mover(slider.mover.world))
        self._pending, self._any_body = list[_Pending](), QueryFilter(None)

    def slide(self, motion: Vec, gait: Gait) -> None:
        """As `Slider.slide`, but a body that may be pushed gives way."""
        slider = self.slider
        slider.begin(motion)
        slider.forget_shoves()
        while True:
            shove = slider.advance(gait, slider.pushes.groups is not None)
            if shove.hit.row < 0:
                return
            if self._shoves(shove, gait):
                slider.note(Encounter(shove.hit, False, True))

    def find_floor(self, gait: Gait, within: float) -> ShapeHit:
        """As `Slider.find_floor`, but a crate that overhangs the floor on a slope is first pushed clear."""
        slider, mover = self.slider, self.slider.mover
        floor = slider.find_floor(gait, within)
        if floor.row >= 0 or within == 0.0 or slider.pushes.groups is None:
            return floor
        drop = scaled(gait.up, -within)
        hit = mover.cast(drop)
        if hit.row < 0 or not slider.is_pushable(hit, gait):
            return floor
        mover.passes.append(hit.row)
        below = mover.cast(drop)
        mover.passes.clear()
        if below.row < 0 or not is_floor(gait, below.normal):
            return floor
        self._shoves(shove_of(hit, scaled(drop, below.time - hit.time), gait), gait)
        floor = slider.find_floor(gait, within)
        return floor if floor.row >= 0 else self._slide_down(drop, gait)

    def _slide_down(self, drop: Vec, gait: Gait) -> ShapeHit:
        """Reach the floor along the side of a crate that did not give way, or else stay."""
        slider, mover = self.slider, self.slider.mover
        start, mark, hit = mover.position, len(slider.corners), mover.cast(drop)
        if hit.row < 0:
            return NO_SHAPE_HIT
        slider.go(scaled(drop, hit.time))
        rest = scaled(ahead(drop, hit.normal, -dot(drop, hit.normal)), 1.0 - hit.time)
        slider.go(scaled(rest, min(mover.cast(rest).time, 1.0)))
        floor = slider.find_floor(gait, 0.0)
        if floor.row < 0:
            mover.position = start
            del slider.corners[mark:]
        return floor

    def _shoves(self, shove: Shove, gait: Gait) -> bool:
        """Push a crate, and those that it meets in turn. Returns whether the first one moved."""
        crate, hero, pending = self._crate, self.slider.mover, self._pending
        table, walk = hero.table, Gait(gait.up, gait.least_rise, 0.0, True)
        start = table.states[shove.hit.row].position
        crate.start(self.slider.pushes)
        crate.forget_shoves()
        crate.mark_shoved(shove.hit.row)
        pending.clear()
        pending.append(_Pending(shove.hit.row, shove.motion, dot(centre_of(hero.bounds()), gait.up)))
        while len(pending) > 0:
            top = pending.pop()
            crate.mover.take(top.row, self._any_body, length_of(top.motion))
            crate.mover.passes.append(hero.row)
            _leave_resting_overlap(crate.mover)
            crate.corners.clear()
            crate.begin(top.motion)
            before, onward = crate.mover.position, crate.advance(walk, True)
            has_climbed = dot(minus(crate.mover.position, before), gait.up) > crate.mover.slop
            if has_climbed and crate.lowest_point(gait) > top.highest:
                continue  # the pusher would slip under it
            if distance_between(before, crate.mover.position) > crate.mover.slop:
                crate.mover.commit()
            if onward.hit.row >= 0:
                pending.append(_Pending(top.row, crate.motion_left(), top.highest))
                pending.append(
                    _Pending(onward.hit.row, onward.motion, dot(centre_of(crate.mover.bounds()), gait.up))
                )
        hero.forget_neighbours()
        return distance_between(start, table.states[shove.hit.row].position) > hero.slop


def _leave_resting_overlap(mover: Mover) -> None:
    """Lift a crate out of the slight overlap that it rests in, or it would catch on the next slope."""
    lift, depth, deepest = ZERO, 0.0, DEEPEST_SINKING * mover.traits.min_extent
    for contact in mover.contacts_within(-mover.slop, False):
        is_wall = mover.table.proxies.of[mover.manifolds.other_of(contact).row].kind != DYNAMIC
        if is_wall and contact.manifold.points > 0 and depth < -narrowest(contact.manifold) < deepest:
            depth = -narrowest(contact.manifold)
            lift = scaled(contact.manifold.normal, -depth)
    mover.position = ahead(mover.position, lift, min(mover.cast(lift).time, 1.0))
