"""The way out of walls, for a dynamic body and a character alike.

It is the shortest move that frees the body of all the walls near it, unless that crosses one which the body
is not in. Then it is a detour.
"""

from typing import NamedTuple

from pycollide._kernel.characters.mover import Mover
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.composite.push_out import NONE_FOUND, WayOut, way_out_within
from pycollide._kernel.dynamics.detours import Burial, Detour, is_open_way, pose_with_walls, ray_meets
from pycollide._kernel.geometry.lookup import region_in
from pycollide._kernel.geometry.pieces import CORNERS, Part
from pycollide._kernel.math.boxes import EVERYWHERE, longer_side
from pycollide._kernel.math.sorting import add_once
from pycollide._kernel.math.tuning import WAY_OUT_ROUNDS
from pycollide._kernel.math.vectors import ZERO, Vec, is_zero, minus


class Escape(NamedTuple):
    move: Vec  # zero if there is none
    stays_buried: bool  # after the move, its middle is still inside a wall


# In its own sizes: the longest way out for a body that is only wedged. A longer one would look like a jump.
_LONGEST_SQUEEZE = 2.0
# In depths: the same, so that an overlap of rounding in an exact fit leaves the body where it is.
_MOST_LEVERAGE = 1e6
# In the sizes of the wall that it is in, which may be one block of many: the same for one that is buried.
_LONGEST_BURIAL = 64.0
_REACH_GROWTH = 4.0
_SHORTEST_REACH = 1e-5  # as a share of the longest way, which a point's search must get to in its rounds

_OWN_PARTS = list[Part]()


def escape_of(mover: Mover, depth: float) -> Escape:
    """The walls that it is in are those that it overlaps by more than `depth`."""
    inside, deepest, size = list[int](), 0.0, longer_side(mover.bounds())
    for contact in mover.contacts_within(0.0, True):
        if (contact.is_hidden and contact.gap < -depth) or contact.gap + mover.manifolds.skin_in(
            contact
        ) < -depth:
            add_once(inside, mover.manifolds.other_of(contact).row)
            deepest = max(deepest, -contact.gap)
    if len(inside) == 0:
        return Escape(ZERO, False)
    middle = _middle_of(mover)
    is_buried = ray_meets(mover, inside, middle, ZERO)
    longest = min(_LONGEST_SQUEEZE * max(size, deepest), _MOST_LEVERAGE * deepest)
    if is_buried:
        for row in inside:
            longest = max(longest, _LONGEST_BURIAL * (size + longer_side(mover.table.members.boxes[row])))
    burial = Burial(minus(middle, mover.position), is_buried, longest, _SHORTEST_REACH * longest)
    reach = min(max(size / 2.0, 2.0 * deepest, mover.skin, burial.least_reach), longest)
    found = _shortest_way_out(mover, reach, longest)
    return Escape(ZERO, is_buried) if found.depth > longest else _escape_by(mover, inside, burial, found.move)


def _shortest_way_out(mover: Mover, reach: float, longest: float) -> WayOut:
    """Searches ever farther, as most ways are short, and a wide search takes in many walls."""
    for _ in range(WAY_OUT_ROUNDS):
        found = _way_out_within(mover, reach)
        if found.depth <= reach:
            return found
        if reach >= longest:
            break
        reach = min(_REACH_GROWTH * reach, longest)
    return NONE_FOUND


def _escape_by(mover: Mover, inside: list[int], burial: Burial, shortest: Vec) -> Escape:
    if is_open_way(mover, inside, burial, shortest):
        return Escape(shortest, False)
    detour = Detour(mover, inside)
    detour.burial = burial
    move = detour.straight_way(shortest)
    if is_zero(move) and burial.is_buried:
        return Escape(detour.way_to_lattice(), True)
    return Escape(move, False)


def _middle_of(mover: Mover) -> Vec:
    """The centre of its thickest piece."""
    mark, middle, thickest = len(CORNERS), mover.position, -1.0
    _OWN_PARTS.clear()
    mover.manifolds.own.find(region_in(EVERYWHERE), 0, _OWN_PARTS)
    for part in _OWN_PARTS:
        if part.piece.inner + part.piece.radius > thickest:
            middle, thickest = part.piece.centre, part.piece.inner + part.piece.radius
    del CORNERS[mark:]
    return middle


def _way_out_within(mover: Mover, reach: float) -> WayOut:
    mark, tolerance = len(CORNERS), pose_with_walls(mover, reach)
    found = way_out_within(COMPOSITE_A, COMPOSITE_B, reach, tolerance, list[Vec]())
    del CORNERS[mark:]
    return found
