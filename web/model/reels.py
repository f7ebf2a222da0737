"""The frames of an animated sprite, and which of them is on show."""

from dataclasses import dataclass, replace
from itertools import accumulate

import pycollide as pc

ALL_FRAMES = "all frames"
ROUNDING = 1e-9


@dataclass(frozen=True)
class Still:
    """One frame. All those of a reel have one size, and one pivot."""

    url: str
    mask: pc.Mask  # with its origin at the top left
    seconds: float
    outline: pc.Shape | None = None  # a hitbox that was edited by hand, in the mask's coordinates


@dataclass(frozen=True)
class Reel:
    stills: tuple[Still, ...]
    animations: dict[str, tuple[int, ...]]  # each plays these stills, round and round
    playing: str
    seconds: float = 0.0

    @property
    def order(self) -> tuple[int, ...]:
        return self.animations[self.playing]

    @property
    def _starts(self) -> list[float]:
        """When each frame of the animation starts, and last of all when it ends."""
        return list(accumulate((self.stills[index].seconds for index in self.order), initial=0.0))

    @property
    def place(self) -> int:
        """In the animation."""
        *starts, end = self._starts
        return sum(start <= (self.seconds + ROUNDING) % end for start in starts) - 1

    @property
    def still(self) -> Still:
        return self.stills[self.order[self.place]]

    def at_place(self, place: int) -> "Reel":
        return replace(self, seconds=self._starts[place])

    def with_outline(self, index: int, outline: pc.Shape | None) -> "Reel":
        changed = replace(self.stills[index], outline=outline)
        return replace(self, stills=(*self.stills[:index], changed, *self.stills[index + 1 :]))
