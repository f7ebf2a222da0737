"""What every tool answers to."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from web.model.bodies import Vec, minus, plus, turned
from web.model.document import Change
from web.model.pointer import Drag, Pointer

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.model.editor import Editor
    from web.view.theme import Theme

ANGLE_STEP = math.radians(15)


def constrained(start: Vec, pointer: Pointer) -> Vec:
    """The pointer's place; with Shift, at a whole number of angle steps as seen from `start`."""
    if not pointer.shift:
        return pointer.point
    x, y = minus(pointer.point, start)
    return plus(start, turned((math.hypot(x, y), 0), round(math.atan2(y, x) / ANGLE_STEP) * ANGLE_STEP))


class Tool:
    """A subclass's `press` may set `drag`, which then follows the pointer as one undo step."""

    name = ""
    cursor = "crosshair"

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.successor = ""  # the tool to switch to when this one has done its job
        self.drag: Drag | None = None
        self.dragging = False
        self._pressed: Pointer | None = None
        self._last: Pointer | None = None
        self._change: Change | None = None

    def resume(self) -> None:
        """It has been chosen, for the first time or again."""

    @property
    def is_unfinished(self) -> bool:
        """Whether it holds work that is not yet in the scene, and so is kept while another is used."""
        return False

    def down(self, pointer: Pointer) -> None:
        self._pressed = pointer
        self.press(pointer)

    def move(self, pointer: Pointer) -> bool:
        """Returns whether anything on show has changed."""
        self._last = pointer
        if not (self.drag and self._pressed):
            return self.hover(pointer)
        if not self.dragging and math.dist(pointer.point, self._pressed.point) >= 3 * self.editor.pixel:
            self.dragging, self._change = True, None
        self.hold()
        return self.dragging

    def hold(self) -> None:
        """Apply the drag again, which keeps a body under the pointer while the scene runs."""
        if self.dragging and self.drag and self._last:
            self.editor.document.begin()
            self._change = self.editor.document.apply(partial(self.drag, self._last)) or self._change
            self.editor.document.touch()

    def up(self, pointer: Pointer) -> None:
        pressed, dragged = self._pressed, self.dragging
        self.drag, self.dragging, self._pressed = None, False, None
        if dragged:
            self.editor.document.commit(self._change or (lambda: None))
        if pressed:
            self.release(pointer, dragged)

    def cancel(self) -> bool:
        """Give up the gesture in hand. Returns whether there was one."""
        pressed, dragged = self._pressed, self.dragging
        self.drag, self.dragging, self._pressed = None, False, None
        if dragged:
            self.editor.document.cancel()
        return pressed is not None

    @property
    def pressed(self) -> bool:
        return self._pressed is not None

    def takes_hold(self) -> bool:
        """Whether the press began a drag. From the keyboard, any other press is a whole click."""
        return self.drag is not None

    def press(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer, dragged: bool) -> None: ...

    def hover(self, pointer: Pointer) -> bool:
        return False

    def double_click(self, pointer: Pointer) -> None: ...

    def confirm(self, shift: bool) -> None:
        """Enter was pressed."""
        self.successor = "select"

    def erase(self) -> bool:
        """Delete was pressed. Returns whether the tool had a use for it."""
        return False

    def history(self) -> tuple[bool, bool]:
        """Whether there is anything to undo, and to redo."""
        return bool(self.editor.document.undoable), bool(self.editor.document.redoable)

    def undo(self) -> None:
        self.editor.document.undo()

    def redo(self) -> None:
        self.editor.document.redo()

    def hint(self) -> str:
        return ""

    def labels(self) -> list[tuple[str, Vec]]:
        return []

    def draw(self, canvas: Canvas, theme: Theme) -> None: ...

    def draw_unfinished(self, canvas: Canvas, theme: Theme) -> None:
        """Its work so far, which stays on show while another tool is used."""


class Pan(Tool):
    """The pointer's own code moves the camera while this is chosen."""

    name = "pan"
    cursor = "grab"

    def hint(self) -> str:
        return "Drag or use the arrows to look around. Scroll or pinch to zoom."
