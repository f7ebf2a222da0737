"""The questions about one pair, as Python asks them."""

from typing import Any

from pycollide._kernel.composite.field import MID_PHASE, composites_touch, gather_at
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B, Figure, ask_about
from pycollide._kernel.composite.hits import Hit, ray_hit, ray_hit_beyond
from pycollide._kernel.composite.nearest import deepest_pieces, nearest_pieces, separation_of
from pycollide._kernel.composite.push_out import APART, convex_way_out, way_out
from pycollide._kernel.dialect import exported, inf
from pycollide._kernel.geometry.cast import minkowski_difference
from pycollide._kernel.geometry.gap import gap_between
from pycollide._kernel.geometry.pieces import CORNERS, Piece, normal_of, point_of, projection_of
from pycollide._kernel.geometry.time_of_impact import Path, swept_box
from pycollide._kernel.math.boxes import Box, around, box_at, box_gap, tolerance_in
from pycollide._kernel.math.python_vectors import pair_of
from pycollide._kernel.math.vectors import ZERO, Vec, divided, length_of, unit

_POINTS = list[Vec]()


def pairs_of(vectors: list[Vec]) -> Any:
    if len(vectors) == 1:
        return (pair_of(vectors[0]),)
    pairs: Any = []
    for vector in vectors:
        pairs.append(pair_of(vector))
    return tuple(pairs)


def fields_of(hit: Hit) -> Any:
    return None if hit.when == inf else (hit.when + 0.0, pair_of(hit.point), pair_of(hit.normal))


def _tolerance_of(a: Figure, b: Figure) -> float:
    return tolerance_in(around(a.box, b.box))


def sweep_tolerance(bounds: Box, path: Path, other: Box) -> float:
    """The tolerance for a sweep. It takes in the pivot, as a turn about a far one rounds by that much."""
    if path.turn != 0.0:
        bounds = around(swept_box(bounds, Path(path.pivot, ZERO, path.turn), 1.0), box_at(path.pivot))
    return tolerance_in(around(bounds, other))


@exported
def figures_overlap(a: Figure, b: Figure, touching: bool) -> bool:
    tolerance = _tolerance_of(a, b)
    if box_gap(a.box, b.box) > tolerance:
        return False
    if a.geometry.is_convex and b.geometry.is_convex:
        CORNERS.clear()
        gap = gap_between(a.only_piece(), b.only_piece(), tolerance, tolerance).width
        return gap <= tolerance if touching else gap < -tolerance
    ask_about(a, b)
    if touching:
        return composites_touch(COMPOSITE_A, COMPOSITE_B, tolerance)
    gather_at(COMPOSITE_A, COMPOSITE_B, ZERO, tolerance)
    return MID_PHASE.blocker_at(ZERO).corners > 0


@exported
def figures_collision(a: Figure, b: Figure) -> Any:
    """None, or depth, normal, move, points and whether it is exact."""
    tolerance, found = _tolerance_of(a, b), APART
    _POINTS.clear()
    if box_gap(a.box, b.box) > tolerance:
        return None
    if a.geometry.is_convex and b.geometry.is_convex:
        CORNERS.clear()
        found = convex_way_out(a.only_piece(), b.only_piece(), tolerance, _POINTS)
    else:
        ask_about(a, b)
        found = way_out(COMPOSITE_A, COMPOSITE_B, tolerance, _POINTS)
    if found.depth < 0.0:
        return None
    return found.depth, pair_of(found.normal), pair_of(found.move), pairs_of(_POINTS), found.is_exact


@exported
def figures_distance(a: Figure, b: Figure) -> Any:
    """The distance and a point on each, or None if either is empty."""
    ask_about(a, b)
    nearest = nearest_pieces(COMPOSITE_A, COMPOSITE_B, inf, _tolerance_of(a, b))
    if nearest.gap == inf:
        return None
    separation = separation_of(nearest.a, nearest.b, _tolerance_of(a, b))
    return separation.distance, pair_of(separation.on_a), pair_of(separation.on_b)


@exported
def figure_raycast(
    figure: Figure, x: float, y: float, dx: float, dy: float, length: float, skips_start: bool
) -> Any:
    CORNERS.clear()
    tolerance = tolerance_in(around(figure.box, box_at(Vec(x, y))))
    origin, direction = Vec(x, y), unit(Vec(dx, dy))
    hit = ray_hit(figure.geometry, figure.placement, figure.box, origin, direction, length, tolerance)
    if hit.when == 0.0 and skips_start:
        hit = ray_hit_beyond(
            figure.geometry, figure.placement, figure.box, origin, direction, length, tolerance
        )
    return fields_of(hit)


def _described(piece: Piece) -> Any:
    _POINTS.clear()
    for corner in range(piece.corners):
        _POINTS.append(point_of(piece, corner))
    return pairs_of(_POINTS), piece.radius


@exported
def figures_axes(a: Figure, b: Figure) -> Any:
    """The deepest or nearest two pieces, and each axis between them; or None if either shape is empty.

    An axis is (source, direction, projection of a, projection of b, overlap). Its source is 0 for an edge of
    a, 1 for an edge of b, and 2 for the line between the nearest corners.
    """
    ask_about(a, b)
    tolerance = _tolerance_of(a, b)
    nearest = deepest_pieces(COMPOSITE_A, COMPOSITE_B, tolerance)
    if nearest.gap == inf:
        return None
    axes: Any = []
    for source in range(2):
        piece = nearest.b if source else nearest.a
        for edge in range(piece.corners if piece.corners > 1 else 0):
            axes.append(_axis(source, normal_of(piece, edge), nearest.a, nearest.b, tolerance))
    rim = minkowski_difference(nearest.a, nearest.b)
    if rim.radius > 0.0 or max(nearest.a.corners, nearest.b.corners) < 3:
        corner = point_of(rim, 0)
        for index in range(rim.corners):
            corner = point_of(rim, index) if length_of(point_of(rim, index)) < length_of(corner) else corner
        direction = divided(corner, length_of(corner)) if length_of(corner) > tolerance else Vec(0.0, 1.0)
        axes.append(_axis(2, direction, nearest.a, nearest.b, tolerance))
    return _described(nearest.a), _described(nearest.b), axes


def _axis(source: int, direction: Vec, a: Piece, b: Piece, tolerance: float) -> Any:
    on_a, on_b = projection_of(a, direction), projection_of(b, direction)
    overlap = min(on_a.high - on_b.low, on_b.high - on_a.low)
    shadow_a, shadow_b = (on_a.low + 0.0, on_a.high + 0.0), (on_b.low + 0.0, on_b.high + 0.0)
    return source, pair_of(direction), shadow_a, shadow_b, overlap if abs(overlap) > tolerance else 0.0
