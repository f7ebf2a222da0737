"""Searching a tree of boxes against itself, and against other boxes.

Quadtree, octree and BVH differ only in how they are built.
"""

from pycollide._kernel.broad_phase.found import keep_pair
from pycollide._kernel.dialect import resize, sqrt
from pycollide._kernel.math.box_tree import BoxTree, Node
from pycollide._kernel.math.boxes import Box, Interval, boxes_touch, longer_side
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import clamped

_WIDEST_MAP = 256.0


def hierarchy_pairs(nodes: list[Node], depths: list[Interval], pairs: list[Pair]) -> None:
    """Append the pairs of items whose boxes touch, by descending into each two siblings that touch.

    `depths` is empty, or has each node's extent along a third axis.
    """
    waiting = list[Pair]()
    for parent in nodes:
        for child in range(parent.first, parent.first + parent.children):
            _wait_for_those_touching(nodes, depths, child, child + 1, parent.first + parent.children, waiting)
            while len(waiting) > 0:
                pair = waiting.pop()
                a, b = nodes[pair.a], nodes[pair.b]
                if a.children == 0 and b.children == 0:
                    if not keep_pair(pairs, a.first, b.first):
                        return
                elif a.children == 0 or (b.children > 0 and longer_side(b.box) > longer_side(a.box)):
                    _wait_for_those_touching(nodes, depths, pair.a, b.first, b.first + b.children, waiting)
                else:
                    _wait_for_those_touching(nodes, depths, pair.b, a.first, a.first + a.children, waiting)


def _wait_for_those_touching(
    nodes: list[Node], depths: list[Interval], node: int, first: int, end: int, waiting: list[Pair]
) -> None:
    box = nodes[node].box
    for other in range(first, end):
        if boxes_touch(box, nodes[other].box) and (
            len(depths) == 0
            or (depths[node].low <= depths[other].high and depths[other].low <= depths[node].high)
        ):
            waiting.append(Pair(node, other))


def bvh_pairs(boxes: list[Box], pairs: list[Pair]) -> None:
    tree = BoxTree()
    tree.rebuild(boxes)
    hierarchy_pairs(tree.nodes, list[Interval](), pairs)


def bvh_nodes(boxes: list[Box], cells: list[Box]) -> None:
    """The inner nodes, root first."""
    tree = BoxTree()
    tree.rebuild(boxes)
    for node in range(tree.root(), tree.leaves - 1, -1):
        cells.append(tree.nodes[node].box)


class _Coverage:
    """A coarse occupancy grid of some boxes, which rules out most other boxes with no search of a tree."""

    bounds: Box
    side: int
    scale: float
    marked: list[bool]

    def mark(self, boxes: list[Box], bounds: Box, side: int) -> None:
        self.bounds, self.side, self.marked = bounds, side, list[bool]()
        self.scale = float(side) / max(longer_side(bounds), 1e-200)
        resize(self.marked, side * side, False)
        for box in boxes:
            left, right = self.cell(box.left - bounds.left), self.cell(box.right - bounds.left)
            for row in range(self.cell(box.top - bounds.top), self.cell(box.bottom - bounds.top) + 1):
                for column in range(left, right + 1):
                    self.marked[row * side + column] = True

    def cell(self, offset: float) -> int:
        return int(clamped(offset * self.scale, 0.0, float(self.side - 1)))

    def may_touch(self, box: Box) -> bool:
        if not boxes_touch(box, self.bounds):
            return False
        left, right = self.cell(box.left - self.bounds.left), self.cell(box.right - self.bounds.left)
        top, bottom = self.cell(box.top - self.bounds.top), self.cell(box.bottom - self.bounds.top)
        if right - left > 1 or bottom - top > 1:
            return True
        upper = self.marked[top * self.side + left] | self.marked[top * self.side + right]
        return upper | self.marked[bottom * self.side + left] | self.marked[bottom * self.side + right]


def pairs_between(a: list[Box], b: list[Box], pairs: list[Pair]) -> None:
    """Append the touching pairs of a box from each list."""
    few, many = a if len(a) <= len(b) else b, b if len(a) <= len(b) else a
    if len(few) == 0:
        return
    tree, coverage, near = BoxTree(), _Coverage(), list[int]()
    tree.rebuild(few)
    # Marking must stay cheaper than the searches that it saves, even if every box covers the map.
    side = min(_WIDEST_MAP, sqrt(float(len(many))) / 2.0, 16.0 * sqrt(float(len(many)) / float(len(few))))
    coverage.mark(few, tree.nodes[-1].box, max(1, int(side)))
    for index in range(len(many)):
        if coverage.may_touch(many[index]):
            near.clear()
            tree.touching(many[index], near)
            for item in near:
                if not keep_pair(pairs, item if few is a else index, index if few is a else item):
                    return
