"""Douglas and Peucker's simplification of a mask's rings, in which no shortcut may pass over a corner."""

from typing import Any

from pycollide._kernel.dialect import exported, resize
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.grids import read_cells
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import NOWHERE, Box, around, box_at
from pycollide._kernel.math.sorting import Pair, Ranked
from pycollide._kernel.math.vectors import (
    Vec,
    ahead,
    clamped,
    cross,
    distance_between,
    dot,
    minus,
    same,
)
from pycollide._kernel.outlines.hull import hull_of, tuples_of
from pycollide._kernel.outlines.tracing import Ring, Tracer

# An edge of up to _SHORT_EDGE tolerances may be a stair step that the pixels made. To remove it, its ends may
# move along the ring by up to _MOST_EASING corners.
_SHORT_EDGE = 4.0
_MOST_EASING = 8
_STEP_CORNERS = 3


@exported
def traced_islands(mask: Geometry, tolerance: float) -> Any:
    """For each group of pixels joined by their sides: its outline, and then its holes."""
    codes = list[int]()
    read_cells(mask, mask.window, codes)
    tracer = Tracer(codes, mask.window.rows, mask.window.columns)
    tracer.trace()
    simplifier = _Simplifier(tracer.corners, tolerance)
    islands: Any = []
    rings: Any = None
    for place in range(len(tracer.order)):
        if place == 0 or tracer.order[place].rank != tracer.order[place - 1].rank:
            rings = []
            islands.append(rings)
        rings.append(tuples_of(simplifier.simplified(tracer.rings[tracer.order[place].item])))
    return islands


class _Simplifier:
    """Owns a tree of every ring's corners, and the ring in hand, as a path that ends where it starts."""

    corners: list[Vec]
    tolerance: float
    tree: BoxTree
    path: list[Vec]

    def __init__(self, corners: list[Vec], tolerance: float) -> None:
        self.corners, self.tolerance, self.tree, self.path = corners, tolerance, BoxTree(), list[Vec]()
        boxes = list[Box]()
        for corner in corners:
            boxes.append(box_at(corner))
        self.tree.rebuild(boxes)

    def simplified(self, ring: Ring) -> list[Vec]:
        count, first, far, path = ring.end - ring.first, ring.first, 0, self.path
        for index in range(ring.first, ring.end):
            corner, least = self.corners[index], self.corners[first]
            first = index if corner.x < least.x or (corner.x == least.x and corner.y < least.y) else first
        path.clear()
        for step in range(count + 1):
            path.append(self.corners[ring.first + (first - ring.first + step) % count])
            far = (
                step if distance_between(path[0], path[step]) > distance_between(path[0], path[far]) else far
            )
        kept, stretches, simple = list[bool](), list[Pair](), list[Vec]()
        resize(kept, count + 1, count == 4 or self.tolerance == 0.0)
        if not kept[0]:
            # Each side keeps its farthest corner, so that a ring never collapses to a line.
            for side in range(2):
                start, end = far if side else 0, count if side else far
                self._keep(self._farthest(start, end).item, Pair(start, end), kept, stretches)
                kept[start] = True
        while len(stretches) > 0:
            stretch = stretches.pop()
            if stretch.b - stretch.a > 1:
                farthest = self._farthest(stretch.a, stretch.b)
                if farthest.rank > self.tolerance or self._passes_corner(stretch.a, stretch.b):
                    self._keep(farthest.item, stretch, kept, stretches)
        stops = list[int]()
        for index in range(count + 1):
            if kept[index] or index == count:
                stops.append(index)
        for stop in self._without_steps(stops):
            simple.append(path[stop])
        simple.pop()
        return simple

    def _without_steps(self, stops: list[int]) -> list[int]:
        """Remove the short, steep edges that a staircase leaves, as its farthest corners alternate sides."""
        eased, place, count = list[int](), 1, len(stops) - 1
        eased.append(0)
        while place < len(stops):
            edge = Pair(stops[place], stops[min(place + 1, len(stops) - 1)])
            length = distance_between(self.path[edge.a], self.path[edge.b])
            if place + 2 < len(stops) and length <= _SHORT_EDGE * self.tolerance and count > 4:
                edge = self._eased(eased[-1], edge, stops[place + 2])
                stops[place + 1] = edge.b
                count -= 1 if edge.a == edge.b else 0
            if edge.a != edge.b or place == len(stops) - 1:
                eased.append(edge.a)
            place += 1
        return eased

    def _eased(self, before: int, edge: Pair, after: int) -> Pair:
        """Replace a short edge by one corner, or else by the longest edge, that keeps the tolerance."""
        # Its neighbours must not become steps in their turn.
        first = min(edge.a, max(before + _STEP_CORNERS + 1, edge.a - _MOST_EASING))
        last = max(edge.b, min(after - _STEP_CORNERS - 1, edge.b + _MOST_EASING))
        for corner in range(first, last + 1):
            if self._can_cut(before, corner) and self._can_cut(corner, after):
                return Pair(corner, corner)
        for start in range(first, edge.a + 1):
            for end in range(last if self._can_cut(before, start) else -1, edge.b - 1, -1):
                if self._can_cut(start, end) and self._can_cut(end, after):
                    return Pair(start, end)
        return edge

    def _can_cut(self, start: int, end: int) -> bool:
        if same(self.path[start], self.path[end]):
            return False
        return self._farthest(start, end).rank <= self.tolerance and (
            end - start == 1 or not self._passes_corner(start, end)
        )

    def _keep(self, index: int, stretch: Pair, kept: list[bool], stretches: list[Pair]) -> None:
        kept[index] = True
        stretches.append(Pair(stretch.a, index))
        stretches.append(Pair(index, stretch.b))

    def _farthest(self, start: int, end: int) -> Ranked:
        """How far the path strays from the straight line between two of its corners, and where."""
        origin, chord = self.path[start], minus(self.path[end], self.path[start])
        farthest = Ranked(0.0, min(start + 1, end))
        for index in range(start + 1, end):
            share = clamped(dot(minus(self.path[index], origin), chord) / dot(chord, chord), 0.0, 1.0)
            stray = distance_between(self.path[index], ahead(origin, chord, share))
            if stray >= farthest.rank:
                farthest = Ranked(stray, index)
        return farthest

    def _passes_corner(self, start: int, end: int) -> bool:
        """Whether a stretch's hull holds more corners than its own, not counting any on its ends."""
        stretch, box, near = list[Vec](), NOWHERE, list[int]()
        for index in range(start, end + 1):
            stretch.append(self.path[index])
            box = around(box, box_at(self.path[index]))
        self.tree.touching(box, near)
        loop, at_start, at_end, inside = hull_of(stretch), 0, 0, 0
        for item in near:
            corner = self.corners[item]
            if same(corner, stretch[0]):
                at_start += 1
            elif same(corner, stretch[-1]):
                at_end += 1
            elif _holds_corner(loop, corner):
                inside += 1
        # Two rings that share both ends would close the gap between them by taking the same shortcut.
        return min(at_start, at_end) > 1 or inside > len(stretch) - 2


def _holds_corner(loop: list[Vec], corner: Vec) -> bool:
    start = loop[-1]
    for end in loop:
        if cross(minus(end, start), minus(corner, start)) < 0.0:
            return False
        start = end
    return True
