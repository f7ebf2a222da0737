"""The layers whose art lies still: each gives the stamps in a box, in the order of drawing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pycollide._numbers import XY, Box, Floats
from pycollide.formats.levels.looks import Looks, upright_stamps
from pycollide.outlines import affine
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.shapes import TileMap


@dataclass(kw_only=True, eq=False)
class TileArt(ABC):
    looks: Looks
    cells_of: str | None = None  # the source key of the bodies whose cells it shows
    position: XY | None = None  # None: it goes where those bodies go
    transform: Matrix = IDENTITY  # that their shapes were loaded with
    is_scaled: bool = False  # whether a pixel of its pictures may be other than one unit wide
    is_square: bool = True  # whether its tiles meet along their rectangles

    @abstractmethod
    def stamps(self, maps: Sequence[TileMap], is_whole: bool, box: Box, grain: float) -> Floats:
        """`is_whole` is False for cells that have left their layer. No detail below `grain` shows."""


@dataclass(kw_only=True, eq=False)
class FixedArt(TileArt):
    listed: Floats

    def stamps(self, maps: Sequence[TileMap], is_whole: bool, box: Box, grain: float) -> Floats:
        return self.looks.touching(self.listed, box)


@dataclass(kw_only=True, eq=False)
class CellArt(TileArt):
    """A look for each cell, by its value."""

    look_of: Callable[[int], int]
    reach: Box  # holds every look
    order: XY = (1, 1)  # the directions in which x and y run
    is_ordered_by_cell: bool = False  # whether x and y are then the grid's, and not the screen's

    def stamps(self, maps: Sequence[TileMap], is_whole: bool, box: Box, grain: float) -> Floats:
        stamps = np.concatenate([self._stamps_of(each, box, grain) for each in maps])
        stamps = self.looks.touching(stamps, box)
        places = stamps[:, 1:3]
        if self.is_ordered_by_cell:
            places = affine.map_array(places, affine.inverse(self.transform)).round(6)
        ordered: Floats = stamps[np.lexsort((places * self.order).T)]
        return ordered

    def _stamps_of(self, tile_map: TileMap, box: Box, grain: float) -> Floats:
        tiles, back = tile_map._tiles, affine.inverse(self.transform)
        left, top, right, bottom = affine.map_box((0, 0, *tiles.size), self.transform)
        # From far away, one enlarged tile stands for each square of several.
        stride = int(min(max(grain / max(right - left, bottom - top), 1), 2**16))
        a, b, c, d = affine.map_box(self.reach, back)
        reach = a * stride, b * stride, c * stride + tiles.size[0], d * stride + tiles.size[1]
        window, row, column = tiles.window_near(affine.map_box(box, back), reach)
        window = window[-row % stride :: stride, -column % stride :: stride]
        rows, columns = window.nonzero()
        values, which = np.unique(window[rows, columns], return_inverse=True)
        looks = np.array([self.look_of(value) for value in values.tolist()])[which]
        corners = tiles.corners_of(
            rows * stride + row + -row % stride, columns * stride + column + -column % stride
        )
        return upright_stamps(looks, affine.map_array(corners, self.transform), len(rows), stride)
