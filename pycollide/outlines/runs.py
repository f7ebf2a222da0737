"""Many ranges of indices as flat arrays, in place of a nested loop."""

from collections.abc import Iterator

import numpy as np

from pycollide._numbers import Indices

# Elements are made this many at a time, which bounds memory and stays in the cache.
_CHUNK = 1 << 15


def ranges_in_chunks(starts: Indices, counts: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Batches of each element's range and its value. A range is never cut.

    >>> [part.tolist() for part in next(ranges_in_chunks(np.array([5, 0, 9]), np.array([2, 0, 1])))]
    [[0, 0, 2], [5, 6, 9]]
    """
    ends = counts.cumsum(dtype=np.int64)
    first, done = 0, 0
    while first < len(ends):
        stop = max(int(ends.searchsorted(done + _CHUNK, "right")), first + 1)
        owners = np.repeat(np.arange(first, stop), counts[first:stop])
        from_end = (done + np.arange(len(owners), dtype=np.int64) - ends[owners]).astype(np.intp)
        yield owners, starts[owners] + counts[owners] + from_end
        first, done = stop, int(ends[stop - 1])
