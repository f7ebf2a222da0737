"""SVG's small languages: lists of numbers, lengths, transforms and view boxes. Faults raise ValueError."""

import math
import re

from pycollide._numbers import XY, number
from pycollide.formats.records import NUMBER
from pycollide.outlines.affine import IDENTITY, Matrix, about, combined, translation

_NUMBER = re.compile(NUMBER)
_NUMBERS = re.compile(rf"(?:[\s,]*+{NUMBER})*+[\s,]*+")
_QUANTITY = re.compile(rf"[\s,]*+({NUMBER})([a-zA-Z]*+%?+)[\s,]*+")
_TRANSFORM = re.compile(r"[\s,]*+([a-zA-Z]++)\s*+\(([^()]*+)\)[\s,]*+")
_ALIGNMENT = re.compile(r"\s*(?:defer\s+)?(?:none|x(Min|Mid|Max)Y(Min|Mid|Max))(?:\s+(meet|slice))?\s*")

# Font-relative units assume the default font size of 16.
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6, "pt": 96 / 72}
_PIXELS |= {"pc": 16, "em": 16, "rem": 16, "ex": 8}
_RADIANS = {"": math.pi / 180, "deg": math.pi / 180, "grad": math.pi / 200, "rad": 1, "turn": math.tau}
_SHARES = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}


def numbers(text: str, name: str) -> list[float]:
    if not _NUMBERS.fullmatch(text):
        valid = _NUMBERS.match(text)
        raise ValueError(f"{name} must be numbers, but has {text[valid.end() if valid else 0 :]!r:.20}")
    return [number(float(digits), name) for digits in _NUMBER.findall(text)]


def count_numbers(text: str, most: int) -> int:
    return _NUMBER.subn("", text, most)[1]


def length(text: str, whole: float, name: str) -> float:
    """A length in user units; a percentage is of `whole`."""
    found = _QUANTITY.fullmatch(text)
    unit = found[2].lower() if found else "?"
    if not found or (unit != "%" and unit not in _PIXELS):
        raise ValueError(f"{name} must be a length such as 12.5, 3mm or 50%, not {text!r:.40}")
    value = float(found[1])
    return number(value * whole / 100 if unit == "%" else value * _PIXELS[unit], name)


def opacity(text: str) -> float:
    """From 0 to 1. CSS ignores a value that it cannot read."""
    found = _QUANTITY.fullmatch(text)
    return min(max(float(found[1]) / (100 if found[2] == "%" else 1), 0.0), 1.0) if found else 1.0


def transform(text: str, viewport: XY) -> Matrix:
    """A transform attribute, or the CSS property with its units."""
    matrix = IDENTITY
    text = text.strip()
    position = len(text) if text == "none" else 0
    while position < len(text):
        step = _TRANSFORM.match(text, position)
        arguments = _quantities(step[2]) if step else None
        part = _transform_step(step[1].lower(), arguments, viewport) if step and arguments else None
        if step is None or part is None:
            raise ValueError(f"the transform cannot be read at {text[position:]!r:.40}")
        matrix = combined(part, matrix)
        position = step.end()
    return matrix


def _quantities(text: str) -> list[tuple[float, str]] | None:
    quantities, position = [], 0
    while position < len(text):
        found = _QUANTITY.match(text, position)
        if not found:
            return None
        quantities.append((number(float(found[1]), "a transform's number"), found[2].lower()))
        position = found.end()
    return quantities


def _transform_step(name: str, arguments: list[tuple[float, str]], viewport: XY) -> Matrix | None:
    def distance(index: int, axis: int) -> float:
        value, unit = arguments[index]
        return length(f"{value!r}{unit}", viewport[axis], name)

    values = [value / 100 if unit == "%" else value for value, unit in arguments]
    angle = values[0] * _RADIANS[arguments[0][1]] if arguments[0][1] in _RADIANS else None
    match name, len(values):
        case "matrix", 6:
            a, b, c, d, e, f = values
            return a, b, c, d, e, f
        case "translate", 2:
            return translation(distance(0, 0), distance(1, 1))
        case "translate" | "translatex", 1:
            return translation(distance(0, 0), 0.0)
        case "translatey", 1:
            return translation(0.0, distance(0, 1))
        case "scale", 1 | 2:
            return values[0], 0.0, 0.0, values[-1], 0.0, 0.0
        case "scalex", 1:
            return values[0], 0.0, 0.0, 1.0, 0.0, 0.0
        case "scaley", 1:
            return 1.0, 0.0, 0.0, values[0], 0.0, 0.0
        case "rotate", 1 | 3 if angle is not None:
            # Rounded so that a quarter turn is exact.
            cos, sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
            x, y = values[1:] or (0.0, 0.0)
            return about((x, y), (cos, sin, -sin, cos, 0.0, 0.0))
        case "skewx", 1 if angle is not None:
            return 1.0, 0.0, math.tan(angle), 1.0, 0.0, 0.0
        case "skewy", 1 if angle is not None:
            return 1.0, math.tan(angle), 0.0, 1.0, 0.0, 0.0
    return None


def transform_origin(text: str, size: XY) -> XY:
    words = text.lower().split()[:2]
    words += ["center"] * (2 - len(words))
    if words[0] in ("top", "bottom") or words[1] in ("left", "right"):
        words.reverse()
    x, y = (length(_SIDES.get(words[axis], words[axis]), size[axis], "transform-origin") for axis in (0, 1))
    return x, y


def view_box(text: str) -> list[float]:
    box = numbers(text, "viewBox")
    if len(box) != 4 or min(box[2:]) < 0:
        raise ValueError(f"viewBox must be x, y, width and height, not {text!r:.40}")
    return box


def fit_view_box(box: list[float], size: XY, preserve_aspect_ratio: str) -> Matrix:
    """From a view box to a viewport of `size` at (0, 0)."""
    found = _ALIGNMENT.fullmatch(preserve_aspect_ratio) if len(preserve_aspect_ratio) < 100 else None
    if not found:
        raise ValueError(f"preserveAspectRatio cannot be {preserve_aspect_ratio!r:.40}")
    x, y, width, height = box
    x_scale, y_scale = size[0] / width, size[1] / height
    if found[1]:
        x_scale = y_scale = max(x_scale, y_scale) if found[3] == "slice" else min(x_scale, y_scale)
    left = (size[0] - width * x_scale) * _SHARES[found[1] or "Min"] - x * x_scale
    top = (size[1] - height * y_scale) * _SHARES[found[2] or "Min"] - y * y_scale
    return x_scale, 0.0, 0.0, y_scale, left, top
