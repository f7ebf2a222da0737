"""Places known to be free of a wall's pieces.

A tile map's bounds hold every body in the level, but most of them are near no tile, and stay so for a while.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import Int64, resize
from pycollide._kernel.geometry.lookup import may_have_part_in
from pycollide._kernel.geometry.plane.boxes import NOWHERE, Box, encloses, grown, longer_side
from pycollide._kernel.geometry.plane.tolerances import LEEWAY
from pycollide._kernel.motion.bodies.table import BodyTable
from pycollide._kernel.motion.bodies.traits import STATIC


class _Clearing(NamedTuple):
    wall: int
    changed_at: Int64  # the wall's, when this was found
    box: Box


_WALLS_A_BODY = 4
_WIDEST_CLEARING = 2.0  # on every side, in the sizes of the box asked about
_CLEARING_TRIES = 2


class Clearings:
    """Owns the latest clearing of each pair of a body and a wall. Two pairs may share a slot."""

    table: BodyTable
    _slots: list[_Clearing]

    def __init__(self, table: BodyTable) -> None:
        self.table, self._slots = table, list[_Clearing]()

    def is_clear(self, row: int, wall: int, box: Box) -> bool:
        """True only for a static wall of many pieces, none of which comes within tolerance of the box."""
        table = self.table
        if table.forms.of[wall].kind != STATIC or table.forms.of[wall].is_convex:
            return False
        if len(self._slots) <= _WALLS_A_BODY * len(table.members.moving):
            resize(self._slots, 2 * _WALLS_A_BODY * len(table.members.moving) + 1, _Clearing(-1, 0, NOWHERE))
        slot, changed_at = (_WALLS_A_BODY * row + wall) % len(self._slots), table.places[wall].changed_at
        box = grown(box, LEEWAY * max(table.places[row].tolerance, table.places[wall].tolerance))
        known = self._slots[slot]
        if known.wall == wall and known.changed_at == changed_at and encloses(known.box, box):
            return True
        geometry, by = table.traits[wall].geometry, table.placement_at(wall)
        if may_have_part_in(geometry, by, box):
            return False
        found, margin = box, _WIDEST_CLEARING * longer_side(box)
        for _ in range(_CLEARING_TRIES):
            if not may_have_part_in(geometry, by, grown(box, margin)):
                found = grown(box, margin)
                break
            margin /= 4.0
        self._slots[slot] = _Clearing(wall, changed_at, found)
        return True
