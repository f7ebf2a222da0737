"""The time of impact of two convex pieces that move and turn, by conservative advancement."""

from typing import NamedTuple

from pycollide._kernel.dialect import inf, sqrt
from pycollide._kernel.geometry.gap import Gap, gap_between
from pycollide._kernel.geometry.pieces import CORNERS, Piece, moved_piece, place_piece, point_of, reach_from
from pycollide._kernel.math.affine import IN_PLACE, posed, swing
from pycollide._kernel.math.boxes import Box, around, box_about, box_at, box_between, box_sum, grown
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    cross,
    distance_between,
    dot,
    is_zero,
    length_of,
    minus,
    opposite,
    plus,
    same,
    scaled,
    turned,
)


class Path(NamedTuple):
    """A sweep: in one unit of time, a steady turn about a pivot that itself moves in a straight line."""

    pivot: Vec
    motion: Vec
    turn: float


class Advance(NamedTuple):
    time: float  # infinite if the gap is not reached
    normal: Vec  # from a to b: the last axis that parted them


AT_REST = Path(ZERO, ZERO, 0.0)

# The cap on conservative advancement. It is high because a grazing pair only halves its gap in each round,
# and a spinning piece needs a few rounds for each turn.
_MOST_ADVANCES = 400


def piece_after(piece: Piece, path: Path, time: float) -> Piece:
    if time == 0.0 or (path.turn == 0.0 and is_zero(path.motion)):
        return piece
    if path.turn == 0.0:
        return moved_piece(piece, scaled(path.motion, time))
    pose = swing(path.pivot, scaled(path.motion, time), path.turn * time)
    return place_piece(CORNERS, piece, posed(IN_PLACE, pose))


def swept_box(box: Box, path: Path, time: float) -> Box:
    """Bounds of all that starts in a box, as it follows a path until `time`."""
    moves, turn = box_between(ZERO, scaled(path.motion, time)), path.turn * time
    if turn == 0.0:
        return box_sum(box, moves)
    pivot = path.pivot
    reach = length_of(
        Vec(max(pivot.x - box.left, box.right - pivot.x), max(pivot.y - box.top, box.bottom - pivot.y))
    )
    if abs(turn) > 1.0:
        return box_sum(box_about(pivot, Vec(reach, reach)), moves)
    pose, ends = swing(pivot, scaled(path.motion, time), turn), box
    for index in range(4):
        corner = Vec(box.left if index & 1 else box.right, box.top if index & 2 else box.bottom)
        ends = around(ends, box_at(plus(turned(corner, pose.rotation), pose.position)))
    return grown(ends, reach * turn * turn / 8.0)  # how far an arc strays from its chord


def _without_idle_turn(piece: Piece, path: Path) -> Path:
    """Drop the turn of a disc about its own centre, which changes nothing but would slow the search."""
    return (
        Path(path.pivot, path.motion, 0.0) if piece.corners == 1 and same(piece.centre, path.pivot) else path
    )


def time_to_gap(
    a: Piece, path_a: Path, b: Piece, path_b: Path, gap: Gap, level: float, end: float, tolerance: float
) -> Advance:
    """When the pieces' `gap` first falls to `level`, which may be an overlap; infinite if not by `end`.

    Each round takes the present axis between the pieces, and advances as far as that axis surely parts them.
    """
    path_a, path_b = _without_idle_turn(a, path_a), _without_idle_turn(b, path_b)
    time, normal, mark = 0.0, gap.normal, len(CORNERS)
    for _ in range(_MOST_ADVANCES):
        now_a, now_b = piece_after(a, path_a, time), piece_after(b, path_b, time)
        if time > 0.0:
            gap = gap_between(now_a, now_b, tolerance, inf)
        step = 0.0
        if gap.width > level + tolerance / 2.0:
            normal = gap.normal
            on_a = Path(ahead(path_a.pivot, path_a.motion, time), path_a.motion, path_a.turn)
            on_b = Path(ahead(path_b.pivot, path_b.motion, time), path_b.motion, path_b.turn)
            if path_a.turn == 0.0 and path_b.turn == 0.0:
                step = _time_to_close(
                    gap.width - level, dot(minus(path_a.motion, path_b.motion), gap.normal), 0.0
                )
            else:
                step = _safe_time(now_a, on_a, now_b, on_b, gap.normal, level, end - time)
                if time + step <= end:
                    step = max(
                        step, _safe_time(now_b, on_b, now_a, on_a, opposite(gap.normal), level, end - time)
                    )
        del CORNERS[mark:]
        if time + step == time:
            break
        if time >= end:
            return Advance(inf, normal)
        # Look at the end itself if rounding may have stepped over a touch there.
        time = time + step if time + step <= end else end if time + step <= end * (1.0 + 1e-9) else inf
        if time == inf:
            break
    return Advance(time, normal)


def _safe_time(
    holder: Piece, own: Path, other: Piece, path: Path, normal: Vec, level: float, left: float
) -> float:
    """A lower bound on when a corner of `other` crosses a separating line that moves with `holder`."""
    relative, apart = minus(path.motion, own.motion), minus(path.pivot, own.pivot)
    speed, spin, twist = length_of(relative), abs(own.turn), path.turn - own.turn
    line = reach_from(holder, own.pivot, normal) + other.radius + level
    # The rates at which the other's pivot leaves the line, and at most at which that rate changes.
    leaving = dot(relative, normal) - own.turn * cross(apart, normal)
    bending = spin * spin * (length_of(apart) + speed * left) + 2.0 * spin * speed
    safe = inf
    for corner in range(other.corners):
        arm = minus(point_of(other, corner), path.pivot)
        reach, height = distance_between(ZERO, arm), dot(apart, normal) - line
        closing = -leaving - twist * cross(arm, normal)
        swinging = _time_to_close(height + dot(arm, normal), closing, bending + twist * twist * reach)
        # However fast it turns, a corner stays within its reach of the pivot.
        safe = min(safe, max(swinging, _time_to_close(height - reach, -leaving, bending)))
    return safe


def _time_to_close(gap: float, speed: float, acceleration: float) -> float:
    """When a gap closes, given the closing speed and acceleration; infinite if it never does."""
    if gap <= 0.0:
        return 0.0
    if acceleration == 0.0:
        return gap / speed if speed > 0.0 else inf
    root = length_of(Vec(speed, sqrt(2.0 * acceleration) * sqrt(gap)))
    return 2.0 * gap / (speed + root) if speed > 0.0 else (root - speed) / acceleration
