"""How something is painted."""

import functools
import json
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import js

from pycollide._numbers import XY, non_negative
from pycollide.browser.loading import Sprite
from pycollide.drawing.marks import PURPLE
from pycollide.formats import SheetFrame


@dataclass(frozen=True)
class Style:
    """A fill and a stroke as CSS colours. `width` and `dash` are in screen pixels, at any zoom."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 1.0
    dash: tuple[float, ...] = ()
    opacity: float = 1.0

    def __post_init__(self) -> None:
        for name, color in (("fill", self.fill), ("stroke", self.stroke)):
            if color is not None and not isinstance(color, str):
                raise TypeError(f"{name} must be a CSS colour such as '#f80', or None, not {color!r:.60}")
        object.__setattr__(self, "width", non_negative(self.width, "width"))
        object.__setattr__(self, "dash", tuple(non_negative(length, "dash") for length in self.dash))
        object.__setattr__(self, "opacity", min(non_negative(self.opacity, "opacity"), 1.0))


StyleLike: TypeAlias = Style | str
SpriteLike: TypeAlias = Sprite | SheetFrame
Look: TypeAlias = StyleLike | SpriteLike  # what a body is drawn with

DEFAULT = Style(fill="#6b93e866", stroke="#3b6fe0", width=1.5)
JOINT = Style(fill=PURPLE, stroke=PURPLE, width=1.5)

_stamps: WeakKeyDictionary[SpriteLike, tuple[XY, Any]] = WeakKeyDictionary()


def to_stamp(sprite: SpriteLike) -> Any:
    """A sprite as the JavaScript object that the painter reads."""
    origin, stamp = _stamps.get(sprite, (None, None))
    if origin != sprite.origin:
        if sprite.image is None:
            raise ValueError(
                f"{sprite!r} has no picture; load it with pycollide.browser.load_sheet to draw it"
            )
        stamp = js.Object.new()
        stamp.image = sprite.image
        (stamp.originX, stamp.originY), (stamp.width, stamp.height) = sprite.origin, sprite.size
        _stamps[sprite] = sprite.origin, stamp
    return stamp


def to_paint(style: StyleLike | None) -> Any:
    """A style as the JavaScript object that the painter reads."""
    if not (style is None or isinstance(style, Style | str)):
        raise TypeError(f"style must be a Style or a CSS colour such as '#f80', not {style!r:.60}")
    return _to_paint(style or DEFAULT)


@functools.lru_cache(maxsize=512)
def _to_paint(style: StyleLike) -> Any:
    if isinstance(style, str):
        style = Style(fill=style)
    for color in (style.fill, style.stroke):
        if color and not js.CSS.supports("color", color):  # a canvas would silently keep its last colour
            raise ValueError(f"{color!r:.60} is not a CSS colour")
    return js.JSON.parse(json.dumps(asdict(style)))
