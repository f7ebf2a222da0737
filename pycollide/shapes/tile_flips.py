"""How a tile map's flipped values get their shapes, each when it is first used.

Listing every flip of every tile would make a map up to sixteen times as slow to load and as large to save.
"""

from collections.abc import Mapping
from operator import index
from typing import Any, TypeAlias

import numpy as np

from pycollide.outlines.affine import Matrix, checked_matrix
from pycollide.shapes.base import Shape
from pycollide.shapes.tile_grid import Values

# Groups of plain values, each with its flips: what one adds to a value, and how it maps the shape.
TileFlips: TypeAlias = tuple[tuple[tuple[int, ...], tuple[tuple[int, Matrix], ...]], ...]


def checked_flips(flips: Any) -> TileFlips:
    try:
        return tuple(
            (
                tuple(map(index, values)),
                tuple((index(added), checked_matrix(matrix)) for added, matrix in maps),
            )
            for values, maps in flips
        )
    except (TypeError, ValueError):
        raise ValueError(f"flips must list (values, [(added, matrix), ...]), not {flips!r:.60}") from None


def flipped_shapes(
    flips: TileFlips, shapes: Mapping[int, Shape | None], cells: Values
) -> dict[int, Shape | None]:
    """The shapes that `shapes` lacks for these cells."""
    if not flips or not cells.size:
        return {}
    least = min((min(values) + added for values, maps in flips if values for added, _ in maps), default=0)
    lacking = set(np.unique(cells[cells >= least], return_counts=True)[0].tolist()) - shapes.keys() - {0}
    found: dict[int, Shape | None] = {}
    for values, maps in flips if lacking else ():
        for added, matrix in maps:
            for plain in {value - added for value in lacking}.intersection(values).intersection(shapes):
                found[plain + added] = (shape := shapes[plain]) and shape._mapped(matrix)
    return found
