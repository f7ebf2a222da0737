"""Triangles for the inside of clean edges, in one sweep from left to right."""

from typing import NamedTuple

from pycollide._kernel.dialect import resize
from pycollide._kernel.math.sorting import Pair, Ranked, sort_ranked
from pycollide._kernel.outlines.edge_cleaner import Edge
from pycollide._kernel.outlines.hull import order_of_points
from pycollide._kernel.outlines.mesh import Mesh


class _Funnel(NamedTuple):
    """What is not yet triangles, left of the sweep: a reflex chain along its low or its high side."""

    link: int  # the latest link of the chain, or -1 for no funnel
    is_low: bool


class _Inside(NamedTuple):
    """What lies between two edges: one funnel, or a low and a high one that the next vertex will join."""

    low: _Funnel
    high: _Funnel


_NO_FUNNEL = _Funnel(-1, True)
_OUTSIDE = _Inside(_NO_FUNNEL, _NO_FUNNEL)


class Triangulator:
    """Owns the state of the sweep line. Below is towards lower y."""

    mesh: Mesh
    _links: list[Pair]  # a vertex of a chain, and the link before it
    _cut: list[Edge]  # the edges that the line cuts, by rising y
    _insides: list[_Inside]  # number k is between edges 2k and 2k + 1
    _starting: list[Edge]

    def __init__(self, mesh: Mesh) -> None:
        self.mesh, self._links, self._cut = mesh, list[Pair](), list[Edge]()
        self._insides, self._starting = list[_Inside](), list[Edge]()

    def run(self, edges: list[Edge]) -> int:
        """Returns -1, or a vertex at which the edges wind round a place other than once or not at all."""
        order, places, used = order_of_points(self.mesh.points), list[int](), list[bool]()
        resize(places, len(order), 0)
        resize(used, len(order), False)
        for place in range(len(order)):
            places[order[place].item] = place
        leaving, by_start = list[Edge](), list[Ranked]()
        for edge in edges:
            leaving.append(
                edge if places[edge.start] < places[edge.end] else Edge(edge.end, edge.start, -edge.weight)
            )
            by_start.append(Ranked(float(places[leaving[-1].start]), len(by_start)))
            used[edge.start] = True
            used[edge.end] = True
        sort_ranked(by_start)
        taken = 0
        for entry in order:
            self._starting.clear()
            while taken < len(by_start) and leaving[by_start[taken].item].start == entry.item:
                self._note_starting(leaving[by_start[taken].item])
                taken += 1
            if used[entry.item] and not self._pass(entry.item):
                return entry.item
        return -1

    def _note_starting(self, edge: Edge) -> None:
        place = len(self._starting)
        while place > 0 and self.mesh.turn(edge.start, self._starting[place - 1].end, edge.end) < 0.0:
            place -= 1
        self._starting.insert(place, edge)

    def _pass(self, vertex: int) -> bool:
        """Move the sweep line past a vertex. Returns False if the edges there wind wrongly."""
        first, high = 0, len(self._cut)
        while first < high:
            middle = (first + high) // 2
            if self.mesh.turn(self._cut[middle].start, self._cut[middle].end, vertex) <= 0.0:
                high = middle
            else:
                first = middle + 1
        last = first
        while last < len(self._cut) and self._cut[last].end == vertex:
            last += 1
        if (last - first + len(self._starting)) & 1:
            return False
        for index in range(len(self._starting)):
            if self._starting[index].weight != (-1 if (first + index) & 1 else 1):
                return False
        self._pass_insides(vertex, first, last)
        for _ in range(last - first):
            del self._cut[first]
        for index in range(len(self._starting)):
            self._cut.insert(first + index, self._starting[index])
        return True

    def _pass_insides(self, vertex: int, first: int, last: int) -> None:
        """Replace the insides that reach a vertex by those that leave it."""
        start, end, below, above = first // 2, (last + 1) // 2, _NO_FUNNEL, _NO_FUNNEL
        if first & 1 and first == last:
            inside = self._insides[start]
            if inside.high.link < 0:
                fresh = self._funnel_from(self._links[inside.low.link].a)
                inside = _Inside(fresh, inside.low) if inside.low.is_low else _Inside(inside.low, fresh)
            below = self._with_vertex(inside.low, vertex, False)
            above = self._with_vertex(inside.high, vertex, True)
        else:
            if first & 1:
                below = self._extended(self._insides[start], vertex, False)
            if last & 1:
                above = self._extended(self._insides[end - 1], vertex, True)
            for index in range(start + (first & 1), end - (last & 1)):
                self._close(self._insides[index].low, vertex)
                self._close(self._insides[index].high, vertex)
        for _ in range(end - start):
            del self._insides[start]
        if len(self._starting) == 0:
            if below.link >= 0:
                self._insides.insert(start, _Inside(below, above))
            return
        if above.link >= 0:
            self._insides.insert(start, _Inside(above, _NO_FUNNEL))
        for _ in range((len(self._starting) - (first & 1) - (last & 1)) // 2):
            self._insides.insert(start, _Inside(self._funnel_from(vertex), _NO_FUNNEL))
        if below.link >= 0:
            self._insides.insert(start, _Inside(below, _NO_FUNNEL))

    def _funnel_from(self, vertex: int) -> _Funnel:
        self._links.append(Pair(vertex, -1))
        return _Funnel(len(self._links) - 1, True)

    def _extended(self, inside: _Inside, vertex: int, is_low: bool) -> _Funnel:
        if inside.high.link < 0:
            return self._with_vertex(inside.low, vertex, is_low)
        self._close(inside.low if is_low else inside.high, vertex)
        return self._with_vertex(inside.high if is_low else inside.low, vertex, is_low)

    def _with_vertex(self, funnel: _Funnel, vertex: int, is_low: bool) -> _Funnel:
        link = funnel.link
        if is_low != funnel.is_low:
            self._close(funnel, vertex)
            link = self._funnel_from(self._links[link].a).link
        while self._links[link].b >= 0:
            latest, earlier = self._links[link].a, self._links[self._links[link].b].a
            a, b = earlier if is_low else latest, latest if is_low else earlier
            if self.mesh.turn(a, b, vertex) <= 0.0:
                break
            self.mesh.add_triangle(a, b, vertex)
            link = self._links[link].b
        self._links.append(Pair(vertex, link))
        return _Funnel(len(self._links) - 1, is_low)

    def _close(self, funnel: _Funnel, vertex: int) -> None:
        link = funnel.link
        while link >= 0 and self._links[link].b >= 0:
            latest, earlier = self._links[link].a, self._links[self._links[link].b].a
            self.mesh.add_triangle(
                earlier if funnel.is_low else latest, latest if funnel.is_low else earlier, vertex
            )
            link = self._links[link].b
