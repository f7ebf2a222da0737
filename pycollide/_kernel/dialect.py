"""The few names that kernel code takes from outside, as they are in Python. prelude.pxi has them in C.

docs/kernel.md lists the subset of Python that the kernel is written in.
"""

import math
import struct
from collections.abc import Callable, Iterable
from math import fmod as fmod
from math import inf as inf
from math import sqrt as sqrt
from time import perf_counter
from typing import Annotated, Any, TypeAlias, TypeVar

_Item = TypeVar("_Item")

Int64: TypeAlias = int
"""Compiled, a plain `int` has 32 bits."""

Buffer: TypeAlias = Any
"""Bytes, or a contiguous array of the right type."""

Public: TypeAlias = Annotated[_Item, "public"]
"""An attribute that code outside the kernel can read and write."""


def exported(function: _Item) -> _Item:
    """Marks a function or method that code outside the kernel can call. The others become C functions."""
    return function


def seconds() -> float:
    return perf_counter()


def floor(value: float) -> float:
    return float(math.floor(value)) if math.isfinite(value) else value


def reserve(items: list[_Item], count: int) -> None:
    """Make room for `count` items in all, so that appending them cannot run out of memory."""


def resize(items: list[_Item], count: int, filler: _Item) -> None:
    """Cut the list to `count` items, or fill it up to that many."""
    del items[count:]
    items.extend([filler] * (count - len(items)))


def load(items: list[_Item], kind: Callable[..., _Item], code: str, data: Buffer) -> None:
    """Replace the list's items by those packed in `data`. `code` is one item's layout, as for `struct`."""
    view = memoryview(data)
    if not view.c_contiguous:
        raise ValueError("the array is not contiguous")
    items[:] = [kind(*fields) for fields in struct.iter_unpack(code, view.tobytes())]


def dump(items: list[_Item], kind: Callable[..., _Item], code: str) -> bytes:
    """The reverse of `load`."""
    return b"".join(struct.pack(code, *(item if isinstance(item, Iterable) else [item])) for item in items)
