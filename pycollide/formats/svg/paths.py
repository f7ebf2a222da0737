"""Path data as polylines. The commands become svg.path's segments, whose curves are then flattened.

svg.path gives points as complex numbers, and they do not leave this file.
"""

import cmath
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from svg.path import Arc, Close, CubicBezier, Line, Move, PathSegment, QuadraticBezier

from pycollide._numbers import LARGEST, Floats, floats
from pycollide.formats.records import NUMBER
from pycollide.outlines.affine import Matrix, combined, map_array, map_points, map_vector

# The arguments of each command: a number or a flag.
_ARGUMENTS = {"m": "nn", "l": "nn", "h": "n", "v": "n", "c": "nnnnnn", "s": "nnnn", "q": "nnnn", "t": "nn"}
_ARGUMENTS |= {"a": "nnnffnn", "z": ""}
_GAP = re.compile(r"[\s,]*+")
_NUMBER = re.compile(NUMBER)
_FLAG = re.compile("[01]")


class Polyline(NamedTuple):
    points: Floats  # (points, 2)
    closed: bool


def read_path(text: str) -> list[PathSegment]:
    """svg.path's own parser stops in silence at a stray letter, which would lose a part of the shape."""
    segments: list[PathSegment] = []
    pen = first = 0j
    for letter, values in _commands(text):
        segments.append(_segment(letter, values, pen, first, segments[-1] if segments else None))
        pen = segments[-1].end
        first = pen if letter in "Mm" else first
    return segments


def _segment(
    letter: str, values: list[float], pen: complex, first: complex, last: PathSegment | None
) -> PathSegment:
    """`first` is where the subpath began."""
    origin = pen if letter.islower() else 0j
    points = [origin + complex(x, y) for x, y in zip(values[::2], values[1::2], strict=False)]
    match letter.lower(), points:
        case "m", [end]:
            return Move(end)
        case "l", [end]:
            return Line(pen, end)
        case "h", _:
            return Line(pen, complex(origin.real + values[0], pen.imag))
        case "v", _:
            return Line(pen, complex(pen.real, origin.imag + values[0]))
        case "c", [leaving, arriving, end]:
            return CubicBezier(pen, leaving, arriving, end)
        case "s", [arriving, end]:
            leaving = 2 * pen - last.control2 if isinstance(last, CubicBezier) else pen
            return CubicBezier(pen, leaving, arriving, end)
        case "q", [control, end]:
            return QuadraticBezier(pen, control, end)
        case "t", [end]:
            control = 2 * pen - last.control if isinstance(last, QuadraticBezier) else pen
            return QuadraticBezier(pen, control, end)
        case "a", _:
            rx, ry, rotation, is_large, is_clockwise, x, y = values
            radii, end = complex(abs(rx), abs(ry)), origin + complex(x, y)
            return Arc(pen, radii, rotation, bool(is_large), bool(is_clockwise), end)
    return Close(pen, first)


def _commands(text: str) -> Iterator[tuple[str, list[float]]]:
    """Each command's letter and arguments, also where a repeat leaves the letter out."""
    letter = ""

    def skip_gap(position: int) -> int:
        gap = _GAP.match(text, position)
        return gap.end() if gap else position

    def fault(expected: str) -> ValueError:
        found = repr(text[at : at + 12]) if at < len(text) else "the end"
        return ValueError(f"the path needs {expected} at character {at + 1}, not {found}")

    at = skip_gap(0)
    while at < len(text):
        if not letter and text[at] not in "Mm":
            raise fault("M or m")
        if text[at].isascii() and text[at].lower() in _ARGUMENTS:
            letter, at = text[at], skip_gap(at + 1)
        elif letter in "Zz" or not _NUMBER.match(text, at):
            raise fault("a command")
        values = []
        for kind in _ARGUMENTS[letter.lower()]:
            argument = (_FLAG if kind == "f" else _NUMBER).match(text, at)
            if not argument or not abs(value := float(argument[0])) <= LARGEST:
                raise fault("0 or 1" if kind == "f" else "a finite number")
            values.append(value)
            at = skip_gap(argument.end())
        yield letter, values
        letter = {"M": "L", "m": "l"}.get(letter, letter)  # a move's further points are lines


class Curves:
    """A path under a transform, ready to be flattened to any tolerance."""

    def __init__(self, segments: list[PathSegment], matrix: Matrix) -> None:
        self._segments, self._matrix = segments, matrix
        # n equal steps of a segment's parameter stray from it by at most its bend / n^2.
        self._bends = [self._bend(segment) for segment in self._segments]

    def point_count(self, tolerance: float) -> int:
        return sum(self._chords(tolerance))

    def flatten(self, tolerance: float) -> list[Polyline]:
        return self._polylines(self._chords(tolerance))

    def sketch(self) -> list[Polyline]:
        """A rough outline, good for sizes."""
        return self._polylines([8 if bend else 1 for bend in self._bends])

    def area_error(self, tolerance: float) -> float:
        """A bound on the area between the curves and their chords."""
        error = 0.0
        for segment, bend, chords in zip(self._segments, self._bends, self._chords(tolerance), strict=True):
            if bend:
                stops = [segment.start, *_stops(segment, 8)]
                length = sum(self._length_of(stops[k + 1] - stops[k]) for k in range(8))
                error += 0.7 * length * bend / chords**2  # a flat arc covers 2/3 of its bounding strip
        return error

    def _chords(self, tolerance: float) -> list[int]:
        return [max(1, math.ceil(math.sqrt(bend / tolerance))) for bend in self._bends]

    def _length_of(self, vector: complex) -> float:
        return math.hypot(*map_vector((vector.real, vector.imag), self._matrix))

    def _bend(self, segment: object) -> float:
        if isinstance(segment, QuadraticBezier):
            return self._length_of(segment.start - 2 * segment.control + segment.end) / 4
        if isinstance(segment, CubicBezier):
            first = segment.start - 2 * segment.control1 + segment.control2
            second = segment.control1 - 2 * segment.control2 + segment.end
            return 0.75 * max(self._length_of(first), self._length_of(second))
        if isinstance(segment, Arc) and (ellipse := _EllipticArc.of(segment)):
            # The longest radius of the transformed ellipse.
            a, b, c, d, _, _ = combined(ellipse.axes, self._matrix)
            radius = (math.hypot(a - d, b + c) + math.hypot(a + d, b - c)) / 2
            return radius * ellipse.sweep**2 / 8
        return 0.0

    def _polylines(self, chords: list[int]) -> list[Polyline]:
        runs: list[tuple[list[complex], bool]] = []
        run: list[complex] = []
        for segment, count in zip(self._segments, chords, strict=True):
            if isinstance(segment, Move):
                runs.append((run, False))
                run = []
            elif isinstance(segment, Close):
                runs.append((run, True))
                run = []
            else:
                run = run or [segment.start]
                run += _stops(segment, count)
        runs.append((run, False))

        polylines = []
        for run, closed in runs:
            if run:
                local = np.array(run, np.complex128)
                with np.errstate(all="ignore"):
                    placed = map_array(np.stack([local.real, local.imag], 1), self._matrix)
                polylines.append(Polyline(floats(placed, "point"), closed))
        return polylines


class _EllipticArc(NamedTuple):
    """An arc as the image of part of the unit circle."""

    axes: Matrix
    start: float
    sweep: float

    @staticmethod
    def of(arc: Arc) -> "_EllipticArc | None":
        """None for an arc that is a straight line. svg.path's own angles wrap round for very flat arcs."""
        if arc.start == arc.end or not arc.radius.real or not arc.radius.imag:
            return None
        radii, turn = arc.radius * arc.radius_scale, cmath.rect(1, math.radians(arc.rotation))

        def on_circle(vector: complex) -> complex:
            vector /= turn
            return complex(vector.real / radii.real, vector.imag / radii.imag)

        small = 2 * math.asin(min(1.0, abs(on_circle(arc.end - arc.start)) / 2))
        sweep = (math.tau - small if arc.arc else small) * (1 if arc.sweep else -1)
        x_axis, y_axis = turn * radii.real, 1j * turn * radii.imag
        axes = x_axis.real, x_axis.imag, y_axis.real, y_axis.imag, arc.center.real, arc.center.imag
        return _EllipticArc(axes, cmath.phase(on_circle(arc.start - arc.center)), sweep)


def _stops(segment: PathSegment, chords: int) -> list[complex]:
    """The ends of a segment's chords, in the path's own coordinates."""
    shares = [step / chords for step in range(1, chords)]
    if shares and isinstance(segment, Arc) and (ellipse := _EllipticArc.of(segment)):
        angles = [ellipse.start + ellipse.sweep * share for share in shares]
        on_circle = [(math.cos(angle), math.sin(angle)) for angle in angles]
        inner = [complex(x, y) for x, y in map_points(on_circle, ellipse.axes)]
    else:
        inner = [segment.point(share) for share in shares]
    return [*inner, segment.end]
