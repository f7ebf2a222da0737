"""A level as a grid of tiles."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import index
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pycollide import _kernel, _numbers
from pycollide._numbers import XY, Box, Floats, Indices, PointLike
from pycollide._vectors import Vec, new_vec
from pycollide.outlines import affine
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.outlines.boundary import Boundary, boundary_of
from pycollide.outlines.convex import Convex, map_piece
from pycollide.shapes.base import Shape, ShapeLike, checked_nesting, checked_shape, read_shape
from pycollide.shapes.grids import BAND, grid_array, in_bands
from pycollide.shapes.stagger import checked_stagger
from pycollide.shapes.tile_flips import TileFlips, checked_flips, flipped_shapes
from pycollide.shapes.tile_grid import TileGrid, Values

_LIMIT = 2**62


class TileMap(Shape, name="tilemap"):
    """A grid [row, column] of tiles from (0, 0).

    A cell of value 0 is empty. `shapes` maps other values to a shape, placed from the cell's top-left corner,
    or to None for no shape. A value that it leaves out fills the cell.

    With a `stagger`, every other row or column is shifted by half a cell, and a cell is the hexagon that fits
    `tile_size` and has two straight sides of length `side`. With no `side` that is a diamond.

    `flips` is how a level's reader says which values are flipped forms of those in `shapes`.
    """

    _required = ("grid", "tile_size")
    _defaults: ClassVar[Mapping[str, Any]] = {
        "shapes": {},
        "transform": IDENTITY,
        "stagger": None,
        "side": 0.0,
        "flips": (),
    }
    _tiles: TileGrid
    tile_size: XY
    """(width, height)."""
    shapes: Mapping[int, Shape | None]
    transform: Matrix
    stagger: str | None
    side: float
    flips: TileFlips

    def __init__(
        self,
        grid: ArrayLike,
        tile_size: float | PointLike,
        *,
        shapes: Mapping[int, ShapeLike | None] | None = None,
        transform: ArrayLike = IDENTITY,
        stagger: str | None = None,
        side: float = 0,
        flips: Iterable[Any] = (),
    ) -> None:
        values = _whole_numbers(grid_array(grid, "grid"), "grid")
        size = affine.number_or_pair(tile_size, "tile_size")
        if min(size) < 1 / _numbers.LARGEST:
            raise ValueError(f"tile_size must be positive, not {tile_size!r:.60}")
        layout = checked_stagger(stagger, size, side)
        by_value, flips = _checked_shapes(shapes), checked_flips(flips)
        by_value = dict(sorted((by_value | flipped_shapes(flips, by_value, values)).items()))
        nesting = checked_nesting(
            1 + max([shape._nesting for shape in by_value.values() if shape], default=0)
        )
        pieces = {key: shape._canonical._pieces if shape else () for key, shape in by_value.items()}
        self.__dict__.update(tile_size=size, shapes=MappingProxyType(by_value), _nesting=nesting)
        self.__dict__.update(stagger=stagger and str(stagger), side=float(side), flips=flips)
        self._place(TileGrid(values, size, pieces, layout), affine.checked_matrix(transform))

    def _place(self, tiles: TileGrid, transform: Matrix) -> None:
        bounds = _numbers.box(affine.map_box(tiles.bounds, transform), "the tile map's bounds")
        self.__dict__.update(_tiles=tiles, _matrix=transform, transform=transform, bounds=bounds)

    def _like(self, tiles: TileGrid, transform: Matrix) -> "TileMap":
        other = object.__new__(TileMap)
        other.__dict__.update(tile_size=self.tile_size, shapes=self.shapes, _nesting=self._nesting)
        other.__dict__.update(stagger=self.stagger, side=self.side, flips=self.flips)
        other._place(tiles, transform)
        return other

    @property
    def grid(self) -> Values:
        """The cells' values, read-only."""
        return self._tiles.grid.view()

    def cell_center(self, row: int, column: int) -> Vec:
        """The middle of a cell."""
        cell = self._one_cell((row, column))
        if cell is None:
            raise TypeError(f"row and column must be whole numbers, not {(row, column)!r:.60}")
        rows, columns = np.array(cell, np.intp)[:, None]
        ((x, y),) = (self._tiles.corners_of(rows, columns) + np.divide(self.tile_size, 2)).tolist()
        return new_vec(affine.map_points([(x, y)], self.transform)[0])

    def cell_at(self, point: PointLike) -> tuple[int, int] | None:
        """The row and column of the cell that a point is in, empty or not. None outside the grid."""
        ((x, y),) = affine.map_points([_numbers.point(point, "point")], affine.inverse(self.transform))
        tiles = self._tiles
        row, column = y // tiles.size[1], x // tiles.size[0]
        if not (-1 <= row <= tiles.rows + 1 and -1 <= column <= tiles.columns + 1):
            return None
        row, column = tiles.stagger.cell_at(x, y) if tiles.stagger else (int(row), int(column))
        return (row, column) if 0 <= row < tiles.rows and 0 <= column < tiles.columns else None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"grid": self.grid.tolist()}

    @classmethod
    def _decode(cls, arguments: dict[str, Any], nesting: int) -> dict[str, Any]:
        if not isinstance(described := arguments.get("shapes"), Mapping):
            return arguments
        shapes = {}
        for key, shape in described.items():
            # JSON has only text for keys.
            value = int(key) if isinstance(key, str) and key.removeprefix("-").isdecimal() else key
            shapes[value] = None if shape is None else read_shape(shape, nesting + 1)
        return arguments | {"shapes": shapes}

    @cached_property
    def _geometry(self) -> _kernel.Geometry:
        return self._tiles.geometry(is_stretched=not affine.uniform_scale(self.transform))

    @cached_property
    def _pieces(self) -> Sequence[Convex]:
        pieces = self._tiles.pieces()
        return (
            pieces if self.transform == IDENTITY else [map_piece(piece, self.transform) for piece in pieces]
        )

    @cached_property
    def _afresh(self) -> "TileMap":
        return self._like(self._tiles, self.transform)

    def _arguments(self) -> dict[str, Any]:
        return super()._arguments() | ({"shapes": dict(self.shapes)} if self.shapes else {})

    def _key(self) -> tuple[Any, ...]:
        grid = self.grid
        layout = grid.shape if len(grid) else ()
        cells = self.tile_size, self.stagger, self.side
        return layout, grid.tobytes(), cells, tuple(self.shapes.items()), self.transform

    def _mapped(self, matrix: Matrix) -> Shape:
        transform = affine.combined(self.transform, matrix)
        return super()._mapped(matrix) if affine.flattens(transform) else self._like(self._tiles, transform)

    def __repr__(self) -> str:
        return f"<TileMap of {self._tiles.columns} x {self._tiles.rows} cells, bounds {self.bounds}>"

    # For drawing

    @cached_property
    def _boundary(self) -> Boundary:
        return boundary_of(self._tiles.pieces()).mapped(self.transform)

    @cached_property
    def _palette(self) -> tuple[Convex, ...]:
        """The distinct pieces of its tiles, each as it lies in the first cell."""
        pieces = self._tiles.palette
        return (
            pieces
            if self.transform == IDENTITY
            else tuple(map_piece(piece, self.transform) for piece in pieces)
        )

    def _entries_near(self, box: Box) -> tuple[Indices, Floats]:
        """The palette entry and offset (n, 2) of each piece whose tile may touch the box."""
        entries, offsets = self._tiles.entries_near(affine.map_box(box, affine.inverse(self.transform)))
        return entries, affine.map_array(offsets, (*self.transform[:4], 0.0, 0.0))

    # For a body's `tiles` and `cells`

    def _read(self, key: Any) -> Any:
        """grid[key], as a plain int or a read-only array."""
        if cell := self._one_cell(key):
            return int(self._tiles.bands[cell[0] // BAND][cell[0] % BAND, cell[1]])
        values = self.grid[key]
        if not values.ndim:
            return int(values)
        values.flags.writeable = False
        return values

    def _with_cells(self, key: Any, values: ArrayLike) -> "TileMap":
        """The map after grid[key] = values."""
        checked = _whole_numbers(np.asarray(values), "tile values")
        if flipped_shapes(self.flips, self.shapes, checked):  # a new kind of tile, so all is built again
            grid = np.array(self.grid)
            grid[key] = checked
            arguments: dict[str, Any] = self._arguments() | {"grid": grid}
            return TileMap(**arguments)
        if cell := self._one_cell(key):
            bands = {cell[0] // BAND: self._tiles.bands[cell[0] // BAND].copy()}
            bands[cell[0] // BAND][cell[0] % BAND, cell[1]] = checked
        else:
            grid = np.concatenate(self._tiles.bands)
            grid[key] = checked
            bands = dict(enumerate(in_bands(grid)))
        changed = self._like(self._tiles.with_bands(bands), self.transform)
        changed.__dict__["_palette"] = self._palette  # a canvas knows its pieces by identity
        return changed

    def _one_cell(self, key: Any) -> tuple[int, int] | None:
        if type(key) is not tuple or len(key) != 2:
            return None
        if not all(type(part) is int or isinstance(part, np.integer) for part in key):
            return None
        row, column, rows, columns = int(key[0]), int(key[1]), self._tiles.rows, self._tiles.columns
        if not (-rows <= row < rows and -columns <= column < columns):
            raise IndexError(f"cell [{row}, {column}] is outside a grid of {rows} rows and {columns} columns")
        return row % rows, column % columns

    @staticmethod
    def _cells_of(tiles: _kernel.Figure, other: _kernel.Figure, margin: float = 0.0) -> Indices:
        """(n, 2): the row and column of each cell whose tile is within `margin` of a figure, row by row."""
        return (
            np.frombuffer(_kernel.cells_touching(tiles, other, margin), np.int32)
            .reshape(-1, 2)
            .astype(np.intp)
        )


def _whole_numbers(array: np.ndarray, name: str) -> Values:
    """A copy as int64."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be whole numbers, not {array.tolist()!r:.60}")
    if array.dtype.kind == "f" or array.dtype == np.uint64:
        fine = (np.floor(array) == array) & (np.abs(array.astype(np.float64)) <= _LIMIT)
        if not fine.all():
            place = np.argwhere(~fine)[0].tolist()
            raise ValueError(
                f"{name}{place or ''} must be a whole number within ±2**62, not {array[tuple(place)]}"
            )
    return np.array(array, np.int64, order="C")


def _checked_shapes(shapes: Any) -> dict[int, Shape | None]:
    if not isinstance(shapes, Mapping | None):
        raise TypeError(f"shapes must be a dict from cell values to shapes, not {shapes!r:.60}")
    checked = {}
    for key, shape in (shapes or {}).items():
        try:
            value = index(key)
        except TypeError:
            raise TypeError(f"the keys of shapes must be whole numbers, not {key!r:.60}") from None
        if abs(value) > _LIMIT:
            raise ValueError(f"the keys of shapes must be within ±2**62, not {key!r:.60}")
        if value == 0 and shape is not None:
            raise ValueError("shapes cannot give the value 0 a shape: a cell of 0 is always empty")
        checked[value] = None if shape is None else checked_shape(shape, f"shapes[{value}]")
    return dict(sorted(checked.items()))
