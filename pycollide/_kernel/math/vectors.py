"""Arithmetic on vectors. Angles run from x towards y."""

from typing import NamedTuple

from pycollide._kernel.dialect import cold, sqrt
from pycollide._kernel.math.tolerances import LARGEST


class Vec(NamedTuple):
    x: float
    y: float


ZERO = Vec(0.0, 0.0)

# Below this length a square would lose digits, so it is scaled up first.
_TINY = 1e-150


def plus(a: Vec, b: Vec) -> Vec:
    return Vec(a.x + b.x, a.y + b.y)


def minus(a: Vec, b: Vec) -> Vec:
    return Vec(a.x - b.x, a.y - b.y)


def opposite(a: Vec) -> Vec:
    return Vec(0.0 - a.x, 0.0 - a.y)


def scaled(a: Vec, factor: float) -> Vec:
    return Vec(a.x * factor, a.y * factor)


def divided(a: Vec, divisor: float) -> Vec:
    return Vec(a.x / divisor, a.y / divisor)


def ahead(start: Vec, direction: Vec, amount: float) -> Vec:
    """start + direction * amount."""
    return Vec(start.x + direction.x * amount, start.y + direction.y * amount)


def midway(a: Vec, b: Vec) -> Vec:
    return Vec((a.x + b.x) / 2.0, (a.y + b.y) / 2.0)


def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y


def cross(a: Vec, b: Vec) -> float:
    return a.x * b.y - a.y * b.x


def across(a: Vec) -> Vec:
    """The perpendicular, a quarter turn from x towards y. An edge runs along that of its outward normal."""
    return Vec(0.0 - a.y, a.x)


def turned(a: Vec, rotation: Vec) -> Vec:
    """A rotation is the (cosine, sine) of an angle."""
    return Vec(rotation.x * a.x - rotation.y * a.y, rotation.y * a.x + rotation.x * a.y)


def turned_back(a: Vec, rotation: Vec) -> Vec:
    return Vec(dot(rotation, a), cross(rotation, a))


def same(a: Vec, b: Vec) -> bool:
    return a.x == b.x and a.y == b.y


def is_zero(a: Vec) -> bool:
    return a.x == 0.0 and a.y == 0.0


def largest_part(a: Vec) -> float:
    return max(abs(a.x), abs(a.y))


def length_of(a: Vec) -> float:
    square = dot(a, a)
    return sqrt(square) if square > _TINY * _TINY else 0.0 if is_zero(a) else _tiny_length_of(a)


@cold
def _tiny_length_of(a: Vec) -> float:
    larger = divided(a, _TINY)
    return sqrt(dot(larger, larger)) * _TINY


def distance_between(a: Vec, b: Vec) -> float:
    return length_of(minus(b, a))


def unit(a: Vec) -> Vec:
    """The direction of a vector that is not zero, however short it is."""
    longest = largest_part(a)
    if longest < _TINY:
        a = divided(a, longest)
    return divided(a, length_of(a))


def clamped(value: float, low: float, high: float) -> float:
    """The nearest value from `low` to `high`. NaN becomes `low`."""
    return min(max(low, value), high)


def bounded(value: float) -> float:
    """Clamp to the largest number that the library accepts. NaN, as overflow can leave, becomes 0."""
    return clamped(value, -LARGEST, LARGEST) if value == value else 0.0


def bounded_vector(vector: Vec) -> Vec:
    return Vec(bounded(vector.x), bounded(vector.y))
