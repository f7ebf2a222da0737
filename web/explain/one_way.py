"""Where a one-way body is solid."""

import math
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.model.bodies import Vec, minus, plus, turned
from web.model.outlines import rings_of

STEEPEST = math.radians(60)  # a surface blocks if it faces within this of the body's `one_way`
ARC_STEPS = 8
PROBES = 20_000  # spread over all the edges, to find the stretches that another part covers

Edge = tuple[Vec, Vec]


@lru_cache(maxsize=256)
def solid_edges(shape: pc.Shape, side: Vec) -> NDArray[np.float64]:
    """The stretches of a shape's outline that block, in its own coordinates: (edges, start or end, 2)."""
    parts = shape.convex_parts()
    edges = np.array([edge for part in parts for edge in _facing(part, side)], float).reshape(-1, 2, 2)
    if len(parts) == 1 or not len(edges):
        return edges
    size = max(np.subtract(shape.bounds[2:], shape.bounds[:2]))
    bulge = 0.02 * max(getattr(part, "radius", 0.0) for part in parts)  # of an arc over its chord
    return _uncovered(shape, edges, np.multiply(side, 1e-6 * size + bulge), size / 400)


def _facing(part: pc.Shape, side: Vec) -> list[Edge]:
    """The edges of a convex part that block, then its rounded corners that do, as chords."""
    points = next(iter(rings_of(part)), [part.centroid])
    radius, inside, edges = getattr(part, "radius", 0.0), part.centroid, []
    turns = np.linspace(-STEEPEST, STEEPEST, ARC_STEPS + 1).tolist() if radius else []
    for start, end in pairwise([*points, points[0]]):
        normal = end[1] - start[1], start[0] - end[0]
        if len(points) > 2 and _dot(normal, minus(start, inside)) < 0:
            normal = minus((0, 0), normal)
        turn = math.atan2(_dot(normal, (-side[1], side[0])), _dot(normal, side))
        if start != end and abs(turn) <= STEEPEST + 1e-9:
            edges.append((start, end))
            turns += [turn - 1e-6, turn + 1e-6]  # for which the furthest points are that edge's two ends
    if not radius:
        return edges
    ways = [turned(side, turn) for turn in sorted(turns)]
    return list(pairwise(plus(max(points, key=partial(_dot, way)), way, radius) for way in ways))


def _uncovered(shape: pc.Shape, edges: NDArray[np.float64], lift: Any, finest: float) -> NDArray[np.float64]:
    starts, spans = edges[:, 0], edges[:, 1] - edges[:, 0]
    lengths = np.hypot(*spans.T)
    counts = np.ceil(lengths / max(lengths.sum() / PROBES, finest)).astype(np.intp)
    owners = np.repeat(np.arange(len(edges)), counts)
    places, steps = (
        np.arange(len(owners)) - (counts.cumsum() - counts)[owners],
        spans[owners] / counts[owners, None],
    )
    lows = starts[owners] + places[:, None] * steps
    world = pc.World()
    world.add(shape)
    free = world.raycast_many(lows + steps / 2 + lift, (0, 0)).ids < 0
    joined = np.append(free[:-1] & free[1:] & (places[1:] > 0), False)  # each to the next
    return np.stack([lows[free & ~np.roll(joined, 1)], (lows + steps)[free & ~joined]], axis=1)


def _dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1]
