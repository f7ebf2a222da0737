"""The description of a picture that every way of drawing reads.

Places are in world units. Widths and sizes are in pixels, at any zoom.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pycollide._numbers import Box, Floats
from pycollide.outlines.boundary import Boundary

# Middle tones, which show on both a light and a dark ground.
BLUE, ORANGE, GREEN, PURPLE, GREY, RED = "#3b82f6", "#ea8a0c", "#16a374", "#a855f7", "#7c8696", "#ef3b4e"

FILL_OPACITY = 0.25
LINE_WIDTH = 1.5
DOT_RADIUS = 3.5
TEXT_SIZE = 13


class AreaMark(NamedTuple):
    """A tinted area with a line round it: a closed outline, then its holes."""

    rings: list[Floats]
    color: str


class LineMark(NamedTuple):
    points: Floats
    color: str
    width: float = LINE_WIDTH


class DotMark(NamedTuple):
    point: Floats
    color: str


class TextMark(NamedTuple):
    point: Floats  # its middle
    text: str
    color: str
    degrees: float  # clockwise


class Sketch:
    """Marks, in the order in which they are drawn: areas, lines, dots, texts."""

    def __init__(self) -> None:
        self.areas: list[AreaMark] = []
        self.lines: list[LineMark] = []
        self.dots: list[DotMark] = []
        self.texts: list[TextMark] = []
        self.in_frame: list[Floats] = []  # (n, 2) arrays of the points that a fitted view must show

    def add_boundary(self, boundary: Boundary, color: str, *, framed: bool = True) -> None:
        self.areas += [AreaMark(rings, color) for rings in boundary.areas]
        self.lines += [LineMark(line, color) for line in boundary.lines if np.ptp(line, axis=0).any()]
        self.dots += [DotMark(line[0], color) for line in boundary.lines if not np.ptp(line, axis=0).any()]
        if framed:
            self.in_frame += [rings[0] for rings in boundary.areas] + boundary.lines

    def add_line(self, points: ArrayLike, color: str, width: float = LINE_WIDTH) -> None:
        self.lines.append(LineMark(np.array(points, np.float64), color, width))
        self.in_frame.append(self.lines[-1].points)

    def add_arrow(self, start: ArrayLike, span: ArrayLike, color: str) -> None:
        along = np.array(span, np.float64)
        if along.any():
            tip, across = np.add(start, along), along[::-1] * (-1, 1)
            barb = tip - 0.25 * along
            self.add_line([tip - along, tip], color)
            self.add_line([barb + 0.12 * across, tip, barb - 0.12 * across], color)

    def add_dot(self, point: ArrayLike, color: str) -> None:
        self.dots.append(DotMark(np.array(point, np.float64), color))
        self.in_frame.append(self.dots[-1].point[None])

    def add_text(self, point: Floats, text: str, color: str, along: Floats) -> None:
        degrees = (math.degrees(math.atan2(along[1], along[0])) + 90) % 180 - 90  # never upside down
        self.texts.append(TextMark(point, text, color, degrees))
        self.in_frame.append(point[None])

    def frame(self) -> Box:
        """The view that fits the picture, with a margin. It always has a width and a height."""
        points = np.concatenate(self.in_frame or [np.zeros((1, 2))])
        low, high = points.min(axis=0), points.max(axis=0)
        size = max((high - low).max() or 1.0, 1e-12 * np.abs(points).max())
        margin = 0.05 * size
        left, top, right, bottom = np.concatenate([low - margin, high + margin]).tolist()
        return left, top, right, bottom
