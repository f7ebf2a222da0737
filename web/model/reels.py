"""The frames of a sprite, and which of them is on show."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import pycollide as pc
from web.model.bodies import Vec

ALL_FRAMES = "all frames"
BODY = "body"  # the hitbox that a sprite starts with
FRAME_SECONDS = 0.1  # where no file gives a time
ROUNDING = 1e-9


@dataclass(frozen=True)
class Still:
    """One frame."""

    url: str  # empty for a bare mask, which is kept so that its outline can be traced again
    mask: pc.Mask  # with its origin at the top left
    seconds: float = FRAME_SECONDS
    name: str = ""  # that its sheet gave it
    offset: Vec = (0.0, 0.0)  # of its top left in the sprite's pixels, so that all frames share one pivot
    # The hitboxes that it has, in the sprite's pixels. None is one that is traced from the mask.
    shapes: Mapping[str, pc.Shape | None] = field(default_factory=lambda: {BODY: None})

    def having(self, name: str, shape: pc.Shape | None) -> "Still":
        return replace(self, shapes={**self.shapes, name: shape})

    def lacking(self, name: str) -> "Still":
        return replace(self, shapes={key: shape for key, shape in self.shapes.items() if key != name})


@dataclass(frozen=True)
class Reel:
    stills: tuple[Still, ...]
    animations: dict[str, tuple[int, ...]]  # each plays these stills, round and round
    playing: str
    seconds: float = 0.0
    endings: dict[str, tuple[str, int]] = field(default_factory=dict)  # a tag's direction and repeat count

    @classmethod
    def of(cls, stills: Iterable[Still]) -> "Reel":
        stills = tuple(stills)
        return cls(stills, {ALL_FRAMES: tuple(range(len(stills)))}, ALL_FRAMES)

    @property
    def is_animated(self) -> bool:
        return len(self.stills) > 1

    @property
    def order(self) -> tuple[int, ...]:
        return self.animations[self.playing]

    @cached_property
    def _starts(self) -> list[float]:
        """When each frame of the animation starts, and last of all when it ends."""
        return list(accumulate((self.stills[index].seconds for index in self.order), initial=0.0))

    @property
    def place(self) -> int:
        """In the animation."""
        return bisect_right(self._starts, (self.seconds + ROUNDING) % self._starts[-1]) - 1

    def index(self, ahead: int = 0) -> int:
        """Of the still on show, or of one that many places on in the animation."""
        return self.order[(self.place + ahead) % len(self.order)]

    @property
    def still(self) -> Still:
        return self.stills[self.index()]

    def at_place(self, place: int) -> "Reel":
        return replace(self, seconds=self._starts[place % len(self.order)])
