"""A tile map's cells: their values, and the geometry that those stand for."""

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pycollide import _kernel
from pycollide._numbers import XY, Box, Floats, Indices
from pycollide.outlines.affine import box_around, translation
from pycollide.outlines.convex import Convex, box_piece, faceted, hull_piece, map_piece
from pycollide.outlines.rectangles import rectangle_pieces
from pycollide.shapes.grids import BAND, EMPTY, FIRST_SHAPED, FULL, grid_geometry, in_bands, with_codes
from pycollide.shapes.stagger import Stagger

Values: TypeAlias = NDArray[np.int64]


class TileGrid:
    """Immutable. A changed copy shares every band of rows that did not change."""

    def __init__(
        self, grid: Values, size: XY, shapes: Mapping[int, Sequence[Convex]], stagger: Stagger | None
    ) -> None:
        grid.flags.writeable = False
        size = stagger.pitch if stagger else size
        self.grid, self.size, self.bands, self.stagger = grid, size, in_bands(grid), stagger
        self.rows, self.columns = grid.shape
        self._shaped = [pieces for pieces in shapes.values() if pieces]
        if stagger:  # to the kernel every tile is shaped, and has a second code for where it is shifted
            self._shaped = [
                [map_piece(piece, translation(*shift)) for piece in pieces]
                for pieces in ([hull_piece(stagger.outline)], *self._shaped)
                for shift in ((0.0, 0.0), stagger.shift)
            ]
        numbers = iter(range(FIRST_SHAPED, FIRST_SHAPED + len(shapes)))
        codes = {0: EMPTY} | {value: next(numbers) if pieces else EMPTY for value, pieces in shapes.items()}
        self._values, self._codes = np.array(sorted(codes.items()), np.int64).T
        # The full cell, then the pieces of each shaped tile.
        self.palette = (box_piece(0.0, 0.0, *size), *(piece for pieces in self._shaped for piece in pieces))
        self._starts = np.cumsum([0, 0, 1, *map(len, self._shaped)])
        self._reach = left, top, right, bottom = box_around(piece.bounds() for piece in self.palette)
        width, height = self.columns * size[0], self.rows * size[1]
        self.bounds: Box = left, top, width + (right - size[0]), height + (bottom - size[1])
        self._is_round = any(piece.radius for piece in self.palette)
        self._geometries: dict[bool, _kernel.Geometry] = {}

    @cached_property
    def grid(self) -> Values:
        grid = np.concatenate(self.bands)
        grid.flags.writeable = False
        return grid

    def geometry(self, is_stretched: bool) -> _kernel.Geometry:
        """A stretched circle is no circle, so a stretched map has polygons for its round tiles."""
        is_faceted = is_stretched and self._is_round
        if is_faceted not in self._geometries:
            tiles = [list(map(faceted, pieces)) for pieces in self._shaped] if is_faceted else self._shaped
            bands = (self._codes_of(band, number * BAND, 0) for number, band in enumerate(self.bands))
            self._geometries[is_faceted] = grid_geometry((self.rows, self.columns), self.size, bands, tiles)
        return self._geometries[is_faceted]

    def with_bands(self, changed: Mapping[int, Values]) -> "TileGrid":
        """A copy with new values for the bands of these numbers."""
        tiles = copy.copy(self)
        tiles.__dict__.pop("grid", None)
        tiles.bands, tiles._geometries = list(self.bands), dict(self._geometries)
        for number, band in changed.items():
            rows, columns = (band != self.bands[number]).nonzero()
            if len(rows):
                tiles.bands[number] = np.array(band)
                top, left = int(rows[0]), int(columns.min())
                window = band[top : rows[-1] + 1, left : columns.max() + 1]
                codes = self._codes_of(window, number * BAND + top, left)
                for key, geometry in tiles._geometries.items():
                    tiles._geometries[key] = with_codes(geometry, number * BAND + top, left, codes)
        return tiles

    def pieces(self) -> list[Convex]:
        """Full cells merged into rectangles, then the shaped tiles."""
        codes = self._codes_of(self.grid, 0, 0)
        entries, offsets = self._entries_of(np.where(codes == FULL, EMPTY, codes), 0, 0)
        return rectangle_pieces(codes == FULL, *self.size) + [
            map_piece(self.palette[entry], (1.0, 0.0, 0.0, 1.0, x, y))
            for entry, (x, y) in zip(entries.tolist(), offsets.tolist(), strict=True)
        ]

    def entries_near(self, box: Box) -> tuple[Indices, Floats]:
        """The palette entry and offset (n, 2) of each piece whose tile may touch the box."""
        window, top, left = self.window_near(box, self._reach)
        return self._entries_of(self._codes_of(window, top, left), top, left)

    def window_near(self, box: Box, reach: Box) -> tuple[Values, int, int]:
        """The cells that touch a box if each covers `reach` from its corner, and the first row and column."""
        limits = self.columns, self.rows
        firsts = np.clip(np.ceil(np.subtract(box[:2], reach[2:]) / self.size), 0, limits)
        ends = np.clip(np.floor(np.subtract(box[2:], reach[:2]) / self.size) + 1, 0, limits)
        (left, top), (right, bottom) = firsts.astype(np.intp).tolist(), ends.astype(np.intp).tolist()
        bands = self.bands[top // BAND : bottom // BAND + 1] or [self.bands[0][:0]]
        window = np.concatenate([band[:, left:right] for band in bands])[top % BAND :][: bottom - top]
        return window, top, left

    def corners_of(self, rows: Indices, columns: Indices) -> Floats:
        """(n, 2): the top-left corner of the box of each of these cells."""
        corners: Floats = np.stack((columns, rows), 1).astype(np.float64) * self.size
        if self.stagger:
            corners[self.stagger.is_shifted(rows, columns)] += self.stagger.shift
        return corners

    def _codes_of(self, values: Values, top: int, left: int) -> Values:
        """For a window whose first cell is at this row and column."""
        if len(self._values) == 1:
            codes = np.where(values, FULL, EMPTY)
        else:
            places = np.minimum(self._values.searchsorted(values), len(self._values) - 1)
            codes = np.where(self._values[places] == values, self._codes[places], FULL)
        if not self.stagger:
            return codes
        rows, columns = np.arange(values.shape[0])[:, None] + top, np.arange(values.shape[1]) + left
        doubled = FIRST_SHAPED + 2 * (codes - FULL) + self.stagger.is_shifted(rows, columns)
        return np.where(codes == EMPTY, EMPTY, doubled)

    def _entries_of(self, codes: Values, top: int, left: int) -> tuple[Indices, Floats]:
        rows, columns = codes.nonzero()
        used = codes[rows, columns].astype(np.intp)
        counts = (self._starts[used + 1] - self._starts[used]).astype(np.intp)
        cells = np.arange(len(used)).repeat(counts)
        entries = np.arange(len(cells)) + (self._starts[used] + counts - counts.cumsum())[cells]
        return entries.astype(np.intp), np.stack((columns + left, rows + top), 1)[cells].astype(
            np.float64
        ) * self.size
