"""Every box against every other."""

from pycollide._kernel.geometry.plane.boxes import Box, boxes_touch
from pycollide._kernel.geometry.plane.sorting import Pair
from pycollide._kernel.search.found import keep_pair


def brute_force_pairs(boxes: list[Box], pairs: list[Pair]) -> None:
    for a in range(len(boxes)):
        box = boxes[a]
        for b in range(a + 1, len(boxes)):
            if boxes_touch(box, boxes[b]) and not keep_pair(pairs, a, b):
                return
