"""Outlines from a file as shapes, within the file's limits."""

from collections.abc import Sequence

import numpy as np

from pycollide._errors import broken
from pycollide._numbers import XY, Floats
from pycollide.formats import limits
from pycollide.formats.reading import Reading, blame
from pycollide.outlines.fill_rules import FilledArea, FillEffort, TooTangled, filled_areas
from pycollide.shapes import Chain, Compound, Point, Polygon, Shape


def united(shapes: Sequence[Shape]) -> Shape:
    return shapes[0] if len(shapes) == 1 else Compound(shapes)


def line_shape(points: Sequence[XY], closed: bool) -> Shape:
    """A chain, or a point if it has no length."""
    return Chain(points, closed=closed) if len(set(points)) > 1 else Point(*points[0])


def outline_shape(points: list[XY], place: str, reading: Reading) -> Shape:
    """A polygon from an editor that lets it cross itself, filled as the editor shows it."""
    if not points:
        raise broken(place, "the polygon has no points")
    reading.spend(limits.POINTS, len(points), place)
    try:
        return Polygon(points)
    except ValueError:
        areas = fill([np.array(points)], "evenodd", place, reading)
    with blame(place):
        if not areas:
            return line_shape(points, closed=False)
        reading.warn(place, "the polygon crosses itself, and was filled by the even-odd rule")
        return shape_of_areas(areas)


def shape_of_areas(areas: Sequence[FilledArea]) -> Shape:
    return united([Polygon(area.outline, area.holes) for area in areas])


def fill(rings: list[Floats], rule: str, place: str, reading: Reading) -> list[FilledArea]:
    """`filled_areas`, with its work counted against the file's limits."""
    effort = FillEffort(reading.left(limits.EDGE_TESTS), reading.left(limits.CROSSINGS))
    try:
        areas = filled_areas(rings, rule, effort)
    except TooTangled:
        areas = None
    reading.spend(limits.EDGE_TESTS, effort.tests, place)
    reading.spend(limits.CROSSINGS, effort.crossings, place)
    if areas is None:
        raise broken(place, "the outline is too tangled to fill; simplify it or split it into several shapes")
    return areas
