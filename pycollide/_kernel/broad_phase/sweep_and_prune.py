"""Sort along one axis, and test each box against those that start before it ends."""

from pycollide._kernel.broad_phase.found import keep_pair
from pycollide._kernel.math.boxes import NOWHERE, Box, around, boxes_touch
from pycollide._kernel.math.sorting import Pair, Ranked, bucket_sort, first_ranked


def order_along(boxes: list[Box], upright: bool) -> list[Ranked]:
    """The boxes sorted by their tops if `upright`, and otherwise by their left sides."""
    order = list[Ranked]()
    for index in range(len(boxes)):
        order.append(Ranked(boxes[index].top if upright else boxes[index].left, index))
    bucket_sort(order)
    return order


def _overlaps_along(boxes: list[Box], upright: bool) -> float:
    order, total = order_along(boxes, upright), 0.0
    for box in boxes:
        total += float(first_ranked(order, box.bottom if upright else box.right))
        total -= float(first_ranked(order, box.top if upright else box.left))
    return total


def _sweeps_upright(boxes: list[Box]) -> bool:
    return _overlaps_along(boxes, True) < _overlaps_along(boxes, False)


def sweep_and_prune_pairs(boxes: list[Box], pairs: list[Pair]) -> None:
    upright = _sweeps_upright(boxes)
    order, in_order = order_along(boxes, upright), list[Box]()
    for entry in order:
        in_order.append(boxes[entry.item])
    for a in range(len(order)):
        box, b = in_order[a], a + 1
        while b < len(order) and order[b].rank <= (box.bottom if upright else box.right):
            if boxes_touch(box, in_order[b]) and not keep_pair(pairs, order[a].item, order[b].item):
                return
            b += 1


def sweep_and_prune_bands(boxes: list[Box], cells: list[Box]) -> None:
    """Each box's interval on the swept axis, as a band across the whole scene."""
    upright, scene = _sweeps_upright(boxes), NOWHERE
    order = order_along(boxes, upright)
    for box in boxes:
        scene = around(scene, box)
    for entry in order:
        box = boxes[entry.item]
        if upright:
            cells.append(Box(scene.left, box.top, scene.right, box.bottom))
        else:
            cells.append(Box(box.left, scene.top, box.right, scene.bottom))
