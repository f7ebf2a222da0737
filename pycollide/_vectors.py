"""What every point, normal and velocity reads as."""

import math
from collections.abc import Callable, Iterable, Mapping, Set
from functools import partial
from typing import Any

from pycollide import _kernel


class Vec(tuple[float, float]):
    """A tuple of x and y with a vector's arithmetic. It equals and hashes as the plain tuple.

    With a NumPy array or another library's vector, the result is of that kind, as it is for a tuple.

    >>> Vec(3, 4) * 2 - (1, 1)
    (5.0, 7.0)
    """

    __slots__ = ()
    __array_priority__ = -1.0  # above NumPy's scalars, so that they scale it, and below its arrays

    def __new__(cls, x: float, y: float) -> "Vec":
        return tuple.__new__(cls, (_scalar(x, "a Vec's x"), _scalar(y, "a Vec's y")))

    def __getnewargs__(self) -> tuple[float, float]:
        return self[0], self[1]

    @property
    def x(self) -> float:
        return self[0]

    @property
    def y(self) -> float:
        return self[1]

    @property
    def length(self) -> float:
        x, y = self
        if 1e-150 < abs(x) + abs(y) < 1e150:  # the plain formula has the same bits everywhere
            return math.sqrt(x * x + y * y)
        return math.hypot(x, y)

    def normalized(self) -> "Vec":
        """Of length 1, unless it is zero."""
        length = self.length
        return self / length if length else self

    def rotated(self, angle: float) -> "Vec":
        """Turned as a body is by its angle, in radians."""
        if not math.isfinite(angle := _scalar(angle, "angle")):
            raise ValueError(f"angle must be finite, not {angle}")
        (x, y), (cosine, sine) = self, _kernel.cosine_and_sine(angle)
        return new_vec((cosine * x - sine * y, sine * x + cosine * y))

    def dot(self, other: Iterable[float]) -> float:
        x, y = _operand(other, "dot")
        return self[0] * x + self[1] * y

    def cross(self, other: Iterable[float]) -> float:
        x, y = _operand(other, "cross")
        return self[0] * y - self[1] * x

    def __add__(self, other: Iterable[float]) -> "Vec":  # type: ignore[override]
        if type(other) is not Vec and _has_own_arithmetic(other):
            return NotImplemented
        x, y = _operand(other, "+")
        return new_vec((self[0] + x, self[1] + y))

    def __radd__(self, other: Iterable[float]) -> "Vec":
        x, y = _operand(other, "+")
        return new_vec((x + self[0], y + self[1]))

    def __sub__(self, other: Iterable[float]) -> "Vec":
        if type(other) is not Vec and _has_own_arithmetic(other):
            return NotImplemented
        x, y = _operand(other, "-")
        return new_vec((self[0] - x, self[1] - y))

    def __rsub__(self, other: Iterable[float]) -> "Vec":
        x, y = _operand(other, "-")
        return new_vec((x - self[0], y - self[1]))

    def __mul__(self, factor: float) -> "Vec":  # type: ignore[override]
        if type(factor) is not float:
            if hasattr(factor, "__array_ufunc__") and _has_own_arithmetic(factor):
                return NotImplemented
            factor = _scalar(factor, "a Vec's factor")
        return new_vec((self[0] * factor, self[1] * factor))

    __rmul__ = __mul__  # type: ignore[assignment]

    def __truediv__(self, divisor: float) -> "Vec":
        if type(divisor) is not float:
            if hasattr(divisor, "__array_ufunc__") and _has_own_arithmetic(divisor):
                return NotImplemented
            divisor = _scalar(divisor, "a Vec's divisor")
        return new_vec((self[0] / divisor, self[1] / divisor))

    def __neg__(self) -> "Vec":
        return new_vec((0.0 - self[0], 0.0 - self[1]))


def _has_own_arithmetic(value: Any) -> bool:
    return hasattr(value, "__rsub__") and hasattr(value, "__len__") and not isinstance(value, Vec | Set)


def _scalar(value: Any, name: str) -> float:
    if type(value) is float:
        return value
    if hasattr(value, "__float__") and not isinstance(value, str) and getattr(value, "ndim", 0) == 0:
        return float(value)
    raise TypeError(f"{name} must be a number, not {value!r:.60}")


def _operand(value: Any, operation: str) -> tuple[float, float]:
    if type(value) is Vec:
        return value
    try:
        if type(value) is not tuple and isinstance(value, bytes | Mapping | Set):
            raise TypeError
        x, y = value
        return _scalar(x, "x"), _scalar(y, "y")
    except (TypeError, ValueError):
        advice = "; to join sequences, write (*a, *b)" if operation == "+" else ""
        raise TypeError(f"a Vec's {operation} takes two numbers (x, y), not {value!r:.60}{advice}") from None


new_vec: Callable[[tuple[float, float]], Vec] = partial(tuple.__new__, Vec)
"""Makes one from a tuple of two floats, with no call of Python code."""


def new_vecs(points: Iterable[tuple[float, float]]) -> tuple[Vec, ...]:
    return tuple(map(new_vec, points))


_kernel.make_vectors_with(new_vec)
