"""The gap between two convex pieces: that between their cores, less their radii."""

from typing import NamedTuple

from pycollide._kernel.dialect import cold, inf
from pycollide._kernel.geometry.pieces import Piece, after, before, normal_of, point_of, support_corner
from pycollide._kernel.geometry.separating_axes import SeparatingAxis, widest_axis
from pycollide._kernel.math.boxes import Interval
from pycollide._kernel.math.tolerances import NOISE
from pycollide._kernel.math.vectors import Vec, across, ahead, cross, divided, dot, length_of, minus, opposite

# The features that a gap is measured from: two corners, or an edge of one of the pieces.
FROM_CORNERS = 0
FROM_EDGE_OF_A = 1
FROM_EDGE_OF_B = 2


class Gap(NamedTuple):
    width: float  # negative for an overlap
    normal: Vec  # from a to b
    source: int
    edge: int


class Stretch(NamedTuple):
    """A place of contact. Its ends are the same if it is one point."""

    start: Vec
    end: Vec


def gap_between(a: Piece, b: Piece, tolerance: float, beyond: float) -> Gap:
    """The signed distance between two pieces, with its normal.

    Once it is known to be over `beyond` the search stops, and gives a lower bound that is also over it.
    """
    radii = a.radius + b.radius
    if a.corners + b.corners == 2:
        core = gap_between_points(point_of(a, 0), point_of(b, 0))
    elif b.corners == 1:
        core = gap_to_point(a, point_of(b, 0), tolerance, beyond + radii)
    elif a.corners == 1:
        core = _reversed(gap_to_point(b, point_of(a, 0), tolerance, beyond + radii))
    else:
        core = _gap_between_cores(a, b, tolerance, beyond + radii)
    return Gap(core.width - radii, core.normal, core.source, core.edge)


def _reversed(gap: Gap) -> Gap:
    source = FROM_CORNERS if gap.source == FROM_CORNERS else FROM_EDGE_OF_A + FROM_EDGE_OF_B - gap.source
    return Gap(gap.width, opposite(gap.normal), source, gap.edge)


def gap_between_points(a: Vec, b: Vec) -> Gap:
    offset = minus(b, a)
    length = length_of(offset)
    return Gap(length, divided(offset, length) if length > 0.0 else Vec(0.0, 1.0), FROM_CORNERS, 0)


def gap_to_point(piece: Piece, point: Vec, tolerance: float, beyond: float) -> Gap:
    """The signed distance from a piece's core to a point. The piece's radius is not subtracted.

    The core's edges may be parallel or have no length.
    """
    if piece.corners == 1:
        gap = gap_between_points(point_of(piece, 0), point)
        return gap if gap.width > 0.0 else _reversed(gap)
    width, widest = -inf, 0
    for edge in range(piece.corners):
        height = dot(normal_of(piece, edge), minus(point, point_of(piece, edge)))
        widest, width = edge if height > width else widest, max(width, height)
    facing = Gap(width, normal_of(piece, widest), FROM_EDGE_OF_A, widest)
    # A flat core gives heights of about zero along its whole line, so only a clear depth proves "inside".
    noise = NOISE * tolerance
    if width < -noise or width > beyond:
        return facing
    # The nearest feature is the widest edge or one of its ends, unless rounding has chosen the wrong edge.
    is_past_end = cross(facing.normal, minus(point, point_of(piece, after(piece, widest)))) > 0.0
    corner = after(piece, widest) if is_past_end else widest
    offset = minus(point, point_of(piece, corner))
    if width > noise:
        if not is_past_end and cross(facing.normal, offset) >= 0.0:
            return facing
        arriving, leaving = normal_of(piece, before(piece, corner)), normal_of(piece, corner)
        if cross(arriving, offset) > 0.0 and cross(leaving, offset) < 0.0:
            return gap_between_points(point_of(piece, corner), point)
    return _gap_to_any_feature(piece, point, facing, noise)


@cold
def _gap_to_any_feature(piece: Piece, point: Vec, facing: Gap, noise: float) -> Gap:
    """Try the Voronoi region of each edge and corner. `facing` stands if the point is on the outline."""
    nearest, edge = Gap(inf, facing.normal, FROM_CORNERS, 0), piece.corners - 1
    from_start = minus(point, point_of(piece, edge))
    for end in range(piece.corners):
        normal, from_end = normal_of(piece, edge), minus(point, point_of(piece, end))
        if cross(normal, from_end) <= 0.0:
            height = dot(normal, from_start)
            if cross(normal, from_start) >= 0.0 and -noise <= height < nearest.width:
                nearest = Gap(height, normal, FROM_EDGE_OF_A, edge)
        elif cross(normal_of(piece, end), from_end) < 0.0:
            length = length_of(from_end)
            if length < nearest.width:
                nearest = Gap(length, divided(from_end, length), FROM_CORNERS, 0)
        from_start, edge = from_end, end
    return nearest if noise < nearest.width < inf else facing


def _gap_between_cores(a: Piece, b: Piece, tolerance: float, beyond: float) -> Gap:
    """The separating-axis test. It is exact for an overlap, but cores apart may be nearest at corners."""
    of_a = widest_axis(a, b, -inf, tolerance, beyond)
    if of_a.width > beyond:
        return Gap(of_a.width, normal_of(a, of_a.edge), FROM_EDGE_OF_A, of_a.edge)
    of_b = widest_axis(b, a, of_a.width, tolerance, beyond)
    if of_b.edge < 0:
        return _gap_along(a, b, of_a, tolerance, beyond)
    return _reversed(_gap_along(b, a, of_b, tolerance, beyond))


def _gap_along(a: Piece, b: Piece, axis: SeparatingAxis, tolerance: float, beyond: float) -> Gap:
    """Turn the axis of greatest separation, an edge of a, into the true gap, which may be between corners."""
    facing, noise = Gap(axis.width, normal_of(a, axis.edge), FROM_EDGE_OF_A, axis.edge), NOISE * tolerance
    if axis.width < -noise or axis.width > beyond:
        return facing
    # Rounding can pick the wrong one of two edges that are all but parallel, so try the neighbours too.
    nearest = Gap(inf, facing.normal, FROM_CORNERS, 0)
    end, previous = after(a, axis.edge), before(b, axis.corner)
    for attempt in range(9):
        if attempt < 3:
            corner = axis.corner if attempt == 0 else previous if attempt == 1 else after(b, axis.corner)
            gap = _gap_to_edge(a, axis.edge, point_of(b, corner))
        elif attempt < 7:
            edge, corner = previous if attempt & 1 else axis.corner, axis.edge if attempt < 5 else end
            gap = _reversed(_gap_to_edge(b, edge, point_of(a, corner)))
        else:
            gap = _gap_to_edge(a, end if attempt == 7 else before(a, axis.edge), point_of(b, axis.corner))
        if gap.width <= noise or (gap.source != FROM_CORNERS and gap.width <= max(axis.width, 0.0) + noise):
            return facing
        if gap.width < nearest.width:
            nearest = Gap(gap.width, gap.normal, FROM_CORNERS, 0)
    return nearest


def _gap_to_edge(piece: Piece, edge: int, point: Vec) -> Gap:
    normal, offset = normal_of(piece, edge), minus(point, point_of(piece, edge))
    if cross(normal, offset) >= 0.0:
        from_end = minus(point, point_of(piece, after(piece, edge)))
        if cross(normal, from_end) <= 0.0:
            height = dot(normal, offset)
            return Gap(abs(height), normal if height >= 0.0 else opposite(normal), FROM_EDGE_OF_A, edge)
        offset = from_end
    length = length_of(offset)
    return Gap(length, divided(offset, length), FROM_CORNERS, 0)


def facing_stretch(a: Piece, b: Piece, normal: Vec, tolerance: float) -> Stretch:
    """The point or stretch halfway between the sides that face each other along a normal from a to b."""
    origin, back = point_of(a, 0), opposite(normal)
    top_a = dot(minus(point_of(a, support_corner(a, normal, -1)), origin), normal)
    top_b = dot(minus(point_of(b, support_corner(b, back, -1)), origin), back)
    crest_a = _support_interval(a, origin, normal, top_a - tolerance)
    crest_b = _support_interval(b, origin, back, top_b - tolerance)
    low, high = max(crest_a.low, -crest_b.high), min(crest_a.high, -crest_b.low)
    level = ahead(origin, normal, ((top_a + a.radius) - (top_b + b.radius)) / 2.0)
    if high - low <= tolerance:
        low = high = (low + high) / 2.0
    return Stretch(ahead(level, across(normal), low), ahead(level, across(normal), high))


def _support_interval(piece: Piece, origin: Vec, normal: Vec, height: float) -> Interval:
    """The extent, across the normal, of the corners that lie at least `height` along it."""
    low, high = inf, -inf
    for corner in range(piece.corners):
        offset = minus(point_of(piece, corner), origin)
        if dot(offset, normal) >= height:
            low, high = min(low, cross(normal, offset)), max(high, cross(normal, offset))
    return Interval(low, high)
