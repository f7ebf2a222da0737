"""What every shape has in common."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeAlias

import numpy as np

from pycollide import _kernel, _numbers
from pycollide._numbers import XY, Box, Floats, PointLike, PygameRect
from pycollide._vectors import Vec
from pycollide.outlines import affine
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.outlines.boundary import Boundary, boundary_of
from pycollide.outlines.convex import Convex, map_piece, packed_pieces
from pycollide.outlines.enclosing_circle import enclosing_circle

if TYPE_CHECKING:
    from pycollide.shapes.primitives import Circle

# How deep compounds and tile maps may hold one another.
MAX_NESTING = 32

# The kinds of shape register here, so that this file need not import them.
_TYPES: dict[str, Any] = {}
_figure_serials = count(1)


class Shape:
    """A closed set of points in the plane. Immutable, hashable, and equal when its arguments are."""

    _required: ClassVar[tuple[str, ...]] = ()
    _defaults: ClassVar[Mapping[str, Any]] = {}
    _type: ClassVar[str]
    _convex: Convex | None = None
    _is_disjoint = False  # whether its pieces are known not to overlap
    _matrix = IDENTITY  # from its geometry to where it is
    _is_posed = False  # its figure is a body's, which may differ from its own by rounding
    _nesting = 0

    bounds: Box
    """(xmin, ymin, xmax, ymax)."""

    def __init_subclass__(cls, *, name: str | None = None) -> None:
        if name:
            cls._type = name
            _TYPES[name] = cls

    def __init__(self) -> None:
        raise TypeError("Shape is only a base class: make a Circle, a Rect, a Polygon or another kind")

    @property
    def area(self) -> float:
        """The area covered. Where parts overlap it counts once."""
        return self._mass[0]

    @property
    def centroid(self) -> Vec:
        """The centre of the area; for a shape with none, that of its lines, or else of its points."""
        return self._mass[1]

    @cached_property
    def bounding_circle(self) -> "Circle":
        """The smallest circle that holds the shape."""
        circle: Circle = _TYPES["circle"](*enclosing_circle(self._discs()))
        return circle

    def convex_parts(self) -> list["Shape"]:
        """Convex shapes whose union is this one: each a Point, Circle, Segment, Capsule or Polygon."""
        return [shape_of(piece) for piece in self._pieces]

    def outlines(self) -> list[Floats]:
        """Its edges as (n, 2) arrays to draw, with no inner seams. A closed one repeats its first point."""
        areas, lines = self._boundary
        return [path.copy() for path in chain(*areas, lines)]

    def transformed(
        self, position: PointLike = (0.0, 0.0), *, angle: float = 0.0, scale: float | PointLike = 1.0
    ) -> "Shape":
        """This shape scaled (a negative scale mirrors), turned about (0, 0), then moved."""
        matrix = affine.placement(position, angle, scale)
        return self if matrix == IDENTITY else self._mapped(matrix)

    def to_dict(self) -> dict[str, Any]:
        """The type and the constructor's arguments, ready for JSON."""
        return {"type": self._type} | {name: _plain(value) for name, value in self._arguments().items()}

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Shape":
        """The shape that `to_dict` described."""
        return read_shape(data, 0)

    # What a kind of shape may override

    def _mapped(self, matrix: Matrix) -> "Shape":
        """Any shape can be mapped piece by piece. Kinds override this to keep their kind if they can."""
        shapes = [shape_of(map_piece(piece, matrix)) for piece in self._pieces]
        mapped: Shape = shapes[0] if len(shapes) == 1 else _TYPES["compound"](shapes)
        return mapped

    @cached_property
    def _pieces(self) -> Sequence[Convex]:
        """Where they are, as `convex_parts` gives them."""
        if self._convex:
            return (self._convex,)
        original, matrix = self.__dict__["_view_of"]
        return [map_piece(piece, matrix) for piece in original._pieces]

    @cached_property
    def _geometry(self) -> _kernel.Geometry:
        return _kernel.geometry_of(packed_pieces(self._pieces), self._is_disjoint)

    @cached_property
    def _boundary(self) -> Boundary:
        if "_view_of" in self.__dict__:
            original, matrix = self.__dict__["_view_of"]
            boundary: Boundary = original._boundary.mapped(matrix)
            return boundary
        return boundary_of(self._pieces)

    @cached_property
    def _mass(self) -> tuple[float, Vec]:
        measures: tuple[float, Vec] = _kernel.area_and_centroid(self._figure)
        return measures

    def _discs(self) -> Floats:
        """(n, 3) as x, y, radius, n >= 1, that have the same convex hull as the shape."""
        discs = [(x, y, radius) for points, radius in self._pieces for x, y in points]
        return np.array(discs or [(*self._matrix[4:], 0.0)])

    def _arguments(self) -> dict[str, Any]:
        """The constructor's arguments, without those left at their defaults."""
        arguments = {name: getattr(self, name) for name in self._required}
        for name, default in self._defaults.items():
            if (value := getattr(self, name)) != default:
                arguments[name] = value
        return arguments

    def _key(self) -> tuple[Any, ...]:
        return tuple(self._arguments().items())

    @classmethod
    def _decode(cls, arguments: dict[str, Any], nesting: int) -> dict[str, Any]:
        """The constructor's arguments from their form in a dict."""
        return arguments

    # For the rest of the library

    @cached_property
    def _figure(self) -> _kernel.Figure:
        figure = _kernel.figure_of(self._geometry, *self._matrix)
        figure.serial = next(_figure_serials)
        return figure

    @property
    def _canonical(self) -> Self:
        """An equal shape whose figure is, bit for bit, the one that saving and loading it would give."""
        canonical: Self = self._afresh if self._is_posed or "_view_of" in self.__dict__ else self
        return canonical

    @cached_property
    def _afresh(self) -> Any:
        return type(self)(**self._arguments())

    def _posed(self, position: XY, angle: float) -> "Shape":
        """As `transformed`, but it collides to the bit as a body with this shape does there."""
        canonical = self._canonical
        posed: Shape = canonical.transformed(position, angle=angle)
        if posed is not canonical:
            figure = canonical._figure.at(*position, angle)
            posed.__dict__.update(_figure=figure, _is_posed=True)
        return posed

    def _view(self, matrix: Matrix, **attributes: Any) -> Self:
        """A mapped copy that shares this geometry. Its arguments are worked out from `_view_of` on demand."""
        original, earlier = self.__dict__.get("_view_of", (self, IDENTITY))
        matrix = affine.combined(earlier, matrix)
        view = object.__new__(type(self))
        view.__dict__.update(
            attributes,
            _view_of=(original, matrix),
            _geometry=original._geometry,
            _matrix=matrix,
            _convex=original._convex and map_piece(original._convex, matrix),
        )
        view.__dict__["bounds"] = _numbers.box(view._figure.bounds(), "the transformed bounds")
        return view

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"shapes are immutable: to change {name!r}, make a new one or use transformed()")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shape):
            return NotImplemented
        return self is other or (self._type == other._type and self._key() == other._key())

    @cached_property
    def _hash(self) -> int:
        return hash((self._type, self._key()))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (_TYPES[self._type], self._arguments())

    def __repr__(self) -> str:
        words = [
            repr(value) if name in self._required else f"{name}={value!r}"
            for name, value in self._arguments().items()
        ]
        return f"{type(self).__name__}({', '.join(words)})"


class HasPlacedShape(Protocol):
    """A `Body`."""

    @property
    def placed(self) -> Shape: ...


ShapeLike: TypeAlias = Shape | HasPlacedShape | PygameRect


def shape_of(piece: Convex) -> Shape:
    """The simplest shape that is this piece."""
    points, radius = piece
    if len(points) == 1:
        shape = _TYPES["circle"](*points[0], radius) if radius else _TYPES["point"](*points[0])
    elif len(points) == 2:
        shape = _TYPES["capsule"](*points, radius) if radius else _TYPES["segment"](*points)
    else:
        shape = _TYPES["polygon"](points, radius=radius)
    return checked_shape(shape, "a piece")


def is_shape_like(value: object) -> bool:
    return isinstance(value, Shape) or _numbers.is_pygame_rect(value) or hasattr(type(value), "placed")


def checked_shape(value: Any, name: str) -> Shape:
    """A body stands for its shape where it is now, and a pygame rectangle for the area that it covers."""
    if isinstance(value, Shape):
        return value
    shape = _TYPES["rect"](*value) if _numbers.is_pygame_rect(value) else getattr(value, "placed", None)
    if not isinstance(shape, Shape):
        raise TypeError(f"{name} must be a shape, such as a Circle or a Rect, or a Body, not {value!r:.60}")
    return shape


def checked_nesting(nesting: int) -> int:
    if nesting > MAX_NESTING:
        raise ValueError(f"shapes are nested more than {MAX_NESTING} deep")
    return nesting


def read_shape(data: Any, nesting: int) -> Shape:
    if not isinstance(data, Mapping):
        raise TypeError(f"a shape must be described by a dict, not {data!r:.60}")
    arguments = dict(data)
    name = arguments.pop("type", None)
    if not isinstance(name, str) or name not in _TYPES:
        raise ValueError(f"a shape's 'type' must be one of {', '.join(sorted(_TYPES))}, not {name!r:.60}")
    kind: type[Shape] = _TYPES[name]
    known = (*kind._required, *kind._defaults)
    for key in arguments:
        if key not in known:
            raise ValueError(
                f"unknown key {key!r:.60} in a shape of type {name}, which takes {', '.join(known)}"
            )
    for key in kind._required:
        if key not in arguments:
            raise ValueError(f"a shape of type {name} needs the key {key!r}")
    return kind(**kind._decode(arguments, checked_nesting(nesting)))


def _rebuild(kind: type[Shape], arguments: dict[str, Any]) -> Shape:
    return kind(**arguments)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value.to_dict() if isinstance(value, Shape) else value
