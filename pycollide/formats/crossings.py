"""Cuts outlines where they cross, so that edges meet only at their ends.

This is iterated snap rounding. Points are whole numbers from 0 to GRID_SIZE, so every test is exact in
int64. A crossing is rounded to the grid, and an edge that passes within half a step of a point is bent
through it, until nothing changes. Every cut makes the edges' boxes smaller, so that happens.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pycollide._errors import broken
from pycollide._numbers import Indices
from pycollide.broad import find_pairs
from pycollide.formats import limits
from pycollide.formats.reading import Reading

Whole: TypeAlias = NDArray[np.int64]

GRID_SIZE = 10**9
_BATCH = 2**18  # pairs handled at once, to bound memory
_MAX_ROUNDS = 50


class Edges(NamedTuple):
    starts: Whole  # (edges, 2)
    ends: Whole  # (edges, 2)
    weights: Whole  # (edges,): how often the outlines run from start to end, less the reverse


def cross(a: Whole, b: Whole) -> Whole:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def point_keys(points: Whole) -> Whole:
    """One number for each point, ordered by x and then y."""
    return points[:, 0] * (GRID_SIZE + 1) + points[:, 1]


def untangle(edges: Edges, place: str, reading: Reading) -> Edges:
    """The same outlines as edges that neither cross nor overlap."""
    for _ in range(_MAX_ROUNDS):
        edges = _merged(edges)
        try:
            owners, points = _find_cuts(edges, place, reading)
        except OverflowError:
            break
        if not len(owners):
            return edges
        edges = _cut(edges, owners, points)
    raise broken(place, "the outline is too tangled to fill; simplify it or split it into several shapes")


def _merged(edges: Edges) -> Edges:
    """One edge for each two points that are joined, without those that cancel out."""
    start_keys, end_keys = point_keys(edges.starts), point_keys(edges.ends)
    direction = np.sign(end_keys - start_keys)
    low, high = np.minimum(start_keys, end_keys), np.maximum(start_keys, end_keys)
    order = np.lexsort((high, low))
    low, high = low[order], high[order]
    firsts = np.flatnonzero(np.diff(low, prepend=-1) | np.diff(high, prepend=-1))
    weights = np.add.reduceat((edges.weights * direction)[order], firsts)
    kept = firsts[weights != 0]
    starts, ends = (np.stack(np.divmod(keys[kept], GRID_SIZE + 1), axis=1) for keys in (low, high))
    return Edges(starts, ends, weights[weights != 0])


def _find_cuts(edges: Edges, place: str, reading: Reading) -> tuple[Indices, Whole]:
    """The edges to cut (cuts,) and where (cuts, 2)."""
    starts, ends, _ = edges
    spans = ends - starts
    lows, highs = np.minimum(starts, ends), np.maximum(starts, ends)
    reach = np.abs(spans).sum(axis=1)  # twice the cross product of a point half a step from the line
    pairs = find_pairs(np.hstack([lows, highs]).astype(np.float64))
    reading.spend(limits.EDGE_TESTS, len(pairs), place)
    owners, points = [np.empty(0, np.intp)], [np.empty((0, 2), np.int64)]
    for first in range(0, len(pairs), _BATCH):
        i, j = pairs[first : first + _BATCH].T
        sides = []  # of each edge's two tips against the other edge: (4, pairs)
        bent = np.zeros(len(i), bool)
        for edge, tips in ((i, starts[j]), (i, ends[j]), (j, starts[i]), (j, ends[i])):
            offsets = tips - starts[edge]
            sides.append(cross(spans[edge], offsets))
            near = 2 * np.abs(sides[-1]) < reach[edge]
            near &= ((tips >= lows[edge]) & (tips <= highs[edge])).all(axis=1)
            near &= offsets.any(axis=1) & (tips != ends[edge]).any(axis=1)
            owners.append(edge[near])
            points.append(tips[near])
            bent |= near
        signs = np.sign(sides)
        crossing = (signs[0] * signs[1] < 0) & (signs[2] * signs[3] < 0) & ~bent
        reading.spend(limits.CROSSINGS, int(crossing.sum()), place)
        i, j, before, after = i[crossing], j[crossing], sides[2][crossing], sides[3][crossing]
        meeting = starts[i] + np.rint(spans[i] * (before / (before - after))[:, None]).astype(np.int64)
        owners += [i, j]
        points += [meeting, meeting]
    return np.concatenate(owners), np.concatenate(points)


def _cut(edges: Edges, owners: Indices, points: Whole) -> Edges:
    every = np.arange(len(edges.weights))
    owners = np.concatenate([every, owners, every])
    points = np.concatenate([edges.starts, points, edges.ends])
    along = ((points - edges.starts[owners]) * (edges.ends - edges.starts)[owners]).sum(axis=1)
    order = np.lexsort((point_keys(points), along, owners))
    owners, points = owners[order], points[order]
    joined = owners[:-1] == owners[1:]
    return Edges(points[:-1][joined], points[1:][joined], edges.weights[owners[1:][joined]])
