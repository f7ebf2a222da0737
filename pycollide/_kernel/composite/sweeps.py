"""How far one shape goes, straight or turning, before it touches another."""

from pycollide._kernel.composite.field import MID_PHASE
from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.composite.obstacles import Obstacle, gap_at, obstacle_of
from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.cast import MISS, Cast, cast_point
from pycollide._kernel.geometry.gap import gap_between
from pycollide._kernel.geometry.lookup import region_in
from pycollide._kernel.geometry.pieces import CORNERS, Part, bounds_of
from pycollide._kernel.geometry.time_of_impact import AT_REST, Path, piece_after, swept_box, time_to_gap
from pycollide._kernel.math.boxes import (
    EVERYWHERE,
    Interval,
    box_between,
    boxes_touch,
    grown,
    half_of,
    longer_side,
    meeting_moves,
    stretch_within,
)
from pycollide._kernel.math.sorting import Pair, Ranked
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.vectors import ZERO, Vec, ahead, largest_part, length_of, scaled

# A path is searched in legs that double, so that a hit near its start costs nothing of the rest. The first is
# this many pieces long, or this share of the path.
_FIRST_LEG = 4.0
_LEAST_LEG = 1.0 / 1048576.0

_PAIRS = list[Pair]()
_NEAREST_FIRST = list[Ranked]()
_TRIED = list[Obstacle]()
_MOVING = list[Part]()
_FIXED = list[Part]()


def first_touch(
    a: Composite, b: Composite, direction: Vec, length: float, tolerance: float, touching: list[Obstacle]
) -> Cast:
    """Cast `a` along a unit direction at `b`. Fills `touching` with the pairs of pieces at the hit."""
    touching.clear()
    within = stretch_within(grown(meeting_moves(a.bounds, b.bounds), LEEWAY * tolerance), direction)
    start, end = within.low, min(within.high, length)
    if not start <= end:
        return MISS
    if a.is_convex() and b.is_convex():
        touching.append(obstacle_of(a.only_piece(), b.only_piece()))
        return cast_point(touching[0].rim, ZERO, direction, end, tolerance)
    piece_size = (
        b.piece_size if a.is_convex() else a.piece_size if b.is_convex() else min(a.piece_size, b.piece_size)
    )
    step = max(
        _FIRST_LEG * piece_size,
        min(longer_side(a.bounds), longer_side(b.bounds)) / 8.0,
        (end - start) * _LEAST_LEG,
        tolerance,
    )
    while True:
        stop, mark = min(end, start + step), len(CORNERS)
        MID_PHASE.gather(
            a, b, box_between(scaled(direction, start), scaled(direction, stop)), direction, tolerance
        )
        hit = _first_in_leg(direction, Interval(start, stop), end, touching)
        if hit.travel < inf or not stop < end:
            return hit
        del CORNERS[mark:]
        start, step = stop, 2.0 * step if step > 0.0 else inf


def _first_in_leg(direction: Vec, leg: Interval, end: float, touching: list[Obstacle]) -> Cast:
    first, tolerance = MISS, MID_PHASE.tolerance
    MID_PHASE.pairs_along(direction, leg, _PAIRS, _NEAREST_FIRST)
    _TRIED.clear()
    for entry in _NEAREST_FIRST:
        if entry.rank > min(first.travel, leg.high):
            break
        _TRIED.append(MID_PHASE.obstacle(_PAIRS[entry.item]))
        hit = cast_point(_TRIED[-1].rim, ZERO, direction, end, tolerance)
        if hit.travel <= min(first.travel, leg.high):
            first = hit
    if first.travel < inf:
        keep_nearest(_TRIED, scaled(direction, first.travel), tolerance, touching)
    return first


def keep_nearest(obstacles: list[Obstacle], move: Vec, tolerance: float, touching: list[Obstacle]) -> None:
    """Append to `touching` the obstacles that a move touches or, if rounding leaves none, the nearest."""
    least = inf
    for obstacle in obstacles:
        least = min(least, gap_at(obstacle.rim, move, tolerance))
    for obstacle in obstacles:
        if not gap_at(obstacle.rim, move, tolerance) > max(LEEWAY * tolerance, least):
            touching.append(obstacle)


def first_turning_touch(
    a: Composite, path: Path, b: Composite, tolerance: float, touching: list[Obstacle]
) -> float:
    """The time of impact from 0 to 1 of `a` on a turning path, or infinity for a miss.

    `touching` gets the pairs that touch, with a's pieces posed at that time.
    """
    touching.clear()
    _MOVING.clear()
    _TRIED.clear()
    a.find(region_in(EVERYWHERE), _MOVING)
    reach = length_of(half_of(swept_box(a.bounds, Path(path.pivot, ZERO, 2.0), 1.0)))
    travel = largest_part(path.motion) + min(abs(path.turn), 2.0) * reach
    start, step = (
        0.0,
        max(_FIRST_LEG * max(b.piece_size, a.piece_size) / travel, _LEAST_LEG) if travel > 0.0 else 1.0,
    )
    while True:
        step = min(step, 1.0 - start)
        time = _first_in_turning_leg(path, start, step, b, tolerance)
        if time < inf:
            keep_nearest(_TRIED, ZERO, tolerance, touching)
            return min(start + time, 1.0)
        if not start + step < 1.0:
            return inf
        start, step = start + step, 2.0 * step


def _first_in_turning_leg(path: Path, start: float, step: float, b: Composite, tolerance: float) -> float:
    """The time of impact within one leg, counted from its start. _TRIED gets the pairs that are near then."""
    onward, first = Path(ahead(path.pivot, path.motion, start), path.motion, path.turn), inf
    for part in _MOVING:
        mark, piece = len(CORNERS), piece_after(part.piece, path, start)
        _FIXED.clear()
        b.find(
            region_in(grown(swept_box(bounds_of(piece), onward, min(step, first)), LEEWAY * tolerance)),
            _FIXED,
        )
        for fixed in _FIXED:
            gap = gap_between(piece, fixed.piece, tolerance, inf)
            first = min(
                first,
                time_to_gap(piece, onward, fixed.piece, AT_REST, gap, 0.0, min(step, first), tolerance).time,
            )
        del CORNERS[mark:]
    margin = LEEWAY * tolerance
    while first < inf and len(_TRIED) == 0 and margin < inf:
        for part in _MOVING:
            piece = piece_after(part.piece, path, start + first)
            near = grown(bounds_of(piece), margin)
            _FIXED.clear()
            if boxes_touch(near, b.bounds):
                b.find(region_in(near), _FIXED)
            for fixed in _FIXED:
                _TRIED.append(obstacle_of(piece, fixed.piece))
        margin = max(64.0 * margin, 1e-300)
    return first if len(_TRIED) > 0 else inf
