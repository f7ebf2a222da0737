"""The one tolerance, and the checks that turn a caller's values into plain floats."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

from pycollide._kernel import all_within_limits
from pycollide._vectors import Vec

XY: TypeAlias = tuple[float, float]  # plain, for use inside the library; users are given a Vec
Box: TypeAlias = tuple[float, float, float, float]
PointLike: TypeAlias = Iterable[float]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

# Two shapes touch when their gap is at most this share of their largest coordinate: 256 rounding steps.
TOLERANCE = 2.0**-44

# Products of four such numbers still fit in a float64, so no formula overflows.
LARGEST = 1e60

_PLAIN = (float, int)


class PygameRect(Protocol):
    """A `pygame.Rect` or `FRect`, which unpacks as (x, y, width, height)."""

    @property
    def colliderect(self) -> Any: ...
    def __iter__(self) -> Iterator[float]: ...


def is_pygame_rect(value: object) -> TypeGuard[PygameRect]:
    return hasattr(value, "colliderect")


def number(value: Any, name: str) -> float:
    """`value` as a finite float."""
    if type(value) is not float:
        try:
            if type(value) is not int and isinstance(value, str | bytes | complex):
                raise TypeError
            value = float(value)
        except TypeError:
            raise TypeError(f"{name} must be a number, not {value!r:.60}") from None
        except OverflowError:
            value = math.inf
    if not -LARGEST <= value <= LARGEST:
        raise ValueError(f"{name} must be finite and within ±{LARGEST:g}, not {value}")
    return value  # type: ignore[no-any-return]


def non_negative(value: Any, name: str) -> float:
    result = number(value, name)
    if result < 0:
        raise ValueError(f"{name} must not be negative, but is {result}")
    return result


def point(value: Any, name: str) -> XY:
    """Any two-number sequence as a tuple of finite floats."""
    try:
        if type(value) is not tuple:
            if type(value) is Vec:  # slower to unpack than a tuple, but known to hold floats
                x, y = value
                if -LARGEST <= x <= LARGEST and -LARGEST <= y <= LARGEST:
                    return x, y
            elif isinstance(value, str | bytes | dict | set):
                raise TypeError
        x, y = value
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name} must be two numbers (x, y), not {value!r:.60}") from None
    if type(x) in _PLAIN and type(y) in _PLAIN and -LARGEST <= x <= LARGEST and -LARGEST <= y <= LARGEST:
        return x * 1.0, y * 1.0
    return number(x, f"{name} x"), number(y, f"{name} y")


def direction(value: Any, name: str) -> XY:
    """Any length but zero, unchanged."""
    x, y = point(value, name)
    if not (x or y):
        raise ValueError(f"{name} must be a direction, but has no length")
    return x, y


def flag(value: Any, name: str) -> bool:
    if type(value) is bool:
        return value
    if isinstance(value, int | np.integer | np.bool_) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r:.60}")


def box(value: Any, name: str) -> Box:
    """Bounds as (xmin, ymin, xmax, ymax). A pygame rectangle stands for the area that it covers."""
    if type(value) is not tuple and is_pygame_rect(value):
        x, y, width, height = value
        value = min(x, x + width), min(y, y + height), max(x, x + width), max(y, y + height)
    try:
        xmin, ymin, xmax, ymax = value
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name} must be (xmin, ymin, xmax, ymax), not {value!r:.60}") from None
    result = number(xmin, name), number(ymin, name), number(xmax, name), number(ymax, name)
    if result[0] > result[2] or result[1] > result[3]:
        raise ValueError(f"{name} must be (xmin, ymin, xmax, ymax), but a minimum is larger: {result}")
    return result


def floats(values: Any, name: str) -> Floats:
    """`values` as an array of finite floats, which may share memory with them."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "fiubO":
            raise TypeError
        array = array.astype(np.float64, copy=False)
    except TypeError:
        raise TypeError(f"{name} must hold numbers, not {values!r:.60}") from None
    except (ValueError, OverflowError):
        raise ValueError(f"{name} must be a regular array of numbers, not {values!r:.60}") from None
    if not all_within_limits(np.ascontiguousarray(array)):
        place = tuple(np.argwhere(~(np.abs(array) <= LARGEST))[0].tolist())
        number(array[place], f"{name}{list(place) or ''}")
    return array
