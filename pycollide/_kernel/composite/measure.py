"""Area, centroid and inertia, summed along outlines by Green's theorem."""

from typing import Any, NamedTuple

from pycollide._kernel.composite.figures import Figure
from pycollide._kernel.composite.spans import Span, add_crossings, add_spans, normal_at, point_at
from pycollide._kernel.dialect import exported, inf
from pycollide._kernel.geometry.gap import gap_to_point
from pycollide._kernel.geometry.geometry import EMPTY, FULL, Geometry, Moments, Tiling
from pycollide._kernel.geometry.grids import cell_corner, cells_box, code_in
from pycollide._kernel.geometry.lookup import find_parts, region_in
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, bounds_of, is_thin, place_piece, point_of
from pycollide._kernel.math.affine import IN_PLACE, Placement, determinant, mapped
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import (
    EVERYWHERE,
    Box,
    Interval,
    centre_of,
    grown,
    half_of,
    is_nowhere,
    tolerance_in,
)
from pycollide._kernel.math.python_vectors import pair_of
from pycollide._kernel.math.sorting import Ranked, sort_ranked
from pycollide._kernel.math.trigonometry import PI, rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    cross,
    distance_between,
    divided,
    dot,
    midway,
    minus,
    opposite,
    plus,
    scaled,
)


class Measures(NamedTuple):
    area: float
    centroid: Vec
    spread: float  # the mean squared distance from the centroid: the inertia of a unit mass


_NOTHING = Moments(0.0, ZERO, 0.0, 0.0, 0.0)


@exported
def area_and_centroid(figure: Figure) -> Any:
    CORNERS.clear()
    measures = measures_of(figure)
    return measures.area, pair_of(measures.centroid)


def measures_of(figure: Figure) -> Measures:
    """A shape with no area has the centroid and spread of its lines, or else of its points."""
    geometry, by, mark = figure.geometry, figure.placement, len(CORNERS)
    if is_nowhere(geometry.bounds):
        return Measures(0.0, by.shift, 0.0)
    origin = geometry.pieces[0].centre if geometry.is_convex else centre_of(geometry.bounds)
    if geometry.is_convex and geometry.pieces[0].corners == 1:
        radius = geometry.pieces[0].radius * by.scale
        return Measures(PI * (radius * radius), mapped(origin, by), radius * radius / 2.0)
    if geometry.is_disjoint:
        origin = Vec(geometry.bounds.left, geometry.bounds.top)
    if not geometry.has_moments:
        geometry.moments, geometry.has_moments = _moments_of(geometry, origin), True
        del CORNERS[mark:]
    moments = geometry.moments
    if moments.weight <= 0.0:
        return _measures_of_lines(figure)
    centre = divided(moments.first, moments.weight)
    xx, yy = (
        moments.xx / moments.weight - centre.x * centre.x,
        moments.yy / moments.weight - centre.y * centre.y,
    )
    xy = moments.xy / moments.weight - centre.x * centre.y
    spread = (
        xx * dot(by.x_axis, by.x_axis) + 2.0 * xy * dot(by.x_axis, by.y_axis) + yy * dot(by.y_axis, by.y_axis)
    )
    growth = by.scale * by.scale if by.scale > 0.0 else abs(determinant(by))
    return Measures(moments.weight * growth, mapped(plus(origin, centre), by), max(spread, 0.0))


def _moments_of(geometry: Geometry, origin: Vec) -> Moments:
    tiling = geometry.tiling
    if geometry.is_grid() and half_of(tiling.overhang).x + half_of(tiling.overhang).y == 0.0:
        # Tiles that stay within their cells cannot overlap, so they just add up.
        return _moments_of_cells(geometry, _moments_of_tiles(tiling), origin)
    parts = list[Part]()
    find_parts(
        geometry,
        Placement(IN_PLACE.x_axis, IN_PLACE.y_axis, opposite(origin), 1.0),
        region_in(EVERYWHERE),
        0,
        parts,
    )
    if not geometry.is_disjoint:
        return _moments_of_union(parts, tolerance_in(geometry.bounds))
    total = _NOTHING
    for part in parts:
        start = point_of(part.piece, 0)
        for corner in range(2, part.piece.corners):
            triangle = _triangle(
                minus(point_of(part.piece, corner - 1), start), minus(point_of(part.piece, corner), start)
            )
            total = _sum(total, _moved(triangle, start))
    return total


def _moments_of_tiles(tiling: Tiling) -> list[Moments]:
    """The moments of each kind of tile, about its cell's top-left corner."""
    tiles, parts = list[Moments](), list[Part]()
    for code in range(len(tiling.starts) - 1):
        parts.clear()
        for entry in range(tiling.starts[code], tiling.starts[code + 1]):
            piece = place_piece(tiling.corners, tiling.pieces[entry], IN_PLACE)
            parts.append(Part(piece, bounds_of(piece), 0, 0))
        tiles.append(_moments_of_union(parts, tolerance_in(Box(0.0, 0.0, tiling.size.x, tiling.size.y))))
    return tiles


def _moments_of_cells(block: Geometry, tiles: list[Moments], origin: Vec) -> Moments:
    window, total = block.window, _NOTHING
    if block.is_split:
        return _sum(_moments_of_cells(block.low, tiles, origin), _moments_of_cells(block.high, tiles, origin))
    if block.fill == FULL:
        box = cells_box(block.tiling, window)
        half = half_of(box)
        area = 4.0 * half.x * half.y
        return _moved(
            Moments(area, ZERO, area * half.x * half.x / 3.0, 0.0, area * half.y * half.y / 3.0),
            minus(centre_of(box), origin),
        )
    if block.fill != EMPTY:
        for row in range(window.row, window.row + window.rows):
            for column in range(window.column, window.column + window.columns):
                corner = minus(cell_corner(block.tiling, row, column), origin)
                total = _sum(total, _moved(tiles[code_in(block, row, column)], corner))
    return total


def _moments_of_union(parts: list[Part], tolerance: float) -> Moments:
    """The moments of overlapping pieces, summed over the stretches of outline that no other covers."""
    solids, boxes, tree, total = list[Piece](), list[Box](), BoxTree(), _NOTHING
    for part in parts:
        if not is_thin(part.piece):
            solids.append(part.piece)
            boxes.append(part.bounds)
    tree.rebuild(boxes)
    near, own, others, cuts, places = list[int](), list[Span](), list[Span](), list[float](), list[Ranked]()
    for index in range(len(solids)):
        near.clear()
        own.clear()
        others.clear()
        tree.touching(grown(boxes[index], tolerance), near)
        add_spans(solids[index], own)
        for other in near:
            if other != index:
                add_spans(solids[other], others)
        for edge in range(len(own)):
            span = own[edge]
            cuts.clear()
            places.clear()
            cuts.append(span.extent)
            add_crossings(span, Interval(0.0, span.extent), others, tolerance, cuts)
            for cut in cuts:
                places.append(Ranked(cut, 0))
            sort_ranked(places)
            low = 0.0
            for place in places:
                if place.rank > low and not _is_inside_others(
                    solids, near, index, span, (low + place.rank) / 2.0, tolerance
                ):
                    total = _sum(total, _swept_from_origin(span, low, place.rank, own[(edge + 1) % len(own)]))
                low = place.rank
    return total


def _is_inside_others(
    solids: list[Piece], near: list[int], own: int, span: Span, place: float, tolerance: float
) -> bool:
    point = point_at(span, place)
    for other in near:
        if other != own:
            gap = gap_to_point(solids[other], point, tolerance, inf)
            width = gap.width - solids[other].radius
            # Shared stretches that run opposite ways cancel; of those that run the same way, one counts.
            if width < -tolerance or (
                width <= tolerance and other < own and dot(gap.normal, normal_at(span, place)) > 0.0
            ):
                return True
    return False


def _swept_from_origin(span: Span, low: float, high: float, following: Span) -> Moments:
    """The moments of the region between (0, 0) and part of a span.

    Where a straight span ends, the start of the `following` one is used, as that has no rounding error.
    """
    start = point_at(span, low)
    end = (
        following.origin
        if high == span.extent and span.radius + following.radius == 0.0
        else point_at(span, high)
    )
    if span.radius == 0.0:
        return _triangle(start, end)
    square, middle, turn = span.radius * span.radius, normal_at(span, (low + high) / 2.0), high - low
    first_moment = 2.0 / 3.0 * square * span.radius * rotation_of(turn / 2.0).y
    even, uneven = square * square * turn / 8.0, square * square * rotation_of(turn).y / 8.0
    tilt = uneven * (middle.x * middle.x - middle.y * middle.y)
    sector = Moments(
        square * turn / 2.0,
        scaled(middle, first_moment),
        even + tilt,
        2.0 * uneven * middle.x * middle.y,
        even - tilt,
    )
    return _sum(_sum(_triangle(start, span.origin), _triangle(span.origin, end)), _moved(sector, span.origin))


def _triangle(a: Vec, b: Vec) -> Moments:
    """The signed triangle from (0, 0) to a to b."""
    area = cross(a, b) / 2.0
    return Moments(
        area,
        divided(scaled(plus(a, b), area), 3.0),
        area * (a.x * a.x + a.x * b.x + b.x * b.x) / 6.0,
        area * (2.0 * (a.x * a.y + b.x * b.y) + a.x * b.y + a.y * b.x) / 12.0,
        area * (a.y * a.y + a.y * b.y + b.y * b.y) / 6.0,
    )


def _sum(a: Moments, b: Moments) -> Moments:
    return Moments(a.weight + b.weight, plus(a.first, b.first), a.xx + b.xx, a.xy + b.xy, a.yy + b.yy)


def _moved(moments: Moments, by: Vec) -> Moments:
    """The moments of the same area after a shift, by the parallel-axis theorem."""
    first, weight = moments.first, moments.weight
    return Moments(
        weight,
        ahead(first, by, weight),
        moments.xx + (2.0 * first.x + weight * by.x) * by.x,
        moments.xy + first.x * by.y + first.y * by.x + weight * by.x * by.y,
        moments.yy + (2.0 * first.y + weight * by.y) * by.y,
    )


def _measures_of_lines(figure: Figure) -> Measures:
    parts, origin, mark = list[Part](), centre_of(figure.box), len(CORNERS)
    find_parts(figure.geometry, figure.placement, region_in(EVERYWHERE), 0, parts)
    measures = Measures(0.0, origin, 0.0)
    for by_count in range(2):
        weight, first, second = 0.0, ZERO, 0.0
        for part in parts:
            start, end = point_of(part.piece, 0), point_of(part.piece, part.piece.corners - 1)
            length, middle = distance_between(start, end), minus(midway(start, end), origin)
            share = 1.0 if by_count else length
            weight, first = weight + share, ahead(first, middle, share)
            second += share * (dot(middle, middle) + length * length / 12.0)
        if weight > 0.0:
            centre = divided(first, weight)
            measures = Measures(0.0, plus(origin, centre), max(0.0, second / weight - dot(centre, centre)))
            break
    del CORNERS[mark:]
    return measures
