"""Several shapes as one."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from pycollide.outlines import affine
from pycollide.outlines.affine import Matrix
from pycollide.outlines.convex import Convex, map_piece
from pycollide.shapes.base import Shape, ShapeLike, checked_nesting, checked_shape, read_shape
from pycollide.shapes.polygon import listed


class Compound(Shape, name="compound"):
    """The union of any shapes, which may overlap, touch or lie apart."""

    _required = ("shapes",)
    _view_of: tuple["Compound", Matrix]

    def __init__(self, shapes: Iterable[ShapeLike]) -> None:
        members = tuple(
            [checked_shape(shape, f"shapes[{i}]") for i, shape in enumerate(listed(shapes, "shapes"))]
        )
        self.__dict__.update(
            shapes=members,
            _nesting=checked_nesting(1 + max([shape._nesting for shape in members], default=0)),
            _convex=members[0]._canonical._convex if len(members) == 1 and members[0]._convex else None,
            bounds=affine.box_around(shape.bounds for shape in members),
        )

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        original, matrix = self._view_of
        return tuple(shape._mapped(matrix) for shape in original.shapes)

    @cached_property
    def _pieces(self) -> Sequence[Convex]:
        if "_view_of" in self.__dict__:
            return [map_piece(piece, self._matrix) for piece in self._view_of[0]._pieces]
        return [piece for shape in self.shapes for piece in shape._canonical._pieces]

    def _mapped(self, matrix: Matrix) -> Shape:
        if self._convex or not affine.uniform_scale(matrix) or affine.flattens(matrix):
            return Compound([shape._mapped(matrix) for shape in self.shapes])
        return self._view(matrix, _nesting=self._nesting)

    @classmethod
    def _decode(cls, arguments: dict[str, Any], nesting: int) -> dict[str, Any]:
        return {"shapes": [read_shape(item, nesting + 1) for item in listed(arguments["shapes"], "shapes")]}
