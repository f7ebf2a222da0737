"""Pixel-perfect shapes."""

import binascii
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pycollide import _kernel, _numbers
from pycollide._numbers import XY, Flags, Floats, PointLike
from pycollide._vectors import Vec, new_vec
from pycollide.outlines import affine
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.outlines.boundary import Boundary, closed
from pycollide.outlines.convex import Convex, map_piece
from pycollide.outlines.rectangles import rectangle_pieces
from pycollide.shapes.base import Shape
from pycollide.shapes.compound import Compound
from pycollide.shapes.grids import BAND, grid_array, grid_geometry, in_bands
from pycollide.shapes.polygon import Polygon


class Pixels:
    """Set pixels as unit squares from (0, 0). The array is made only when someone reads it."""

    def __init__(self, layout: tuple[int, ...], geometry: _kernel.Geometry) -> None:
        self.layout, self.geometry = layout, geometry

    @cached_property
    def solid(self) -> Flags:
        solid = np.zeros(self.layout, np.bool_)
        for number, band in enumerate(in_bands(solid) if solid.size else ()):
            codes = _kernel.packed_cells(self.geometry, number * BAND, len(band))
            band[:] = np.frombuffer(codes, np.int32).reshape(band.shape)
        solid.flags.writeable = False
        return solid

    @cached_property
    def boundary(self) -> Boundary:
        islands = _kernel.traced_islands(self.geometry, 0.0)
        return Boundary([[closed(np.array(ring, np.float64)) for ring in rings] for rings in islands], [])


class Mask(Shape, name="mask"):
    """A picture's solid pixels, each a unit square. `origin` is its point that lies at (0, 0)."""

    _required = ("pixels",)
    _defaults: ClassVar[Mapping[str, Any]] = {"origin": (0.0, 0.0), "transform": IDENTITY}
    _pixels: Pixels
    origin: Vec
    transform: Matrix

    def __init__(
        self, pixels: ArrayLike, *, origin: PointLike = (0.0, 0.0), transform: ArrayLike = IDENTITY
    ) -> None:
        if hasattr(pixels, "overlap_mask"):  # pygame's, whose packed words NumPy would take for pixels
            from pycollide.shapes.image import read_alpha

            pixels = read_alpha(pixels)
        solid = grid_array(pixels, "pixels") != 0
        placement = _numbers.point(origin, "origin"), affine.checked_matrix(transform)
        self._place(Pixels(solid.shape, grid_geometry(solid.shape, (1.0, 1.0), in_bands(solid))), *placement)

    def _place(self, pixels: Pixels, origin: XY, transform: Matrix) -> None:
        matrix = affine.combined((1.0, 0.0, 0.0, 1.0, -origin[0], -origin[1]), transform)
        self.__dict__.update(
            origin=new_vec(origin),
            transform=transform,
            _pixels=pixels,
            _geometry=pixels.geometry,
            _matrix=matrix,
        )
        self.__dict__["bounds"] = _numbers.box(self._figure.bounds(), "the mask's bounds")

    def _like(self, pixels: Pixels, transform: Matrix) -> "Mask":
        other = object.__new__(Mask)
        other._place(pixels, self.origin, transform)
        return other

    @property
    def pixels(self) -> Flags:
        """[row, column], read-only."""
        return self._pixels.solid.view()

    @classmethod
    def from_image(cls, source: Any, *, threshold: float = 128, origin: PointLike = (0.0, 0.0)) -> "Mask":
        """The pixels whose alpha is at least `threshold`.

        `source` is a path, bytes, an open file, a Pillow image, a pygame Surface or Mask, or an RGBA array.
        """
        from pycollide.shapes.image import checked_threshold, read_alpha

        threshold = checked_threshold(threshold)
        return cls(read_alpha(source) >= threshold, origin=origin)

    def outline(self, *, tolerance: float = 1.0) -> Shape:
        """A Polygon, or a Compound of them, that strays at most `tolerance` pixels from the mask's edge."""
        polygons = []
        for rings in _kernel.traced_islands(self._geometry, _numbers.non_negative(tolerance, "tolerance")):
            outline, *holes = [affine.map_points(ring, self._matrix) for ring in rings]
            polygons.append(Polygon(outline, holes))
        return polygons[0] if len(polygons) == 1 else Compound(polygons)

    def to_dict(self) -> dict[str, Any]:
        """As for any shape, with the pixels packed eight to a byte, row by row, in base64."""
        bits = binascii.b2a_base64(np.packbits(self.pixels).tobytes(), newline=False).decode()
        rows, columns = self.pixels.shape
        return super().to_dict() | {"pixels": {"rows": rows, "columns": columns, "bits": bits}}

    @classmethod
    def _decode(cls, arguments: dict[str, Any], nesting: int) -> dict[str, Any]:
        packed = arguments["pixels"]
        return arguments | {"pixels": _unpacked(packed)} if isinstance(packed, Mapping) else arguments

    @cached_property
    def _pieces(self) -> Sequence[Convex]:
        pieces = rectangle_pieces(self.pixels)
        return pieces if self._matrix == IDENTITY else [map_piece(piece, self._matrix) for piece in pieces]

    @cached_property
    def _boundary(self) -> Boundary:
        return self._pixels.boundary.mapped(self._matrix)

    @cached_property
    def _afresh(self) -> "Mask":
        return self._like(self._pixels, self.transform)

    def _discs(self) -> Floats:
        """Only the ends of rows can be on the hull."""
        solid = self.pixels
        rows = np.flatnonzero(solid.any(1))
        if not len(rows):
            return super()._discs()
        firsts, ends = solid.argmax(1)[rows], solid.shape[1] - solid[:, ::-1].argmax(1)[rows]
        corners = np.stack(
            (np.concatenate((firsts, firsts, ends, ends)), np.concatenate((rows, rows + 1) * 2)), 1
        )
        return np.column_stack(
            (affine.map_array(corners.astype(np.float64), self._matrix), np.zeros(len(corners)))
        )

    def _mapped(self, matrix: Matrix) -> Shape:
        transform = affine.combined(self.transform, matrix)
        return super()._mapped(matrix) if affine.flattens(transform) else self._like(self._pixels, transform)

    def _painted(self, position: XY, angle: float, shape: Shape, solid: bool) -> tuple["Mask", int]:
        """The mask of a body there, with the pixels in a shape set or cleared, and how many changed."""
        geometry, changed = _kernel.painted(
            self._canonical._figure.at(*position, angle), shape._figure, solid
        )
        return self._like(Pixels(self._pixels.layout, geometry), self.transform), changed

    def _key(self) -> tuple[Any, ...]:
        return self.pixels.shape, self.pixels.tobytes(), self.origin, self.transform

    def __repr__(self) -> str:
        return f"<Mask of {self._pixels.layout[1]} x {self._pixels.layout[0]} pixels, bounds {self.bounds}>"


def _unpacked(packed: Mapping[str, Any]) -> Flags:
    if set(packed) != {"rows", "columns", "bits"}:
        raise ValueError(
            f"packed pixels need exactly the keys rows, columns and bits, not {list(packed)!r:.80}"
        )
    rows, columns = packed["rows"], packed["columns"]
    if not all(type(size) is int and 0 <= size < 2**24 for size in (rows, columns)):
        raise ValueError(f"the rows and columns of pixels must be whole numbers, not {(rows, columns)!r:.60}")
    try:
        data = binascii.a2b_base64(packed["bits"], strict_mode=True)
    except (TypeError, ValueError):
        raise ValueError(f"the bits of pixels must be base64 text, not {packed['bits']!r:.60}") from None
    if len(data) != (rows * columns + 7) // 8:
        raise ValueError(f"{len(data)} bytes of bits do not make {rows} rows of {columns} pixels")
    return (
        np.unpackbits(np.frombuffer(data, np.uint8))[: rows * columns].reshape(rows, columns).astype(np.bool_)
    )
