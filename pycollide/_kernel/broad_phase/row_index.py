"""Finds the rows whose boxes are near a place, along a ray, or nearest first."""

from typing import NamedTuple

from pycollide._kernel.dialect import inf, reserve, resize
from pycollide._kernel.math.box_tree import FAN, BoxTree, Children, child_at, with_child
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

# Planting a tree costs about as much as this many passes over its boxes.
_PASSES_A_TREE = 32.0
# The tree is planted again once its lowest nodes have grown by this factor.
_SLACKEST = 2.0


class RowIndex:
    """Owns a tree over some rows, and beside it the loose rows: those that joined since it was planted.

    Changes are only noted, and cost nothing more until the next search.
    """

    boxes: list[Box]  # of all rows; shared
    holds: list[bool]  # for each row
    tree: BoxTree
    loose: list[int]
    _leaves: list[int]  # each row's leaf, or that it has none
    _noted: list[bool]
    _changed: list[int]
    _girth: float  # of the lowest nodes together
    _planted_girth: float
    _waste: float  # loose rows looked at

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes, self.holds, self.tree, self.loose = boxes, list[bool](), BoxTree(), list[int]()
        self._leaves, self._noted, self._changed = list[int](), list[bool](), list[int]()
        self._girth = self._planted_girth = self._waste = 0.0

    def make_room(self, rows: int) -> None:
        resize(self.holds, rows, False)
        resize(self._leaves, rows, _UNPLACED)
        resize(self._noted, rows, False)
        reserve(self._changed, rows)
        reserve(self.loose, rows)

    def note(self, row: int) -> None:
        """Its box has changed, or whether it is held."""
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
        """Before each search."""
        if len(self._changed) > 0:
            self._apply_changes()
        self._waste += float(len(self.loose))
        size = float(self.tree.leaves + len(self.loose))
        if self._waste > _PASSES_A_TREE * size or self._girth > _SLACKEST * self._planted_girth:
            self._plant()

    def _apply_changes(self) -> None:
        tree, one_by_one = self.tree, FAN * len(self._changed) < self.tree.leaves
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
            self._girth = self._measure_girth()

    def _refit_above(self, leaf: int) -> None:
        node = self.tree.nodes[leaf].parent
        self._girth -= _girth_of(self.tree.nodes[node].box)
        self.tree.refit(node)
        self._girth += _girth_of(self.tree.nodes[node].box)
        while self.tree.nodes[node].parent >= 0:
            node = self.tree.nodes[node].parent
            self.tree.refit(node)

    def _measure_girth(self) -> float:
        girth, leaves = 0.0, self.tree.leaves
        for node in range(leaves, leaves + (leaves + FAN - 1) // FAN):
            girth += _girth_of(self.tree.nodes[node].box)
        return girth

    def _plant(self) -> None:
        rows, boxes, tree = list[int](), list[Box](), BoxTree()
        for row in range(len(self.holds)):
            if self.holds[row]:
                rows.append(row)
                boxes.append(self.boxes[row])
        tree.plant(boxes)
        for row in range(len(self.holds)):
            self._leaves[row] = _UNPLACED
        for leaf in range(tree.leaves):
            row = rows[tree.nodes[leaf].first]
            tree.nodes[leaf] = tree.nodes[leaf]._replace(first=row)
            self._leaves[row] = leaf
        self.tree, self._waste = tree, 0.0
        self.loose.clear()
        self._girth = self._planted_girth = self._measure_girth()

    def find_touching(self, box: Box, rows: list[int]) -> None:
        """Append the rows whose boxes touch this one, in an order that depends on the index's history."""
        self.prepare()
        self.tree.touching(box, rows)
        for row in self.loose:
            if self.holds[row] and boxes_touch(box, self.boxes[row]):
                rows.append(row)


def _girth_of(box: Box) -> float:
    return 0.0 if is_nowhere(box) else box.right - box.left + box.bottom - box.top


class _Course(NamedTuple):
    """A box's straight path."""

    origin: Vec
    half: Vec  # of the moving box
    slowness: Vec  # one over the direction


class _Passage(NamedTuple):
    """From where to where a course is between a box's sides, for each axis."""

    x: Interval
    y: Interval


def _passage_of(course: _Course, box: Box) -> _Passage:
    left = (box.left - course.half.x - course.origin.x) * course.slowness.x
    right = (box.right + course.half.x - course.origin.x) * course.slowness.x
    top = (box.top - course.half.y - course.origin.y) * course.slowness.y
    bottom = (box.bottom + course.half.y - course.origin.y) * course.slowness.y
    return _Passage(
        Interval(left, right) if course.slowness.x > 0.0 else Interval(right, left),
        Interval(top, bottom) if course.slowness.y > 0.0 else Interval(bottom, top),
    )


def _passes(course: _Course, box: Box, limit: float) -> bool:
    """With no branch: in the browser each `min` would be one more to guess."""
    passage = _passage_of(course, box)
    x, y = passage.x, passage.y
    is_ahead = (x.high >= 0.0) & (y.high >= 0.0) & (x.low <= limit) & (y.low <= limit)
    return is_ahead & (x.low <= y.high) & (y.low <= x.high)


class IndexWalk:
    """Goes through an index nearest first: along a box's straight path, or else outward from a point."""

    course: _Course
    is_outward: bool
    index: RowIndex
    _heap: list[Ranked]  # of nodes, and after their numbers, of loose rows

    def __init__(self) -> None:
        self._heap = list[Ranked]()

    def start(self, index: RowIndex, origin: Vec, half: Vec, direction: Vec, limit: float) -> None:
        index.prepare()
        self.index, self.is_outward = index, is_zero(direction)
        self.course = _Course(origin, half, Vec(_slowness_of(direction.x), _slowness_of(direction.y)))
        self._heap.clear()
        if index.tree.leaves > 0:
            self._offer(index.tree.nodes[-1].box, index.tree.root(), limit)
        for row in index.loose:
            if index.holds[row]:
                self._offer(index.boxes[row], len(index.tree.nodes) + row, limit)

    def _offer(self, box: Box, entry: int, limit: float) -> None:
        if self.is_outward:
            near = inf if is_nowhere(box) else box_distance(box, box_at(self.course.origin))
            if near <= limit and near < inf:
                heap_push(self._heap, Ranked(near, entry))
        elif _passes(self.course, box, limit):
            self._push_passed(box, entry)

    def _push_passed(self, box: Box, entry: int) -> None:
        passage = _passage_of(self.course, box)
        heap_push(self._heap, Ranked(max(0.0, passage.x.low, passage.y.low), entry))

    def next_row(self, limit: float) -> int:
        """The next row whose box is no farther than `limit`, or -1."""
        nodes, course = self.index.tree.nodes, self.course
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
                met = with_child(met, offset, _passes(course, nodes[first + offset].box, limit))
            for place in range(met.number):
                child = child_at(met, place)
                self._push_passed(nodes[child].box, child)
        return -1


def _slowness_of(speed: float) -> float:
    return 1.0 / speed if abs(speed) > 1e-200 else 1e200
