"""The broad phases by number, and searching boxes in layers that do not all meet."""

from typing import Any

from pycollide._kernel.broad_phase.brute_force import brute_force_pairs
from pycollide._kernel.broad_phase.found import MOST_PAIRS, check_limit, sort_pairs
from pycollide._kernel.broad_phase.hierarchy import bvh_nodes, bvh_pairs, pairs_between
from pycollide._kernel.broad_phase.quadtree import Quadtree
from pycollide._kernel.broad_phase.sweep_and_prune import sweep_and_prune_bands, sweep_and_prune_pairs
from pycollide._kernel.broad_phase.uniform_grid import uniform_grid_cells, uniform_grid_pairs
from pycollide._kernel.dialect import Buffer, dump, exported, inf, load
from pycollide._kernel.math.boxes import NOWHERE, Box, Interval, around
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tolerances import LARGEST

AUTO = 0
_GRID = 1
_QUADTREE = 2
_BVH = 3
_SWEEP = 4

MOST_LAYERS = 10

# Past this many candidates for each box and pair, the BVH is cheaper than the grid.
_GRID_PATIENCE = 32.0
# Up to this many, testing every pair costs less than building the grid.
_FEW_BOXES = 64


def search_boxes(boxes: list[Box], method: int, pairs: list[Pair]) -> None:
    """Append each touching pair once, in any order, stopping just past the limit."""
    start = len(pairs)
    if len(boxes) < 2:
        return
    if method == AUTO and len(boxes) <= _FEW_BOXES:
        brute_force_pairs(boxes, pairs)
    elif method <= _GRID:
        if not uniform_grid_pairs(boxes, pairs, _GRID_PATIENCE if method == AUTO else inf):
            del pairs[start:]
            bvh_pairs(boxes, pairs)
    elif method == _QUADTREE:
        tree = Quadtree()
        tree.divide(boxes, list[Interval]())
        tree.find_pairs(pairs)
    elif method == _BVH:
        bvh_pairs(boxes, pairs)
    elif method == _SWEEP:
        sweep_and_prune_pairs(boxes, pairs)
    else:
        brute_force_pairs(boxes, pairs)


def search_layers(
    boxes: list[Box], layers: list[int], meets: list[int], method: int, pairs: list[Pair]
) -> None:
    """Fill `pairs` with the touching pairs whose layers meet, sorted unless there are too many.

    Bit j of meets[i] says whether layers i and j meet. Layer 0 meets all, and no other meets itself.
    """
    pairs.clear()
    if len(meets) < 2:
        search_boxes(boxes, method, pairs)
    own, others, own_boxes, other_boxes = list[int](), list[int](), list[Box](), list[Box]()
    for layer in range(len(meets) if len(meets) > 1 else 0):
        _members_of(boxes, layers, 1 << layer, own, own_boxes)
        _members_of(boxes, layers, meets[layer] >> (layer + 1) << (layer + 1), others, other_boxes)
        if layer == 0:
            search_boxes(own_boxes, method, pairs)
            _renumber(pairs, 0, own, own)
        start = len(pairs)
        pairs_between(own_boxes, other_boxes, pairs)
        _renumber(pairs, start, own, others)
    if len(pairs) <= MOST_PAIRS:
        sort_pairs(pairs, len(boxes))


def _members_of(
    boxes: list[Box], layers: list[int], wanted: int, members: list[int], found: list[Box]
) -> None:
    members.clear()
    found.clear()
    for index in range(len(boxes)):
        if wanted >> layers[index] & 1:
            members.append(index)
            found.append(boxes[index])


def _renumber(pairs: list[Pair], start: int, firsts: list[int], seconds: list[int]) -> None:
    for index in range(start, len(pairs)):
        pairs[index] = Pair(firsts[pairs[index].a], seconds[pairs[index].b])


def cells_of(boxes: list[Box], method: int) -> bytes:
    """The cells or nodes that a method sorts the boxes into."""
    cells = list[Box]()
    if len(boxes) == 0:
        return dump(cells, Box, "4d")
    if method == _BVH or (method == AUTO and not uniform_grid_pairs(boxes, list[Pair](), _GRID_PATIENCE)):
        bvh_nodes(boxes, cells)
    elif method <= _GRID:
        uniform_grid_cells(boxes, cells)
    elif method == _QUADTREE:
        tree = Quadtree()
        tree.divide(boxes, list[Interval]())
        for cell in tree.cells:
            cells.append(cell.box)
    elif method == _SWEEP:
        sweep_and_prune_bands(boxes, cells)
    else:
        cells.append(NOWHERE)
        for box in boxes:
            cells[0] = around(cells[0], box)
    return dump(cells, Box, "4d")


@exported
def first_inverted(packed: Buffer, axes: int) -> int:
    """The place among packed boxes' numbers of the first minimum that is above its maximum, or -1."""
    numbers = list[float]()
    load(numbers, float, "d", packed)
    for box in range(len(numbers) // (2 * axes)):
        for place in range(2 * axes * box, 2 * axes * box + axes):
            if numbers[place] > numbers[place + axes]:
                return place
    return -1


@exported
def all_within_limits(packed: Buffer) -> bool:
    numbers = list[float]()
    load(numbers, float, "d", packed)
    for number in numbers:  # noqa: SIM110 (the kernel has no generators)
        if not abs(number) <= LARGEST:
            return False
    return True


@exported
def box_pairs(packed: Buffer, method: int) -> bytes:
    boxes, pairs = list[Box](), list[Pair]()
    load(boxes, Box, "4d", packed)
    search_layers(boxes, list[int](), list[int](), method, pairs)
    check_limit(pairs)
    return dump(pairs, Pair, "2i")


@exported
def box_partition(packed: Buffer, method: int) -> bytes:
    boxes = list[Box]()
    load(boxes, Box, "4d", packed)
    return cells_of(boxes, method)


@exported
def octree_of(packed: Buffer, wants_pairs: bool) -> Any:
    """The touching pairs of packed boxes in three dimensions, or else the cells."""
    numbers, boxes, depths, tree = list[float](), list[Box](), list[Interval](), Quadtree()
    load(numbers, float, "d", packed)
    for box in range(len(numbers) // 6):
        boxes.append(Box(numbers[6 * box], numbers[6 * box + 1], numbers[6 * box + 3], numbers[6 * box + 4]))
        depths.append(Interval(numbers[6 * box + 2], numbers[6 * box + 5]))
    if len(boxes) == 0:
        return b""
    tree.divide(boxes, depths)
    if wants_pairs:
        pairs = list[Pair]()
        tree.find_pairs(pairs)
        check_limit(pairs)
        sort_pairs(pairs, len(boxes))
        return dump(pairs, Pair, "2i")
    numbers.clear()
    for cell in tree.cells:
        for side in range(2):
            numbers.append(cell.box.right if side else cell.box.left)
            numbers.append(cell.box.bottom if side else cell.box.top)
            numbers.append(cell.depth.high if side else cell.depth.low)
    return dump(numbers, float, "d")


@exported
def layered_box_pairs(packed_boxes: Buffer, packed_layers: Buffer, packed_meets: Buffer, method: int) -> Any:
    """`search_layers` for a worker: the packed pairs, or None if there are too many."""
    boxes, layers, meets, pairs = list[Box](), list[int](), list[int](), list[Pair]()
    load(boxes, Box, "4d", packed_boxes)
    load(layers, int, "i", packed_layers)
    load(meets, int, "i", packed_meets)
    is_sound = len(meets) <= MOST_LAYERS and (len(meets) < 2 or len(layers) == len(boxes))
    for layer in layers:
        is_sound = is_sound and 0 <= layer < MOST_LAYERS
    for box in boxes:
        is_sound = (
            is_sound and -1e100 <= box.left <= box.right <= 1e100 and -1e100 <= box.top <= box.bottom <= 1e100
        )
    if not is_sound:
        raise ValueError("these are not boxes in layers")
    search_layers(boxes, layers, meets, method, pairs)
    return dump(pairs, Pair, "2i") if len(pairs) <= MOST_PAIRS else None
