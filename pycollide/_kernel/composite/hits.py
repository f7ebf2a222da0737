"""Where a ray or a moving shape meets a shape, and with what normal."""

from typing import NamedTuple

from pycollide._kernel.composite.field import MID_PHASE, composites_touch, gather_at
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B, Composite
from pycollide._kernel.composite.nearest import nearest_pieces, separation_of
from pycollide._kernel.composite.obstacles import Obstacle
from pycollide._kernel.composite.push_out import way_out
from pycollide._kernel.composite.sweeps import first_touch, first_turning_touch
from pycollide._kernel.composite.touches import (
    allows_normal,
    joined_places,
    outward_normal,
    places_of,
    stretch_length,
    touches_of,
)
from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.cast import cast_point, exit_distance
from pycollide._kernel.geometry.gap import Stretch, gap_to_point
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.lookup import find_parts, region_in
from pycollide._kernel.geometry.pieces import CORNERS, Corner, Part, Piece, place_piece
from pycollide._kernel.geometry.time_of_impact import Path
from pycollide._kernel.math.affine import IN_PLACE, Placement
from pycollide._kernel.math.boxes import Box, box_at, grown, longer_side
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    is_zero,
    length_of,
    midway,
    opposite,
    scaled,
    unit,
)


class Hit(NamedTuple):
    when: float  # a ray's distance or a sweep's time; infinite for a miss
    point: Vec
    normal: Vec  # out of what was hit


NO_HIT = Hit(inf, ZERO, ZERO)

_POINT_GEOMETRY = Geometry()
_TOUCHING = list[Obstacle]()


def become_point(shape: Composite, point: Vec) -> None:
    """Reuse a composite as a single point."""
    if len(_POINT_GEOMETRY.pieces) == 0:
        _POINT_GEOMETRY.corners.append(Corner(ZERO, ZERO))
        _POINT_GEOMETRY.pieces.append(Piece(0, 1, 0.0, ZERO, 0.0))
        _POINT_GEOMETRY.is_convex, _POINT_GEOMETRY.bounds = True, box_at(ZERO)
    shape.become(_POINT_GEOMETRY, Placement(IN_PLACE.x_axis, IN_PLACE.y_axis, point, 1.0), box_at(point))


def ray_hit(
    geometry: Geometry,
    by: Placement,
    bounds: Box,
    origin: Vec,
    direction: Vec,
    length: float,
    tolerance: float,
) -> Hit:
    """Where a ray first meets a placed geometry. From inside, the distance is 0 and the normal faces it."""
    if geometry.is_convex:
        return piece_ray_hit(
            place_piece(geometry.corners, geometry.pieces[0], by), origin, direction, length, tolerance
        )
    mark, is_inside = len(CORNERS), False
    become_point(COMPOSITE_A, origin)
    COMPOSITE_B.become(geometry, by, bounds)
    cast = first_touch(COMPOSITE_A, COMPOSITE_B, direction, length, tolerance, _TOUCHING)
    normal = cast.normal
    if cast.travel == 0.0:
        gather_at(COMPOSITE_A, COMPOSITE_B, ZERO, tolerance)
        is_inside = MID_PHASE.blocker_at(ZERO).corners > 0
    if cast.travel < inf and len(_TOUCHING) > 1 and not is_inside:
        touches = touches_of(_TOUCHING, scaled(direction, cast.travel), tolerance)
        normal = outward_normal(touches, direction, tolerance)
    del CORNERS[mark:]
    return _hit_along(origin, direction, cast.travel, opposite(direction) if is_inside else normal)


def piece_ray_hit(piece: Piece, origin: Vec, direction: Vec, length: float, tolerance: float) -> Hit:
    """As `ray_hit`, for the piece that was placed last. It drops that piece's corners from CORNERS."""
    cast = cast_point(piece, origin, direction, length, tolerance)
    is_inside = (
        cast.travel == 0.0 and gap_to_point(piece, origin, tolerance, inf).width < piece.radius - tolerance
    )
    del CORNERS[piece.first :]
    return _hit_along(origin, direction, cast.travel, opposite(direction) if is_inside else cast.normal)


def _hit_along(origin: Vec, direction: Vec, travel: float, normal: Vec) -> Hit:
    return NO_HIT if travel == inf else Hit(travel, ahead(origin, direction, travel), normal)


def ray_hit_beyond(
    geometry: Geometry,
    by: Placement,
    bounds: Box,
    origin: Vec,
    direction: Vec,
    length: float,
    tolerance: float,
) -> Hit:
    """For a ray that starts in or on a shape: where it meets the shape again after it has left."""
    if geometry.is_convex:
        return NO_HIT
    left, parts, mark, clearance = 0.0, list[Part](), len(CORNERS), 2.0 * SAME_PLACE * tolerance
    while left <= length:
        point, onward = ahead(origin, direction, left), 0.0
        parts.clear()
        find_parts(geometry, by, region_in(grown(box_at(point), clearance)), 0, parts)
        for part in parts:
            piece = part.piece
            if gap_to_point(piece, point, tolerance, inf).width <= piece.radius + clearance / 2.0:
                piece = piece._replace(radius=piece.radius + clearance)
                far = 2.0 * (longer_side(part.bounds) + 2.0 * clearance)
                onward = max(onward, exit_distance(piece, point, direction, far, tolerance))
        del CORNERS[mark:]
        if not left + onward > left:
            hit = ray_hit(geometry, by, bounds, point, direction, length - left, tolerance)
            return Hit(left + hit.when, hit.point, hit.normal) if hit.when > 0.0 else NO_HIT
        left += onward
    return NO_HIT


def sweep_hit(a: Composite, path: Path, b: Composite, tolerance: float) -> Hit:
    """The first touch of `a` with `b` as `a` follows a path. It is at time 0 if they already touch."""
    mark = len(CORNERS)
    hit = NO_HIT
    if composites_touch(a, b, tolerance):
        normal = way_out(a, b, tolerance, list[Vec]()).normal
        nearest = nearest_pieces(a, b, inf, tolerance)
        if nearest.gap < inf and not is_zero(normal):
            hit = Hit(0.0, separation_of(nearest.a, nearest.b, tolerance).on_b, opposite(normal))
    if hit.when == inf and path.turn != 0.0:
        time = first_turning_touch(a, path, b, tolerance, _TOUCHING)
        if time < inf:
            hit = _hit_among(time, ZERO, ZERO, ZERO, tolerance)
    elif hit.when == inf and not is_zero(path.motion):
        direction, length = unit(path.motion), length_of(path.motion)
        cast = first_touch(a, b, direction, length, tolerance, _TOUCHING)
        if cast.travel < inf:
            hit = _hit_among(
                cast.travel / length, scaled(direction, cast.travel), direction, cast.normal, tolerance
            )
    del CORNERS[mark:]
    return hit


def _hit_among(time: float, move: Vec, direction: Vec, normal: Vec, tolerance: float) -> Hit:
    """A hit at the middle of the longest contact in _TOUCHING. `normal` is used if just one pair touches."""
    touches = touches_of(_TOUCHING, move, tolerance)
    if len(touches) > 1 or is_zero(normal):
        normal = outward_normal(touches, direction, tolerance)
    places = list[Stretch]()
    for touch in touches:
        if len(touches) == 1 or allows_normal(touch, normal, tolerance):
            places.append(touch.place)
    stretches = joined_places(places if len(places) > 0 else places_of(touches), tolerance)
    longest = touches[0].place if len(stretches) == 0 else stretches[0]
    for stretch in stretches:
        if stretch_length(stretch) > stretch_length(longest):
            longest = stretch
    return Hit(time, midway(longest.start, longest.end), normal)
