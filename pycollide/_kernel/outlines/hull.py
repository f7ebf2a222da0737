"""Convex loops: recognising one, and making one round any points."""

from typing import Any

from pycollide._kernel.dialect import Buffer, exported, load
from pycollide._kernel.math.sorting import Ranked, sort_ranked
from pycollide._kernel.math.tolerances import ROUNDING
from pycollide._kernel.math.vectors import (
    Vec,
    cross,
    dot,
    largest_part,
    length_of,
    minus,
    plus,
    same,
)


def tuples_of(points: list[Vec]) -> Any:
    pairs: Any = []
    for point in points:
        pairs.append((point.x, point.y))
    return tuple(pairs)


def order_of_points(points: list[Vec]) -> list[Ranked]:
    """The points' indices, sorted by x and then by y."""
    order = list[Ranked]()
    for index in range(len(points)):
        order.append(Ranked(points[index].y, index))
    sort_ranked(order)
    for place in range(len(order)):
        order[place] = Ranked(points[order[place].item].x, order[place].item)
    sort_ranked(order)
    return order


def reverse_points(points: list[Vec], first: int, end: int) -> None:
    for step in range((end - first) // 2):
        point = points[first + step]
        points[first + step] = points[end - 1 - step]
        points[end - 1 - step] = point


def orient_if_convex(points: list[Vec]) -> bool:
    """Whether the points, in their order, are a strictly convex loop by more than rounding.

    If so, they are reversed where needed to wind as a piece's corners do.
    """
    if len(points) < 3:
        return False
    previous, turns, laps = points[-1], 0, 0
    arriving = minus(previous, points[-2])
    for point in points:
        leaving = minus(point, previous)
        turn, length = cross(arriving, leaving), length_of(leaving)
        noise = ROUNDING * (length_of(previous) + length) * (length_of(arriving) + length)
        turns += 1 if turn > noise else -1 if turn < -noise else 0
        laps += 1 if arriving.y <= 0.0 < leaving.y else 0
        previous, arriving = point, leaving
    if laps != 1 or max(turns, -turns) != len(points):
        return False
    if turns < 0:
        reverse_points(points, 0, len(points))
    return True


def hull_of(points: list[Vec]) -> list[Vec]:
    """Andrew's monotone chain. The hull winds as a piece does, and has no corner that only rounding made."""
    order, ordered, loop, corners = order_of_points(points), list[Vec](), list[Vec](), list[Vec]()
    for entry in order:
        if len(ordered) == 0 or not same(ordered[-1], points[entry.item]):
            ordered.append(points[entry.item])
    if len(ordered) < 3:
        return ordered
    _add_half_hull(ordered, loop)
    reverse_points(ordered, 0, len(ordered))
    _add_half_hull(ordered, loop)
    noise = 0.0
    for point in loop:
        noise = max(noise, ROUNDING * largest_part(point))
    for index in range(len(loop)):
        previous = corners[-1] if len(corners) > 0 else loop[-1]
        following = (
            loop[index + 1] if index + 1 < len(loop) else corners[0] if len(corners) > 0 else loop[index]
        )
        arriving, leaving = minus(loop[index], previous), minus(following, loop[index])
        if not (
            dot(arriving, leaving) > 0.0
            and cross(arriving, leaving) <= noise * length_of(plus(arriving, leaving))
        ):
            corners.append(loop[index])
    return corners


def _add_half_hull(ordered: list[Vec], loop: list[Vec]) -> None:
    first = len(loop)
    for point in ordered:
        while len(loop) > first + 1 and cross(minus(loop[-1], loop[-2]), minus(point, loop[-1])) <= 0.0:
            loop.pop()
        loop.append(point)
    loop.pop()


def as_convex_loop(points: list[Vec]) -> list[Vec]:
    return points if orient_if_convex(points) else hull_of(points)


@exported
def convex_hull(packed: Buffer) -> Any:
    """The hull of packed points. Points that already are a convex loop are kept, and at most reversed."""
    points = list[Vec]()
    load(points, Vec, "2d", packed)
    return tuples_of(as_convex_loop(points))
