"""What every point, normal and velocity reads as."""

import math
from collections.abc import Iterable
from functools import partial
from numbers import Real
from operator import itemgetter
from typing import Any

from pycollide import _kernel


class Vec(tuple[float, float]):
    """A tuple of x and y with a vector's arithmetic. It equals and hashes as the plain tuple.

    >>> Vec(3, 4) * 2 - (1, 1)
    (5.0, 7.0)
    """

    __slots__ = ()

    def __new__(cls, x: float, y: float) -> "Vec":
        return tuple.__new__(cls, (x * 1.0, y * 1.0))

    def __getnewargs__(self) -> tuple[float, float]:  # type: ignore[override]
        return self[0], self[1]

    x = property(itemgetter(0))
    y = property(itemgetter(1))

    @property
    def length(self) -> float:
        return math.hypot(*self)

    def normalized(self) -> "Vec":
        """Of length 1, unless it is zero."""
        length = self.length
        return self / length if length else self

    def rotated(self, angle: float) -> "Vec":
        (x, y), (cosine, sine) = self, _kernel.cosine_and_sine(angle)
        return new_vec((cosine * x - sine * y, sine * x + cosine * y))

    def dot(self, other: Iterable[float]) -> float:
        x, y = other
        return self[0] * x + self[1] * y

    def cross(self, other: Iterable[float]) -> float:
        x, y = other
        return self[0] * y - self[1] * x

    def __add__(self, other: Any) -> "Vec":  # type: ignore[override]
        x, y = other
        return new_vec((self[0] + x, self[1] + y))

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Vec":
        x, y = other
        return new_vec((self[0] - x, self[1] - y))

    def __rsub__(self, other: Any) -> "Vec":
        x, y = other
        return new_vec((x - self[0], y - self[1]))

    def __mul__(self, factor: float) -> "Vec":  # type: ignore[override]
        if not isinstance(factor, Real):
            raise TypeError(f"a Vec is multiplied by a number, not {factor!r:.60}; see dot and cross")
        return new_vec((self[0] * factor, self[1] * factor))

    __rmul__ = __mul__  # type: ignore[assignment]

    def __truediv__(self, divisor: float) -> "Vec":
        return new_vec((self[0] / divisor, self[1] / divisor))

    def __neg__(self) -> "Vec":
        return new_vec((0.0 - self[0], 0.0 - self[1]))


new_vec: Any = partial(tuple.__new__, Vec)
"""Makes one from a tuple of two floats, with no call of Python code."""

_kernel.make_vectors_with(new_vec)
