"""The area that outlines enclose under a fill rule, as rings with holes, however the outlines cross.

Points are snapped to whole numbers, so that every test is exact in int64, and the kernel cuts the edges where
they cross. Each edge is then walked in both directions, and each such half-edge has one face on its left
(with y up). Following the faces gives loops; one ray from each loop gives its face's winding number.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pycollide import _kernel
from pycollide._numbers import Floats, Indices
from pycollide.outlines.runs import ranges_in_chunks

_Whole: TypeAlias = NDArray[np.int64]

_GRID_SIZE = 10**9


class FilledArea(NamedTuple):
    outline: Floats
    holes: list[Floats]
    area: float


class TooTangled(ValueError):
    """The outlines cannot be filled with the effort that is allowed."""


@dataclass
class FillEffort:
    """How much work a fill may do, and how much it did."""

    most_tests: int
    most_crossings: int
    tests: int = 0
    crossings: int = 0

    def spend(self, tests: int, crossings: int = 0) -> None:
        self.tests += tests
        self.crossings += crossings
        if self.tests > self.most_tests or self.crossings > self.most_crossings:
            raise TooTangled


def signed_area(ring: Floats) -> float:
    x, y = (ring - ring[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def filled_areas(rings: list[Floats], rule: str, effort: FillEffort) -> list[FilledArea]:
    """The areas inside `rings`, each (points, 2) and closed implicitly, by "nonzero" or "evenodd"."""
    if len(rings) == 1 and _is_convex(rings[0]):
        return [FilledArea(rings[0], [], abs(signed_area(rings[0])))]
    grid = _DecimalGrid(np.concatenate(rings))
    starts, ends, weights = _untangled([grid.snap(ring) for ring in rings], effort)
    if not len(weights):
        return []

    faces = _FaceLoops(starts, ends)
    winding = np.zeros(len(faces.loops), np.int64)
    downward = weights * np.sign(starts[:, 1] - ends[:, 1])
    for loop, edge in faces.edges_left_of(np.arange(len(faces.loops)), effort):
        np.add.at(winding, loop, downward[edge])
    inside = (winding % 2 if rule == "evenodd" else winding) != 0
    left, right = inside[faces.loop_of].reshape(2, -1)  # (edges,) each
    border = left != right
    if not border.any():
        return []
    # Direct the border so that its first half-edges have the filled side on their left.
    tails, heads = np.where(left[:, None], starts, ends), np.where(left[:, None], ends, starts)
    return _areas_within(_FaceLoops(tails[border], heads[border]), grid, effort)


def _untangled(rings: list[_Whole], effort: FillEffort) -> tuple[_Whole, _Whole, _Whole]:
    """Edges that meet only at their ends, and how often the rings run along each, less the reverse."""
    points, sizes = np.concatenate(rings).astype(np.float64), np.array(list(map(len, rings)), np.int32)
    is_clean, packed_vertices, packed_edges, tests, crossings = _kernel.untangled_edges(
        np.ascontiguousarray(points), sizes, effort.most_tests, effort.most_crossings
    )
    effort.spend(math.ceil(tests), int(crossings))
    if not is_clean:
        raise TooTangled
    vertices = np.frombuffer(packed_vertices).reshape(-1, 2).astype(np.int64)
    start, end, weight = np.frombuffer(packed_edges, np.int32).reshape(-1, 3).T
    return vertices[start], vertices[end], weight.astype(np.int64)


def _cross(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    product: NDArray[Any] = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    return product


def _is_convex(ring: Floats) -> bool:
    """Whether every corner turns the same way, once round in all."""
    sides = np.roll(ring, -1, axis=0) - ring
    sides = sides[sides.any(axis=1)]
    following = np.roll(sides, -1, axis=0)
    turns = np.arctan2(_cross(sides, following), (sides * following).sum(axis=1))
    total = float(turns.sum())
    turns *= np.sign(total)
    return abs(abs(total) - math.tau) < 1 and bool(((turns > 1e-6) & (turns < math.pi - 1e-6)).all())


class _DecimalGrid:
    """A decimal grid over some points, so that a coordinate typed as 10.1 comes back as 10.1."""

    def __init__(self, points: Floats) -> None:
        # The grid must span the points, yet stay well above the rounding of their largest coordinate.
        extent = max(float(np.ptp(points, axis=0).max()), float(np.abs(points).max()) * 1e-3, 1e-100)
        self.steps_per_unit = 10.0 ** math.floor(math.log10((_GRID_SIZE - 2) / extent))
        self._origin = np.rint(points.min(axis=0) * self.steps_per_unit)

    def snap(self, points: Floats) -> _Whole:
        steps: Floats = np.rint(points * self.steps_per_unit) - self._origin
        return steps.astype(np.int64)

    def restore(self, points: _Whole) -> Floats:
        return np.asarray((points + self._origin) / self.steps_per_unit, np.float64)


class _FaceLoops:
    """The loops around the faces of edges that do not cross. Half-edge `h + count` is the reverse of `h`."""

    def __init__(self, starts: _Whole, ends: _Whole) -> None:
        self.count = count = len(starts)
        self.tails, self.heads = np.concatenate([starts, ends]), np.concatenate([ends, starts])
        spans = self.heads - self.tails
        corners = self.tails[:, 0] * (_GRID_SIZE + 1) + self.tails[:, 1]
        # Sorted around each corner, the half-edge that carries on a face comes just before the way back.
        around = np.lexsort((np.arctan2(spans[:, 1], spans[:, 0]), corners))
        firsts = np.flatnonzero(np.diff(corners[around], prepend=-1))
        before = np.roll(around, 1)
        before[firsts] = around[np.roll(firsts, -1) - 1]
        following = np.empty(2 * count, np.intp)
        following[(around + count) % (2 * count)] = before

        self.loops: list[list[int]] = []
        loop_of = [-1] * (2 * count)
        steps = following.tolist()
        # Every loop has a rising half-edge. Starting there gives a ray to the left that begins in its face.
        for half in np.flatnonzero(spans[:, 1] > 0).tolist():
            loop = []
            while loop_of[half] < 0:
                loop_of[half] = len(self.loops)
                loop.append(half)
                half = steps[half]
            if loop:
                self.loops.append(loop)
        self.loop_of = np.array(loop_of, np.intp)

    def edges_left_of(self, loops: Indices, effort: FillEffort) -> Iterator[tuple[Indices, Indices]]:
        """Batches of (loop, edge): the edges met by a ray to the left from the loop's first half-edge."""
        first = np.array([self.loops[loop][0] for loop in loops.tolist()], np.intp)
        origins = self.tails[first] + self.heads[first]  # midpoints, doubled to stay whole
        order = np.argsort(origins[:, 1], kind="stable")
        loops, origins = loops[order], origins[order]
        starts, ends = self.tails[: self.count], self.heads[: self.count]
        rising = (ends[:, 1] > starts[:, 1])[:, None]
        lows, highs = np.where(rising, starts, ends), np.where(rising, ends, starts)
        first_ray = np.searchsorted(origins[:, 1], 2 * lows[:, 1])
        ray_counts = np.searchsorted(origins[:, 1], 2 * highs[:, 1]) - first_ray
        effort.spend(int(ray_counts.sum(dtype=np.int64)))
        for edge, ray in ranges_in_chunks(first_ray, ray_counts):
            met = _cross(highs[edge] - lows[edge], origins[ray] - 2 * lows[edge]) < 0
            yield loops[ray[met]], edge[met]


def _areas_within(border: _FaceLoops, grid: _DecimalGrid, effort: FillEffort) -> list[FilledArea]:
    """Group the loops around filled faces: each hole goes to the smallest outline that encloses it."""
    areas = np.zeros(len(border.loops), np.int64)  # doubled
    np.add.at(areas, border.loop_of, _cross(border.tails, border.heads))
    ring_of_edge = border.loop_of[: border.count]
    rings = np.flatnonzero(np.bincount(ring_of_edge))  # np.unique would have a page fetch numpy.ma
    members = {outline: [outline] for outline in rings[areas[rings] > 0].tolist()}
    holes = rings[areas[rings] < 0]
    if len(holes):
        enclosing = np.empty(0, np.int64)  # the (hole, outline) keys that were met an odd number of times
        for hole, edge in border.edges_left_of(holes, effort):
            ring = ring_of_edge[edge]
            met = (hole.astype(np.int64) * len(areas) + ring)[areas[ring] > 0]
            keys, counts = np.unique(np.concatenate([enclosing, met]), return_counts=True)
            enclosing = keys[counts % 2 == 1]
        hole_of_key, outline_of_key = (part.astype(np.intp) for part in np.divmod(enclosing, len(areas)))
        largest_first = np.argsort(-areas[outline_of_key])
        owners = dict(
            zip(hole_of_key[largest_first].tolist(), outline_of_key[largest_first].tolist(), strict=True)
        )
        for number in sorted(owners):
            members[owners[number]].append(number)

    filled = []
    lengths = np.bincount(border.loop_of, np.hypot(*(border.heads - border.tails).T))
    for loops in members.values():
        area = int(areas[loops].sum()) / 2
        if area > lengths[loops].sum():  # anything thinner is a line that snapping to the grid has bent
            outline, *inner = (grid.restore(border.tails[border.loops[loop]]) for loop in loops)
            filled.append(FilledArea(outline, inner, area / grid.steps_per_unit**2))
    return filled
