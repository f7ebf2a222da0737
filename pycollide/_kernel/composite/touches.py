"""The contacts of many pieces as the contact of two shapes: one normal, and points with no trace of seams."""

from typing import NamedTuple

from pycollide._kernel.composite.obstacles import Obstacle, is_on_side
from pycollide._kernel.dialect import inf, resize
from pycollide._kernel.geometry.gap import Stretch, facing_stretch, gap_between, gap_to_point
from pycollide._kernel.geometry.pieces import CORNERS, line_piece, moved_piece, normal_of, point_of
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import Box, box_between, grown
from pycollide._kernel.math.sorting import (
    Pair,
    Ranked,
    find_root,
    make_sets,
    merge_sets,
    sort_ranked,
)
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.vectors import (
    Vec,
    cross,
    distance_between,
    dot,
    largest_part,
    minus,
    opposite,
    same,
    unit,
)


class Touch(NamedTuple):
    """Two pieces that only touch once the first has moved."""

    obstacle: Obstacle
    move: Vec
    outward: Vec  # from the second piece
    place: Stretch


_MOST_NORMALS = 32
_SAME_NORMAL = 1e-9


def touch_of(obstacle: Obstacle, move: Vec, tolerance: float) -> Touch:
    mark, outward = len(CORNERS), gap_to_point(obstacle.rim, move, tolerance, inf).normal
    place = facing_stretch(moved_piece(obstacle.a, move), obstacle.b, opposite(outward), tolerance)
    del CORNERS[mark:]
    return Touch(obstacle, move, outward, place)


def touches_of(obstacles: list[Obstacle], move: Vec, tolerance: float) -> list[Touch]:
    touches = list[Touch]()
    for obstacle in obstacles:
        touches.append(touch_of(obstacle, move, tolerance))
    return touches


def stretch_length(stretch: Stretch) -> float:
    return distance_between(stretch.start, stretch.end)


def allows_normal(touch: Touch, outward: Vec, tolerance: float) -> bool:
    """Whether a line with this normal out of the second piece passes between the two."""
    rim = touch.obstacle.rim
    for corner in range(rim.corners):
        if dot(outward, minus(point_of(rim, corner), touch.move)) + rim.radius > SAME_PLACE * tolerance:
            return False
    return True


def meeting_places(places: list[Stretch], tolerance: float) -> list[Pair]:
    """The pairs a < b of places that touch, by ascending a."""
    slack, pairs, boxes, near, tree = (
        SAME_PLACE * tolerance,
        list[Pair](),
        list[Box](),
        list[int](),
        BoxTree(),
    )
    for place in places:
        boxes.append(box_between(place.start, place.end))
    tree.rebuild(boxes)
    for index in range(len(places)):
        near.clear()
        tree.touching(grown(boxes[index], slack), near)
        for other in near:
            if other > index:
                mark = len(CORNERS)
                first = line_piece(places[index].start, places[index].end, 0.0)
                second = line_piece(places[other].start, places[other].end, 0.0)
                if gap_between(first, second, tolerance, slack).width <= slack:
                    pairs.append(Pair(index, other))
                del CORNERS[mark:]
    return pairs


def _in_line(a: Stretch, b: Stretch, tolerance: float) -> bool:
    if stretch_length(a) < stretch_length(b):
        a, b = b, a
    along = unit(minus(a.end, a.start))
    aside = max(abs(cross(along, minus(b.start, a.start))), abs(cross(along, minus(b.end, a.start))))
    return aside <= 2.0 * SAME_PLACE * tolerance


def _spanning(a: Stretch, b: Stretch) -> Stretch:
    """The stretch that holds two on one line, running as the first does."""
    along, start, end = minus(a.end, a.start), a.start, a.end
    for index in range(2):
        point = b.start if index == 0 else b.end
        if dot(along, minus(point, start)) < 0.0:
            start = point
        elif dot(along, minus(point, end)) > 0.0:
            end = point
    return Stretch(start, end)


def joined_places(places: list[Stretch], tolerance: float) -> list[Stretch]:
    """Each separate contact: stretches in one line are joined, and take in the points that lie on them."""
    if len(places) < 2:
        return places
    leaders, absorbed, joined = list[int](), list[bool](), list[Stretch]()
    make_sets(leaders, len(places))
    resize(absorbed, len(places), False)
    meeting = meeting_places(places, tolerance)
    for pair in meeting:
        a, b = places[pair.a], places[pair.b]
        if same(b.start, b.end):
            absorbed[pair.b] = True
        elif same(a.start, a.end):
            absorbed[pair.a] = True
        elif _in_line(a, b, tolerance):
            merge_sets(leaders, pair.a, pair.b)
    for index in range(len(places)):
        leader = find_root(leaders, index)
        places[leader] = _spanning(places[leader], places[index])
    for index in range(len(places)):
        if leaders[index] == index and not absorbed[index]:
            joined.append(places[index])
    return joined


def places_of(touches: list[Touch]) -> list[Stretch]:
    places = list[Stretch]()
    for touch in touches:
        places.append(touch.place)
    return places


def contact_points(places: list[Stretch], tolerance: float) -> list[Vec]:
    """The ends of every separate contact, once each."""
    stretches, ends, repeated, points = (
        joined_places(places, tolerance),
        list[Stretch](),
        list[bool](),
        list[Vec](),
    )
    for stretch in stretches:
        ends.append(Stretch(stretch.start, stretch.start))
        if not same(stretch.start, stretch.end):
            ends.append(Stretch(stretch.end, stretch.end))
    resize(repeated, len(ends), False)
    if len(stretches) > 1:
        meeting = meeting_places(ends, tolerance)
        for pair in meeting:
            repeated[pair.b] = True
    for index in range(len(ends)):
        if not repeated[index]:
            points.append(ends[index].start)
    return points


def _find_normal(normals: list[Vec], normal: Vec) -> int:
    for index in range(len(normals)):
        if largest_part(minus(normals[index], normal)) <= _SAME_NORMAL:
            return index
    return -1


def _candidate_normals(touches: list[Touch], tolerance: float) -> list[Vec]:
    """The distinct normals that the touches offer, with those of the longest contacts first."""
    order, normals = list[Ranked](), list[Vec]()
    for index in range(len(touches)):
        order.append(Ranked(-stretch_length(touches[index].place), index))
    sort_ranked(order)
    for entry in order:
        touch = touches[entry.item]
        rim = touch.obstacle.rim
        for edge in range(rim.corners + 1):
            if edge == rim.corners or is_on_side(rim, edge, touch.move, tolerance):
                normal = touch.outward if edge == rim.corners else normal_of(rim, edge)
                if len(normals) < _MOST_NORMALS and _find_normal(normals, normal) < 0:
                    normals.append(normal)
    return normals


def outward_normal(touches: list[Touch], direction: Vec, tolerance: float) -> Vec:
    """The normal out of the second shape as a whole, since one piece's own may come through a seam.

    If `direction` is not zero, a normal that faces that direction of travel is preferred.
    """
    best = touches[0].outward
    if len(touches) == 1:
        return best
    normals, best_class, best_length, best_support = _candidate_normals(touches, tolerance), -1, 0.0, 0.0
    for normal in normals:
        allowed, length, facing = 0, 0.0, -dot(normal, direction)
        for touch in touches:
            allowed += 1 if allows_normal(touch, normal, tolerance) else 0
            if largest_part(minus(touch.outward, normal)) <= _SAME_NORMAL:
                length += stretch_length(touch.place)
        # A seam has two sides, so both its normal and the opposite one turn up.
        one_sided = _find_normal(normals, opposite(normal)) < 0
        rating = (
            (4 if facing > 1e-12 else 0) + (2 if allowed == len(touches) else 0) + (1 if one_sided else 0)
        )
        support = float(allowed) + facing / 4.0
        if rating > best_class or (
            rating == best_class
            and (length > best_length or (length == best_length and support > best_support))
        ):
            best, best_class, best_length, best_support = normal, rating, length, support
    return best
