"""A loose quadtree, which for boxes with a third axis is an octree.

A box belongs to the cell that holds its centre, and a cell is searched by the bounds of what it holds. So no
box is stored twice, and none is stuck near the root for lying across a dividing line.
"""

from typing import NamedTuple

from pycollide._kernel.broad_phase.hierarchy import hierarchy_pairs
from pycollide._kernel.dialect import inf, resize
from pycollide._kernel.math.box_tree import Node
from pycollide._kernel.math.boxes import NOWHERE, Box, Interval, around, centre_of, longer_side
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import same


class Cell(NamedTuple):
    box: Box
    depth: Interval  # along the third axis
    first: int  # its stretch of the order
    end: int
    level: int


_LEAF_SIZE = 8
# Enough halvings to get from the largest coordinate allowed to far below a pixel.
_MOST_LEVELS = 256


def _middle(interval: Interval) -> float:
    return (interval.low + interval.high) / 2.0


def _joined(a: Interval, b: Interval) -> Interval:
    return Interval(min(a.low, b.low), max(a.high, b.high))


class Quadtree:
    """Owns the occupied cells, root first, and an order of the items in which each cell is one stretch."""

    boxes: list[Box]
    depths: list[Interval]  # empty for boxes in the plane
    order: list[int]
    cells: list[Cell]
    children: list[Pair]  # for each cell, its first child and the one after its last

    def depth_of(self, item: int) -> Interval:
        return self.depths[item] if len(self.depths) > 0 else Interval(0.0, 0.0)

    def divide(self, boxes: list[Box], depths: list[Interval]) -> None:
        self.boxes, self.depths = boxes, depths
        self.order, self.cells, self.children = list[int](), list[Cell](), list[Pair]()
        scene, depth = NOWHERE, Interval(inf, -inf)
        for item in range(len(boxes)):
            self.order.append(item)
            scene, depth = around(scene, boxes[item]), _joined(depth, self.depth_of(item))
        side = max(longer_side(scene), depth.high - depth.low)
        root = around(scene, Box(scene.left, scene.top, scene.left + side, scene.top + side))
        self.cells.append(Cell(root, _joined(depth, Interval(depth.low, depth.low + side)), 0, len(boxes), 0))
        members = list[Pair]()
        while len(self.children) < len(self.cells):
            cell, first_child = self.cells[len(self.children)], len(self.cells)
            if cell.end - cell.first > _LEAF_SIZE and cell.level < _MOST_LEVELS and self._can_part(cell):
                self._split(cell, members)
            self.children.append(Pair(first_child, len(self.cells)))

    def _can_part(self, cell: Cell) -> bool:
        """Whether dividing a cell can separate its boxes. It cannot if they all share one centre."""
        first = self.order[cell.first]
        for place in range(cell.first + 1, cell.end):
            item = self.order[place]
            if not same(centre_of(self.boxes[item]), centre_of(self.boxes[first])):
                return True
            if _middle(self.depth_of(item)) != _middle(self.depth_of(first)):
                return True
        return False

    def _split(self, cell: Cell, members: list[Pair]) -> None:
        box, middle, halfway = cell.box, centre_of(cell.box), _middle(cell.depth)
        members.clear()
        for place in range(cell.first, cell.end):
            item = self.order[place]
            centre = centre_of(self.boxes[item])
            octant = (1 if centre.x > middle.x else 0) + (2 if centre.y > middle.y else 0)
            members.append(Pair(item, octant + (4 if _middle(self.depth_of(item)) > halfway else 0)))
        end = cell.first
        for octant in range(8 if len(self.depths) > 0 else 4):
            first = end
            for member in members:
                if member.b == octant:
                    self.order[end] = member.a
                    end += 1
            if end > first:
                left, right = middle.x if octant & 1 else box.left, box.right if octant & 1 else middle.x
                top, bottom = middle.y if octant & 2 else box.top, box.bottom if octant & 2 else middle.y
                depth = (
                    Interval(halfway, cell.depth.high) if octant & 4 else Interval(cell.depth.low, halfway)
                )
                self.cells.append(Cell(Box(left, top, right, bottom), depth, first, end, cell.level + 1))

    def find_pairs(self, pairs: list[Pair]) -> None:
        count, nodes, depths = len(self.order), list[Node](), list[Interval]()
        for item in self.order:
            nodes.append(Node(self.boxes[item], item, 0, -1))
            depths.append(self.depth_of(item))
        resize(nodes, count + len(self.cells), Node(NOWHERE, 0, 0, -1))
        resize(depths, len(nodes), Interval(inf, -inf))
        for index in range(len(self.cells) - 1, -1, -1):
            # A leaf's children are its items; a divided cell's are the cells below it.
            first, end = count + self.children[index].a, count + self.children[index].b
            if first == end:
                first, end = self.cells[index].first, self.cells[index].end
            box = NOWHERE
            for child in range(first, end):
                box = around(box, nodes[child].box)
                depths[count + index] = _joined(depths[count + index], depths[child])
            nodes[count + index] = Node(box, first, end - first, -1)
        hierarchy_pairs(nodes, depths if len(self.depths) > 0 else self.depths, pairs)
