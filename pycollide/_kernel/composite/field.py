"""The mid-phase: which pieces of two shapes can meet while the first makes any move within a box."""

from typing import NamedTuple

from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.composite.obstacles import Obstacle, gap_at, obstacle_of
from pycollide._kernel.composite.slots import NO_PLUG, slot_plug
from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.lookup import Region, region_along, region_near
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, point_of, projection_of
from pycollide._kernel.math.box_tree import BRANCHING, BoxTree
from pycollide._kernel.math.boxes import (
    NOWHERE,
    Box,
    Interval,
    around,
    box_at,
    box_between,
    box_gap,
    box_sum,
    grown,
    longer_side,
    meeting_moves,
    projection_of_box,
    shifted,
    stretch_within,
)
from pycollide._kernel.math.sorting import Pair, Ranked, sort_ranked
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    is_zero,
    opposite,
    scaled,
    turned,
    turned_back,
    unit,
)


class _Bounded(NamedTuple):
    """A piece with its bounds in the frames of both shapes, which fit two grids tightly at any angles."""

    piece: Piece
    in_tree: Box
    in_other: Box


# Once something blocks a move, another pair is tried only if it may be this many times as deep.
_MUCH_DEEPER = 1.25


class MidPhase:
    """Owns the pieces of both shapes that are near each other. The side with more of them gets a BVH."""

    tolerance: float
    work: float  # counted in edges and boxes looked at
    touching: list[Obstacle]  # the pairs that the latest `deepest_at` or `blocker_at` found
    _few: list[_Bounded]
    _many: list[_Bounded]
    _few_are_a: bool
    _tree: BoxTree
    _tree_frame: Vec
    _other_frame: Vec
    _first: list[Part]
    _second: list[Part]
    _boxes: list[Box]
    _order: list[Ranked]
    _near: list[int]

    def __init__(self) -> None:
        self.touching, self._tree = list[Obstacle](), BoxTree()
        self._few, self._many = list[_Bounded](), list[_Bounded]()
        self._first, self._second = list[Part](), list[Part]()
        self._boxes, self._order, self._near = list[Box](), list[Ranked](), list[int]()
        self.work, self._tree_frame, self._other_frame = 0.0, ZERO, ZERO

    def size(self) -> int:
        return len(self._few) + len(self._many)

    def gather(self, a: Composite, b: Composite, moves: Box, direction: Vec, tolerance: float) -> None:
        """Collect the pieces that can meet when `a` makes a move within the box `moves`.

        If `direction` is not zero, the moves are all along that line.
        """
        self.tolerance = tolerance
        self._first.clear()
        self._second.clear()
        # The simpler shape goes first, and what it finds narrows the search of the other.
        a_first = a.is_convex() or (not b.is_convex() and longer_side(a.bounds) <= longer_side(b.bounds))
        first, second = a if a_first else b, b if a_first else a
        back = meeting_moves(moves, box_at(ZERO))
        axis, margin = across(direction), LEEWAY * tolerance
        reached = box_sum(second.bounds, back if a_first else moves)
        first.find(region_along(reached, axis, projection_of_box(second.bounds, axis), margin), self._first)
        if len(self._first) > 0:
            second.find(self._reached_by(moves if a_first else back, axis), self._second)
        first_are_few = len(self._first) <= len(self._second)
        self._few_are_a = first_are_few == a_first
        if first_are_few:
            self._arrange(self._first, first, self._second, second)
        else:
            self._arrange(self._second, second, self._first, first)

    def _reached_by(self, moves: Box, axis: Vec) -> Region:
        bounds, band = NOWHERE, Interval(inf, -inf)
        for part in self._first:
            bounds, shadow = around(bounds, part.bounds), projection_of(part.piece, axis)
            band = Interval(min(band.low, shadow.low), max(band.high, shadow.high))
        if is_zero(axis) and len(self._first) == 1:
            own = region_near(self._first[0].piece, 0.0)
            spread = projection_of_box(moves, own.axis)
            axis, band = own.axis, Interval(own.band.low + spread.low, own.band.high + spread.high)
        return region_along(box_sum(bounds, moves), axis, band, LEEWAY * self.tolerance)

    def _arrange(self, few: list[Part], of_few: Composite, many: list[Part], of_many: Composite) -> None:
        self._few.clear()
        self._many.clear()
        self._boxes.clear()
        self._order.clear()
        if len(few) > 0:
            self._tree_frame, self._other_frame = (
                unit(of_many.placements[0].x_axis),
                unit(of_few.placements[0].x_axis),
            )
            skew = turned_back(self._other_frame, self._tree_frame)
            if skew.x * skew.y == 0.0:
                self._other_frame = turned(self._tree_frame, unit(Vec(1.0, 1.0)))
            # Fat pieces go first, as they overlap deepest and so rule out the most.
            for index in range(len(few)):
                self._order.append(Ranked(-(few[index].piece.inner + few[index].piece.radius), index))
            sort_ranked(self._order)
            for entry in self._order:
                self._few.append(self._bounded(few[entry.item].piece))
            for part in many:
                self._many.append(self._bounded(part.piece))
                self._boxes.append(self._many[-1].in_tree)
        self._tree.rebuild(self._boxes)
        self.work += float(BRANCHING * self.size())

    def _bounded(self, piece: Piece) -> _Bounded:
        in_tree, in_other = NOWHERE, NOWHERE
        for corner in range(piece.corners):
            in_tree = around(in_tree, box_at(turned_back(point_of(piece, corner), self._tree_frame)))
            in_other = around(in_other, box_at(turned_back(point_of(piece, corner), self._other_frame)))
        margin = piece.radius + LEEWAY * self.tolerance
        return _Bounded(piece, grown(in_tree, margin), grown(in_other, margin))

    def obstacle(self, pair: Pair) -> Obstacle:
        few, many = self._few[pair.a].piece, self._many[pair.b].piece
        self.work += float(few.corners + many.corners)
        return obstacle_of(few, many) if self._few_are_a else obstacle_of(many, few)

    def deepest_at(self, move: Vec, depth_factor: float) -> Obstacle:
        """The pair of pieces that overlaps most after a move, to within the factor `depth_factor`.

        With an infinite factor, it is any pair that touches. If none overlaps, the result's rim has no
        corners, and `touching` has the pairs that only touch.
        """
        deepest, depth, start = Obstacle(NO_PLUG, NO_PLUG, NO_PLUG), 0.0, len(CORNERS)
        best = Pair(-1, -1)
        own = move if self._few_are_a else opposite(move)
        in_tree, in_other = turned_back(own, self._tree_frame), turned_back(own, self._other_frame)
        self.touching.clear()
        for index in range(len(self._few)):
            box, other_box = (
                shifted(self._few[index].in_tree, in_tree),
                shifted(self._few[index].in_other, in_other),
            )
            self._near.clear()
            self._tree.touching(grown(box, -depth), self._near)
            self.work += float(1 + len(self._near))
            for item in self._near:
                if (
                    max(box_gap(other_box, self._many[item].in_other), box_gap(box, self._many[item].in_tree))
                    > -depth
                ):
                    continue
                obstacle = self.obstacle(Pair(index, item))
                gap = gap_at(obstacle.rim, move, self.tolerance)
                if gap <= self.tolerance and depth_factor == inf:
                    return obstacle
                if gap < -max(depth, self.tolerance):
                    best, depth = Pair(index, item), -gap * depth_factor
                if best.a < 0 and gap <= self.tolerance:
                    self.touching.append(obstacle)
                else:
                    del CORNERS[obstacle.rim.first :]
        if best.a >= 0:
            del CORNERS[start:]
            deepest = self.obstacle(best)
            self.touching.clear()
            self.touching.append(deepest)
        return deepest

    def blocker_at(self, move: Vec) -> Piece:
        """A convex region of blocked moves that holds this move, or NO_PLUG if the move is free.

        `touching` then has the obstacles that block the move, or else those that it touches.
        """
        rim = self.deepest_at(move, _MUCH_DEEPER).rim
        return rim if rim.corners > 0 else slot_plug(self.touching, move, self.tolerance)

    def pairs_along(self, direction: Vec, stretch: Interval, pairs: list[Pair], order: list[Ranked]) -> None:
        """List the pairs that may touch along part of a straight path, and rank them by how soon they may."""
        own = direction if self._few_are_a else opposite(direction)
        in_tree, in_other = turned_back(own, self._tree_frame), turned_back(own, self._other_frame)
        moves = box_between(scaled(in_tree, stretch.low), scaled(in_tree, stretch.high))
        pairs.clear()
        order.clear()
        for index in range(len(self._few)):
            few = self._few[index]
            self._near.clear()
            self._tree.touching(box_sum(few.in_tree, moves), self._near)
            for item in self._near:
                one = stretch_within(meeting_moves(few.in_tree, self._many[item].in_tree), in_tree)
                other = stretch_within(meeting_moves(few.in_other, self._many[item].in_other), in_other)
                if max(one.low, other.low) <= min(one.high, other.high, stretch.high):
                    order.append(Ranked(max(one.low, other.low), len(pairs)))
                    pairs.append(Pair(index, item))
        sort_ranked(order)


MID_PHASE = MidPhase()


def gather_at(a: Composite, b: Composite, move: Vec, tolerance: float) -> None:
    MID_PHASE.gather(a, b, box_at(move), ZERO, tolerance)


def composites_touch(a: Composite, b: Composite, tolerance: float) -> bool:
    mark = len(CORNERS)
    gather_at(a, b, ZERO, tolerance)
    touch = MID_PHASE.deepest_at(ZERO, inf).rim.corners > 0
    del CORNERS[mark:]
    return touch
