"""Every box against every other."""

from pycollide._kernel.broad_phase.found import keep_pair
from pycollide._kernel.math.boxes import Box, boxes_touch
from pycollide._kernel.math.sorting import Pair


def brute_force_pairs(boxes: list[Box], pairs: list[Pair]) -> None:
    for a in range(len(boxes)):
        box = boxes[a]
        for b in range(a + 1, len(boxes)):
            if boxes_touch(box, boxes[b]) and not keep_pair(pairs, a, b):
                return
