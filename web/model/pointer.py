"""A mouse, a finger or the keyboard's caret, as tools and scenes see it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from web.model.bodies import Vec
from web.model.document import Change


@dataclass(frozen=True)
class Pointer:
    point: Vec
    reach: float  # how near counts as on a handle or a line; wider for a finger
    shift: bool = False

    def is_on(self, point: Vec) -> bool:
        return math.dist(self.point, point) <= self.reach


# It moves the world to follow the pointer. A tool's also returns all that it has done so far, as one change.
Drag: TypeAlias = Callable[[Pointer], Change | None]
