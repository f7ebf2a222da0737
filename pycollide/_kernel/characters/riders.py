"""What stands on a character rides with it: loose bodies, other characters, and what stands on those."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import Footing
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import NO_TRAIL
from pycollide._kernel.bodies.traits import DYNAMIC, STATIC
from pycollide._kernel.characters.mover import Mover
from pycollide._kernel.characters.sliding import PLAIN_GAIT, Gait, Slider, is_floor
from pycollide._kernel.math.boxes import centre_of, grown, half_of, projection_of_box
from pycollide._kernel.math.sorting import has_item
from pycollide._kernel.math.tuning import SEAM_SLACK
from pycollide._kernel.math.vectors import Vec, across, dot, is_zero, length_of, minus, plus, scaled


class _Rider(NamedTuple):
    row: int
    start: Vec
    footing: Footing  # as it was, if it is a character
    is_borne: bool  # its middle is over what it stands on; otherwise it only leans there, and is only lifted


class Riders:
    """Owns the bodies that ride on the character in hand, lowest first."""

    mover: Mover
    _slider: Slider
    _riders: list[_Rider]
    _carried: list[int]  # those that have made the whole move, and so are in no other's way
    _any_body: QueryFilter

    def __init__(self, mover: Mover) -> None:
        self.mover, self._slider = mover, Slider(Mover(mover.world))
        self._riders, self._carried, self._any_body = list[_Rider](), list[int](), QueryFilter(None)

    def find(self, gait: Gait) -> None:
        """List the bodies that stand on the character or on its riders. They then no longer block it."""
        self._riders.clear()
        if is_zero(gait.up):
            return
        self._find_on(self.mover, gait, True)
        place = 0
        while place < len(self._riders):
            rider = self._riders[place]
            self._slider.mover.take(rider.row, self._any_body, 0.0)
            self._find_on(self._slider.mover, gait, rider.is_borne)
            place += 1

    def _find_on(self, carrier: Mover, gait: Gait, is_borne: bool) -> None:
        bounds, has_any = carrier.bounds(), False
        gap = SEAM_SLACK * min(half_of(bounds).x, half_of(bounds).y) + 2.0 * carrier.slop
        carrier.find_blockers(grown(bounds, gap))
        for row in carrier.near:
            has_any = has_any or self._may_ride(row, carrier, gait)
        if not has_any:
            return
        width = projection_of_box(bounds, across(gait.up))
        for contact in carrier.contacts_within(gap, False):
            other = carrier.manifolds.other_of(contact)
            if (
                contact.manifold.points > 0
                and is_floor(gait, contact.manifold.normal)
                and self._may_ride(other.row, carrier, gait)
            ):
                is_over = width.low <= dot(centre_of(other.bounds), across(gait.up)) <= width.high
                is_character = carrier.table.proxies.of[other.row].kind != DYNAMIC
                start, footing = (
                    carrier.table.states[other.row].position,
                    carrier.world.memory.footing_of(carrier.table.members.ids[other.row]),
                )
                self._riders.append(_Rider(other.row, start, footing, is_borne and (is_over or is_character)))
                self.mover.riders.append(other.row)

    def _may_ride(self, row: int, carrier: Mover, gait: Gait) -> bool:
        table, memory = carrier.table, carrier.world.memory
        if table.proxies.of[row].kind == STATIC or row == self.mover.row or has_item(self.mover.riders, row):
            return False
        if table.proxies.of[row].kind == DYNAMIC:
            return dot(memory.gravity, gait.up) * table.traits[row].gravity_scale < 0.0
        return memory.footing_of(table.members.ids[row]).floor == table.members.ids[carrier.row]

    def carry(self, move: Vec, gait: Gait, is_made: bool) -> None:
        """Move the riders by `move` from where they began, as far as each can go. They then block again.

        `is_made` says whether the character has made that move, or has yet to try.
        """
        rise, count, slider, mover = dot(move, gait.up), len(self._riders), self._slider, self._slider.mover
        for rider in self._riders:
            mover.take(rider.row, self._any_body, 0.0)
            mover.position = rider.start
            mover.commit()
        self._carried.clear()
        for place in range(count):
            rider = self._riders[count - 1 - place if rise > 0.0 else place]
            mover.take(rider.row, self._any_body, length_of(move))
            mover.passes.append(self.mover.row)
            mover.passes.extend(self._carried)
            slider.start(self._any_body)
            slider.slide(move if rider.is_borne else scaled(gait.up, max(rise, 0.0)), PLAIN_GAIT)
            mover.commit()
            moved = minus(mover.position, rider.start)
            if len(slider.encounters) == 0 and rider.is_borne:
                self._carried.append(rider.row)
            self._keep_footing(rider, move if is_made else moved, moved)
        self.mover.riders.clear()
        self.mover.forget_neighbours()

    def has_any_of(self, rows: list[int]) -> bool:
        for rider in self._riders:  # noqa: SIM110 (the kernel has no generators)
            if has_item(rows, rider.row):
                return True
        return False

    def _keep_footing(self, rider: _Rider, floor_move: Vec, moved: Vec) -> None:
        """A character that has been taken along must not be carried by the same move again."""
        footing = rider.footing
        if footing.id >= 0:
            footing = footing._replace(
                floor_position=plus(footing.floor_position, floor_move),
                foot=plus(footing.foot, moved),
                position=plus(footing.position, moved),
            )
            self.mover.world.memory.keep_footing(footing)
            self.mover.table.trails[rider.row] = NO_TRAIL
