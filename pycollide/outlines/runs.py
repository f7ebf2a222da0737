"""Index tricks that stand in for nested loops."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycollide._numbers import Indices

# Candidates are made and tested this many at a time, which bounds memory and stays in the cache.
CHUNK = 1 << 15

# Below this length one comparison sort is cheaper than the calls of a radix sort.
SHORT = 512


def expand_runs(counts: NDArray[Any]) -> tuple[Indices, Indices]:
    """For runs laid end to end, each element's run and its position in that run.

    >>> [part.tolist() for part in expand_runs(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    return expand_ranges(0, counts)


def expand_ranges(starts: Indices | int, counts: NDArray[Any]) -> tuple[Indices, Indices]:
    """Like `expand_runs`, but each run counts up from its own start."""
    counts = np.asarray(counts, np.intp)
    ends = counts.cumsum()
    total = int(ends[-1]) if len(ends) else 0
    # An element's run is the number of runs that have ended. In the browser this costs less than `repeat`.
    owner = np.bincount(ends)[:total].cumsum()
    return owner, np.arange(total) + (starts + counts - ends)[owner]


def ranges_in_chunks(starts: Indices, counts: Indices) -> Iterator[tuple[Indices, Indices]]:
    """`expand_ranges`, about CHUNK elements at a time. A run is never cut."""
    ends = counts.cumsum(dtype=np.int64)
    first, done = 0, 0
    while first < len(ends):
        stop = max(int(ends.searchsorted(done + CHUNK, "right")), first + 1)
        owner, values = expand_ranges(starts[first:stop], counts[first:stop])
        yield (owner + first if first else owner), values
        first, done = stop, int(ends[stop - 1])


def stable_order(keys: NDArray[Any], limit: int) -> Indices:
    """The stable `argsort` of integers in range(limit), 16 bits a pass: NumPy radix-sorts uint16 alone."""
    order = keys.astype(np.uint16).argsort(kind="stable")
    for shift in range(16, (limit - 1).bit_length(), 16):
        order = order[(keys >> shift).astype(np.uint16)[order].argsort(kind="stable")]
    return order


def sort_pairs(i: Indices, j: Indices, count: int) -> tuple[Indices, Indices]:
    """Pairs of indices below `count`, ordered by (i, j)."""
    bits = int(max(count - 1, 1)).bit_length()
    keys = i.astype(np.int64) << bits | j
    if len(keys) < SHORT:
        keys.sort()
    else:
        for shift in range(0, 2 * bits, 16):
            keys = keys[(keys >> shift).astype(np.uint16).argsort(kind="stable")]
    return (keys >> bits).astype(np.intp, copy=False), (keys & (1 << bits) - 1).astype(np.intp, copy=False)
