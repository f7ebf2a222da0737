"""Finds the rows whose boxes are near a place, along a ray, or nearest first."""

from typing import NamedTuple

from pycollide._kernel.dialect import inf, reserve, resize
from pycollide._kernel.math.box_tree import BRANCHING, BoxTree, Children, child_at, with_child
from pycollide._kernel.math.boxes import (
    NOWHERE,
    Box,
    Interval,
    box_at,
    box_distance,
    boxes_touch,
    is_nowhere,
)
from pycollide._kernel.math.sorting import Ranked, heap_pop, heap_push
from pycollide._kernel.math.vectors import Vec, is_zero

_UNPLACED = -1
_LOOSE = -2

# Building a tree costs about as much as this many passes over its boxes.
_PASSES_A_TREE = 32.0
# The tree is rebuilt once refitting has grown its lowest nodes' perimeters by this factor.
_SLACKEST = 2.0


class RowIndex:
    """Owns a BVH of some rows, and a list of the loose rows: those that joined since it was built.

    Changes are only noted, and cost nothing more until the next search.
    """

    boxes: list[Box]  # of all rows; shared
    holds: list[bool]  # for each row
    tree: BoxTree
    loose: list[int]
    _leaves: list[int]  # each row's leaf, or _UNPLACED or _LOOSE
    _noted: list[bool]
    _changed: list[int]
    _perimeter: float  # the summed half-perimeters of the lowest inner nodes: the tree's cost
    _built_perimeter: float
    _waste: float  # how many loose rows the searches have scanned since it was built

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes, self.holds, self.tree, self.loose = boxes, list[bool](), BoxTree(), list[int]()
        self._leaves, self._noted, self._changed = list[int](), list[bool](), list[int]()
        self._perimeter = self._built_perimeter = self._waste = 0.0

    def make_room(self, rows: int) -> None:
        resize(self.holds, rows, False)
        resize(self._leaves, rows, _UNPLACED)
        resize(self._noted, rows, False)
        reserve(self._changed, rows)
        reserve(self.loose, rows)

    def note(self, row: int) -> None:
        """Note that a row's box has changed, or that it has joined or left the index."""
        if not self._noted[row]:
            self._noted[row] = True
            self._changed.append(row)

    def hold(self, row: int, held: bool) -> None:
        if held or self.holds[row]:
            self.holds[row] = held
            self.note(row)

    def is_empty(self) -> bool:
        return self.tree.leaves + len(self.loose) + len(self._changed) == 0

    def prepare(self) -> None:
        """Apply the noted changes before a search, and rebuild the tree if that has become worth it."""
        if len(self._changed) > 0:
            self._apply_changes()
        self._waste += float(len(self.loose))
        size = float(self.tree.leaves + len(self.loose))
        if self._waste > _PASSES_A_TREE * size or self._perimeter > _SLACKEST * self._built_perimeter:
            self._rebuild_tree()

    def _apply_changes(self) -> None:
        tree, one_by_one = self.tree, BRANCHING * len(self._changed) < self.tree.leaves
        for row in self._changed:
            self._noted[row] = False
            leaf = self._leaves[row]
            if leaf == _UNPLACED and self.holds[row]:
                self._leaves[row] = _LOOSE
                self.loose.append(row)
            elif leaf >= 0:
                tree.nodes[leaf] = tree.nodes[leaf]._replace(
                    box=self.boxes[row] if self.holds[row] else NOWHERE
                )
                if one_by_one:
                    self._refit_above(leaf)
        self._changed.clear()
        if not one_by_one:
            for node in range(tree.leaves, len(tree.nodes)):
                tree.refit(node)
            self._perimeter = self._measure_perimeter()

    def _refit_above(self, leaf: int) -> None:
        node = self.tree.nodes[leaf].parent
        self._perimeter -= _half_perimeter(self.tree.nodes[node].box)
        self.tree.refit(node)
        self._perimeter += _half_perimeter(self.tree.nodes[node].box)
        while self.tree.nodes[node].parent >= 0:
            node = self.tree.nodes[node].parent
            self.tree.refit(node)

    def _measure_perimeter(self) -> float:
        perimeter, leaves = 0.0, self.tree.leaves
        for node in range(leaves, leaves + (leaves + BRANCHING - 1) // BRANCHING):
            perimeter += _half_perimeter(self.tree.nodes[node].box)
        return perimeter

    def _rebuild_tree(self) -> None:
        rows, boxes, tree = list[int](), list[Box](), BoxTree()
        for row in range(len(self.holds)):
            if self.holds[row]:
                rows.append(row)
                boxes.append(self.boxes[row])
        tree.rebuild(boxes)
        for row in range(len(self.holds)):
            self._leaves[row] = _UNPLACED
        for leaf in range(tree.leaves):
            row = rows[tree.nodes[leaf].first]
            tree.nodes[leaf] = tree.nodes[leaf]._replace(first=row)
            self._leaves[row] = leaf
        self.tree, self._waste = tree, 0.0
        self.loose.clear()
        self._perimeter = self._built_perimeter = self._measure_perimeter()

    def find_touching(self, box: Box, rows: list[int]) -> None:
        """Append the rows whose boxes touch this one, in an order that depends on the index's history."""
        self.prepare()
        self.tree.touching(box, rows)
        for row in self.loose:
            if self.holds[row] and boxes_touch(box, self.boxes[row]):
                rows.append(row)


def _half_perimeter(box: Box) -> float:
    return 0.0 if is_nowhere(box) else box.right - box.left + box.bottom - box.top


class _BoxCast(NamedTuple):
    """A box's straight path."""

    origin: Vec
    half: Vec  # of the moving box
    inverse_direction: Vec  # one over the direction


class _Slabs(NamedTuple):
    """From where to where a course is between a box's sides, for each axis."""

    x: Interval
    y: Interval


def _slabs_of(box_cast: _BoxCast, box: Box) -> _Slabs:
    left = (box.left - box_cast.half.x - box_cast.origin.x) * box_cast.inverse_direction.x
    right = (box.right + box_cast.half.x - box_cast.origin.x) * box_cast.inverse_direction.x
    top = (box.top - box_cast.half.y - box_cast.origin.y) * box_cast.inverse_direction.y
    bottom = (box.bottom + box_cast.half.y - box_cast.origin.y) * box_cast.inverse_direction.y
    return _Slabs(
        Interval(left, right) if box_cast.inverse_direction.x > 0.0 else Interval(right, left),
        Interval(top, bottom) if box_cast.inverse_direction.y > 0.0 else Interval(bottom, top),
    )


def _passes(box_cast: _BoxCast, box: Box, limit: float) -> bool:
    """The slab test, with no branch: in WebAssembly each `min` would be one more to mispredict."""
    slabs = _slabs_of(box_cast, box)
    x, y = slabs.x, slabs.y
    is_ahead = (x.high >= 0.0) & (y.high >= 0.0) & (x.low <= limit) & (y.low <= limit)
    return is_ahead & (x.low <= y.high) & (y.low <= x.high)


class IndexWalk:
    """Goes through an index nearest first: along a box's straight path, or else outward from a point."""

    box_cast: _BoxCast
    is_outward: bool
    index: RowIndex
    _heap: list[Ranked]  # an item is a node, or the number of nodes plus a loose row

    def __init__(self) -> None:
        self._heap = list[Ranked]()

    def start(self, index: RowIndex, origin: Vec, half: Vec, direction: Vec, limit: float) -> None:
        index.prepare()
        self.index, self.is_outward = index, is_zero(direction)
        self.box_cast = _BoxCast(origin, half, Vec(_reciprocal(direction.x), _reciprocal(direction.y)))
        self._heap.clear()
        if index.tree.leaves > 0:
            self._offer(index.tree.nodes[-1].box, index.tree.root(), limit)
        for row in index.loose:
            if index.holds[row]:
                self._offer(index.boxes[row], len(index.tree.nodes) + row, limit)

    def _offer(self, box: Box, entry: int, limit: float) -> None:
        if self.is_outward:
            near = inf if is_nowhere(box) else box_distance(box, box_at(self.box_cast.origin))
            if near <= limit and near < inf:
                heap_push(self._heap, Ranked(near, entry))
        elif _passes(self.box_cast, box, limit):
            self._push_passed(box, entry)

    def _push_passed(self, box: Box, entry: int) -> None:
        slabs = _slabs_of(self.box_cast, box)
        heap_push(self._heap, Ranked(max(0.0, slabs.x.low, slabs.y.low), entry))

    def next_row(self, limit: float) -> int:
        """The next row whose box is no farther than `limit`, or -1."""
        nodes, box_cast = self.index.tree.nodes, self.box_cast
        while len(self._heap) > 0 and self._heap[0].rank <= limit:
            entry = heap_pop(self._heap).item
            if entry >= len(nodes):
                return entry - len(nodes)
            first, children = nodes[entry].first, nodes[entry].children
            if children == 0:
                return first
            if self.is_outward:
                for child in range(first, first + children):
                    self._offer(nodes[child].box, child, limit)
                continue
            met = Children(first, 0, 0)
            for offset in range(children):
                met = with_child(met, offset, _passes(box_cast, nodes[first + offset].box, limit))
            for place in range(met.number):
                child = child_at(met, place)
                self._push_passed(nodes[child].box, child)
        return -1


def _reciprocal(speed: float) -> float:
    return 1.0 / speed if abs(speed) > 1e-200 else 1e200
