"""Where Tiled draws the cells and objects of a map, in each of its orientations."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from pycollide._errors import broken
from pycollide._numbers import XY, Box
from pycollide.formats.records import Record
from pycollide.outlines import affine
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.shapes import Shape, TileMap
from pycollide.shapes.tile_flips import TileFlips

_ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")


def isometric(width: int, height: int, origin: XY) -> Matrix:
    """To pixels from an object's coordinates, in which a cell is `height` long both ways."""
    return width / (2 * height), 0.5, -width / (2 * height), 0.5, *origin


class Projection:
    def __init__(self, level: Record) -> None:
        self.orientation = level.choice("orientation", _ORIENTATIONS)
        width, height = self.tile_size = level.whole("tilewidth", least=1), level.whole("tileheight", least=1)
        self.objects = IDENTITY  # from an object's coordinates to pixels
        self.transform = IDENTITY  # of a layer's TileMap
        self.tile_corner: XY = 0, height  # where a tile's bottom left is, from its cell's own point
        self._cell = self._pitch = self.tile_size
        self._origin: XY = 0, 0
        self._staggered = ""
        if self.orientation == "isometric":
            self._origin = level.whole("height", 0) * width // 2, 0
            self.objects = isometric(width, height, self._origin)
            self.transform = width / 2, height / 2, -width / 2, height / 2, 0.0, 0.0
            self.tile_corner, self._cell, self._pitch = (-width / 2, height), (1, 1), (1, 1)
        elif self.orientation == "oblique":  # the grid and the objects are sheared, and the tiles are not
            across, down = level.number("skewx", 0), level.number("skewy", 0)
            self.objects = self.transform = 1.0, down / width, across / height, 1.0, 0.0, 0.0
            self.tile_corner = across, height
            if affine.flattens(self.transform):
                raise broken(level.place, "'skewx' and 'skewy' flatten the map to a line")
        elif self.orientation != "orthogonal":
            self._read_stagger(level)

    def _read_stagger(self, level: Record) -> None:
        by_rows = level.choice("staggeraxis", ("y", "x")) == "y"
        self._staggered = "rows" if by_rows else "columns"
        self._parity = level.choice("staggerindex", ("odd", "even")) == "odd"
        self._side = level.whole("hexsidelength", 0) if self.orientation == "hexagonal" else 0
        # Tiled keeps a cell's corners on whole pixels, so an odd size loses one.
        step = 1 if by_rows else -1
        across, along = self.tile_size[::step]
        half, tip = across // 2, (along - self._side) // 2
        if tip < 0:
            raise broken(level.place, f"'hexsidelength' is {self._side}, but a tile is only {along} long")
        if not (half and tip + self._side):
            raise broken(level.place, "the tiles of a staggered map must be at least 2 pixels a side")
        cell, pitch = (2 * half, 2 * tip + self._side), (2 * half, tip + self._side)
        self._cell, self._pitch = (cell, pitch) if by_rows else ((cell[1], cell[0]), (pitch[1], pitch[0]))
        self.tile_corner = 0, self._cell[1]

    def position(self, column: float, row: float) -> XY:
        """Of a layer that starts at this cell."""
        x, y = affine.map_vector((column * self._pitch[0], row * self._pitch[1]), self.transform)
        return self._origin[0] + x, self._origin[1] + y

    def in_cell(self, shape: Shape) -> Shape:
        """A shape in pixels from a cell's own point, as the layer's TileMap takes it."""
        return shape if self.transform == IDENTITY else shape._mapped(affine.inverse(self.transform))

    def tile_map(
        self, grid: NDArray[Any], first: XY, shapes: Mapping[int, Shape | None], flips: TileFlips
    ) -> TileMap:
        """`first` is the column and row at which the grid starts."""
        if not self._staggered:
            return TileMap(grid, self._cell, shapes=shapes, transform=self.transform, flips=flips)
        is_odd = (first[self._staggered == "rows"] + self._parity) % 2
        stagger = f"{'odd' if is_odd else 'even'}-{self._staggered}"
        return TileMap(grid, self._cell, shapes=shapes, stagger=stagger, side=self._side, flips=flips)

    def bounds(self, left: int, top: int, right: int, bottom: int) -> Box:
        """Of the cells in these columns and rows, the right and bottom ones left out."""
        corners = [self.position(x, y) for x in (left, right) for y in (top, bottom)]
        xmin, ymin, xmax, ymax = affine.box_around((x, y, x, y) for x, y in corners)
        (width, height), (across, down) = self._cell, self._pitch
        if self._staggered == "rows":
            xmax, ymax = xmax + width / 2, ymax + height - down
        elif self._staggered:
            xmax, ymax = xmax + width - across, ymax + height / 2
        return xmin, ymin, xmax, ymax
