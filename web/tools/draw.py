"""Draw a polygon or a chain, point by point."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pycollide as pc
from web.model import edits
from web.model.bodies import Vec, around, middle, minus
from web.tools.tool import Pointer, Tool, constrained

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.model.editor import Editor
    from web.view.theme import Theme


class Draw(Tool):
    name = "draw"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        editor.document.selection = []
        self._points: list[Vec] = []
        self._undone: list[Vec] = []
        self._next: Vec | None = None

    def _place(self, pointer: Pointer) -> Vec:
        return self.editor.snapped(constrained(self._points[-1], pointer) if self._points else pointer.point)

    def hover(self, pointer: Pointer) -> bool:
        self._next = self._place(pointer)
        return bool(self._points)

    def release(self, pointer: Pointer, dragged: bool) -> None:
        points = self._points
        if len(points) > 2 and pointer.is_on(points[0]):
            self.confirm(False)
        elif not (points and pointer.is_on(points[-1])):
            points.append(self._place(pointer))
            self._undone.clear()

    def double_click(self, pointer: Pointer) -> None:
        self.confirm(pointer.shift)

    def confirm(self, shift: bool) -> None:
        if len(self._points) < 2:
            return
        centre = self.editor.snapped(middle(around((*point, *point) for point in self._points)))
        points = [(round(x, 9), round(y, 9)) for x, y in (minus(point, centre) for point in self._points)]
        name, kind = ("chain", pc.Chain) if shift or len(points) == 2 else ("polygon", pc.Polygon)
        kind(self._points)  # if the outline crosses itself, this says where in the world's coordinates
        document = self.editor.document
        document.edit(lambda: edits.add_shape(document, kind(points), name, centre))
        self._points, self.successor = [], "select"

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
        if points := self._points:
            canvas.lines(points, [*points[1:], points[-1]], theme.selected)
            canvas.lines(points[-1], self._next or points[-1], theme.guide)
            canvas.dots(points, theme.handle, radius=3.5)
            canvas.dots(points[0], theme.handle, radius=6)
