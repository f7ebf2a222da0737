"""The gap between two shapes, and a point that lies in both of two that meet."""

from typing import NamedTuple

from pycollide._kernel.composite.field import MID_PHASE, gather_at
from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.composite.slots import NO_PLUG
from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.gap import facing_stretch, gap_between
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.grids import build_pieces
from pycollide._kernel.geometry.lookup import Region, region_in, region_near
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, normal_of, place_piece, point_of
from pycollide._kernel.math.affine import Placement, mapped_box, pulled_back
from pycollide._kernel.math.boxes import (
    EVERYWHERE,
    Box,
    box_distance,
    grown,
    is_nowhere,
    longer_side,
    projection_of_box,
)
from pycollide._kernel.math.vectors import ZERO, Vec, ahead, divided, dot, midway, minus, plus


class NearestPieces(NamedTuple):
    """Two pieces, and the gap between them, which is infinite if there are none."""

    gap: float
    a: Piece
    b: Piece


class Separation(NamedTuple):
    distance: float
    on_a: Vec
    on_b: Vec


_FAR = NearestPieces(inf, NO_PLUG, NO_PLUG)


class _NearestSearch:
    """Branch and bound for the piece of a placed geometry that is nearest to a probe."""

    best: NearestPieces
    bound: float  # only a narrower gap is of use
    tolerance: float
    probe_is_a: bool
    probe: Piece
    region: Region
    by: Placement

    def least_gap(self, box: Box) -> float:
        """No piece in a box of the geometry's own frame is nearer than this."""
        if is_nowhere(box):
            return inf
        shadow = projection_of_box(box, pulled_back(self.region.axis, self.by))
        offset = dot(self.region.axis, self.by.shift)
        aside = max(shadow.low + offset - self.region.band.high, self.region.band.low - shadow.high - offset)
        return max(aside, box_distance(mapped_box(box, self.by), self.region.box)) - self.tolerance

    def in_block(self, block: Geometry) -> None:
        if self.least_gap(block.bounds) >= self.bound:
            return
        if block.is_convex:
            self.offer(block, 0)
        elif block.is_split:
            low_first = self.least_gap(block.low.bounds) <= self.least_gap(block.high.bounds)
            self.in_block(block.low if low_first else block.high)
            self.in_block(block.high if low_first else block.low)
        else:
            build_pieces(block)
            if block.tree.leaves > 0:
                self.under_node(block, block.tree.root())

    def under_node(self, block: Geometry, index: int) -> None:
        node = block.tree.nodes[index]
        if node.children == 0:
            self.offer(block, node.first)
            return
        nearest, least = 0, inf
        for child in range(node.children):
            gap = self.least_gap(block.tree.nodes[node.first + child].box)
            if gap < least:
                nearest, least = child, gap
        for step in range(node.children):
            child = node.first + (nearest + step) % node.children
            if self.least_gap(block.tree.nodes[child].box) < self.bound:
                self.under_node(block, child)

    def offer(self, block: Geometry, index: int) -> None:
        piece = place_piece(block.corners, block.pieces[index], self.by)
        a, b = self.probe if self.probe_is_a else piece, piece if self.probe_is_a else self.probe
        gap = gap_between(a, b, self.tolerance, self.bound).width
        if gap < self.bound:
            # Once two pieces touch, none can be nearer.
            self.best, self.bound = NearestPieces(gap, a, b), gap if gap > self.tolerance else -inf
        else:
            del CORNERS[piece.first :]


_NEAREST = _NearestSearch()
_PROBES = list[Part]()


def nearest_pieces(a: Composite, b: Composite, within: float, tolerance: float) -> NearestPieces:
    """The nearest two pieces, if their gap is below `within`. If the shapes meet, any two that do."""
    if a.is_convex() and b.is_convex():
        piece_a, piece_b = a.only_piece(), b.only_piece()
        gap = gap_between(piece_a, piece_b, tolerance, within).width
        return NearestPieces(gap, piece_a, piece_b) if gap < within else _FAR
    search = _NEAREST
    search.probe_is_a = a.is_convex() or (
        not b.is_convex() and longer_side(a.bounds) <= longer_side(b.bounds)
    )
    small, large = a if search.probe_is_a else b, b if search.probe_is_a else a
    search.best, search.bound, search.tolerance = _FAR, within, tolerance
    _PROBES.clear()
    small.find(region_in(EVERYWHERE if within == inf else grown(large.bounds, within + tolerance)), _PROBES)
    for part in _PROBES:
        search.probe, search.region = part.piece, region_near(part.piece, 0.0)
        for member in range(len(large.geometries)):
            search.by = large.placements[member]
            search.in_block(large.geometries[member])
    return search.best


def deepest_pieces(a: Composite, b: Composite, tolerance: float) -> NearestPieces:
    """The two pieces that are deepest in each other, or else the nearest two."""
    gather_at(a, b, ZERO, tolerance)
    deepest = MID_PHASE.deepest_at(ZERO, 1.0)
    if deepest.rim.corners == 0:
        return nearest_pieces(a, b, inf, tolerance)
    return NearestPieces(gap_between(deepest.a, deepest.b, tolerance, inf).width, deepest.a, deepest.b)


def separation_of(a: Piece, b: Piece, tolerance: float) -> Separation:
    """If the pieces meet, 0 and one point that lies in both."""
    gap = gap_between(a, b, tolerance, inf)
    if gap.width < -tolerance:
        shared = _common_point(a, b, tolerance)
        return Separation(0.0, shared, shared)
    stretch = facing_stretch(a, b, gap.normal, tolerance)
    middle = midway(stretch.start, stretch.end)
    if gap.width <= tolerance:
        return Separation(0.0, middle, middle)
    return Separation(
        gap.width, ahead(middle, gap.normal, -gap.width / 2.0), ahead(middle, gap.normal, gap.width / 2.0)
    )


def _common_point(a: Piece, b: Piece, tolerance: float) -> Vec:
    core_a, core_b = (
        Piece(a.first, a.corners, 0.0, a.centre, a.inner),
        Piece(b.first, b.corners, 0.0, b.centre, b.inner),
    )
    gap = gap_between(core_a, core_b, tolerance, inf)
    if gap.width >= -tolerance:
        stretch = facing_stretch(core_a, core_b, gap.normal, tolerance)
        # The middle of the stretch between the cores that both radii reach.
        shift = (max(0.0, gap.width - b.radius) + min(gap.width, a.radius) - gap.width) / 2.0
        return ahead(midway(stretch.start, stretch.end), gap.normal, shift if gap.width > 0.0 else 0.0)
    # The cores overlap, so clip one by the other.
    inner, outer = a if a.corners <= b.corners else b, b if a.corners <= b.corners else a
    points, kept, total = list[Vec](), list[Vec](), ZERO
    for corner in range(inner.corners):
        points.append(point_of(inner, corner))
    for edge in range(outer.corners):
        _clip(points, point_of(outer, edge), normal_of(outer, edge), tolerance / 4.0, kept)
        if len(kept) > 0:
            points, kept = kept, points
    for point in points:
        total = plus(total, minus(point, points[0]))
    return plus(points[0], divided(total, float(len(points))))


def _clip(points: list[Vec], origin: Vec, normal: Vec, slack: float, kept: list[Vec]) -> None:
    """Fill `kept` with the part of a convex loop that is behind a line."""
    kept.clear()
    start = points[-1]
    for end in points:
        from_height, to_height = (
            dot(normal, minus(start, origin)) - slack,
            dot(normal, minus(end, origin)) - slack,
        )
        if (from_height > 0.0) != (to_height > 0.0):
            kept.append(ahead(start, minus(end, start), from_height / (from_height - to_height)))
        if to_height <= 0.0:
            kept.append(end)
        start = end
