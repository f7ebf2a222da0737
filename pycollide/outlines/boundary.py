"""The edge of a union of convex pieces, for drawing."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pycollide._numbers import Floats
from pycollide.outlines.affine import Matrix, map_array
from pycollide.outlines.convex import Convex, faceted
from pycollide.outlines.fill_rules import FillEffort, filled_areas

# A corner that turns by less than this many radians is only where a seam ended.
_STRAIGHT = 1e-7


class Boundary(NamedTuple):
    areas: list[list[Floats]]  # for each island its outline and then its holes, all closed
    lines: list[Floats]  # the paths and single points that have no area

    def mapped(self, matrix: Matrix) -> "Boundary":
        areas = [[map_array(ring, matrix) for ring in rings] for rings in self.areas]
        return Boundary(areas, [map_array(line, matrix) for line in self.lines])


def boundary_of(pieces: Sequence[Convex]) -> Boundary:
    loops = [np.array(faceted(piece).points) for piece in pieces]
    lines, solids = [loop for loop in loops if len(loop) < 3], [loop for loop in loops if len(loop) > 2]
    if len(solids) < 2:
        return Boundary([[closed(loop)] for loop in solids], lines)
    # All pieces wind the same way, so their union is where the winding number is not zero.
    unlimited: Any = math.inf
    union = filled_areas(solids, "nonzero", FillEffort(unlimited, unlimited))
    return Boundary(
        [[closed(_corners(ring)) for ring in (area.outline, *area.holes)] for area in union], lines
    )


def closed(ring: Floats) -> Floats:
    return np.concatenate([ring, ring[:1]])


def _corners(ring: Floats) -> Floats:
    (x0, y0), (x1, y1) = (ring - np.roll(ring, 1, axis=0)).T, (np.roll(ring, -1, axis=0) - ring).T
    corners: Floats = ring[np.abs(np.arctan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1)) > _STRAIGHT]
    return corners
