"""Grids of hexagons or diamonds, in which every other row or column is shifted by half a cell."""

from typing import Any, NamedTuple

import numpy as np

from pycollide._numbers import XY, non_negative

STAGGERS = ("odd-rows", "even-rows", "odd-columns", "even-columns")


class Stagger(NamedTuple):
    """It lays a staggered grid over a plain one with the same rows and columns, `pitch` apart."""

    by_rows: bool
    parity: int  # of the rows or columns that are shifted
    pitch: XY
    shift: XY
    outline: tuple[XY, ...]  # of a cell, from the top-left corner of its box

    def is_shifted(self, rows: Any, columns: Any) -> Any:
        return np.bitwise_and(rows if self.by_rows else columns, 1) == self.parity

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Row and column, in a grid without end."""
        step = 1 if self.by_rows else -1
        (u, v), (width, pitch), (_, tip) = (x, y)[::step], self.pitch[::step], self.outline[1][::step]
        line = int(v // pitch)
        place = u / width - (0.5 if line % 2 == self.parity else 0.0)
        if v - line * pitch < tip * abs(2 * (place % 1) - 1):  # beside the cell's tip, in the line before
            line -= 1
            place = u / width - (0.5 if line % 2 == self.parity else 0.0)
        return (line, int(place // 1)) if self.by_rows else (int(place // 1), line)


def checked_stagger(name: Any, size: XY, side: Any) -> Stagger | None:
    side = non_negative(side, "side")
    if name is None:
        if side:
            raise ValueError("side is for a tile map with a stagger")
        return None
    if not isinstance(name, str) or name not in STAGGERS:
        raise ValueError(f"stagger must be None or one of {', '.join(map(repr, STAGGERS))}, not {name!r:.60}")
    by_rows = name.endswith("rows")
    step = 1 if by_rows else -1  # columns are rows with x and y swapped
    across, along = size[::step]
    if side > along:
        raise ValueError(f"side must be at most the tiles' {'height' if by_rows else 'width'}, not {side}")
    low, high, half = (along - side) / 2, (along + side) / 2, across / 2
    corners = (half, 0.0), (across, low), (across, high), (half, along), (0.0, high), (0.0, low)
    pitch, shift, *outline = [
        (x, y) if by_rows else (y, x) for x, y in ((across, high), (half, 0.0), *corners)
    ]
    return Stagger(by_rows, int(name.startswith("odd")), pitch, shift, tuple(outline))
