"""A shape's editable points, as rings: lists of points in the body's coordinates."""

import math
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TypeAlias

import pycollide as pc
from web.model.bodies import Vec

Rings: TypeAlias = list[list[Vec]]


def rings_of(shape: pc.Shape) -> Rings:
    match shape:
        case pc.Rect():
            xmin, ymin, xmax, ymax = shape.bounds
            return [[(xmin, ymin), (xmax, ymin), (xmax, ymax), (xmin, ymax)]]
        case pc.Polygon():
            return [list(ring) for ring in (shape.points, *shape.holes)]
        case pc.Chain():
            return [list(shape.points)]
        case pc.Segment() | pc.Capsule():
            return [[shape.a, shape.b]]
        case pc.Compound():
            return [ring for part in shape.shapes for ring in rings_of(part)]
    return []


def closed_rings(shape: pc.Shape) -> list[bool]:
    """For each ring, whether an edge joins its last point to its first."""
    if isinstance(shape, pc.Compound):
        return [closed for part in shape.shapes for closed in closed_rings(part)]
    closed = shape.closed if isinstance(shape, pc.Chain) else isinstance(shape, pc.Rect | pc.Polygon)
    return [closed] * len(rings_of(shape))


def with_rings(shape: pc.Shape, rings: Rings) -> pc.Shape:
    """The same kind of shape through other points. Raises ValueError if they make none."""
    if isinstance(shape, pc.Compound):
        rest: Iterator[list[Vec]] = iter(rings)
        return pc.Compound([with_rings(part, [next(rest) for _ in rings_of(part)]) for part in shape.shapes])
    if rings == rings_of(shape):
        return shape
    if not rings or any(len(ring) < (3 if closed_rings(shape)[0] else 2) for ring in rings):
        raise ValueError("That would leave too few points.")
    if isinstance(shape, pc.Rect | pc.Polygon):
        return pc.Polygon(rings[0], rings[1:], radius=shape.radius if isinstance(shape, pc.Polygon) else 0)
    if len(rings) > 1:
        raise ValueError("Only a polygon can have holes.")
    if isinstance(shape, pc.Capsule):
        if len(rings[0]) != 2:
            raise ValueError("A capsule has two points.")
        return pc.Capsule(rings[0][0], rings[0][1], shape.radius)
    if isinstance(shape, pc.Segment) and len(rings[0]) == 2:
        return pc.Segment(*rings[0])
    return pc.Chain(rings[0], closed=closed_rings(shape)[0])


def write_rings(rings: Rings) -> str:
    return "\n".join("  ".join(f"{x:.15g},{y:.15g}" for x, y in ring) for ring in _rounded(rings))


def _rounded(rings: Rings) -> Rings:
    """To four decimals, or to more for an outline that is under 1 across."""
    size = max(max(axis) - min(axis) for axis in zip(*rings[0], strict=True))
    decimals = 4 - math.floor(math.log10(min(size or 1, 1)))
    return [[(round(x, decimals) + 0.0, round(y, decimals) + 0.0) for x, y in ring] for ring in rings]


def edited_rings(rings: Rings, text: str) -> Rings:
    """`text` is an edit of `write_rings(rings)`. A number that is left as shown keeps its digits."""
    typed = read_rings(text)
    exact, shown, given = (
        [number for ring in each for point in ring for number in point]
        for each in (rings, read_rings(write_rings(rings)), typed)
    )
    for start, place, count in SequenceMatcher(None, shown, given, autojunk=False).get_matching_blocks():
        given[place : place + count] = exact[start : start + count]
    numbers = iter(given)
    return [[(next(numbers), next(numbers)) for _ in ring] for ring in typed]


def read_rings(text: str) -> Rings:
    rings = []
    for line in filter(str.strip, text.splitlines()):
        try:
            numbers = [float(word) for word in line.translate(str.maketrans("()[],", "     ")).split()]
            rings.append(list(zip(numbers[::2], numbers[1::2], strict=True)))
        except ValueError:
            raise ValueError("Write points as x,y pairs: the outline, then a line for each hole.") from None
    return rings
