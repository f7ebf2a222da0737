"""Broad phases: boxes in, the pairs that touch out."""

import numpy as np
from numpy.typing import ArrayLike

from pycollide import _kernel
from pycollide._numbers import Floats, Indices, box, floats, is_pygame_rect
from pycollide.broad.methods import METHODS

__all__ = ["find_pairs", "partition"]


def find_pairs(boxes: ArrayLike, method: str = "auto") -> Indices:
    """The (m, 2) indices of the boxes that overlap or touch, with i < j, sorted by (i, j).

    `boxes` is (n, 4): xmin, ymin, xmax, ymax. `method` is "auto", "grid", "quadtree", "bvh", "sweep" or
    "brute", which all give the same answer, or "octree" for (n, 6) boxes, mins then maxes.
    More than 5,000,000 pairs raise ValueError.

    >>> find_pairs([(0, 0, 2, 2), (5, 5, 6, 6), (2, 1, 3, 3)]).tolist()
    [[0, 2]]
    """
    array = _checked(boxes, method)
    packed = (
        _kernel.octree_of(array, True)
        if method == "octree"
        else _kernel.box_pairs(array, METHODS.index(method))
    )
    return np.frombuffer(packed, np.int32).reshape(-1, 2).astype(np.intp)


def partition(boxes: ArrayLike, method: str = "auto") -> Floats:
    """The cells or nodes that `method` sorts these boxes into, to draw: (k, 4), or (k, 6) for "octree"."""
    array = _checked(boxes, method)
    if method == "octree":
        return np.frombuffer(_kernel.octree_of(array, False)).reshape(-1, 6).copy()
    return np.frombuffer(_kernel.box_partition(array, METHODS.index(method))).reshape(-1, 4).copy()


def _checked(boxes: ArrayLike, method: str) -> Floats:
    names = (*METHODS, "octree")
    if not isinstance(method, str) or method not in names:
        kind = ValueError if isinstance(method, str) else TypeError
        raise kind(f"method must be one of {', '.join(map(repr, names))}, not {method!r:.60}")
    axes = 3 if method == "octree" else 2
    if isinstance(boxes, list | tuple) and any(map(is_pygame_rect, boxes)):
        boxes = [box(each, f"boxes[{row}]") for row, each in enumerate(boxes)]
    array = floats(boxes, "boxes")
    if array.shape == (0,):
        array = array.reshape(0, 2 * axes)
    if array.shape[1:] != (2 * axes,):
        hint = '; boxes in 3-D take method="octree"' if array.shape[1:] == (6,) else ""
        raise ValueError(
            f"boxes for {method!r} must have shape (n, {2 * axes}), mins then maxes, not {array.shape}{hint}"
        )
    array = np.ascontiguousarray(array)
    if (place := _kernel.first_inverted(array, axes)) >= 0:
        row, axis = divmod(place, 2 * axes)
        raise ValueError(
            f"boxes[{row}] must be mins then maxes, but its {'xyz'[axis]} minimum is larger: "
            f"{array[row].tolist()}"
        )
    return array
