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
LARGEST_PICTURE = 560, 400
_ARROW_HEAD = 9
_LETTER_WIDTH = 0.6 * TEXT_SIZE
_MARGIN = 0.03  # as a share of the picture's longer side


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


class _Arrow(NamedTuple):
    start: Floats
    span: Floats
    most_pixels: float  # it is cut to this length
    color: str


class _Label(NamedTuple):
    foot: Floats  # the point that it stands over
    text: str
    color: str


class Sketch:
    """Marks, in the order in which they are drawn: areas, lines, dots, texts.

    Arrows and labels are measured in pixels, so they become marks only in `at_zoom`.
    """

    def __init__(self) -> None:
        self.areas: list[AreaMark] = []
        self.lines: list[LineMark] = []
        self.dots: list[DotMark] = []
        self.texts: list[TextMark] = []
        self.in_frame: list[Floats] = []  # (n, 2) arrays of the points that a fitted view must show
        self._arrows: list[_Arrow] = []
        self._labels: list[_Label] = []

    def add_boundary(self, boundary: Boundary, color: str, *, framed: bool = True) -> None:
        self.areas += [AreaMark(rings, color) for rings in boundary.areas]
        self.lines += [LineMark(line, color) for line in boundary.lines if np.ptp(line, axis=0).any()]
        self.dots += [DotMark(line[0], color) for line in boundary.lines if not np.ptp(line, axis=0).any()]
        if framed:
            self.in_frame += [rings[0] for rings in boundary.areas] + boundary.lines

    def add_line(self, points: ArrayLike, color: str, width: float = LINE_WIDTH) -> None:
        self.lines.append(LineMark(np.array(points, np.float64), color, width))
        self.in_frame.append(self.lines[-1].points)

    def add_arrow(self, start: ArrayLike, span: ArrayLike, color: str, most_pixels: float = math.inf) -> None:
        if np.any(span):
            self._arrows.append(_Arrow(np.array(start, float), np.array(span, float), most_pixels, color))

    def add_dot(self, point: ArrayLike, color: str) -> None:
        self.dots.append(DotMark(np.array(point, np.float64), color))
        self.in_frame.append(self.dots[-1].point[None])

    def add_text(self, point: Floats, text: str, color: str, along: Floats) -> None:
        degrees = (math.degrees(math.atan2(along[1], along[0])) + 90) % 180 - 90  # never upside down
        self.texts.append(TextMark(point, text, color, degrees))
        self.in_frame.append(point[None])

    def add_label(self, text: str, named: "Sketch") -> None:
        """Over the middle of what another sketch shows, in the colour of its first mark."""
        marks: list[AreaMark | LineMark | DotMark] = [*named.areas, *named.lines, *named.dots]
        if marks:
            left, top, right, _ = named.bounds()
            line = "".join(letter if letter.isprintable() else " " for letter in text)
            self._labels.append(_Label(np.array([(left + right) / 2, top]), line, marks[0].color))

    def bounds(self) -> Box:
        points = np.concatenate(self.in_frame or [np.zeros((1, 2))])
        left, top, right, bottom = np.concatenate([points.min(axis=0), points.max(axis=0)]).tolist()
        return left, top, right, bottom

    def frame(self) -> Box:
        """The view that fits the picture, with a margin. It always has a width and a height."""
        left, top, right, bottom = bounds = self.bounds()
        margin = _MARGIN * max(max(right - left, bottom - top) or 1.0, 1e-12 * max(map(abs, bounds)))
        return left - margin, top - margin, right + margin, bottom + margin

    def at_zoom(self, zoom: float) -> "Sketch":
        """With its arrows and labels as marks, for `zoom` pixels to a world unit."""
        done = Sketch()
        done.areas, done.dots, done.lines = self.areas, self.dots, self.lines.copy()
        done.in_frame = self.in_frame.copy()
        for start, span, most_pixels, color in self._arrows:
            along, length = span / math.hypot(*span), min(math.hypot(*span), most_pixels / zoom)
            tip, head = start + along * length, along * min(0.4 * length, _ARROW_HEAD / zoom)
            across = 0.5 * head[::-1] * (-1, 1)
            done.add_line([start, tip], color)
            done.add_line([tip - head + across, tip, tip - head - across], color)
        lift = (0, 0.9 * TEXT_SIZE / zoom)
        done.texts = self.texts + [
            TextMark(foot - lift, text, color, 0) for foot, text, color in self._labels
        ]
        done.in_frame += [_corners_of(mark, zoom) for mark in done.texts]
        return done

    def fitted(self) -> "tuple[Sketch, float]":
        """The sketch at the zoom that fits it into LARGEST_PICTURE, and that zoom."""
        done = self
        for _ in range(4):  # arrows and texts widen the frame, which changes the zoom that sizes them
            done = self.at_zoom(done._fitting_zoom())
        return done, done._fitting_zoom()

    def _fitting_zoom(self) -> float:
        left, top, right, bottom = self.frame()
        return min(LARGEST_PICTURE[0] / (right - left), LARGEST_PICTURE[1] / (bottom - top))


def _corners_of(mark: TextMark, zoom: float) -> Floats:
    """Roughly, as the viewer chooses the font."""
    half = np.array([_LETTER_WIDTH * len(mark.text), TEXT_SIZE]) / (2 * zoom)
    cosine, sine = abs(math.cos(math.radians(mark.degrees))), abs(math.sin(math.radians(mark.degrees)))
    reach = half * cosine + half[::-1] * sine
    return np.array([mark.point - reach, mark.point + reach])
