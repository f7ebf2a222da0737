"""What every search shares: gathering its pairs under the limit, and putting them in order."""

from pycollide._kernel.dialect import Int64, resize
from pycollide._kernel.math.sorting import Pair, Ranked, sort_ranked, sort_stretch

MOST_PAIRS = 5_000_000


def keep_pair(pairs: list[Pair], a: int, b: int) -> bool:
    """Append a pair. Returns False once there are too many, and the search must stop."""
    pairs.append(Pair(a, b))
    return len(pairs) <= MOST_PAIRS


def refuse_too_many_pairs() -> None:
    raise ValueError(
        "more than 5,000,000 pairs of bounding boxes touch, which is the limit: "
        "spread the bodies out, or put them in groups that do not collide"
    )


def check_limit(pairs: list[Pair]) -> None:
    if len(pairs) > MOST_PAIRS:
        refuse_too_many_pairs()


def sort_pairs(pairs: list[Pair], count: int) -> None:
    """Put the lower of each pair first, and order them. Every number is below `count`."""
    dealt, starts = list[Pair](), list[int]()
    resize(dealt, len(pairs), Pair(0, 0))
    for index in range(len(pairs)):
        pair = pairs[index]
        pairs[index] = Pair(min(pair.a, pair.b), max(pair.a, pair.b))
    _counting_sort_pass(pairs, dealt, starts, count)
    _counting_sort_pass(dealt, pairs, starts, count)


def _counting_sort_pass(pairs: list[Pair], dealt: list[Pair], starts: list[int], count: int) -> None:
    """A counting sort that also swaps each pair, so that doing it twice sorts by both."""
    starts.clear()
    resize(starts, count + 1, 0)
    for pair in pairs:
        starts[pair.b + 1] += 1
    for number in range(count):
        starts[number + 1] += starts[number]
    for pair in pairs:
        dealt[starts[pair.b]] = Pair(pair.b, pair.a)
        starts[pair.b] += 1


_BY_ID = list[Ranked]()
_UNSORTED = list[Pair]()


def lower_id_first(a: int, b: int, ids: list[Int64]) -> Pair:
    return Pair(a, b) if ids[a] < ids[b] else Pair(b, a)


def precedes_by_ids(first: Pair, second: Pair, ids: list[Int64]) -> bool:
    return ids[first.b] < ids[second.b] if first.a == second.a else ids[first.a] < ids[second.a]


def order_by_ids(pairs: list[Pair], ids: list[Int64], order: list[Ranked]) -> None:
    """Fill `order` with the places of pairs of rows, by their ids. Equal pairs keep their order."""
    order.clear()
    for index in range(len(pairs)):
        order.append(Ranked(float(ids[pairs[index].a]), index))
    sort_ranked(order)
    first = 0
    while first < len(order):
        end, rank = first, order[first].rank
        while end < len(order) and order[end].rank == rank:
            order[end] = Ranked(float(ids[pairs[order[end].item].b]), order[end].item)
            end += 1
        sort_stretch(order, first, end)
        first = end


def sort_by_ids(pairs: list[Pair], ids: list[Int64]) -> None:
    order_by_ids(pairs, ids, _BY_ID)
    _UNSORTED.clear()
    _UNSORTED.extend(pairs)
    for index in range(len(pairs)):
        pairs[index] = _UNSORTED[_BY_ID[index].item]


def merge_by_ids(pairs: list[Pair], more: list[Pair], ids: list[Int64]) -> None:
    """Merge `more` into `pairs`. Both must be sorted by ids."""
    own, place = len(pairs) - 1, len(pairs) + len(more) - 1
    pairs.extend(more)
    for index in range(len(more) - 1, -1, -1):
        while own >= 0 and precedes_by_ids(more[index], pairs[own], ids):
            pairs[place] = pairs[own]
            own, place = own - 1, place - 1
        pairs[place] = more[index]
        place -= 1
