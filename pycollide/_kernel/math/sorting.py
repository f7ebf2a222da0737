"""Sorting, selection, a binary heap and union-find, all on numbered items."""

from typing import NamedTuple

from pycollide._kernel.dialect import inf, resize


class Ranked(NamedTuple):
    """An item's number, and the key that it is sorted by."""

    rank: float
    item: int


class Pair(NamedTuple):
    a: int
    b: int


_SHORT_RUN = 12
_MERGED = list[Ranked]()


def sort_ranked(entries: list[Ranked]) -> None:
    """A stable merge sort by rank, which takes one pass over input that is already sorted."""
    sort_stretch(entries, 0, len(entries))


def sort_stretch(entries: list[Ranked], first: int, end: int) -> None:
    if end - first <= _SHORT_RUN:
        for index in range(first + 1, end):
            entry, place = entries[index], index
            while place > first and entries[place - 1].rank > entry.rank:
                entries[place] = entries[place - 1]
                place -= 1
            entries[place] = entry
        return
    middle = first + (end - first) // 2
    sort_stretch(entries, first, middle)
    sort_stretch(entries, middle, end)
    if entries[middle - 1].rank <= entries[middle].rank:
        return
    _MERGED.clear()
    for index in range(first, middle):
        _MERGED.append(entries[index])
    place, right = first, middle
    for entry in _MERGED:
        while right < end and entries[right].rank < entry.rank:
            entries[place] = entries[right]
            place, right = place + 1, right + 1
        entries[place] = entry
        place += 1


def bucket_sort(entries: list[Ranked]) -> None:
    """As `sort_ranked`, but faster for many entries in no order, as it deals them into buckets first."""
    count, low, high = len(entries), inf, -inf
    for entry in entries:
        low, high = min(low, entry.rank), max(high, entry.rank)
    if count > 4 * _SHORT_RUN and high - low > 1e-200:
        scale, dealt, starts = float(count - 1) / (high - low), list[Ranked](), list[int]()
        dealt.extend(entries)
        resize(starts, count + 1, 0)
        for entry in dealt:
            starts[int((entry.rank - low) * scale) + 1] += 1
        for bucket in range(count):
            starts[bucket + 1] += starts[bucket]
        for entry in dealt:
            bucket = int((entry.rank - low) * scale)
            entries[starts[bucket]] = entry
            starts[bucket] += 1
    sort_ranked(entries)


def first_ranked(entries: list[Ranked], rank: float) -> int:
    """The first place in a sorted list whose rank is at least this."""
    low, high = 0, len(entries)
    while low < high:
        middle = low + (high - low) // 2
        if entries[middle].rank < rank:
            low = middle + 1
        else:
            high = middle
    return low


def ranked_item(entries: list[Ranked], rank: float) -> int:
    """The first item of this rank in a sorted list, or -1."""
    place = first_ranked(entries, rank)
    return entries[place].item if place < len(entries) and entries[place].rank == rank else -1


def select_ranked(entries: list[Ranked], first: int, end: int, split: int) -> None:
    """Reorder a stretch so that no rank before `split` is above any from there on (Hoare's selection)."""
    while end - first > 1:
        # A pivot at the golden section is unlikely to line up with a regular pattern in the input.
        pivot = entries[first + int(0.381966 * float(end - first))].rank
        low, high = first, end - 1
        while low <= high:
            while entries[low].rank < pivot:
                low += 1
            while entries[high].rank > pivot:
                high -= 1
            if low <= high:
                entry = entries[low]
                entries[low] = entries[high]
                entries[high] = entry
                low, high = low + 1, high - 1
        if split <= high:
            end = high + 1
        elif split >= low:
            first = low
        else:
            return


def _precedes(a: Ranked, b: Ranked) -> bool:
    return a.rank < b.rank or (a.rank == b.rank and a.item < b.item)


def heap_push(heap: list[Ranked], entry: Ranked) -> None:
    place = len(heap)
    heap.append(entry)
    while place > 0 and _precedes(entry, heap[(place - 1) >> 1]):
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = entry


def heap_pop(heap: list[Ranked]) -> Ranked:
    """Remove and return the entry of least rank. A tie goes to the lower item."""
    least = heap[0]
    entry, place = heap.pop(), 0
    while 2 * place + 1 < len(heap):
        child = 2 * place + 1
        if child + 1 < len(heap) and _precedes(heap[child + 1], heap[child]):
            child += 1
        if not _precedes(heap[child], entry):
            break
        heap[place] = heap[child]
        place = child
    if place < len(heap):
        heap[place] = entry
    return least


def make_sets(leaders: list[int], count: int) -> None:
    """Start a union-find in which each of `count` items is a set of its own."""
    resize(leaders, count, 0)
    for item in range(count):
        leaders[item] = item


def find_root(leaders: list[int], item: int) -> int:
    """The root of an item's set, which is its lowest item. The path is halved on the way."""
    while leaders[item] != item:
        leaders[item] = leaders[leaders[item]]
        item = leaders[item]
    return item


def merge_sets(leaders: list[int], a: int, b: int) -> None:
    first, second = find_root(leaders, a), find_root(leaders, b)
    leaders[max(first, second)] = min(first, second)


def is_pair(pair: Pair, a: int, b: int) -> bool:
    """In either order."""
    return (pair.a == a and pair.b == b) or (pair.a == b and pair.b == a)


def has_pair(pairs: list[Pair], wanted: Pair) -> bool:
    """A linear search, for a short list in no order."""
    for pair in pairs:  # noqa: SIM110 (the kernel has no generators)
        if pair.a == wanted.a and pair.b == wanted.b:
            return True
    return False


def has_item(items: list[int], wanted: int) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def add_once(items: list[int], item: int) -> None:
    if not has_item(items, item):
        items.append(item)
