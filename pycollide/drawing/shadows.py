"""The picture of a separating-axis test: each axis beside the two parts, with their shadows on it."""

import numpy as np

from pycollide._numbers import Floats
from pycollide.drawing.marks import BLUE, GREEN, GREY, ORANGE, RED, Sketch
from pycollide.narrow import Axis, Explanation

# More axes than this would hide one another, so those that overlap most are left out.
_MOST_AXES = 6


def sketch_explanation(sketch: Sketch, explanation: Explanation) -> None:
    parts = explanation.part_a, explanation.part_b
    for part, color in zip(parts, (BLUE, ORANGE), strict=True):
        sketch.add_boundary(part._boundary, color)
    outlines = [np.concatenate(part.outlines()) for part in parts]
    points = np.concatenate(outlines)
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(np.hypot(*(points - center).T).max()) or 1.0
    sides: list[Floats] = []
    for axis in _distinct(explanation.axes)[:_MOST_AXES]:
        # Of the two sides of the parts, each axis takes the one that is further from the earlier axes.
        side = np.array([-axis.direction[1], axis.direction[0]])
        sides.append(min(side, -side, key=lambda way: max([way @ taken for taken in sides], default=-way[1])))
        _sketch_axis(sketch, axis, center, sides[-1] * radius, outlines if len(sides) == 1 else [])


def _distinct(axes: tuple[Axis, ...]) -> list[Axis]:
    """One for each direction, least overlap first."""
    kept: list[Axis] = []
    for axis in sorted(axes, key=lambda axis: axis.overlap):
        if all(abs(np.dot(axis.direction, other.direction)) < 1 - 1e-12 for other in kept):
            kept.append(axis)
    return kept


def _sketch_axis(sketch: Sketch, axis: Axis, center: Floats, outward: Floats, outlines: list[Floats]) -> None:
    """Only the axis that decides is given the parts' `outlines`, to draw the rays that cast its shadows."""
    direction, radius = np.array(axis.direction), float(np.hypot(*outward))
    middle = center @ direction

    def at(place: float, distance: float) -> Floats:
        return np.asarray(center + direction * (place - middle) + outward * distance)

    sketch.add_line([at(middle - radius, 1.6), at(middle + radius, 1.6)], GREY, 1)
    shadows = (axis.projection_a, BLUE, 1.55), (axis.projection_b, ORANGE, 1.65)
    for (low, high), color, distance in shadows:
        sketch.add_line([at(low, distance), at(high, distance)], color, 4)
    for outline, (ends, color, distance) in zip(outlines, shadows, strict=False):
        along = outline @ direction
        for corner, end in zip((along.argmin(), along.argmax()), ends, strict=True):
            sketch.add_line([outline[corner], at(end, distance)], color, 0.6)
    is_gap = axis.overlap < 0
    text = f"{'gap' if is_gap else 'overlap'} {abs(axis.overlap):.3g}"
    sketch.add_text(at(middle, 1.85), text, GREEN if is_gap else RED if outlines else GREY, direction)
