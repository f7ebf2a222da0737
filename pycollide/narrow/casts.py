"""Rays and sweeps."""

from math import inf, tau
from typing import Any

from pycollide._kernel import figure_raycast, figures_sweep
from pycollide._numbers import LARGEST, PointLike, flag, non_negative, number, point
from pycollide.narrow.overlap import checked_pair
from pycollide.narrow.results import RayHit, SweepHit
from pycollide.shapes.base import ShapeLike, checked_shape

# The work of a sweep grows with its turn, so there must be an end to it.
_MOST_TURNS = 1000


def raycast(
    shape: ShapeLike,
    origin: PointLike,
    direction: PointLike,
    max_distance: float = inf,
    *,
    skip_start: bool = False,
) -> RayHit | None:
    """Where a ray first meets the shape. From inside, the distance is 0 and the normal faces the ray.

    With `skip_start`, the ray first leaves what it starts in or on.
    """
    figure = checked_shape(shape, "shape")._figure
    x, y = point(origin, "origin")
    dx, dy = point(direction, "direction")
    if not (dx or dy):
        raise ValueError("direction must not be (0, 0)")
    unlimited = isinstance(max_distance, float | int) and max_distance > LARGEST
    length = inf if unlimited or max_distance == inf else non_negative(max_distance, "max_distance")
    found = figure_raycast(figure, x, y, dx, dy, length, flag(skip_start, "skip_start"))
    return None if found is None else tuple.__new__(RayHit, found)


def sweep(
    a: ShapeLike,
    motion: PointLike,
    b: ShapeLike,
    *,
    turn: float = 0,
    pivot: PointLike = (0, 0),
    skip_start: bool = False,
) -> SweepHit | None:
    """When `a`, moving by `motion`, first touches `b`: at time 0 if it already does.

    It turns by `turn` about `pivot` at a steady rate, and the pivot moves with it. With `skip_start`,
    a touch counts only if `a` moves into it.
    """
    a, b = checked_pair(a, b)
    found = figures_sweep(
        a._figure, *checked_path(motion, turn, pivot), b._figure, flag(skip_start, "skip_start")
    )
    return None if found is None else tuple.__new__(SweepHit, found)


def checked_path(motion: Any, turn: Any, pivot: Any) -> tuple[float, float, float, float, float]:
    turn = number(turn, "turn")
    if abs(turn) > _MOST_TURNS * tau:
        raise ValueError(f"turn must be within {_MOST_TURNS} full turns either way, not {turn:g} radians")
    return *point(motion, "motion"), turn, *point(pivot, "pivot")
