"""A packed bounding-volume hierarchy."""

from typing import NamedTuple

from pycollide._kernel.dialect import reserve
from pycollide._kernel.math.boxes import NOWHERE, Box, around, box_at, boxes_touch, centre_of
from pycollide._kernel.math.sorting import Ranked, select_ranked

# The most children of a node. It cannot be raised: `Children` packs a child's offset in three bits.
BRANCHING = 8


class Node(NamedTuple):
    box: Box
    first: int  # its first child, or for a leaf its item
    children: int
    parent: int  # -1 for the root


class Children(NamedTuple):
    """Some of a node's children, in three bits each, so that listing them takes no branch."""

    first: int
    packed: int
    number: int


def with_child(children: Children, offset: int, is_taken: bool) -> Children:
    packed = children.packed | (offset * int(is_taken)) << (3 * children.number)
    return Children(children.first, packed, children.number + int(is_taken))


def child_at(children: Children, place: int) -> int:
    return children.first + (children.packed >> (3 * place) & 7)


class BoxTree:
    """Owns its nodes: the leaves, then each level above them, and last the root."""

    nodes: list[Node]
    leaves: int

    def __init__(self) -> None:
        self.nodes, self.leaves = list[Node](), 0

    def root(self) -> int:
        """The index of the root node, or -1 if the tree is empty."""
        return len(self.nodes) - 1

    def rebuild(self, boxes: list[Box]) -> None:
        """Build it anew. Item i has boxes[i], which must be finite."""
        count = len(boxes)
        _ORDER.clear()
        for item in range(count):
            _ORDER.append(Ranked(0.0, item))
        _cluster(boxes, 0, count)
        reserve(self.nodes, count + count // (BRANCHING - 1) + 16)
        self.nodes.clear()
        self.leaves = count
        for entry in _ORDER:
            self.nodes.append(Node(boxes[entry.item], entry.item, 0, -1))
        first, end = 0, count
        while end - first > 1 or (end == 1 and first == 0):
            for child in range(first, end, BRANCHING):
                self._add_parent(child, min(BRANCHING, end - child))
            first, end = end, len(self.nodes)

    def _add_parent(self, first: int, children: int) -> None:
        for child in range(first, first + children):
            self.nodes[child] = self.nodes[child]._replace(parent=len(self.nodes))
        self.nodes.append(Node(NOWHERE, first, children, -1))
        self.refit(self.root())

    def refit(self, node: int) -> None:
        """Fit an inner node's box to its children's."""
        box, first = NOWHERE, self.nodes[node].first
        for child in range(first, first + self.nodes[node].children):
            box = around(box, self.nodes[child].box)
        self.nodes[node] = self.nodes[node]._replace(box=box)

    def touching(self, box: Box, items: list[int]) -> None:
        """Append the items whose boxes touch this one."""
        first = len(items)
        self.leaves_touching(box, items)
        for place in range(first, len(items)):
            items[place] = self.nodes[items[place]].first

    def leaves_touching(self, box: Box, leaves: list[int]) -> None:
        if self.leaves > 0 and boxes_touch(box, self.nodes[-1].box):
            self._touching_below(self.root(), box, leaves)

    def leaf_below(self, node: int, box: Box) -> int:
        """Any leaf under an inner node that touches the box, or -1."""
        met = self.children_touching(node, box)
        for place in range(met.number):
            child = child_at(met, place)
            leaf = child if child < self.leaves else self.leaf_below(child, box)
            if leaf >= 0:
                return leaf
        return -1

    def children_touching(self, node: int, box: Box) -> Children:
        met = Children(self.nodes[node].first, 0, 0)
        for offset in range(self.nodes[node].children):
            met = with_child(met, offset, boxes_touch(box, self.nodes[met.first + offset].box))
        return met

    def _touching_below(self, node: int, box: Box, leaves: list[int]) -> None:
        met = self.children_touching(node, box)
        for place in range(met.number):
            child = child_at(met, place)
            if child < self.leaves:
                leaves.append(child)
            else:
                self._touching_below(child, box, leaves)


_ORDER = list[Ranked]()


def _cluster(boxes: list[Box], first: int, end: int) -> None:
    """Order a range of items by median splits on the longer axis, so that each node's lie together."""
    if end - first <= BRANCHING:
        return
    spread = NOWHERE
    for place in range(first, end):
        spread = around(spread, box_at(centre_of(boxes[_ORDER[place].item])))
    wide = spread.right - spread.left >= spread.bottom - spread.top
    for place in range(first, end):
        centre = centre_of(boxes[_ORDER[place].item])
        _ORDER[place] = _ORDER[place]._replace(rank=centre.x if wide else centre.y)
    subtree = BRANCHING
    while subtree < (end - first + BRANCHING - 1) // BRANCHING:
        subtree *= BRANCHING
    split = first + (end - first + subtree - 1) // subtree // 2 * subtree
    select_ranked(_ORDER, first, end, split)
    _cluster(boxes, first, split)
    _cluster(boxes, split, end)
