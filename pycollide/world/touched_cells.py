"""Which cells of a tile map a contact was with."""

import numpy as np

from pycollide import _kernel
from pycollide._kernel import Selection
from pycollide._numbers import Indices
from pycollide.shapes import TileMap

# A step stops bodies a hair apart, so cells count that are up to this many times as far as the nearest.
_NEARLY = 1.5


def cells_of_contact(contacts: Selection, index: int) -> Indices:
    """(n, 2) row and column: of `a` if both are tile maps, and none if neither is."""
    transforms = contacts.transform(index, False), contacts.transform(index, True)
    a, b = [
        settings.shape._canonical._figure.at(*position, angle) for settings, position, angle in transforms
    ]
    for (settings, _, _), tiles, other in zip(transforms, (a, b), (b, a), strict=True):
        if isinstance(settings.shape, TileMap) and (gap := _kernel.figures_distance(a, b)):
            return TileMap._cells_of(tiles, other, _NEARLY * gap[0])
    return np.zeros((0, 2), np.intp)
