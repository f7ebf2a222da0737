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


class Lanes:
    """Two floats, worked on at once. Compiled, it is one SIMD register that rounds as floats do."""

    __slots__ = ("_first", "_second")

    def __init__(self, first: float, second: float) -> None:
        self._first, self._second = first, second

    def __add__(self, other: "Lanes") -> "Lanes":
        return Lanes(self._first + other._first, self._second + other._second)

    def __sub__(self, other: "Lanes") -> "Lanes":
        return Lanes(self._first - other._first, self._second - other._second)

    def __mul__(self, other: "Lanes") -> "Lanes":
        return Lanes(self._first * other._first, self._second * other._second)

    def __truediv__(self, other: "Lanes") -> "Lanes":
        return Lanes(self._first / other._first, self._second / other._second)

    def __neg__(self) -> "Lanes":
        return Lanes(-self._first, -self._second)


def first_lane(lanes: Lanes) -> float:
    return lanes._first


def second_lane(lanes: Lanes) -> float:
    return lanes._second


def where_less(a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """In each lane, `then if a < b else otherwise`, with no branch."""
    return Lanes(
        (then if a._first < b._first else otherwise)._first,
        (then if a._second < b._second else otherwise)._second,
    )


def both_at_most(a: Lanes, b: Lanes) -> bool:
    """Whether `a <= b` in both lanes."""
    return a._first <= b._first and a._second <= b._second


def check_signals() -> None:
    """Raise `KeyboardInterrupt` if Ctrl+C was pressed. Uncompiled, Python does that by itself."""


def exported(function: _Item) -> _Item:
    """Marks a function or method that code outside the kernel can call. The others become C functions."""
    return function


def cold(function: _Item) -> _Item:
    """Marks a function that is seldom called. It is never inlined, so its callers stay small enough to be."""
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
