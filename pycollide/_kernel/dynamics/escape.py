"""The way out of walls, for a dynamic body and a character alike.

It is the shortest move that frees the body of all the walls near it, and that crosses none which it is not
in. When the shortest crosses one, all that lies behind that wall is filled in, and the search is made again.
"""

from typing import NamedTuple

from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, ShapeHit
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B, Composite
from pycollide._kernel.composite.hits import ray_hit
from pycollide._kernel.composite.push_out import WayOut, way_out_within
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.lookup import region_in
from pycollide._kernel.geometry.pieces import CORNERS, Corner, Part, bounds_in, finish_piece
from pycollide._kernel.math.affine import IN_PLACE
from pycollide._kernel.math.boxes import (
    EVERYWHERE,
    Box,
    Interval,
    box_about,
    box_sum,
    centre_of,
    grown,
    half_of,
    longer_side,
    projection_of_box,
    shifted,
    tolerance_in,
)
from pycollide._kernel.math.sorting import add_once
from pycollide._kernel.math.tuning import SEAM_SLACK, WAY_OUT_ROUNDS
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    clamped,
    dot,
    is_zero,
    length_of,
    minus,
    opposite,
    plus,
    same,
    scaled,
    unit,
)


class Escape(NamedTuple):
    move: Vec  # zero if there is none
    stays_buried: bool  # after the move, its middle is still inside a wall


# In its own sizes: the longest way out for a body that is only wedged. A longer one would look like a jump.
_LONGEST_SQUEEZE = 2.0
# In depths: the same, so that an overlap of rounding in an exact fit leaves the body where it is.
_MOST_LEVERAGE = 1e6
# In the sizes of the wall that it is in, which may be one block of many: the same for one that is buried.
_LONGEST_BURIAL = 64.0
_REACH_GROWTH = 4.0
_SHORTEST_REACH = 1e-5  # as a share of the longest way, which a point's search must get to in its rounds

_OWN_PARTS = list[Part]()


def escape_of(mover: Mover, depth: float) -> Escape:
    """The walls that it is in are those that it overlaps by more than `depth`."""
    inside, deepest, size = list[int](), 0.0, longer_side(mover.bounds())
    for contact in mover.contacts_within(0.0, True):
        if (contact.is_hidden and contact.gap < -depth) or contact.gap + mover.manifolds.skin_in(
            contact
        ) < -depth:
            add_once(inside, mover.manifolds.other_of(contact).row)
            deepest = max(deepest, -contact.gap)
    if len(inside) == 0:
        return Escape(ZERO, False)
    middle, barriers, sidestep = _middle_of(mover), list[ShapeHit](), ZERO
    is_buried = _first_on_ray(mover, inside, middle, ZERO).time == 0.0
    longest = min(_LONGEST_SQUEEZE * max(size, deepest), _MOST_LEVERAGE * deepest)
    if is_buried:
        for row in inside:
            longest = max(longest, _LONGEST_BURIAL * (size + longer_side(mover.table.members.boxes[row])))
    reach = min(max(size / 2.0, 2.0 * deepest, mover.skin, _SHORTEST_REACH * longest), longest)
    tried = ZERO
    for _ in range(WAY_OUT_ROUNDS):
        found = _way_out_within(mover, reach, barriers)
        if found.depth > reach:
            if reach >= longest:
                break
            reach = min(_REACH_GROWTH * reach, longest)
            continue
        hit = _cast_past(mover, inside, found.move)
        is_repeat, tried = same(found.move, tried), found.move
        if is_repeat and hit.row >= 0 and dot(found.move, hit.normal) * (hit.time - 1.0) <= 2.0 * mover.skin:
            # No barrier bars a way that ends exactly on its wall, where a thin body's skin does not fit.
            found = found._replace(move=ahead(found.move, hit.normal, 4.0 * mover.skin))
            hit = _cast_past(mover, inside, found.move)
        if hit.row < 0 and not is_buried:
            hit = _first_on_ray(mover, inside, middle, found.move)
        if hit.row < 0:
            return Escape(found.move, False)
        barriers.append(hit)
        if is_buried and is_zero(sidestep):
            sidestep = _sidestep(mover, inside, hit, found.move)
    return Escape(sidestep, is_buried)


def _cast_past(mover: Mover, rows: list[int], motion: Vec) -> ShapeHit:
    passed = len(mover.passes)
    mover.passes.extend(rows)
    hit = mover.cast(motion)
    del mover.passes[passed:]
    return hit


def _width_of(mover: Mover, hit: ShapeHit) -> Interval:
    """From the hit's point and along its surface: where the body's middle is in line with what it hit."""
    widened = box_sum(mover.table.members.boxes[hit.row], box_about(ZERO, half_of(mover.bounds())))
    return projection_of_box(shifted(widened, opposite(hit.point)), across(hit.normal))


def _sidestep(mover: Mover, inside: list[int], hit: ShapeHit, move: Vec) -> Vec:
    """Close under a rock there may be no straight way out. After this move it can pass the rock."""
    start, along, width = mover.position, across(hit.normal), _width_of(mover, hit)
    own = dot(minus(centre_of(mover.bounds()), hit.point), along)
    past = scaled(
        hit.normal, dot(move, hit.normal) * hit.time - longer_side(mover.bounds()) / 2.0 - mover.skin
    )
    for side in range(2):
        goes_high = (dot(move, along) > 0.0) == (side == 0)
        step = scaled(along, (width.high if goes_high else width.low) - own)
        if _cast_past(mover, inside, step).row < 0:
            mover.position = plus(start, step)
            is_free = _cast_past(mover, inside, past).row < 0
            mover.position = start
            if is_free:
                return step
    return ZERO


def _middle_of(mover: Mover) -> Vec:
    """The centre of its thickest piece."""
    mark, middle, thickest = len(CORNERS), mover.position, -1.0
    _OWN_PARTS.clear()
    mover.manifolds.own.find(region_in(EVERYWHERE), 0, _OWN_PARTS)
    for part in _OWN_PARTS:
        if part.piece.inner + part.piece.radius > thickest:
            middle, thickest = part.piece.centre, part.piece.inner + part.piece.radius
    del CORNERS[mark:]
    return middle


def _first_on_ray(mover: Mover, rows: list[int], origin: Vec, motion: Vec) -> ShapeHit:
    table, first = mover.table, NO_SHAPE_HIT
    direction, length = Vec(1.0, 0.0) if is_zero(motion) else unit(motion), length_of(motion)
    for row in rows:
        geometry, by = table.traits[row].geometry, table.placement_at(row)
        hit = ray_hit(geometry, by, table.members.boxes[row], origin, direction, length, mover.tolerance)
        if hit.when < first.time:
            first = ShapeHit(hit.when, row, hit.normal, hit.point)
    return first


def _way_out_within(mover: Mover, reach: float, barriers: list[ShapeHit]) -> WayOut:
    mark, manifolds = len(CORNERS), mover.manifolds
    mover.gather(reach, True)
    COMPOSITE_A.clear()
    COMPOSITE_B.clear()
    manifolds.own.add_to(COMPOSITE_A)
    for index in range(manifolds.count):
        manifolds.others[index].add_to(COMPOSITE_B)
    searched = grown(manifolds.own.bounds, 2.0 * reach)
    for hit in barriers:
        _add_barrier(COMPOSITE_B, hit, _width_of(mover, hit), manifolds.own.bounds, searched)
    tolerance = max(
        mover.tolerance, min(tolerance_in(COMPOSITE_B.bounds), mover.slop / 8.0), tolerance_in(searched)
    )
    found = way_out_within(COMPOSITE_A, COMPOSITE_B, reach, tolerance, list[Vec]())
    del CORNERS[mark:]
    return found


def _add_barrier(walls: Composite, hit: ShapeHit, width: Interval, body: Box, searched: Box) -> None:
    """The shadow that the surface casts as seen from the body."""
    along, inward, far = across(hit.normal), opposite(hit.normal), 2.0 * longer_side(searched)
    eye = minus(centre_of(searched), hit.point)
    low, high = clamped(width.low, -far, -far * SEAM_SLACK), clamped(width.high, far * SEAM_SLACK, far)
    height, start, end = (
        max(projection_of_box(shifted(body, opposite(hit.point)), hit.normal).low, 0.0),
        ahead(hit.point, along, low),
        ahead(hit.point, along, high),
    )
    past_start = unit(ahead(scaled(inward, height), along, min(low - dot(eye, along), -far * SEAM_SLACK)))
    past_end = unit(ahead(scaled(inward, height), along, max(high - dot(eye, along), far * SEAM_SLACK)))
    far_start, far_end, barrier = ahead(start, past_start, far), ahead(end, past_end, far), Geometry()
    barrier.corners.append(Corner(start, ZERO))
    barrier.corners.append(Corner(end, ZERO))
    barrier.corners.append(Corner(far_end, ZERO))
    barrier.corners.append(Corner(ahead(far_end, inward, far), ZERO))
    barrier.corners.append(Corner(ahead(far_start, inward, far), ZERO))
    barrier.corners.append(Corner(far_start, ZERO))
    barrier.pieces.append(finish_piece(barrier.corners, 0, 0.0))
    barrier.is_convex, barrier.bounds, barrier.piece_size = (
        True,
        bounds_in(barrier.corners, barrier.pieces[0]),
        far,
    )
    walls.add(barrier, IN_PLACE, barrier.bounds, -1)
