"""What a tile or an object looks like: parts of pictures, placed around a point."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pycollide._numbers import XY, Box, Floats
from pycollide.outlines import affine
from pycollide.outlines.affine import Matrix

BLANK = 0  # the look that shows nothing


class Picture(NamedTuple):
    path: str  # as stated; "" for a single pixel of `color`
    color: str = ""  # "#rrggbb": in a file, the colour that stands for transparent


class Cutout(NamedTuple):
    """A rectangle of a picture. It repeats to fill `area`, which `matrix` then places."""

    picture: int
    corner: XY
    size: XY
    area: XY
    matrix: Matrix
    opacity: float = 1.0
    during: XY = (0.0, 1.0)  # the milliseconds of its look's animation in which it shows


class Looks:
    """Owns the numbered pictures and looks of one level."""

    def __init__(self, sizes: Mapping[str, XY]) -> None:
        self.sizes = dict(sizes)
        self.pictures: dict[Picture, int] = {}
        self._numbers: dict[tuple[Cutout, ...], int] = {(): BLANK}
        self._rows: list[list[float]] = [[0]]
        self._boxes: list[Box] = [(math.inf, math.inf, -math.inf, -math.inf)]
        self._box_array = np.array(self._boxes)

    def __len__(self) -> int:
        return len(self._rows)

    def picture(self, path: str, transparent: str = "") -> tuple[int, XY] | None:
        """A file's number and size, or None if it could not be loaded."""
        if path not in self.sizes:
            return None
        return self.pictures.setdefault(Picture(path, transparent), len(self.pictures)), self.sizes[path]

    def plain(self, color: str, size: XY, corner: XY = (0, 0)) -> int:
        """A rectangle of one colour."""
        picture = self.pictures.setdefault(Picture("", color), len(self.pictures))
        return self.number([Cutout(picture, (0, 0), (1, 1), (1, 1), (size[0], 0, 0, size[1], *corner))])

    def number(self, cutouts: Sequence[Cutout]) -> int:
        look = tuple(cutout for cutout in cutouts if min(*cutout.size, *cutout.area) > 0)
        if look not in self._numbers:
            self._numbers[look] = len(self._rows)
            self._boxes.append(affine.box_around(affine.map_box((0, 0, *c.area), c.matrix) for c in look))
            self._rows.append([len(look)])
            for picture, corner, size, area, matrix, opacity, during in look:
                self._rows[-1] += picture, *corner, *size, *area, *matrix, opacity, *during
        return self._numbers[look]

    def box(self, look: int) -> Box:
        return self._boxes[look]

    def packed(self, first: int) -> Floats:
        """The looks from that number on: for each, how many cutouts it has, then their fields."""
        return np.array([value for row in self._rows[first:] for value in row], np.float64)

    def touching(self, stamps: Floats, box: Box) -> Floats:
        """Those of some upright stamps that reach into a box."""
        boxes = self._boxes_of(stamps)
        touched: Floats = stamps[((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2])).all(1)]
        return touched

    def around(self, stamps: Floats) -> Box:
        """A box that holds some upright stamps, and (0, 0)."""
        boxes = self._boxes_of(stamps)
        return *boxes[:, :2].min(0, initial=0).tolist(), *boxes[:, 2:].max(0, initial=0).tolist()

    def _boxes_of(self, stamps: Floats) -> Floats:
        if len(self._box_array) < len(self._boxes):
            self._box_array = np.array(self._boxes)
        boxes: Floats = self._box_array[stamps[:, 0].astype(np.intp)] * stamps[:, 4:]
        return boxes + stamps[:, [1, 2, 1, 2]]


def upright_stamps(looks: Any, points: Any, count: int, scale: float = 1.0) -> Floats:
    """A stamp is a look put somewhere: a row of its number, x, y, angle and scale."""
    stamps = np.zeros((count, 5))
    if count:
        stamps[:, 0], stamps[:, 1:3], stamps[:, 4] = looks, points, scale
    return stamps
