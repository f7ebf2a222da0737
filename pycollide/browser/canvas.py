"""A canvas with a camera. Python decides what to draw, and hands it to js/painter.js in buffers."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import js
import numpy as np
from numpy.typing import ArrayLike
from pyodide.ffi import create_proxy, to_js

from pycollide import _kernel
from pycollide._numbers import XY, Box, Floats, PointLike, box, floats, non_negative, number, point
from pycollide._vectors import Vec, new_vec
from pycollide.browser import page
from pycollide.browser.events import call
from pycollide.browser.fonts import css_font
from pycollide.browser.level_art import LevelPainter
from pycollide.browser.outlines import outline
from pycollide.browser.style import JOINT, Look, SpriteLike, Style, StyleLike, to_paint, to_stamp
from pycollide.drawing.joints import paths_of
from pycollide.drawing.marks import DOT_RADIUS
from pycollide.outlines.convex import Convex
from pycollide.shapes import Shape, TileMap
from pycollide.world import Bodies, Body, Joint, World

_EDGE = 8  # screen pixels beyond the view from which a stroke may still reach in
_LOOSE_SHAPES = 1024  # how many shapes outside any world keep their outline between frames


class Canvas:
    """Draws shapes, sprites and worlds through a camera, sharp on any screen.

    `element` is a `<canvas>` or a CSS selector; without one, a new canvas fills the window.
    Until the camera is moved, world units are CSS pixels from the top-left corner.
    """

    def __init__(self, element: Any = None, *, on_resize: Callable[[], object] | None = None) -> None:
        if element is None:
            element = js.document.createElement("canvas")
            element.style.cssText = "position:fixed;inset:0;width:100%;height:100%"
            js.document.body.prepend(element)
        self._element = page.element(element)
        if not hasattr(self._element, "getContext"):
            raise TypeError(f"element must be a <canvas>, or a selector that finds one, not {element!r:.60}")
        self._painter = page.glue("painter.js")(self._element, page.glue("outline_pool.js"))
        self._levels = LevelPainter(self._element)
        self._center: XY | None = None
        self._zoom = 1.0
        self._size = 1.0, 1.0
        self._keys: dict[int, tuple[int, Shape | Convex]] = {}  # holds each shape, so its id is not reused
        self._new_keys = itertools.count(-1, -1)  # a world's shape keys are not negative
        self._on_resize = None
        self._painter.watch(create_proxy(self._resized))
        self._on_resize = on_resize
        self.clear()

    @property
    def element(self) -> Any:
        return self._element

    @property
    def size(self) -> XY:
        """Width and height in CSS pixels."""
        return self._size

    @property
    def center(self) -> Vec:
        """The world point in the middle of the canvas."""
        return new_vec(self._center or (self._size[0] / 2 / self._zoom, self._size[1] / 2 / self._zoom))

    @center.setter
    def center(self, value: PointLike) -> None:
        self._center = point(value, "center")
        self._look()

    @property
    def zoom(self) -> float:
        """CSS pixels for each world unit."""
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        if number(value, "zoom") <= 0:
            raise ValueError(f"zoom must be above 0, but is {value}")
        self._zoom = float(value)
        self._look()

    @property
    def view(self) -> Box:
        """The bounds of the visible part of the world."""
        return self._view(0)

    def fit(self, bounds: Sequence[float], *, margin: float = 0) -> None:
        """Move the camera to show all of `bounds`, with `margin` screen pixels to spare."""
        xmin, ymin, xmax, ymax = box(bounds, "bounds")
        room = [max(side - 2 * number(margin, "margin"), 1) for side in self._size]
        zooms = [free / span for free, span in zip(room, (xmax - xmin, ymax - ymin), strict=True) if span]
        self.zoom = min(zooms, default=self._zoom)
        self.center = (xmin + xmax) / 2, (ymin + ymax) / 2

    def to_screen(self, position: PointLike) -> Vec:
        """A world point as the `clientX` and `clientY` of events."""
        (x, y), (left, top) = self._on_canvas(point(position, "position")), self._corner()
        return new_vec((x + left, y + top))

    def to_world(self, position: PointLike) -> Vec:
        """An event's `clientX` and `clientY` as a world point."""
        (x, y), (left, top), view = point(position, "position"), self._corner(), self.view
        return new_vec((view[0] + (x - left) / self._zoom, view[1] + (y - top) / self._zoom))

    def clear(self, color: str | None = None) -> None:
        """Start a frame: fill the canvas with a colour, or make it transparent."""
        self._painter.clear(color and to_paint(color), *self._size)

    def draw(
        self,
        thing: Shape | Body | SpriteLike,
        style: Look | None = None,
        *,
        position: PointLike = (0, 0),
        angle: float = 0,
        scale: float | PointLike = 1,
    ) -> None:
        """Draw a shape or sprite, placed as by `Shape.transformed`, or a body where it is.

        A sprite given as a body's style is drawn in place of its shape.
        """
        if isinstance(thing, Body):
            position, angle = thing.position, thing.angle
            thing = style if isinstance(style, SpriteLike) else thing.shape
        position, angle = point(position, "position"), number(angle, "angle")
        if isinstance(thing, SpriteLike):
            scales = np.broadcast_to(floats(scale, "scale"), 2).tolist()
            opacity = style.opacity if isinstance(style, Style) else 1
            self._painter.picture(to_stamp(thing), *position, angle, *scales, opacity)
            return
        if not isinstance(thing, Shape):
            raise TypeError(f"draw takes a shape, a body or a sprite, not {thing!r:.60}")
        if isinstance(style, SpriteLike):
            raise TypeError("a sprite can stand for a body, not for a shape: draw the sprite itself")
        if not (isinstance(scale, int | float) and scale == 1):
            thing = thing.transformed(scale=scale)
        if isinstance(thing, TileMap):
            self._draw_tiles(thing, position, angle, to_paint(style))
        else:
            rows = np.array([[self._key(thing), *position, angle, 0]], float)
            self._draw_rows(rows, [to_paint(style)], lambda _: [thing])

    def draw_world(
        self,
        world: World,
        styles: Look | Mapping[str, Look | None] | None = None,
        *,
        joints: StyleLike | bool = False,
        fraction: float = 1,
    ) -> None:
        """Draw the enabled bodies in view: all in one style, or by `{group: style}`, where None hides.

        `joints`, True or a style, draws the world's joints over them.
        With `fraction=loop.fraction` each is drawn at its `pose_at`, which is smooth on any screen.
        """
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, not {world!r:.60}")
        grouped = styles if isinstance(styles, Mapping) else {}
        choices = {group: -1 if look is None else at for at, (group, look) in enumerate(grouped.items(), 1)}
        paints = _paints([None, *styles.values()] if isinstance(styles, Mapping) else [styles])
        view, fraction = self._view(_EDGE), _checked_fraction(fraction)
        packed_rows, packed_ids = _kernel.shown_in_box(world._table, choices, *view, fraction)
        ids = np.frombuffer(packed_ids, np.int64)
        rows = np.frombuffer(packed_rows).reshape(-1, 5)
        self._draw_rows(rows, paints, lambda which: [world[each].shape for each in ids[which].tolist()])
        if joints is not False:
            self.draw_joints(world.joints, None if joints is True else joints, fraction=fraction)

    def draw_joints(
        self, joints: Joint | Iterable[Joint], style: StyleLike | None = None, *, fraction: float = 1
    ) -> None:
        """Draw joints as `to_svg` does, but for any that is gone or has a disabled body."""
        listed, fraction = (
            list(joints) if isinstance(joints, Iterable) else [joints],
            _checked_fraction(fraction),
        )
        if not all(isinstance(joint, Joint) for joint in listed):
            raise TypeError(
                f"joints must be a joint or a list of them, such as world.joints, not {joints!r:.60}"
            )
        paths = [path for joint in listed for path in paths_of(joint, fraction)]
        lines = [line for path in paths for line in itertools.pairwise(path)]
        dots = [path * 2 for path in paths if len(path) == 1]
        for kind, points in (("lines", lines), ("dots", dots)):
            self._marks(kind, np.array(points, complex).view(np.float64), style or JOINT, DOT_RADIUS)

    def draw_level(
        self, world: World, layers: str | Sequence[str] | None = None, *, fraction: float = 1
    ) -> None:
        """Draw a level's art as its editor does: every layer, or those named."""
        self._levels.draw(world, layers, self.view, self._zoom, _checked_fraction(fraction))

    def draw_bodies(
        self,
        bodies: Bodies,
        styles: Look | Iterable[Look | None] | None = None,
        choices: ArrayLike | None = None,
        *,
        scales: ArrayLike | None = None,
        fraction: float = 1,
    ) -> None:
        """Draw many bodies as one buffer. With several styles or sprites, `choices` has each body's index.

        `scales` stretches sprites: a number, an (x, y) or one for each body. (-1, 1) faces the other way.
        """
        paints = _paints([styles] if styles is None or isinstance(styles, Look) else styles)
        rows = np.zeros((len(bodies), 5))
        stretch = None if scales is None else to_js(_scales(scales, len(bodies)).ravel())
        if choices is not None:
            chosen = floats(choices, "choices").astype(np.intp)
            if chosen.shape != (len(bodies),):
                raise ValueError(
                    f"choices must have one entry for each of {len(bodies)} bodies: {chosen.shape}"
                )
            rows[:, 4] = chosen
        if not len(rows):
            return
        if rows[:, 4].min() < 0 or rows[:, 4].max() >= len(paints):
            raise ValueError(f"choices must be indices into the {len(paints)} styles")
        rows[:, 0], rows[:, 1:4] = bodies._shape_keys(), bodies._poses_at(_checked_fraction(fraction))
        self._draw_rows(rows, paints, lambda which: bodies[which].shapes, scales=stretch)

    def lines(self, starts: ArrayLike, ends: ArrayLike, style: StyleLike | None = None) -> None:
        """Draw one line or many: each end is a point or an (n, 2) array."""
        self._marks("lines", _pairs(starts, ends), style)

    def arrows(self, starts: ArrayLike, ends: ArrayLike, style: StyleLike | None = None) -> None:
        """Like `lines`, with a head at each end point."""
        self._marks("arrows", _pairs(starts, ends), style)

    def boxes(self, bounds: ArrayLike, style: StyleLike | None = None) -> None:
        """Draw one (xmin, ymin, xmax, ymax), or an (n, 4) array of them."""
        self._marks("boxes", _table(bounds, 4, "bounds"), style)

    def dots(self, points: ArrayLike, style: StyleLike | None = None, *, radius: float = 3) -> None:
        """Mark one point, or an (n, 2) array of them. `radius` is in screen pixels."""
        self._marks("dots", np.tile(_table(points, 2, "points"), 2), style, non_negative(radius, "radius"))

    def text(
        self,
        text: object,
        position: PointLike,
        style: StyleLike = "black",
        *,
        size: float = 14,
        align: Literal["left", "center", "right"] = "left",
        offset: PointLike = (0, 0),
        fixed: bool = False,
        font: str | None = None,
    ) -> None:
        """Write text at a world point or, if `fixed`, in CSS pixels from the top-left corner.

        `size` and `offset` are in screen pixels. A style with both colours gives the text a halo. Further
        lines go below the first. `font` is as in CSS, without a size: "bold Georgia, serif".
        """
        if align not in ("left", "center", "right"):
            raise ValueError(f"align must be 'left', 'center' or 'right', not {align!r:.60}")
        place, (dx, dy) = point(position, "position"), point(offset, "offset")
        x, y = place if fixed else self._on_canvas(place)
        size = non_negative(size, "size")
        self._painter.text(str(text), x + dx, y + dy, to_paint(style), css_font(font, size), size, align)

    def _resized(self, width: float, height: float) -> None:
        self._size = float(width), float(height)
        self._look()
        if self._on_resize:
            call(self._on_resize)

    def _look(self) -> None:
        self._painter.look(*self.view[:2], self._zoom)

    def _view(self, margin: float) -> Box:
        x, y = self.center
        across, down = ((side / 2 + margin) / self._zoom for side in self._size)
        return x - across, y - down, x + across, y + down

    def _on_canvas(self, position: XY) -> XY:
        left, top, _, _ = self.view
        return (position[0] - left) * self._zoom, (position[1] - top) * self._zoom

    def _corner(self) -> XY:
        rectangle = self._element.getBoundingClientRect()
        return rectangle.left + self._element.clientLeft, rectangle.top + self._element.clientTop

    def _key(self, shape: Shape | Convex) -> int:
        if id(shape) not in self._keys:
            if len(self._keys) >= _LOOSE_SHAPES:
                self._keys.clear()
            self._keys[id(shape)] = next(self._new_keys), shape
        return self._keys[id(shape)][0]

    def _draw_rows(
        self,
        rows: Floats,
        paints: list[Any],
        shapes_of: Callable[[Any], Sequence[Shape | Convex]],
        joined: bool = False,
        scales: Any = None,
    ) -> None:
        """`rows`: (n, 5) of key, x, y, angle and style. Python handles only shapes new to the painter."""
        found = self._painter.shapes(rows.ravel(), False, joined, scales, *paints) if len(rows) else None
        if found is None:
            return
        unknown = np.frombuffer(found.to_bytes(), np.int32)
        keys, first = np.unique(rows[unknown, 0], return_index=True)
        lesson: list[float] = []
        for key, shape in zip(keys.tolist(), shapes_of(unknown[first]), strict=True):
            if isinstance(shape, TileMap):  # never learned, as only its visible tiles are drawn
                for _, x, y, angle, choice in rows[unknown[rows[unknown, 0] == key]].tolist():
                    self._draw_tiles(shape, (x, y), angle, paints[int(choice)])
            else:
                parts = outline(shape)
                lesson += key, len(parts), *parts
        self._painter.learn(to_js(np.array(lesson, float)))
        self._painter.shapes(rows.ravel(), True, joined, scales, *paints)

    def _draw_tiles(self, tiles: TileMap, position: XY, angle: float, paint: Any) -> None:
        xmin, ymin, xmax, ymax = self._view(_EDGE)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])  # for row vectors
        corners = (np.array([(xmin, ymin), (xmax, ymin), (xmax, ymax), (xmin, ymax)]) - position) @ turn.T
        kinds, offsets = tiles._entries_near((*corners.min(0), *corners.max(0)))
        palette, rows = tiles._palette, np.zeros((len(kinds), 5))
        used = np.flatnonzero(np.bincount(kinds))
        keys = np.zeros(len(palette))
        keys[used] = [self._key(palette[kind]) for kind in used]
        rows[:, 0], rows[:, 1:3], rows[:, 3] = keys[kinds], offsets @ turn + position, angle
        self._draw_rows(rows, [paint], lambda which: [palette[kind] for kind in kinds[which]], joined=True)

    def _marks(self, kind: str, points: Floats, style: StyleLike | None, radius: float = 0) -> None:
        self._painter.marks(kind, to_js(points.ravel()), to_paint(style), radius)


def _paints(looks: Iterable[Look | None]) -> list[Any]:
    return [to_stamp(look) if isinstance(look, SpriteLike) else to_paint(look) for look in looks]


def _checked_fraction(fraction: float) -> float:
    if not 0 <= number(fraction, "fraction") <= 1:
        raise ValueError(f"fraction must be from 0 to 1, but is {fraction}")
    return float(fraction)


def _scales(scales: ArrayLike, count: int) -> Floats:
    array = floats(scales, "scales")
    if array.shape not in ((), (2,), (count, 1), (count, 2)):
        raise ValueError(
            f"scales must be a number, an (x, y) or a ({count}, 2) array, not {array.shape}; "
            "(-1, 1) faces the other way"
        )
    return np.broadcast_to(array, (count, 2))


def _table(values: ArrayLike, columns: int, name: str) -> Floats:
    """One row or many, as (n, columns)."""
    array = floats(values, name)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != columns):
        raise ValueError(f"{name} must be {columns} numbers or an (n, {columns}) array, not {array.shape}")
    return array.reshape(-1, columns)


def _pairs(starts: ArrayLike, ends: ArrayLike) -> Floats:
    first, second = _table(starts, 2, "starts"), _table(ends, 2, "ends")
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise ValueError(f"there are {len(first)} starts but {len(second)} ends")
    return np.hstack(np.broadcast_arrays(first, second))
