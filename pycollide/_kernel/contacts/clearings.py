"""Places known to be free of a wall's pieces.

A tile map's bounds hold every body in the level, but most of them are near no tile, and stay so for a while.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import STATIC
from pycollide._kernel.dialect import Int64, cold, resize
from pycollide._kernel.geometry.lookup import obstacle_in
from pycollide._kernel.math.boxes import NOWHERE, Box, boxes_touch, encloses, grown, is_nowhere, longer_side
from pycollide._kernel.math.tolerances import LEEWAY


class _Clearing(NamedTuple):
    wall: int
    changed_at: Int64  # the wall's, when this was found
    box: Box


_WALLS_A_BODY = 4
_WIDEST_CLEARING = 2.0  # on every side, in the sizes of the box asked about
_CLEARING_TRIES = 3
_SHARE_OF_GAP = 0.9


class Clearings:
    """Owns the latest clearing of each pair of a body and a wall. Two pairs may share a slot."""

    table: BodyTable
    _slots: list[_Clearing]  # a hash table, whose length is a power of two

    def __init__(self, table: BodyTable) -> None:
        self.table, self._slots = table, list[_Clearing]()

    def is_clear(self, row: int, wall: int, box: Box) -> bool:
        """True only for a static wall of many pieces, none of which comes within tolerance of the box."""
        table = self.table
        if table.proxies.of[wall].kind != STATIC or table.proxies.of[wall].is_convex:
            return False
        while len(self._slots) <= _WALLS_A_BODY * len(table.members.moving):
            resize(self._slots, max(2 * len(self._slots), 1), _Clearing(-1, 0, NOWHERE))
        slot = (_WALLS_A_BODY * row + wall) & (len(self._slots) - 1)
        box = grown(box, LEEWAY * max(table.places[row].tolerance, table.places[wall].tolerance))
        known = self._slots[slot]
        if (
            known.wall == wall
            and known.changed_at == table.places[wall].changed_at
            and encloses(known.box, box)
        ):
            return True
        return self._finds_clearing(slot, wall, box)

    @cold
    def _finds_clearing(self, slot: int, wall: int, box: Box) -> bool:
        geometry, by = self.table.traits[wall].geometry, self.table.placement_at(wall)
        if not is_nowhere(obstacle_in(geometry, by, box)):
            return False
        found, wide = box, grown(box, _WIDEST_CLEARING * longer_side(box))
        for _ in range(_CLEARING_TRIES):
            obstacle = obstacle_in(geometry, by, wide)
            if is_nowhere(obstacle):
                found = wide
                break
            wide = _cut_short_of(obstacle, wide, box)
        self._slots[slot] = _Clearing(wall, self.table.places[wall].changed_at, found)
        return True


def _cut_short_of(obstacle: Box, wide: Box, box: Box) -> Box:
    """A smaller guess at a clearing round `box`."""
    left, right = box.left - obstacle.right, obstacle.left - box.right
    above, below = box.top - obstacle.bottom, obstacle.top - box.bottom
    gap = max(left, right, above, below)
    if not (gap > 0.0 and boxes_touch(wide, obstacle)):  # as in a turned wall, whose boxes are loose
        return grown(box, min(box.left - wide.left, box.top - wide.top) / 4.0)
    return Box(
        box.left - _SHARE_OF_GAP * gap if left == gap else wide.left,
        box.top - _SHARE_OF_GAP * gap if above == gap else wide.top,
        box.right + _SHARE_OF_GAP * gap if right == gap else wide.right,
        box.bottom + _SHARE_OF_GAP * gap if below == gap else wide.bottom,
    )
