"""Draw a polygon or a chain, point by point."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pycollide as pc
from web.model import edits
from web.model.bodies import Vec, around, middle, minus
from web.model.pointer import Pointer
from web.tools.tool import Tool, constrained

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.model.editor import Editor
    from web.view.theme import Theme


class Draw(Tool):
    name = "draw"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._points: list[Vec] = []
        self._undone: list[Vec] = []
        self._next: Vec | None = None

    def resume(self) -> None:
        self.editor.document.selection = []

    @property
    def is_unfinished(self) -> bool:
        return bool(self._points)

    def _place(self, pointer: Pointer) -> Vec:
        return self.editor.snapped(constrained(self._points[-1], pointer) if self._points else pointer.point)

    def hover(self, pointer: Pointer) -> bool:
        self._next = self._place(pointer)
        return bool(self._points)

    def release(self, pointer: Pointer, dragged: bool) -> None:
        points, place = self._points, self._place(pointer)

        def is_at(point: Vec) -> bool:
            return pointer.is_on(point) or math.dist(place, point) < 1e-9  # Snap may have moved it

        if len(points) > 2 and is_at(points[0]):
            self.confirm(False)
        elif not (points and is_at(points[-1])):
            points.append(place)
            self._undone.clear()

    def double_click(self, pointer: Pointer) -> None:
        self.confirm(pointer.shift)

    def confirm(self, shift: bool) -> None:
        if len(self._points) < 2:
            return
        kind = pc.Chain if shift or len(self._points) == 2 else pc.Polygon
        kind(self._points)  # if the outline crosses itself, this says where in the world's coordinates
        self.successor = self._finish(kind, self._points)
        self._points = []

    def _finish(self, kind: type[pc.Chain | pc.Polygon], places: list[Vec]) -> str:
        """Returns the next tool."""
        document, centre = (
            self.editor.document,
            self.editor.snapped(middle(around((*at, *at) for at in places))),
        )
        points = [(round(x, 9), round(y, 9)) for x, y in (minus(place, centre) for place in places)]
        document.edit(lambda: edits.add_shape(document, kind(points), kind.__name__.lower(), centre))
        return "select"

    def erase(self) -> bool:
        if self._points:
            self.undo()
        return True

    def history(self) -> tuple[bool, bool]:
        undoable, redoable = super().history()
        return undoable or bool(self._points), bool(self._undone) or (redoable and not self._points)

    def undo(self) -> None:
        if self._points:
            self._undone.append(self._points.pop())
        else:
            self._undone.clear()
            super().undo()

    def redo(self) -> None:
        if self._undone:
            self._points.append(self._undone.pop())
        elif not self._points:
            super().redo()

    def hint(self) -> str:
        if len(self._points) < 2:
            return "Click to place each point. By keyboard, arrows move and Space places."
        return "Click the first point or press Enter to close. Shift+Enter leaves it open, Delete goes back."

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if self._points:
            canvas.lines(self._points[-1], self._next or self._points[-1], theme.guide)
            self.draw_unfinished(canvas, theme)

    def draw_unfinished(self, canvas: Canvas, theme: Theme) -> None:
        points = self._points
        canvas.lines(points, [*points[1:], points[-1]], theme.selected)
        canvas.dots(points, theme.handle, radius=3.5)
        canvas.dots(points[0], theme.handle, radius=6)
