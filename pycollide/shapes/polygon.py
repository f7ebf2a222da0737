"""Shapes made from a list of points."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from pycollide._numbers import XY, PointLike, non_negative, point
from pycollide._vectors import Vec, new_vecs
from pycollide.outlines import affine
from pycollide.outlines.affine import Matrix
from pycollide.outlines.boundary import Boundary
from pycollide.outlines.convex import Convex, path_pieces, polygon_pieces
from pycollide.shapes.base import Shape


class Polygon(Shape, name="polygon"):
    """The area inside an outline, convex or not, less its holes, then grown by `radius`."""

    _required = ("points",)
    _defaults: ClassVar[Mapping[str, Any]] = {"holes": (), "radius": 0.0}
    _view_of: tuple["Polygon", Matrix]
    radius: float

    def __init__(
        self, points: Iterable[PointLike], holes: Iterable[Iterable[PointLike]] = (), *, radius: float = 0.0
    ) -> None:
        outline = _some_points(points)
        inner = tuple([point_list(hole, f"holes[{i}]") for i, hole in enumerate(listed(holes, "holes"))])
        radius = non_negative(radius, "radius")
        self.__dict__.update(points=new_vecs(outline), holes=tuple(map(new_vecs, inner)))
        self.__dict__.update(radius=radius, _is_disjoint=not radius)
        _keep_pieces(self, polygon_pieces(outline, inner, radius))

    @cached_property
    def points(self) -> tuple[Vec, ...]:
        original, matrix = self._view_of
        return new_vecs(affine.map_points(original.points, matrix))

    @cached_property
    def holes(self) -> tuple[tuple[Vec, ...], ...]:
        original, matrix = self._view_of
        return tuple(new_vecs(affine.map_points(hole, matrix)) for hole in original.holes)

    def _mapped(self, matrix: Matrix) -> Shape:
        scale = affine.uniform_scale(matrix)
        if self.radius and scale is None:
            return super()._mapped(matrix)
        radius = self.radius * (scale or 0.0)
        if self._convex and len(self._convex.points) == len(self.points) and not self.holes:
            return Polygon(affine.map_points(self.points, matrix), radius=radius)
        if affine.flattens(matrix):
            return super()._mapped(matrix)
        return self._view(matrix, radius=radius)


class Chain(Shape, name="chain"):
    """Straight lines from point to point. It has no inside, even when closed, and may cross itself."""

    _required = ("points",)
    _defaults: ClassVar[Mapping[str, Any]] = {"closed": False}
    _view_of: tuple["Chain", Matrix]
    closed: bool

    def __init__(self, points: Iterable[PointLike], *, closed: bool = False) -> None:
        path = _some_points(points)
        if closed not in (True, False):
            raise TypeError(f"closed must be True or False, not {closed!r:.60}")
        self.__dict__.update(points=new_vecs(path), closed=bool(closed))
        _keep_pieces(self, path_pieces((*path, path[0]) if closed else path))

    @cached_property
    def points(self) -> tuple[Vec, ...]:
        original, matrix = self._view_of
        return new_vecs(affine.map_points(original.points, matrix))

    @cached_property
    def _boundary(self) -> Boundary:
        return Boundary([], [np.array(self.points + self.points[: self.closed])])

    def _mapped(self, matrix: Matrix) -> Shape:
        if self._convex or affine.flattens(matrix):
            return Chain(affine.map_points(self.points, matrix), closed=self.closed)
        return self._view(matrix, closed=self.closed)


def _keep_pieces(shape: Shape, pieces: Sequence[Convex]) -> None:
    """Finish building a shape by giving it its pieces."""
    if len(pieces) == 1:
        shape.__dict__.update(_convex=pieces[0], bounds=pieces[0].bounds())
    else:
        shape.__dict__["_pieces"] = pieces
        shape.__dict__["bounds"] = shape._figure.bounds()


def listed(values: Any, name: str) -> Sequence[Any]:
    if type(values) is tuple or type(values) is list:
        return values
    if isinstance(values, str | bytes | Mapping | set) or not hasattr(values, "__iter__"):
        raise TypeError(f"{name} must be a list, not {values!r:.60}")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def point_list(values: Any, name: str) -> tuple[XY, ...]:
    values = listed(values, name)
    try:
        return tuple([point(value, name) for value in values])
    except (TypeError, ValueError):
        pass
    # Naming every point would slow the common case, so only a failure is done again to say where.
    return tuple([point(value, f"{name}[{index}]") for index, value in enumerate(values)])


def _some_points(values: Any) -> tuple[XY, ...]:
    points = point_list(values, "points")
    if not points:
        raise ValueError("points must hold at least one point")
    return points
