"""Draw the selected sprite's hitbox in the frame on show, on whole pixels, or move and resize it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import pycollide as pc
from web.model import hitboxes
from web.model.bodies import Box as Bounds
from web.model.bodies import Vec, around, minus, plus, rect_of
from web.model.document import Change
from web.model.editor import Editor
from web.model.outlines import rings_of
from web.model.pictures import Picture
from web.model.pointer import Pointer
from web.tools.draw import Draw
from web.tools.tool import Tool, constrained

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme


class Frame:
    """The frame on show of the selected sprite, and its pixels' places in the world."""

    def __init__(self, editor: Editor, id: int) -> None:
        self._document, self.body, self.picture = (
            editor.document,
            editor.world[id],
            editor.document.pictures[id],
        )
        self._index = self.picture.reel.index()
        self.drawn = self.picture.reel.still.shapes.get(self.picture.tested)

    @classmethod
    def of(cls, tool: Tool) -> Frame | None:
        """Without a sprite, the tool gives way."""
        id = hitboxes.selected_sprite(tool.editor.document)
        if id is None:
            tool.successor = "select"
        return None if id is None else cls(tool.editor, id)

    def exact(self, point: Vec) -> Vec:
        return self.picture.to_pixels(self.body.to_local(point))

    def pixel(self, point: Vec) -> Vec:
        """The nearest corner of a pixel."""
        offset = self.picture.reel.still.offset
        x, y = minus(self.exact(point), offset)
        return plus(offset, (round(x), round(y)))

    def place(self, pixel: Vec) -> Vec:
        return self.body.to_world(self.picture.from_pixels(pixel))

    def setting(self, shape: pc.Shape) -> Change:
        document, id = self._document, self.body.id
        return lambda: document.show(id, document.pictures[id].with_drawn(self._index, shape))


class Box(Tool):
    name = "box"
    noun = "a box"

    def make(self, start: Vec, end: Vec) -> pc.Shape | None:
        box = _between(start, end)
        return rect_of(box) if box[0] < box[2] and box[1] < box[3] else None

    def _gesture(self, frame: Frame, pointer: Pointer) -> tuple[str, Callable[[Vec], pc.Shape | None]]:
        """The cursor for a press here, and the shape that a drag to a pixel then makes."""
        start, shape = frame.pixel(pointer.point), frame.drawn
        if shape is None:
            return "crosshair", lambda end: self.make(start, end)
        corners = _corners(shape)
        nearest = min(range(4), key=lambda at: math.dist(frame.place(corners[at]), pointer.point))
        if pointer.is_on(frame.place(corners[nearest])):
            cursor = "nesw-resize" if nearest % 2 else "nwse-resize"
            return cursor, lambda end: _stretched(shape, corners[nearest - 2], end)
        if pc.overlaps(pc.Circle(*frame.exact(pointer.point), 0.25), shape):
            return "move", lambda end: shape.transformed(minus(end, start))
        return "crosshair", lambda end: self.make(start, end)

    def press(self, pointer: Pointer) -> None:
        if not (frame := Frame.of(self)):
            return
        self.editor.playing = False
        _, shape_at = self._gesture(frame, pointer)

        def drag(pointer: Pointer) -> Change | None:
            if (shape := shape_at(frame.pixel(pointer.point))) is None:
                return None
            (change := frame.setting(shape))()
            return change

        self.drag = drag

    def hover(self, pointer: Pointer) -> bool:
        if frame := Frame.of(self):
            self.cursor, _ = self._gesture(frame, pointer)
        return False

    def double_click(self, pointer: Pointer) -> None:
        if (frame := Frame.of(self)) and rings_of(frame.body.shape):
            self.successor = "points"

    def erase(self) -> bool:
        if frame := Frame.of(self):
            self.editor.document.edit(hitboxes.command(self.editor.document, frame.body.id, "clear"))
        return True

    def hint(self) -> str:
        if not (frame := Frame.of(self)):
            return ""
        name = f"“{frame.picture.tested:.30}”"
        if frame.drawn is None:
            return f"Drag {self.noun} for {name} in this frame. Esc when you are done."
        return (
            f"Drag {name} or one of its corners, or drag {self.noun} beside it to replace it. Esc when done."
        )

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if frame := Frame.of(self):
            _draw_edge(canvas, theme, frame.body, frame.picture)
            if frame.drawn is not None:
                canvas.dots(
                    [frame.place(corner) for corner in _corners(frame.drawn)], theme.handle, radius=4.5
                )


class Disc(Box):
    name = "disc"
    noun = "a circle"

    def make(self, start: Vec, end: Vec) -> pc.Shape | None:
        return _circle(start, end)


class Outline(Draw):
    """Draw, for a hitbox."""

    name = "outline"

    def resume(self) -> None: ...

    def _place(self, pointer: Pointer) -> Vec:
        point = constrained(self._points[-1], pointer) if self._points else pointer.point
        return frame.place(frame.pixel(point)) if (frame := Frame.of(self)) else point

    def press(self, pointer: Pointer) -> None:
        self.editor.playing = False

    def _finish(self, kind: type[pc.Chain | pc.Polygon], places: list[Vec]) -> str:
        if frame := Frame.of(self):
            self.editor.document.edit(frame.setting(kind([frame.pixel(place) for place in places])))
        return "points"

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if frame := Frame.of(self):
            _draw_edge(canvas, theme, frame.body, frame.picture)
        super().draw(canvas, theme)


def _draw_edge(canvas: Canvas, theme: Theme, body: pc.Body, picture: Picture) -> None:
    canvas.draw(rect_of(picture.box), theme.axis, position=body.position, angle=body.angle)


def _between(a: Vec, b: Vec) -> Bounds:
    return around([(*a, *a), (*b, *b)])


def _corners(shape: pc.Shape) -> list[Vec]:
    return rings_of(rect_of(shape.bounds))[0]


def _circle(start: Vec, end: Vec) -> pc.Shape | None:
    """In the square that has a corner at `start` and reaches `end`."""
    x, y = minus(end, start)
    radius = max(abs(x), abs(y)) / 2
    centre = plus(start, (math.copysign(radius, x), math.copysign(radius, y)))
    return pc.Circle(*centre, radius) if radius else None


def _stretched(shape: pc.Shape, fixed: Vec, end: Vec) -> pc.Shape | None:
    if isinstance(shape, pc.Circle):
        return _circle(fixed, end)
    return hitboxes.fitted(shape, _between(fixed, end)) if all(minus(end, fixed)) else None
