"""Rings as people give them, cleaned into edges that meet only at their ends.

Vertices within a snapping distance of each other merge, one within it of an edge splits that edge, and edges
that run both ways cancel, which removes spikes and shared walls. Where edges cross, the cleaner stops and
says where, or else cuts them at the nearest whole point and goes round again.
"""

from typing import Any, NamedTuple

from pycollide._kernel.dialect import Buffer, dump, exported, floor, load, resize
from pycollide._kernel.geometry.lookup import Region, region_along, region_meets
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import Box, Interval, box_between
from pycollide._kernel.math.sorting import (
    Ranked,
    find_root,
    make_sets,
    merge_sets,
    sort_ranked,
)
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    distance_between,
    dot,
    minus,
    same,
    turned_back,
    unit,
)
from pycollide._kernel.outlines.hull import order_of_points


class Edge(NamedTuple):
    start: int  # the lower vertex, once they are merged
    end: int
    weight: int  # how many more times the rings run from start to end than back


class _Stop(NamedTuple):
    edge: int
    vertex: int
    along: float


# How cleaning ends.
CLEAN = 0
CROSSES = 1
TANGLED = 2
MISWOUND = 3

_MOST_ROUNDS = 50


class EdgeCleaner:
    """Owns the vertices, which end up in the order of x and then y, and the edges between them."""

    vertices: list[Vec]
    edges: list[Edge]
    snap: float
    trouble: Vec  # where it went wrong
    tests: float  # pairs of edges compared
    crossings: float  # crossings cut so far
    most_tests: float
    most_crossings: float  # negative if crossings are not to be cut
    _leaders: list[int]
    _stops: list[_Stop]
    _merges: int
    _is_crossed: bool
    _tree: BoxTree

    def __init__(self, snap: float, most_tests: float, most_crossings: float) -> None:
        self.vertices, self.edges, self.snap, self.trouble = list[Vec](), list[Edge](), snap, ZERO
        self.tests, self.crossings, self.most_tests, self.most_crossings = (
            0.0,
            0.0,
            most_tests,
            most_crossings,
        )
        self._leaders, self._stops, self._tree = list[int](), list[_Stop](), BoxTree()

    def add_ring(self, points: list[Vec], first: int, end: int) -> None:
        base = len(self.vertices)
        for index in range(first, end):
            self.vertices.append(points[index])
            self.edges.append(Edge(base + index - first, base + (index + 1 - first) % (end - first), 1))

    def clean(self) -> int:
        for _ in range(_MOST_ROUNDS):
            self._renumber()
            if not self._find_faults():
                return TANGLED
            if self._merges > 0:
                for index in range(len(self.edges)):
                    edge = self.edges[index]
                    start, end = find_root(self._leaders, edge.start), find_root(self._leaders, edge.end)
                    self.edges[index] = Edge(start, end, edge.weight)
            elif len(self._stops) > 0:
                self._split()
            else:
                return CROSSES if self._is_crossed else CLEAN
        return TANGLED

    def _renumber(self) -> None:
        """Merge equal vertices and sum the weights of equal edges, dropping those that cancel."""
        order, vertices, numbers = order_of_points(self.vertices), list[Vec](), list[int]()
        resize(numbers, len(self.vertices), 0)
        for entry in order:
            if len(vertices) == 0 or not same(vertices[-1], self.vertices[entry.item]):
                vertices.append(self.vertices[entry.item])
            numbers[entry.item] = len(vertices) - 1
        directed, edges = list[Edge](), list[Edge]()
        order.clear()
        for edge in self.edges:
            start, end = numbers[edge.start], numbers[edge.end]
            if start != end:
                directed.append(
                    Edge(min(start, end), max(start, end), edge.weight if start < end else -edge.weight)
                )
                order.append(
                    Ranked(
                        float(directed[-1].start) * float(len(vertices)) + float(directed[-1].end), len(order)
                    )
                )
        sort_ranked(order)
        weight = 0
        for place in range(len(order)):
            edge = directed[order[place].item]
            weight += edge.weight
            if place + 1 == len(order) or order[place + 1].rank != order[place].rank:
                if weight != 0:
                    edges.append(Edge(edge.start, edge.end, weight))
                weight = 0
        self.vertices, self.edges = vertices, edges

    def _find_faults(self) -> bool:
        """Find the vertices to merge and the edges to split. Returns False if the work passes its limits."""
        boxes = list[Box]()
        for edge in self.edges:
            boxes.append(box_between(self.vertices[edge.start], self.vertices[edge.end]))
        self._tree.rebuild(boxes)
        make_sets(self._leaders, len(self.vertices))
        self._stops.clear()
        self._merges, self._is_crossed = 0, False
        for index in range(len(self.edges)):
            start = self.vertices[self.edges[index].start]
            along = unit(minus(self.vertices[self.edges[index].end], start))
            height = dot(across(along), start)
            near = region_along(boxes[index], across(along), Interval(height, height), 2.0 * self.snap)
            self._compare_under(self._tree.root(), near, index, along)
            if self.tests > self.most_tests or self.crossings > max(self.most_crossings, 0.0):
                return False
        return True

    def _compare_under(self, parent: int, near: Region, index: int, along: Vec) -> None:
        first = self._tree.nodes[parent].first
        for child in range(first, first + self._tree.nodes[parent].children):
            node = self._tree.nodes[child]
            if region_meets(near, node.box):
                if node.children > 0:
                    self._compare_under(child, near, index, along)
                elif node.first != index:
                    self._compare(index, along, node.first)

    def _seen_from(self, edge: Edge, along: Vec, vertex: int) -> Vec:
        """How far along an edge, and how far aside of it."""
        return turned_back(minus(self.vertices[vertex], self.vertices[edge.start]), along)

    def _lies_on(self, edge: Edge, along: Vec, vertex: int) -> bool:
        seen = self._seen_from(edge, along, vertex)
        length = distance_between(self.vertices[edge.start], self.vertices[edge.end])
        is_end = vertex == edge.start or vertex == edge.end
        return not is_end and abs(seen.y) <= self.snap and -self.snap <= seen.x <= length + self.snap

    def _straddles(self, edge: Edge, along: Vec, other: Edge) -> bool:
        first, second = self._seen_from(edge, along, other.start).y, self._seen_from(edge, along, other.end).y
        return min(first, second) < -self.snap / 8.0 and max(first, second) > self.snap / 8.0

    def _compare(self, index: int, along: Vec, other_index: int) -> None:
        edge, other, is_bent = self.edges[index], self.edges[other_index], False
        self.tests += 0.5  # each pair comes up from both sides
        for side in range(2):
            vertex = other.end if side else other.start
            if self._lies_on(edge, along, vertex):
                is_bent, far = True, self._seen_from(edge, along, vertex).x
                if (
                    self.snap
                    < far
                    < distance_between(self.vertices[edge.start], self.vertices[edge.end]) - self.snap
                ):
                    self._stops.append(_Stop(index, vertex, far))
                else:
                    merge_sets(self._leaders, edge.start if far <= self.snap else edge.end, vertex)
                    self._merges += 1
                self.trouble = self.vertices[vertex]
        if is_bent or other_index < index or not self._straddles(edge, along, other):
            return
        start, end = self.vertices[other.start], self.vertices[other.end]
        other_along = unit(minus(end, start))
        if not self._straddles(other, other_along, edge):
            return
        if self._lies_on(other, other_along, edge.start) or self._lies_on(other, other_along, edge.end):
            return
        near, far = self._seen_from(edge, along, other.start).y, self._seen_from(edge, along, other.end).y
        meeting = ahead(start, minus(end, start), near / (near - far))
        if self.most_crossings >= 0.0:
            self.crossings += 1.0
            self.vertices.append(Vec(floor(meeting.x + 0.5), floor(meeting.y + 0.5)))
            vertex = len(self.vertices) - 1
            self._stops.append(_Stop(index, vertex, self._seen_from(edge, along, vertex).x))
            self._stops.append(_Stop(other_index, vertex, self._seen_from(other, other_along, vertex).x))
        elif not self._is_crossed:
            self._is_crossed, self.trouble = True, meeting

    def _split(self) -> None:
        order = list[Ranked]()
        for index in range(len(self._stops)):
            order.append(Ranked(self._stops[index].along, index))
        sort_ranked(order)
        for entry in order:
            # What is left of the edge starts at its latest stop.
            stop = self._stops[entry.item]
            edge = self.edges[stop.edge]
            self.edges.append(Edge(edge.start, stop.vertex, edge.weight))
            self.edges[stop.edge] = Edge(stop.vertex, edge.end, edge.weight)


def cleaner_of(
    points: list[Vec], sizes: list[int], snap: float, most_tests: float, most_crossings: float
) -> EdgeCleaner:
    """`sizes` has the number of points in each ring."""
    cleaner, first = EdgeCleaner(snap, most_tests, most_crossings), 0
    for size in sizes:
        end = min(first + max(size, 0), len(points))
        cleaner.add_ring(points, first, end)
        first = end
    return cleaner


@exported
def untangled_edges(packed: Buffer, packed_sizes: Buffer, most_tests: float, most_crossings: float) -> Any:
    """Cut rings of integer points where they cross.

    Returns whether that worked, the packed vertices and edges, and how many tests and cuts it took.
    """
    points, sizes = list[Vec](), list[int]()
    load(points, Vec, "2d", packed)
    load(sizes, int, "i", packed_sizes)
    cleaner = cleaner_of(points, sizes, 0.5, most_tests, most_crossings)
    is_clean = cleaner.clean() == CLEAN
    return (
        is_clean,
        dump(cleaner.vertices, Vec, "2d"),
        dump(cleaner.edges, Edge, "3i"),
        cleaner.tests,
        cleaner.crossings,
    )
