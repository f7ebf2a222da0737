"""What the sources of input share: the names of keys, and how a stick holds the arrows."""

import math
import re

from pycollide._numbers import XY

# Each arrow's direction, and the key that stands in its place in WASD.
ARROWS = {
    "arrowleft": ((-1, 0), "keya"),
    "arrowright": ((1, 0), "keyd"),
    "arrowup": ((0, -1), "keyw"),
    "arrowdown": ((0, 1), "keys"),
}

_DEAD_ZONE = 0.25  # of a stick's reach: thumbs and worn sticks rest off centre
_SECTOR = math.sin(math.pi / 8)  # gives eight directions an equal share


def names_of(key: str) -> set[str]:
    """A key by what it types and by its place on a US keyboard, as a real press would name it."""
    name = key.lower()
    if name in (" ", "space"):
        return {" ", "space"}
    if found := re.fullmatch(r"(?:key)?([a-z])|(?:digit)?([0-9])", name):
        return {found[1], f"key{found[1]}"} if found[1] else {found[2], f"digit{found[2]}"}
    return {name}


def tilt(x: float, y: float) -> XY:
    """A stick's offset as a share of its reach, rescaled to grow from 0 at the dead zone's edge to 1."""
    length = math.hypot(x, y)
    if length <= _DEAD_ZONE:
        return 0.0, 0.0
    scale = (min(length, 1) - _DEAD_ZONE) / (1 - _DEAD_ZONE) / length
    return x * scale, y * scale


def arrows_of(direction: XY) -> set[str]:
    x, y = direction
    least = _SECTOR * math.hypot(x, y)
    return {arrow for arrow, ((across, down), _) in ARROWS.items() if across * x + down * y > least}
