"""The way out of walls when the shortest one would cross another wall.

Straight ways are tried in a fan of directions. If none is open, the body first goes to the nearest point of a
lattice from which one is. The fan and the lattice are fixed in the world, so what is left of a way is found
again in the next step, and a body that is eased out never turns back.
"""

from typing import NamedTuple

from pycollide._kernel.characters.mover import Mover, ShapeHit
from pycollide._kernel.composite.field import MID_PHASE, gather_at
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.composite.hits import ray_hit
from pycollide._kernel.dialect import floor, inf
from pycollide._kernel.geometry.cast import exit_distance
from pycollide._kernel.geometry.pieces import CORNERS, bounds_of
from pycollide._kernel.math.boxes import around, box_at, grown, longer_side, tolerance_in
from pycollide._kernel.math.sorting import Ranked, heap_pop, heap_push, sort_ranked
from pycollide._kernel.math.tolerances import TOLERANCE
from pycollide._kernel.math.trigonometry import TAU, rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    distance_between,
    is_zero,
    length_of,
    minus,
    opposite,
    plus,
    scaled,
    unit,
)


class Burial(NamedTuple):
    """What a way out must keep to."""

    middle: Vec  # of the body, from its position
    is_buried: bool  # the middle is inside a wall. If it is not, it may not enter one
    longest: float
    least_reach: float  # of a search for walls, which keeps a point near (0, 0) from having no tolerance


_FAN = 32  # directions
_LATTICE_FAN = 8  # those among them that are tried from a point of the lattice
_LATTICES = 4
_COARSENING = 4.0  # from one lattice to the next
_LATTICE_SIDE = 4  # the points that are tried along each axis, half of them on either side of the body
_FINEST_LATTICE = 1.0 / 256.0  # as a share of the walls' size, for a body that is smaller still
_MOST_STRIDES = 4096  # out of one piece each, in one search, after which the body stays where it is


def cast_past(mover: Mover, rows: list[int], motion: Vec) -> ShapeHit:
    passed = len(mover.passes)
    mover.passes.extend(rows)
    hit = mover.cast(motion)
    del mover.passes[passed:]
    return hit


def ray_meets(mover: Mover, rows: list[int], origin: Vec, motion: Vec) -> bool:
    table, length = mover.table, length_of(motion)
    direction = Vec(1.0, 0.0) if is_zero(motion) else unit(motion)
    for row in rows:
        geometry, by = table.traits[row].geometry, table.placement_at(row)
        if (
            ray_hit(geometry, by, table.members.boxes[row], origin, direction, length, mover.tolerance).when
            < inf
        ):
            return True
    return False


def is_open_way(mover: Mover, inside: list[int], burial: Burial, move: Vec) -> bool:
    if not burial.is_buried and ray_meets(mover, inside, plus(mover.position, burial.middle), move):
        return False
    return cast_past(mover, inside, move).row < 0


def pose_with_walls(mover: Mover, reach: float) -> float:
    """Put the body in COMPOSITE_A and the walls within reach in COMPOSITE_B. Returns their tolerance."""
    mover.load_composites(reach)
    searched = tolerance_in(grown(mover.manifolds.own.bounds, 2.0 * reach))
    return max(mover.tolerance, min(tolerance_in(COMPOSITE_B.bounds), mover.slop / 8.0), searched)


class Detour:
    """One search, for a body and the walls that it is in."""

    mover: Mover
    inside: list[int]
    burial: Burial  # set by its maker, as a constructor cannot take a struct
    _start: Vec
    _strides: int
    _directions: list[Vec]
    _heap: list[Ranked]  # how far along each direction the body is known to be in the walls

    def __init__(self, mover: Mover, inside: list[int]) -> None:
        self.mover, self.inside, self._start, self._strides = mover, inside, mover.position, 0
        self._directions, self._heap = list[Vec](), list[Ranked]()

    def straight_way(self, barred: Vec) -> Vec:
        """The shortest in the fan, or else along or just short of what bars a move. Zero if there is none."""
        normal = cast_past(self.mover, self.inside, barred).normal
        self._spread_fan(_FAN)
        if not is_zero(normal):
            self._directions.append(across(normal))
            self._directions.append(opposite(across(normal)))
            # A way that ends exactly on a wall leaves no room for the body's skin.
            self._directions.append(
                unit(ahead(barred, normal, min(4.0 * self.mover.skin, length_of(barred) / 2.0)))
            )
        return self._shortest_from(ZERO)

    def way_to_lattice(self) -> Vec:
        """The move to the nearest point that has a straight way out. Zero if there is none."""
        spacing = longer_side(self.mover.bounds()) / 2.0
        for row in self.inside:
            spacing = max(spacing, _FINEST_LATTICE * longer_side(self.mover.table.members.boxes[row]))
        points, order, move = list[Vec](), list[Ranked](), ZERO
        self._spread_fan(_LATTICE_FAN)
        for _ in range(_LATTICES if spacing > 0.0 else 0):
            self._list_points(spacing, points, order)
            for entry in order:
                move = minus(points[entry.item], self._start)
                if self._is_open(ZERO, move) and not is_zero(self._shortest_from(move)):
                    return move
            spacing *= _COARSENING
        return ZERO

    def _spread_fan(self, count: int) -> None:
        """Each quarter is the first turned exactly, so that a way along an axis has no drift."""
        self._directions.clear()
        for index in range(count // 4):
            direction = rotation_of(TAU * float(index) / float(count))
            for _ in range(4):
                self._directions.append(direction)
                direction = across(direction)

    def _list_points(self, spacing: float, points: list[Vec], order: list[Ranked]) -> None:
        back = float(_LATTICE_SIDE // 2 - 1)
        left, top = floor(self._start.x / spacing) - back, floor(self._start.y / spacing) - back
        points.clear()
        order.clear()
        for row in range(_LATTICE_SIDE):
            for column in range(_LATTICE_SIDE):
                points.append(scaled(Vec(left + float(column), top + float(row)), spacing))
                order.append(Ranked(distance_between(points[-1], self._start), len(points) - 1))
        sort_ranked(order)

    def _is_open(self, offset: Vec, move: Vec) -> bool:
        self.mover.position = plus(self._start, offset)
        is_open = is_open_way(self.mover, self.inside, self.burial, move)
        self.mover.position = self._start
        return is_open

    def _shortest_from(self, offset: Vec) -> Vec:
        """Step on in whichever direction has got least far, until the body is clear of the walls."""
        heap = self._heap
        heap.clear()
        for index in range(len(self._directions)):
            heap_push(heap, Ranked(0.0, index))
        while len(heap) > 0 and self._strides < _MOST_STRIDES:
            nearest = heap_pop(heap)
            direction = self._directions[nearest.item]
            move = scaled(direction, nearest.rank)
            if nearest.rank <= self.burial.longest and self._is_open(offset, move):
                stride = self._stride(plus(offset, move), direction)
                if stride == 0.0:
                    return move
                heap_push(heap, Ranked(nearest.rank + stride, nearest.item))
        return ZERO

    def _stride(self, move: Vec, direction: Vec) -> float:
        """How much farther the body must go to leave the deepest piece that it is in after a move."""
        mover, mark, stride = self.mover, len(CORNERS), 0.0
        self._strides += 1
        mover.position = plus(self._start, move)
        tolerance = pose_with_walls(mover, self.burial.least_reach)
        mover.position = self._start
        if len(COMPOSITE_B.geometries) > 0:
            gather_at(COMPOSITE_A, COMPOSITE_B, ZERO, tolerance)
            rim = MID_PHASE.blocker_at(ZERO)
            if rim.corners > 0:
                far = 2.0 * longer_side(around(bounds_of(rim), box_at(ZERO)))
                stride = max(exit_distance(rim, ZERO, direction, far, TOLERANCE * far), 2.0 * tolerance)
        del CORNERS[mark:]
        return stride
