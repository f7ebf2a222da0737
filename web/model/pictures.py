"""A sprite: its frames, and the named hitboxes that are fitted to them."""

import base64
import io
import math
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.model.bodies import Box, Vec, minus, plus
from web.model.reels import BODY, FRAME_SECONDS, Reel, Still

NOTHING = pc.Compound([])  # a body's shape in a frame that lacks its hitbox
TOLERANCES = 0, 8, 0.25  # pixels: the lowest, the highest and the step


@dataclass(frozen=True)
class Hitbox:
    name: str
    colour: int = 0  # in the theme's list
    tolerance: float = 0.0  # of the frames that are traced, in pixels; 0 keeps the mask


@dataclass(frozen=True)
class Picture:
    """Its body's shape is the `tested` hitbox of the frame on show."""

    reel: Reel
    corner: Vec = (0.0, 0.0)  # where the (0, 0) of its pixels is, in the body's coordinates
    scale: Vec = (1.0, 1.0)
    hitboxes: tuple[Hitbox, ...] = (Hitbox(BODY),)
    tested: str = BODY

    @classmethod
    def of(cls, still: Still, corner: Vec = (0.0, 0.0), scale: Vec = (1.0, 1.0)) -> "Picture":
        return cls(Reel.of([still]), corner, scale)

    @property
    def url(self) -> str:
        return self.reel.still.url

    @property
    def origin(self) -> Vec:
        """The pivot, in pixels."""
        return self.to_pixels((0.0, 0.0))

    @property
    def hitbox(self) -> Hitbox:
        return next(each for each in self.hitboxes if each.name == self.tested)

    @property
    def box(self) -> Box:
        """Of the frame on show, in the body's coordinates."""
        still = self.reel.still
        height, width = still.mask.pixels.shape
        return *self.from_pixels(still.offset), *self.from_pixels(plus(still.offset, (width, height)))

    def to_pixels(self, point: Vec) -> Vec:
        x, y = minus(point, self.corner)
        return x / self.scale[0], y / self.scale[1]

    def from_pixels(self, pixel: Vec) -> Vec:
        return plus(self.corner, (pixel[0] * self.scale[0], pixel[1] * self.scale[1]))

    def in_pixels(self, shape: pc.Shape) -> pc.Shape:
        return shape.transformed(self.origin, scale=(1 / self.scale[0], 1 / self.scale[1]))

    def covers(self, point: Vec) -> bool:
        """Whether the frame on show has a solid pixel there, in the body's coordinates."""
        still = self.reel.still
        column, row = map(math.floor, minus(self.to_pixels(point), still.offset))
        rows, columns = (pixels := still.mask.pixels).shape
        return 0 <= row < rows and 0 <= column < columns and bool(pixels[row, column])

    def shape(self) -> pc.Shape:
        """The body's."""
        return self.shapes(self.reel.index(), only={self.tested}).get(self.tested, NOTHING)

    def shapes(self, index: int, only: Container[str] | None = None) -> dict[str, pc.Shape]:
        """The hitboxes that a frame has, in the body's coordinates."""
        still, shapes = self.reel.stills[index], {}
        for hitbox in self.hitboxes:
            if hitbox.name not in still.shapes or (only is not None and hitbox.name not in only):
                continue
            if (drawn := still.shapes[hitbox.name]) is not None:
                shapes[hitbox.name] = _placed(drawn, self.corner, self.scale)
            elif hitbox.tolerance and still.mask.area:
                outline = _outline(still.mask, hitbox.tolerance)
                shapes[hitbox.name] = _placed(outline, self.from_pixels(still.offset), self.scale)
            else:
                shapes[hitbox.name] = _placed_mask(still.mask, minus(self.origin, still.offset), self.scale)
        return shapes

    def unscaled(self) -> "Picture":
        """With a pixel as its unit, and the same pivot."""
        return replace(self, corner=minus((0.0, 0.0), self.origin), scale=(1.0, 1.0))

    def with_stills(
        self, change: Callable[[Still], Still], indices: Container[int] | None = None
    ) -> "Picture":
        """With those frames changed, or all."""
        stills = tuple(
            change(still) if indices is None or index in indices else still
            for index, still in enumerate(self.reel.stills)
        )
        return replace(self, reel=replace(self.reel, stills=stills))

    def with_drawn(self, index: int, shape: pc.Shape) -> "Picture":
        """With `shape`, which is in pixels, as one frame's tested hitbox."""
        return self.with_stills(lambda still: still.having(self.tested, shape), {index})

    def with_hitbox(self, hitbox: Hitbox) -> "Picture":
        """In place of the tested one."""
        hitboxes = tuple(hitbox if each.name == self.tested else each for each in self.hitboxes)
        return replace(self, hitboxes=hitboxes, tested=hitbox.name)


@lru_cache(maxsize=1024)
def _outline(mask: pc.Mask, tolerance: float) -> pc.Shape:
    return mask.outline(tolerance=tolerance)


@lru_cache(maxsize=1024)
def _placed(shape: pc.Shape, corner: Vec, scale: Vec) -> pc.Shape:
    return shape.transformed(corner, scale=scale)


@lru_cache(maxsize=256)
def _placed_mask(mask: pc.Mask, origin: Vec, scale: Vec) -> pc.Shape:
    return pc.Mask(mask.pixels, origin=origin).transformed(scale=scale)


def url_of(png_file: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png_file).decode()}"


def file_of(url: str) -> bytes:
    return base64.b64decode(url.partition(",")[2])


def still_of(rgba: NDArray[np.uint8], seconds: float = FRAME_SECONDS) -> Still:
    """`rgba` is (height, width, 4)."""
    import png

    png.from_array(rgba.reshape(len(rgba), -1), "RGBA").write(file := io.BytesIO())
    return Still(url_of(file.getvalue()), pc.Mask(rgba[:, :, 3] >= 128), seconds)
