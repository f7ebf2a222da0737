"""What masks and tile maps share: checked arrays of cells, and the kernel's copy of them."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycollide import _kernel
from pycollide._numbers import XY
from pycollide.outlines.convex import Convex, packed_pieces

# Cells cross to and from the kernel this many rows at a time, so that a large grid is never copied whole.
BAND = 64

# What a cell holds. Higher codes are tiles with shapes of their own.
EMPTY, FULL, FIRST_SHAPED = range(3)


def grid_array(values: object, name: str) -> NDArray[Any]:
    """`values` as a 2-D array of finite numbers, which may share memory with them."""
    try:
        cells = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must have the same number of columns in every row") from None
    if cells.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a 2-D array of numbers, not {values!r:.60}")
    if cells.shape == (0,):
        cells = cells.reshape(0, 0)
    if cells.ndim != 2:
        raise ValueError(f"{name} must be a 2-D array [row, column], but its shape is {cells.shape}")
    if cells.dtype.kind == "f" and not np.isfinite(cells).all():
        place = np.argwhere(~np.isfinite(cells))[0].tolist()
        raise ValueError(f"{name}{place} must be finite, not {cells[tuple(place)]}")
    return cells


def in_bands(cells: NDArray[Any]) -> list[NDArray[Any]]:
    return [cells[first : first + BAND] for first in range(0, max(len(cells), 1), BAND)]


def grid_geometry(
    layout: Sequence[int], size: XY, bands: Iterable[NDArray[Any]], tiles: Sequence[Sequence[Convex]] = ()
) -> _kernel.Geometry:
    """`layout` is the rows and columns, `bands` hold codes, and `tiles` has the pieces of
    each shaped code.
    """
    pieces = packed_pieces(piece for tile in tiles for piece in tile)
    geometry = _kernel.empty_grid(layout[0], layout[1], *size, pieces, array("i", map(len, tiles)))
    for number, codes in enumerate(bands):
        geometry = with_codes(geometry, number * BAND, 0, codes)
    return geometry


def with_codes(geometry: _kernel.Geometry, row: int, column: int, codes: NDArray[Any]) -> _kernel.Geometry:
    if not codes.size:
        return geometry
    rows, columns = codes.shape
    return _kernel.with_cells(geometry, row, column, rows, columns, np.ascontiguousarray(codes, np.int32))
