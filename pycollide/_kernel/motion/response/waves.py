"""An order for constraints in which those side by side share no body.

The processor can then work on several at once. Each body still meets its own constraints in the order given,
so the answer is the same to the bit.
"""

from pycollide._kernel.dialect import resize
from pycollide._kernel.geometry.plane.sorting import Pair


class Waves:
    """Owns the wave of each item: the first after those of all the earlier items of its two bodies."""

    _latest: list[int]  # for each body, the wave after its latest
    _entries: list[Pair]  # twice the wave, plus 1 for the second kind; and the item
    _starts: list[int]
    _count: int  # of waves, since they were first numbered
    _first: int

    def __init__(self) -> None:
        self._latest, self._entries, self._starts, self._count = list[int](), list[Pair](), list[int](), 0

    def start(self, bodies: int) -> None:
        if self._count > _MOST_WAVES:
            self._latest.clear()
            self._count = 0
        resize(self._latest, bodies, 0)
        self._entries.clear()
        self._first = self._count  # going on with the numbers saves clearing every body's

    def add(self, item: int, a: int, b: int, is_second_kind: bool) -> None:
        """Within a wave the two kinds are kept apart, which makes their branches easy to guess."""
        wave = max(self._first, self._latest[a], self._latest[b])
        self._latest[a] = wave + 1
        self._latest[b] = wave + 1
        self._count = max(self._count, wave + 1)
        self._entries.append(Pair(2 * (wave - self._first) + int(is_second_kind), item))

    def append_order(self, items: list[int]) -> None:
        starts, first = self._starts, len(items)
        starts.clear()
        resize(starts, 2 * (self._count - self._first) + 1, 0)
        resize(items, first + len(self._entries), 0)
        for entry in self._entries:
            starts[entry.a + 1] += 1
        for bucket in range(1, len(starts)):
            starts[bucket] += starts[bucket - 1]
        for entry in self._entries:
            items[first + starts[entry.a]] = entry.b
            starts[entry.a] += 1


_MOST_WAVES = 1 << 30
