"""One shape element as a shape in the root's user units."""

import math
from collections.abc import Sequence

import numpy as np

from pycollide._numbers import XY
from pycollide.formats import limits
from pycollide.formats.fill import fill, line_shape, shape_of_areas, united
from pycollide.formats.reading import Reading
from pycollide.formats.svg import values
from pycollide.formats.svg.paths import Curves, Polyline, read_path
from pycollide.formats.xml_tree import Element
from pycollide.outlines.affine import Matrix, map_points, map_vector
from pycollide.outlines.fill_rules import signed_area
from pycollide.shapes import Circle, Polygon, Rect, Shape

SHAPE_TAGS = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")

_AREA_ERROR = 9e-4  # as a share of the filled area; a little under the promised 0.1%
# How far a chord may stray from its curve, as a share of the shape's size.
_COARSEST, _FINEST = 2e-4, 1e-8


class Lengths:
    """An element's length attributes, with percentages taken of its viewport."""

    def __init__(self, element: Element, viewport: XY) -> None:
        self._attributes, self._viewport = element.attributes, viewport

    def given(self, name: str) -> bool:
        return self._attributes.get(name, "").strip() not in ("", "auto")

    def get(self, name: str, default: float = 0.0) -> float:
        if not self.given(name):
            return default
        if name == "r":
            whole = math.hypot(*self._viewport) / math.sqrt(2)
        else:
            whole = self._viewport["y" in name or name == "height"]
        value = values.length(self._attributes[name], whole, name)
        if value < 0 and name in ("width", "height", "r", "rx", "ry"):
            raise ValueError(f"{name} must not be negative, but is {value:g}")
        return value

    def radii(self) -> XY:
        """rx and ry, where one that is left out takes the other's value."""
        return self.get("rx", self.get("ry")), self.get("ry", self.get("rx"))


def element_shape(
    element: Element,
    matrix: Matrix,
    viewport: XY,
    fill_rule: str | None,
    reading: Reading,
    is_exact: bool = True,
) -> Shape | None:
    """The shape, or None if the element draws nothing. `fill_rule` is None for an unfilled element.

    Unless `is_exact`, circles and rounded corners are flattened like other curves.
    """
    lengths = Lengths(element, viewport)
    if element.tag == "rect":
        x, y, width, height = (lengths.get(name) for name in ("x", "y", "width", "height"))
        rx, ry = lengths.radii()
        rx, ry = (min(rx, width / 2), min(ry, height / 2)) if rx and ry else (0.0, 0.0)
        if not width or not height:
            return None
        if fill_rule and is_exact and (exact := _exact_rect(x, y, width, height, rx, ry, matrix)):
            return exact
        path = _rect_path(x, y, width, height, rx, ry)
    elif element.tag in ("circle", "ellipse"):
        x, y = lengths.get("cx"), lengths.get("cy")
        rx, ry = (lengths.get("r"),) * 2 if element.tag == "circle" else lengths.radii()
        if not rx or not ry:
            return None
        if fill_rule and is_exact and rx == ry and (scale := _scale_of_circles(matrix)):
            return Circle(*map_points([(x, y)], matrix)[0], rx * scale)
        arc = f"A{rx} {ry} 0 0 1"
        path = f"M{x + rx} {y} {arc} {x} {y + ry} {arc} {x - rx} {y} {arc} {x} {y - ry} {arc} {x + rx} {y}Z"
    elif element.tag == "line":
        path = "M" + " ".join(str(lengths.get(name)) for name in ("x1", "y1", "x2", "y2"))
    elif element.tag == "path":
        path = element.attributes.get("d", "").strip().removeprefix("none")
    else:
        coordinates = values.numbers(element.attributes.get("points", ""), "points")
        if len(coordinates) % 2:
            raise ValueError(f"points must be pairs, but there are {len(coordinates)} numbers")
        if not coordinates:
            return None
        path = "M" + " ".join(map(str, coordinates)) + ("Z" if element.tag == "polygon" else "")
    return _path_shape(Curves(read_path(path), matrix), fill_rule, element.place, reading)


def _exact_rect(
    x: float, y: float, width: float, height: float, rx: float, ry: float, matrix: Matrix
) -> Shape | None:
    """A filled rectangle that needs no flattening."""
    if not rx and matrix[1] == matrix[2] == 0:
        return Rect(*map_points([(x, y)], matrix)[0], *map_vector((width, height), matrix))
    if rx and rx == ry and 2 * rx < min(width, height) and (scale := _scale_of_circles(matrix)):
        left, top, right, bottom = x + rx, y + rx, x + width - rx, y + height - rx
        core = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return Polygon(map_points(core, matrix), radius=rx * scale)
    return None


def _scale_of_circles(matrix: Matrix) -> float | None:
    """None if circles do not stay circles. It allows for the rounded digits in a file."""
    a, b, c, d, _, _ = matrix
    scale, skew = math.hypot(a, b), min(math.hypot(c + b, d - a), math.hypot(c - b, d + a))
    return scale if skew <= 1e-9 * scale else None


def _rect_path(x: float, y: float, width: float, height: float, rx: float, ry: float) -> str:
    right, bottom, arc = x + width, y + height, f"A{rx} {ry} 0 0 1"
    return (
        f"M{x + rx} {y} H{right - rx} {arc} {right} {y + ry} V{bottom - ry} {arc} {right - rx} {bottom} "
        f"H{x + rx} {arc} {x} {bottom - ry} V{y + ry} {arc} {x + rx} {y}Z"
    )


def _path_shape(curves: Curves, fill_rule: str | None, place: str, reading: Reading) -> Shape | None:
    sketch = curves.sketch()
    size = float(np.ptp(np.concatenate([line.points for line in sketch]), axis=0).max()) if sketch else 0
    if not size:
        return None

    def tolerance_for(area: float, tolerance: float, finest: float) -> float:
        error = curves.area_error(tolerance)
        if error > _AREA_ERROR * area:
            tolerance *= 0.7 * _AREA_ERROR * area / error  # with room to spare, to save a round
        return max(tolerance, finest * size)

    def flatten(tolerance: float) -> list[Polyline]:
        reading.spend(limits.POINTS, curves.point_count(tolerance), place)
        return curves.flatten(tolerance)

    # The sketch's area is only a guess, since outlines may overlap or cancel: the fill has the last word.
    guess = abs(sum(signed_area(line.points) for line in sketch))
    tolerance = tolerance_for(guess, _COARSEST * size, _COARSEST / 10)
    lines = flatten(tolerance)
    while fill_rule and (areas := fill([line.points for line in lines], fill_rule, place, reading)):
        finer = tolerance_for(sum(filled.area for filled in areas), tolerance, _FINEST)
        if finer >= tolerance:
            return shape_of_areas(areas)
        tolerance, lines = finer, flatten(finer)
    return _chains(lines)


def _chains(lines: Sequence[Polyline]) -> Shape:
    return united([line_shape([(x, y) for x, y in line.points.tolist()], line.closed) for line in lines])
