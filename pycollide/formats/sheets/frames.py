"""A loaded sprite sheet: its frames and its animations."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycollide._numbers import XY, Flags, Indices, flag, floats, number
from pycollide._vectors import Vec
from pycollide.shapes import Mask, Rect, Shape
from pycollide.shapes.base import checked_shape

# Seconds. A time that rounding leaves just short of a frame's start, as 0.3 is of 3 * 0.1, shows that frame.
_ROUNDING = 1e-9
DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")


def round_of(indices: Sequence[int], direction: str) -> list[int]:
    """A ping-pong goes there and back, and shows each end once."""
    order = list(indices)[:: -1 if direction.endswith("reverse") else 1]
    return order + order[-2:0:-1] if direction.startswith("pingpong") else order


class Cut(NamedTuple):
    """Where a frame's pixels lie in a picture, and where they belong in the frame."""

    name: str
    place: str
    picture: int
    corner: tuple[int, int]  # in the picture
    kept: tuple[int, int]  # the width and height that trimming left, before any turn
    is_turned: bool  # stored a quarter turn clockwise
    offset: tuple[int, int]  # of the kept part, in the frame
    size: tuple[int, int]
    duration: float
    pivot: XY
    shapes: Mapping[str, Shape] = MappingProxyType({})  # about the pivot
    number: int = 0  # within its own sprite, which is how slices count

    @property
    def stored(self) -> tuple[int, int]:
        """The width and height that it takes up in the picture."""
        return (self.kept[1], self.kept[0]) if self.is_turned else self.kept

    def pixels_from(self, picture: NDArray[Any]) -> NDArray[Any]:
        """The untrimmed, unturned frame, as [row, column] with any channels after that."""
        (x, y), (across, down), (left, top), (width, height) = (
            self.corner,
            self.stored,
            self.offset,
            self.size,
        )
        kept = picture[y : y + down, x : x + across]
        if self.is_turned:
            kept = np.rot90(kept)
        kept = kept[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
        frame = np.zeros((height, width, *picture.shape[2:]), picture.dtype)
        frame[max(top, 0) :, max(left, 0) :][: kept.shape[0], : kept.shape[1]] = kept
        return frame


class SheetPicture(NamedTuple):
    solid: Flags
    data: bytes = b""  # the picture's file, for `export`
    image_of: Callable[[Cut], Any] = lambda cut: None  # only a page can draw


class SliceKeys(NamedTuple):
    """A slice's x, y, width and height from each of these frames until the next."""

    starts: list[int]
    boxes: list[tuple[float, ...]]


class SheetFrame:
    """One picture of a sheet. Its mask and shapes lie in the untrimmed, unrotated frame, about `origin`."""

    def __init__(self, index: int, cut: Cut, picture: SheetPicture, slices: Mapping[str, SliceKeys]) -> None:
        self._index, self._cut, self._picture, self._slices = index, cut, picture, slices

    @property
    def index(self) -> int:
        """Its place in the sheet."""
        return self._index

    @property
    def name(self) -> str:
        return self._cut.name

    @property
    def size(self) -> tuple[int, int]:
        return self._cut.size

    @property
    def duration(self) -> float:
        """In seconds."""
        return self._cut.duration

    @property
    def origin(self) -> Vec:
        """The pivot, in pixels from the top-left corner."""
        return Vec(*self._cut.pivot)

    @cached_property
    def mask(self) -> Mask:
        return Mask(self._cut.pixels_from(self._picture.solid), origin=self._cut.pivot)

    @cached_property
    def slices(self) -> Mapping[str, Rect]:
        """The named boxes that this frame has."""
        found = {}
        for name, keys in self._slices.items():
            if reached := bisect_right(keys.starts, self._cut.number):
                x, y, width, height = keys.boxes[reached - 1]
                if width and height:  # an empty key hides the slice
                    found[name] = Rect(x - self.origin[0], y - self.origin[1], width, height)
        return MappingProxyType(found)

    @cached_property
    def shapes(self) -> Mapping[str, Shape]:
        """Its named hitboxes: the file's own, and its slices."""
        own = self._cut.shapes
        return MappingProxyType(
            {**own, **{name: box for name, box in self.slices.items() if name not in own}}
        )

    @cached_property
    def image(self) -> Any:
        """The whole frame as an `ImageBitmap`, if `pycollide.browser.load_sheet` loaded it, or else None."""
        return self._picture.image_of(self._cut)

    def __repr__(self) -> str:
        return f"<SheetFrame {self._index} {self.name!r}: {self.size[0]} x {self.size[1]}>"


class Animation:
    """Frames that follow one another in time. One that does not loop stays on its last frame."""

    def __init__(
        self, frames: Sequence[SheetFrame], steps: int | None = None, each: float | None = None
    ) -> None:
        """It goes round `frames` and ends once it has shown `steps` of them. `each` replaces their times."""
        self._frames, self._steps = tuple(frames), steps
        self._ends = list(accumulate(each or frame.duration for frame in self._frames))
        self._duration, self._last = self._ends[-1], None
        if steps is not None:
            rounds, self._last = divmod(steps - 1, len(self._frames))
            self._duration = rounds * self._ends[-1] + self._ends[self._last]

    @property
    def frames(self) -> tuple[SheetFrame, ...]:
        """One round, in playing order: there and back for a ping-pong."""
        return self._frames

    @property
    def loops(self) -> bool:
        """Whether it goes on for ever."""
        return self._last is None

    @property
    def direction(self) -> str | None:
        """As an Aseprite tag would give it, or None if its frames are not neighbours in the sheet."""
        order = [frame.index for frame in self._frames]
        span = range(min(order), max(order) + 1)
        return next((direction for direction in DIRECTIONS if round_of(span, direction) == order), None)

    @property
    def repeat(self) -> int:
        """How often it plays, or 0 if it loops. Each way of a ping-pong counts, as in Aseprite."""
        if self._steps is None:
            return 0
        if (self.direction or "").startswith("pingpong"):
            return (self._steps - 1) // (len(self._frames) // 2)
        return -(-self._steps // len(self._frames))

    @property
    def duration(self) -> float:
        """The seconds until it ends or, if it loops, of one round."""
        return self._duration

    def at(self, seconds: float) -> SheetFrame:
        """The frame showing that long after the start."""
        time = max(number(seconds, "seconds"), 0.0) + _ROUNDING
        if self._last is not None and time >= self._duration:
            return self._frames[self._last]
        return self._frames[bisect_right(self._ends, time % self._ends[-1])]

    def indices(self, seconds: ArrayLike) -> Indices:
        """`at` for an array of times, as places in `frames`."""
        times = np.maximum(floats(seconds, "seconds"), 0.0) + _ROUNDING
        places = np.searchsorted(self._ends, times % self._ends[-1], side="right")
        return places if self._last is None else np.where(times >= self._duration, self._last, places)

    def __repr__(self) -> str:
        return f"<Animation of {len(self._frames)} frames, {self._duration:g} s{', looping' * self.loops}>"


class Sheet:
    """Frames by index or by name, and animations of them. `load_sheet` makes one."""

    def __init__(
        self, frames: Sequence[SheetFrame], animations: Mapping[str, Animation], files: Iterable[Path] = ()
    ) -> None:
        self._frames, self._animations = tuple(frames), MappingProxyType(animations)
        self._files = tuple(files)  # that it was read from, which no export may replace
        self._named = {frame.name: frame for frame in reversed(self._frames)}

    @property
    def animations(self) -> Mapping[str, Animation]:
        """Those that the file names."""
        return self._animations

    def animation(
        self,
        which: str | Iterable[int | str] | None = None,
        *,
        frame_duration: float | None = None,
        loops: bool | None = None,
    ) -> Animation:
        """An animation by its name, or one of the listed frames, or of all. The options override the file."""
        if isinstance(which, str):
            if which not in self._animations:
                raise KeyError(f"the sheet has no animation {which!r:.60}; it has {_some(self._animations)}")
            found = self._animations[which]
        elif which is not None and not isinstance(which, Iterable):
            raise TypeError(f"an animation is chosen by a name or a list of frames, not {which!r:.60}")
        elif frames := self._frames if which is None else [self[key] for key in which]:
            found = Animation(frames)
        else:
            raise ValueError("an animation needs at least one frame")
        if frame_duration is None and loops is None:
            return found
        if frame_duration is not None:
            frame_duration = number(frame_duration, "frame_duration")
            if frame_duration <= 0:
                raise ValueError(f"frame_duration must be above 0, but is {frame_duration}")
        steps = found._steps
        if loops is not None:
            steps = None if flag(loops, "loops") else steps or len(found.frames)
        return Animation(found.frames, steps, frame_duration)

    def with_shapes(self, shapes: Iterable[Mapping[str, Shape]]) -> "Sheet":
        """A copy whose frames have these hitboxes and no others: one `{name: Shape}` for each frame."""
        listed = list(shapes)
        if len(listed) != len(self):
            raise ValueError(f"shapes must have an entry for each of {len(self)} frames, not {len(listed)}")
        frames = [
            SheetFrame(frame.index, frame._cut._replace(shapes=_checked(named)), frame._picture, {})
            for frame, named in zip(self._frames, listed, strict=True)
        ]
        animations = {
            name: Animation([frames[frame.index] for frame in each.frames], each._steps)
            for name, each in self._animations.items()
        }
        return Sheet(frames, animations, self._files)

    def __len__(self) -> int:
        return len(self._frames)

    def __iter__(self) -> Iterator[SheetFrame]:
        return iter(self._frames)

    def __contains__(self, key: object) -> bool:
        return key in self._named if isinstance(key, str) else key in self._frames

    @overload
    def __getitem__(self, key: int | str) -> SheetFrame: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[SheetFrame, ...]: ...
    def __getitem__(self, key: int | str | slice) -> SheetFrame | tuple[SheetFrame, ...]:
        if isinstance(key, slice):
            return self._frames[key]
        if isinstance(key, str):
            if key not in self._named:
                names = _some([frame.name for frame in self._frames])
                raise KeyError(f"the sheet has no frame {key!r:.60}; it has {names}")
            return self._named[key]
        if not isinstance(key, int | np.integer):
            raise TypeError(f"a frame is chosen by its index or its name, not {key!r:.60}")
        if not -len(self) <= key < len(self):
            raise IndexError(f"there is no frame {key} in a sheet of {len(self)}")
        return self._frames[key]

    def __repr__(self) -> str:
        return f"<Sheet of {len(self)} frames; animations: {_some(self._animations)}>"


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join([f"{name!r:.60}" for name in listed[:8]] + ["..."] * (len(listed) > 8)) or "none"


def _checked(shapes: Any) -> dict[str, Shape]:
    if not (isinstance(shapes, Mapping) and all(isinstance(name, str) for name in shapes)):
        raise TypeError(f"a frame's shapes must be {{name: Shape}}, not {shapes!r:.60}")
    return {name: checked_shape(shape, f"the hitbox {name!r:.60}") for name, shape in shapes.items()}
