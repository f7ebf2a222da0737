"""The shapes that are always one convex piece."""

from functools import cached_property

from pycollide._numbers import PointLike, non_negative, number, point
from pycollide._vectors import Vec, new_vec
from pycollide.outlines import affine
from pycollide.outlines.affine import Matrix
from pycollide.outlines.convex import Convex, box_piece, hull_piece, line_piece, unit_circle
from pycollide.shapes.base import Shape


class Point(Shape, name="point"):
    """A single point."""

    _required = ("x", "y")
    x: float
    y: float

    def __init__(self, x: float, y: float) -> None:
        x, y = number(x, "x"), number(y, "y")
        self.__dict__.update(x=x, y=y, _convex=Convex(((x, y),)), bounds=(x, y, x, y))

    def _mapped(self, matrix: Matrix) -> Shape:
        return Point(*affine.map_points([(self.x, self.y)], matrix)[0])


class Circle(Shape, name="circle"):
    """A filled circle about (x, y)."""

    _required = ("x", "y", "radius")
    x: float
    y: float
    radius: float

    def __init__(self, x: float, y: float, radius: float) -> None:
        x, y, radius = number(x, "x"), number(y, "y"), non_negative(radius, "radius")
        bounds = x - radius, y - radius, x + radius, y + radius
        self.__dict__.update(x=x, y=y, radius=radius, _convex=Convex(((x, y),), radius), bounds=bounds)

    def _mapped(self, matrix: Matrix) -> Shape:
        scale = affine.uniform_scale(matrix)
        if scale is None:
            return Ellipse(self.x, self.y, self.radius, self.radius)._mapped(matrix)
        return Circle(*affine.map_points([(self.x, self.y)], matrix)[0], self.radius * scale)


class Rect(Shape, name="rect"):
    """An upright rectangle with its top-left corner at (x, y). A negative size extends it the other way."""

    _required = ("x", "y", "width", "height")
    x: float
    y: float
    width: float
    height: float

    def __init__(self, x: float, y: float, width: float, height: float) -> None:
        x, y, width, height = number(x, "x"), number(y, "y"), number(width, "width"), number(height, "height")
        if width < 0:
            x, width = x + width, -width
        if height < 0:
            y, height = y + height, -height
        bounds = x, y, x + width, y + height
        self.__dict__.update(x=x, y=y, width=width, height=height, _convex=box_piece(*bounds), bounds=bounds)

    @cached_property
    def _mass(self) -> tuple[float, Vec]:
        return self.width * self.height, new_vec((self.x + self.width / 2, self.y + self.height / 2))

    def _mapped(self, matrix: Matrix) -> Shape:
        if not affine.keeps_axes(matrix):
            return super()._mapped(matrix)
        a, b, c, d, _, _ = matrix
        x, y = affine.map_points([(self.x, self.y)], matrix)[0]
        return Rect(x, y, a * self.width + c * self.height, b * self.width + d * self.height)


class Segment(Shape, name="segment"):
    """The straight line from a to b."""

    _required = ("a", "b")
    a: Vec
    b: Vec

    def __init__(self, a: PointLike, b: PointLike) -> None:
        a, b = point(a, "a"), point(b, "b")
        piece = line_piece(a, b)
        self.__dict__.update(a=new_vec(a), b=new_vec(b), _convex=piece, bounds=piece.bounds())

    def _mapped(self, matrix: Matrix) -> Shape:
        return Segment(*affine.map_points((self.a, self.b), matrix))


class Capsule(Shape, name="capsule"):
    """Everything within `radius` of the line from a to b."""

    _required = ("a", "b", "radius")
    a: Vec
    b: Vec
    radius: float

    def __init__(self, a: PointLike, b: PointLike, radius: float) -> None:
        a, b, radius = point(a, "a"), point(b, "b"), non_negative(radius, "radius")
        piece = line_piece(a, b, radius)
        self.__dict__.update(a=new_vec(a), b=new_vec(b), radius=radius, _convex=piece, bounds=piece.bounds())

    def _mapped(self, matrix: Matrix) -> Shape:
        scale = affine.uniform_scale(matrix)
        if scale is None:
            return super()._mapped(matrix)
        a, b = affine.map_points((self.a, self.b), matrix)
        return Capsule(a, b, self.radius * scale)


class Ellipse(Shape, name="ellipse"):
    """An upright ellipse about (x, y), as a polygon that lies within 0.06% of its longer radius.

    With equal radii it is an exact circle.
    """

    _required = ("x", "y", "rx", "ry")
    x: float
    y: float
    rx: float
    ry: float

    def __init__(self, x: float, y: float, rx: float, ry: float) -> None:
        x, y, rx, ry = number(x, "x"), number(y, "y"), non_negative(rx, "rx"), non_negative(ry, "ry")
        if rx == ry:
            piece = Convex(((x, y),), rx)
        else:
            piece = hull_piece(affine.map_points(unit_circle(), (rx, 0.0, 0.0, ry, x, y)))
        self.__dict__.update(x=x, y=y, rx=rx, ry=ry, _convex=piece, bounds=piece.bounds())

    def _mapped(self, matrix: Matrix) -> Shape:
        if not affine.keeps_axes(matrix):
            return super()._mapped(matrix)
        a, b, c, d, _, _ = matrix
        x, y = affine.map_points([(self.x, self.y)], matrix)[0]
        return Ellipse(x, y, abs(a * self.rx + c * self.ry), abs(b * self.rx + d * self.ry))
