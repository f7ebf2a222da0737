"""Grids of cells, as the rectangles that they make up."""

import numpy as np

from pycollide._numbers import Flags, Indices
from pycollide.outlines.convex import Convex, box_piece


def rectangle_pieces(solid: Flags, width: float = 1.0, height: float = 1.0) -> list[Convex]:
    """Rectangles that hold each set cell once: equal runs in adjoining rows are merged."""
    rows, starts, ends = _runs(solid)
    order = np.lexsort((rows, ends, starts))
    rows, starts, ends = rows[order], starts[order], ends[order]
    opens = np.ones(len(rows), np.bool_)
    opens[1:] = (starts[1:] != starts[:-1]) | (ends[1:] != ends[:-1]) | (rows[1:] != rows[:-1] + 1)
    boxes = np.stack((starts[opens], rows[opens], ends[opens], rows[np.roll(opens, -1)] + 1), axis=1)
    return [box_piece(*box) for box in (boxes * (width, height, width, height)).tolist()]


def _runs(solid: Flags) -> tuple[Indices, Indices, Indices]:
    """The row, first column and end column of each stretch of set cells, row by row."""
    padded = np.zeros((solid.shape[0], solid.shape[1] + 2), np.bool_)
    padded[:, 1:-1] = solid
    rows, columns = (padded[:, 1:] != padded[:, :-1]).nonzero()
    return rows[::2], columns[::2], columns[1::2]
