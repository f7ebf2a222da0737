"""Positions where every pair of pieces only touches, and yet the shapes overlap.

That takes a piece with no area: a point or line on a seam inside a solid, or a line that passes through a
chain's joint or between two tiles that share a corner. Among the obstacles it is a slot of no width, as an
exact fit is, but an exact fit is held from its two sides at different places.
"""

from typing import NamedTuple

from pycollide._kernel.composite.obstacles import Obstacle, height_over, is_on_side
from pycollide._kernel.composite.touches import meeting_places, touch_of
from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.gap import Stretch
from pycollide._kernel.geometry.pieces import CORNERS, Corner, Piece, is_thin, normal_of, point_of
from pycollide._kernel.math.boxes import Interval
from pycollide._kernel.math.sorting import Ranked, find_root, make_sets, merge_sets, sort_ranked
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.trigonometry import TAU, angle_of, rotation_of
from pycollide._kernel.math.vectors import ZERO, Vec, across, ahead, cross, dot, minus, opposite


class _FlatSide(NamedTuple):
    normal: Vec
    extent: Interval  # how far it goes back and forth from the move


NO_PLUG = Piece(0, 0, 0.0, ZERO, 0.0)

# A plug is a thin box that is added as an obstacle, to block a slot. In tolerances, these are its half-width
# along a slot, and its largest half-width over a single point.
_PLUG = 4.0
_PINHOLE = 4096.0


def slot_plug(touching: list[Obstacle], move: Vec, tolerance: float) -> Piece:
    """A plug that blocks the slot in which a move lies, or NO_PLUG if it lies in none.

    With a plug, `touching` is cut down to the obstacles that form the slot.
    """
    count = 0
    for obstacle in touching:
        count += 1 if is_thin(obstacle.a) or is_thin(obstacle.b) else 0
    if count < 2:
        return NO_PLUG
    thin, group = list[Obstacle](), list[Obstacle]()
    for obstacle in touching:
        if is_thin(obstacle.a) or is_thin(obstacle.b):
            thin.append(obstacle)
    members = _held_at_one_place(thin, move, tolerance)
    for index in range(len(members)):
        group.append(thin[members[index].item])
        if index + 1 < len(members) and members[index + 1].rank == members[index].rank:
            continue
        if len(group) > 1:
            plug = _plug_between_sides(group, move, tolerance)
            if plug.corners == 0:
                plug = _plug_among_corners(group, move, tolerance)
            if plug.corners > 0:
                touching.clear()
                touching.extend(group)
                return plug
        group.clear()
    return NO_PLUG


def _held_at_one_place(obstacles: list[Obstacle], move: Vec, tolerance: float) -> list[Ranked]:
    """Group the obstacles whose contacts share a point or, for contacts between lines, join end to end.

    The result lists obstacles by index, and those of one group have the same rank.
    """
    count, places, members, leaders = len(obstacles), list[Stretch](), list[Ranked](), list[int]()
    for obstacle in obstacles:
        places.append(touch_of(obstacle, move, tolerance).place)
    for index in range(count):
        place = places[index]
        places.append(Stretch(place.start, place.start))
        places.append(Stretch(place.end, place.end))
    make_sets(leaders, count)
    meeting = meeting_places(places, tolerance)
    for pair in meeting:
        if pair.a < count <= pair.b:
            members.append(Ranked(float(pair.b), pair.a))
        elif pair.b < count and _is_of_lines(obstacles[pair.a]) and _is_of_lines(obstacles[pair.b]):
            # A line can run along a chain for a while and then leave it on the other side.
            merge_sets(leaders, pair.a, pair.b)
    for index in range(count):
        members.append(Ranked(float(len(places) + find_root(leaders, index)), index))
    sort_ranked(members)
    return members


def _is_of_lines(obstacle: Obstacle) -> bool:
    return is_thin(obstacle.a) and is_thin(obstacle.b)


def _plug_between_sides(group: list[Obstacle], move: Vec, tolerance: float) -> Piece:
    """Fill the stretch around the move along which two obstacles lie flat against each other."""
    sides = list[_FlatSide]()
    for obstacle in group:
        _add_flat_sides(obstacle.rim, move, tolerance, sides)
    for index in range(len(sides)):
        for later in range(index + 1, len(sides)):
            one, other = sides[index], sides[later]
            shared = Interval(
                max(one.extent.low, -other.extent.high), min(one.extent.high, -other.extent.low)
            )
            skew = abs(cross(one.normal, other.normal)) * (shared.high - shared.low)
            if dot(one.normal, other.normal) < 0.0 and skew <= _PLUG * tolerance:
                return _plug(move, one.normal, shared, _PLUG * tolerance)
    return NO_PLUG


def _add_flat_sides(rim: Piece, move: Vec, tolerance: float, sides: list[_FlatSide]) -> None:
    """Append each side of the rim that passes through the move, and goes on past it both ways."""
    margin = LEEWAY * tolerance
    for edge in range(rim.corners):
        if not is_on_side(rim, edge, move, tolerance):
            continue
        # The obstacle of two parallel lines has no inside to hold anything with.
        normal, low, high, has_inside = normal_of(rim, edge), inf, -inf, rim.radius > 0.0
        for corner in range(rim.corners):
            offset = minus(point_of(rim, corner), move)
            if dot(normal, offset) + rim.radius < -margin:
                has_inside = True
            else:
                low, high = min(low, cross(normal, offset)), max(high, cross(normal, offset))
        if has_inside and low < -margin and high > margin:
            sides.append(_FlatSide(normal, Interval(low, high)))


def _enters(rim: Piece, move: Vec, direction: Vec, tolerance: float) -> bool:
    """Whether a step from a sharp corner or side of an obstacle goes into it."""
    sides = 0
    for edge in range(rim.corners):
        if rim.radius == 0.0 and is_on_side(rim, edge, move, tolerance):
            if dot(normal_of(rim, edge), direction) >= 0.0:
                return False
            sides += 1
    return sides > 0


def _plug_among_corners(group: list[Obstacle], move: Vec, tolerance: float) -> Piece:
    """Plug the single point of the move, if the obstacles' corners leave no direction out of it."""
    edges, room = list[Ranked](), inf
    for obstacle in group:
        rim = obstacle.rim
        for edge in range(rim.corners):
            depth = -height_over(rim, edge, move)
            if depth > 2.0 * _PLUG * tolerance:
                room = min(room, depth / 2.0)
            if rim.radius == 0.0 and is_on_side(rim, edge, move, tolerance):
                edges.append(Ranked(angle_of(across(normal_of(rim, edge))), 0))
                edges.append(Ranked(angle_of(across(opposite(normal_of(rim, edge)))), 0))
    if len(edges) == 0:
        return NO_PLUG
    sort_ranked(edges)
    for index in range(len(edges)):
        start = edges[index].rank
        end = edges[index + 1].rank if index + 1 < len(edges) else edges[0].rank + TAU
        is_open = end - start > 1e-9
        for obstacle in group:
            is_open = is_open and not _enters(obstacle.rim, move, rotation_of((start + end) / 2.0), tolerance)
        if is_open:
            return NO_PLUG
    # Just beside the point it is unclear which sides pass through it, so cover as much as the corners do.
    size = _PLUG * tolerance if room == inf else min(room, _PINHOLE * tolerance)
    return _plug(move, Vec(1.0, 0.0), Interval(-size, size), size)


def _plug(move: Vec, normal: Vec, extent: Interval, width: float) -> Piece:
    along, front, back = across(normal), ahead(move, normal, width), ahead(move, normal, -width)
    CORNERS.append(Corner(ahead(front, along, extent.low), normal))
    CORNERS.append(Corner(ahead(front, along, extent.high), along))
    CORNERS.append(Corner(ahead(back, along, extent.high), opposite(normal)))
    CORNERS.append(Corner(ahead(back, along, extent.low), opposite(along)))
    return Piece(len(CORNERS) - 4, 4, 0.0, move, 0.0)
