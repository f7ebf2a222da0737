"""The area that outlines enclose under a fill rule, as polygons with holes, however the outlines cross.

Each edge is walked in both directions, and each such half-edge has one face on its left (with y up).
Following the faces gives loops; one ray from each loop gives its face's winding number.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pycollide._errors import broken
from pycollide._numbers import Floats, Indices, Vec
from pycollide.formats import limits
from pycollide.formats.crossings import GRID_SIZE, Edges, Whole, cross, point_keys, untangle
from pycollide.formats.reading import Reading, blame
from pycollide.outlines.runs import ranges_in_chunks
from pycollide.shapes import Chain, Compound, Point, Polygon, Shape


class Region(NamedTuple):
    outline: Floats
    holes: list[Floats]
    area: float


def united(shapes: Sequence[Shape]) -> Shape:
    return shapes[0] if len(shapes) == 1 else Compound(shapes)


def line_shape(points: Sequence[Vec], closed: bool) -> Shape:
    """A chain, or a point if it has no length."""
    return Chain(points, closed=closed) if len(set(points)) > 1 else Point(*points[0])


def outline_shape(points: list[Vec], place: str, reading: Reading) -> Shape:
    """A polygon from an editor that lets it cross itself, filled as the editor shows it."""
    if not points:
        raise broken(place, "the polygon has no points")
    reading.spend(limits.POINTS, len(points), place)
    try:
        return Polygon(points)
    except ValueError:
        regions = fill([np.array(points)], "evenodd", place, reading)
    with blame(place):
        if not regions:
            return line_shape(points, closed=False)
        reading.warn(place, "the polygon crosses itself, and was filled by the even-odd rule")
        return united([Polygon(region.outline, region.holes) for region in regions])


def signed_area(ring: Floats) -> float:
    x, y = (ring - ring[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def fill(rings: list[Floats], rule: str, place: str, reading: Reading) -> list[Region]:
    """The regions inside `rings`, each (points, 2) and closed implicitly, by "nonzero" or "evenodd"."""
    if len(rings) == 1 and _is_convex(rings[0]):
        return [Region(rings[0], [], abs(signed_area(rings[0])))]
    grid = _Grid(np.concatenate(rings))
    snapped = [grid.snap(ring) for ring in rings]
    starts = np.concatenate(snapped)
    ends = np.concatenate([np.roll(ring, -1, axis=0) for ring in snapped])
    edges = untangle(Edges(starts, ends, np.ones(len(starts), np.int64)), place, reading)
    if not len(edges.weights):
        return []

    faces = _Loops(edges.starts, edges.ends)
    winding = np.zeros(len(faces.loops), np.int64)
    downward = edges.weights * np.sign(edges.starts[:, 1] - edges.ends[:, 1])
    for loop, edge in faces.edges_left_of(np.arange(len(faces.loops)), place, reading):
        np.add.at(winding, loop, downward[edge])
    inside = (winding % 2 if rule == "evenodd" else winding) != 0
    left, right = inside[faces.loop_of].reshape(2, -1)  # (edges,) each
    border = left != right
    if not border.any():
        return []
    # Direct the border so that its first half-edges have the filled side on their left.
    starts = np.where(left[:, None], edges.starts, edges.ends)[border]
    ends = np.where(left[:, None], edges.ends, edges.starts)[border]
    return _regions(_Loops(starts, ends), grid, place, reading)


def _is_convex(ring: Floats) -> bool:
    """Whether every corner turns the same way, once round in all."""
    sides = np.roll(ring, -1, axis=0) - ring
    sides = sides[sides.any(axis=1)]
    turns = np.angle((np.roll(sides, -1, axis=0) @ (1, 1j)) * (sides @ (1, -1j)))
    total = float(turns.sum())
    turns *= np.sign(total)
    return abs(abs(total) - math.tau) < 1 and bool(((turns > 1e-6) & (turns < math.pi - 1e-6)).all())


class _Grid:
    """A decimal grid over some points, so that a coordinate typed as 10.1 comes back as 10.1."""

    def __init__(self, points: Floats) -> None:
        # The grid must span the points, yet stay well above the rounding of their largest coordinate.
        extent = max(float(np.ptp(points, axis=0).max()), float(np.abs(points).max()) * 1e-3, 1e-100)
        self.steps_per_unit = 10.0 ** math.floor(math.log10((GRID_SIZE - 2) / extent))
        self._origin = np.rint(points.min(axis=0) * self.steps_per_unit)

    def snap(self, points: Floats) -> Whole:
        steps: Floats = np.rint(points * self.steps_per_unit) - self._origin
        return steps.astype(np.int64)

    def restore(self, points: Whole) -> Floats:
        return np.asarray((points + self._origin) / self.steps_per_unit, np.float64)


class _Loops:
    """The loops around the faces of edges that do not cross. Half-edge `h + count` is the reverse of `h`."""

    def __init__(self, starts: Whole, ends: Whole) -> None:
        self.count = count = len(starts)
        self.tails, self.heads = np.concatenate([starts, ends]), np.concatenate([ends, starts])
        spans = self.heads - self.tails
        corners = point_keys(self.tails)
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

    def edges_left_of(
        self, loops: Indices, place: str, reading: Reading
    ) -> Iterator[tuple[Indices, Indices]]:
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
        reading.spend(limits.EDGE_TESTS, int(ray_counts.sum(dtype=np.int64)), place)
        for edge, ray in ranges_in_chunks(first_ray, ray_counts):
            met = cross(highs[edge] - lows[edge], origins[ray] - 2 * lows[edge]) < 0
            yield loops[ray[met]], edge[met]


def _regions(border: _Loops, grid: _Grid, place: str, reading: Reading) -> list[Region]:
    """Group the loops around filled faces: each hole goes to the smallest outline that encloses it."""
    areas = np.zeros(len(border.loops), np.int64)  # doubled
    np.add.at(areas, border.loop_of, cross(border.tails, border.heads))
    ring_of_edge = border.loop_of[: border.count]
    rings = np.unique(ring_of_edge)
    members = {outline: [outline] for outline in rings[areas[rings] > 0].tolist()}
    holes = rings[areas[rings] < 0]
    if len(holes):
        enclosing = np.empty(0, np.int64)  # the (hole, outline) keys that were met an odd number of times
        for hole, edge in border.edges_left_of(holes, place, reading):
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

    regions = []
    lengths = np.bincount(border.loop_of, np.hypot(*(border.heads - border.tails).T))
    for loops in members.values():
        area = int(areas[loops].sum()) / 2
        if area > lengths[loops].sum():  # anything thinner is a line that snapping to the grid has bent
            outline, *inner = (grid.restore(border.tails[border.loops[loop]]) for loop in loops)
            regions.append(Region(outline, inner, area / grid.steps_per_unit**2))
    return regions
