"""The part of a world that answers questions about places, rays and sweeps."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycollide import _kernel, _numbers
from pycollide._numbers import Floats, PointLike, flag, floats, non_negative, number
from pycollide.narrow.casts import checked_path
from pycollide.shapes import Point, Polygon
from pycollide.shapes.base import ShapeLike, checked_shape, is_shape_like
from pycollide.world.batches import Bodies, SomeBodies, batch_of
from pycollide.world.body import Body, body_of
from pycollide.world.joining import Joining
from pycollide.world.many import many_points
from pycollide.world.results import Nearest, Neighbours, RayHits, WorldRayHit, WorldSweepHit
from pycollide.world.settings import GroupNames


class Queries(Joining):
    def query(
        self, shape: ShapeLike | PointLike, *, groups: GroupNames = None, exclude: SomeBodies | None = None
    ) -> list[Body]:
        """The bodies that a shape or a point touches, by id."""
        if not is_shape_like(shape) and hasattr(shape, "__len__") and not isinstance(shape, str):
            shape = Point(*_numbers.point(shape, "a point"))
        choice, figure = self._probe(shape, groups, exclude)
        return list(Bodies(self._simulation, _kernel.bodies_touching(self._table, choice, figure)))

    def nearest(
        self, point: PointLike, *, groups: GroupNames = None, exclude: SomeBodies | None = None
    ) -> Nearest | None:
        """The body whose surface is closest to a point."""
        found = _kernel.nearest_body(
            self._table, self._choice(groups, exclude), *_numbers.point(point, "point")
        )
        return None if found is None else Nearest(body_of(self._simulation, found[0]), *found[1:])

    def pairs_within(
        self, distance: float, *, groups: GroupNames = None, exclude: SomeBodies | None = None
    ) -> Neighbours:
        """The pairs whose surfaces are at most `distance` apart, whatever their kinds and `collides_with`."""
        choice = self._choice(groups, exclude)
        ids, gaps = _kernel.pairs_within(self._table, choice, non_negative(distance, "distance"))
        return Neighbours(_array_of(ids, np.int64).reshape(-1, 2), _array_of(gaps))

    def raycast(
        self,
        origin: PointLike,
        direction: PointLike,
        max_distance: float = math.inf,
        *,
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
        skip_start: bool = False,
    ) -> WorldRayHit | None:
        """The first body along a ray. With `skip_start`, the ray first leaves what it starts in or on."""
        ray = _checked_ray(origin, direction, max_distance, skip_start)
        found = _kernel.cast_ray(self._table, self._choice(groups, exclude), *ray, False)
        return None if found is None else WorldRayHit(self._simulation, found)

    def raycast_all(
        self,
        origin: PointLike,
        direction: PointLike,
        max_distance: float = math.inf,
        *,
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
        skip_start: bool = False,
    ) -> list[WorldRayHit]:
        """Each body's first hit along a ray, nearest first."""
        ray = _checked_ray(origin, direction, max_distance, skip_start)
        hits = _kernel.cast_ray(self._table, self._choice(groups, exclude), *ray, True)
        return [WorldRayHit(self._simulation, found) for found in hits]

    def raycast_many(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
        skip_start: bool = False,
    ) -> RayHits:
        """The first body along each ray. Each argument is one value for all rays or one each.

        A ray whose direction is (0, 0) goes nowhere, so it hits only what it starts in or on.
        """
        origins = floats(origins, "origins")
        count = None if origins.shape == (2,) else len(many_points(origins, "origins"))
        headings = many_points(directions, "directions", count)
        starts, limits = (
            many_points(origins, "origins", len(headings)),
            _ray_limits(max_distance, len(headings)),
        )
        distances, ids, points, normals = _kernel.cast_rays(
            self._table,
            self._choice(groups, exclude),
            starts,
            headings,
            limits,
            flag(skip_start, "skip_start"),
        )
        points, normals = _array_of(points).reshape(-1, 2), _array_of(normals).reshape(-1, 2)
        return RayHits(_array_of(distances), _array_of(ids, np.int64), points, normals)

    def sweep(
        self,
        shape: ShapeLike,
        motion: PointLike,
        *,
        turn: float = 0,
        pivot: PointLike = (0, 0),
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
        skip_start: bool = False,
    ) -> WorldSweepHit | None:
        """The first body that a shape meets as it moves, while it turns by `turn` about `pivot`."""
        choice, figure = self._probe(shape, groups, exclude)
        path = *checked_path(motion, turn, pivot), flag(skip_start, "skip_start")
        found = _kernel.cast_figure(self._table, choice, figure, *path, False)
        return None if found is None else WorldSweepHit(self._simulation, found)

    def sweep_all(
        self,
        shape: ShapeLike,
        motion: PointLike,
        *,
        turn: float = 0,
        pivot: PointLike = (0, 0),
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
        skip_start: bool = False,
    ) -> list[WorldSweepHit]:
        """Each body's first hit in a sweep, soonest first."""
        choice, figure = self._probe(shape, groups, exclude)
        path = *checked_path(motion, turn, pivot), flag(skip_start, "skip_start")
        hits = _kernel.cast_figure(self._table, choice, figure, *path, True)
        return [WorldSweepHit(self._simulation, found) for found in hits]

    def visible(
        self,
        origin: PointLike,
        radius: float,
        direction: float = 0,
        angle: float = math.tau,
        *,
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
    ) -> Polygon:
        """What can be seen from a point, within a cone that is `angle` wide about `direction`."""
        x, y = _numbers.point(origin, "origin")
        cone = non_negative(radius, "radius"), number(direction, "direction")
        width = min(non_negative(angle, "angle"), math.tau)
        return Polygon(
            _kernel.visible_outline(self._table, self._choice(groups, exclude), x, y, *cone, width)
        )

    def partition(self) -> Floats:
        """(n, 4): the cells or nodes that the broad phase makes of the moving bodies, for drawing."""
        return _array_of(_kernel.moving_partition(self._table)).reshape(-1, 4)

    def _probe(
        self, shape: object, groups: GroupNames, exclude: SomeBodies | None
    ) -> tuple[_kernel.QueryFilter, _kernel.Figure]:
        """A body that is given as the shape does not find itself."""
        if isinstance(shape, Body) and shape in self:
            choice = self._choice(groups, [] if exclude is None else exclude)
            choice.take(batch_of(self._simulation, shape, "shape"), True)
        else:
            choice = self._choice(groups, exclude)
        return choice, checked_shape(shape, "shape")._figure


def _array_of(packed: bytes, dtype: type = np.float64) -> NDArray[Any]:
    return np.frombuffer(packed, dtype).copy()


def _checked_ray(
    origin: Any, direction: Any, max_distance: Any, skip_start: Any
) -> tuple[float, float, float, float, float, bool]:
    start, heading = _numbers.point(origin, "origin"), _numbers.direction(direction, "direction")
    is_plain = type(max_distance) in (float, int) and (0 <= max_distance <= 1e18 or max_distance == math.inf)
    limit = float(max_distance if is_plain else _ray_limits(max_distance, 1)[0])
    return *start, *heading, limit, flag(skip_start, "skip_start")


def _ray_limits(max_distance: Any, count: int) -> Floats:
    limits = np.asarray(max_distance)
    if limits.dtype.kind not in "fiu":
        raise TypeError(f"max_distance must be a number, not {max_distance!r:.60}")
    if limits.shape not in ((), (count,)):
        raise ValueError(f"max_distance must be one number or {count}, but has shape {limits.shape}")
    if not (limits >= 0).all():
        raise ValueError(f"max_distance must be zero or more, not {max_distance!r:.60}")
    return np.full(count, limits, np.float64)
