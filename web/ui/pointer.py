"""Mouse, pen and touch on the canvas and the palette. Handlers report places; the tools decide."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import js

import pycollide as pc
from pycollide.browser import listen
from web.model import edits
from web.model.bodies import Vec, middle, minus, plus
from web.model.pointer import Pointer
from web.ui.dom import by_id, is_inside
from web.ui.workspace import Workspace

MOUSE_REACH, TOUCH_REACH = 8, 16  # screen pixels


class CanvasPointer:
    def __init__(self, workspace: Workspace, on_press: Callable[[], None]) -> None:
        self.workspace, self._on_press = workspace, on_press
        self._down: dict[int, Vec] = {}  # by pointer id, in client coordinates
        self._panning = False
        element = workspace.canvas.element
        listen(element, "pointerdown", workspace.guarded(self._press))
        listen(element, "pointermove", self._move)
        listen(element, "pointerup", workspace.guarded(self._release))
        listen(element, "pointercancel", workspace.guarded(self._release))
        listen(
            element,
            "dblclick",
            workspace.guarded(lambda event: workspace.tool.double_click(self._pointer(event))),
        )
        listen(element, "wheel", self._wheel, passive=False)
        listen(element, "blur", lambda _: element.classList.remove("pointed"))

    def _pointer(self, event: Any) -> Pointer:
        reach = TOUCH_REACH if getattr(event, "pointerType", "") == "touch" else MOUSE_REACH
        point = self.workspace.canvas.to_world((event.clientX, event.clientY))
        return Pointer(point, reach * self.workspace.editor.pixel, bool(event.shiftKey))

    def _press(self, event: Any) -> None:
        if event.button > 1:
            return
        workspace, element = self.workspace, self.workspace.canvas.element
        element.classList.add("pointed")
        element.focus(preventScroll=True)  # a half-typed field is committed before the selection changes
        element.setPointerCapture(event.pointerId)
        self._on_press()
        self._down[event.pointerId] = event.clientX, event.clientY
        if (
            len(self._down) > 1
            or event.button == 1
            or workspace.tool.name == "pan"
            or " " in workspace.editor.held
        ):
            event.preventDefault()
            workspace.tool.cancel()
            self._panning = True
        else:
            workspace.editor.pointer = self._pointer(event).point
            workspace.tool.down(self._pointer(event))

    def _move(self, event: Any) -> None:
        workspace = self.workspace
        if self._panning and event.pointerId in self._down:
            before = list(self._down.values())[:2]
            self._down[event.pointerId] = event.clientX, event.clientY
            self._pan(before, list(self._down.values())[:2])
        elif not self._panning:
            if event.pointerId in self._down:
                self._down[event.pointerId] = event.clientX, event.clientY
            pointer = self._pointer(event)
            workspace.editor.pointer = pointer.point
            if workspace.attempt(workspace.tool.move, pointer):
                workspace.changed()
            workspace.show_cursor()

    def _pan(self, before: list[Vec], after: list[Vec]) -> None:
        """Keep the world points that are under one or two fingers under them."""
        spread = math.dist(before[0], before[-1])
        factor = math.dist(after[0], after[-1]) / spread if spread else 1.0
        self.workspace.camera.follow(
            middle((*before[0], *before[-1])), middle((*after[0], *after[-1])), factor
        )

    def _release(self, event: Any) -> None:
        if self._down.pop(event.pointerId, None) is None:
            return
        if self._panning:
            self._panning = bool(self._down)
        elif event.type == "pointercancel":
            self.workspace.tool.cancel()
        else:
            self.workspace.tool.up(self._pointer(event))

    def _wheel(self, event: Any) -> None:
        event.preventDefault()
        place, unit = (event.clientX, event.clientY), 30 if event.deltaMode else 1
        if event.deltaX and not event.ctrlKey:  # two fingers on a trackpad, or Shift with the wheel
            self.workspace.camera.follow(place, plus(place, (event.deltaX, event.deltaY), -unit), 1.0)
        else:
            speed = 0.01 if event.ctrlKey else 0.002  # a pinch arrives as small steps with Ctrl
            self.workspace.camera.follow(
                place, place, math.exp(min(max(-event.deltaY * unit * speed, -0.3), 0.3))
            )


class Palette:
    """A shape dragged from the palette is in the scene, and collides, from when it reaches the canvas."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._kind = ""
        self._start: Vec = (0, 0)
        self._last: Vec = (0, 0)
        self._dragged = False
        self._carried: tuple[pc.Body, Vec] | None = (
            None  # the new body, and its place relative to the pointer
        )
        workspace.gestures.append(self)
        shapes = by_id("shapes")
        listen(shapes, "pointerdown", self._press)
        listen(shapes, "pointermove", self._move)
        listen(shapes, "pointerup", workspace.guarded(self._release))
        listen(shapes, "pointercancel", workspace.guarded(lambda _: self.cancel()))
        listen(shapes, "click", workspace.guarded(self._click))

    def _press(self, event: Any) -> None:
        if event.button == 0 and (kind := event.target.getAttribute("data-shape")):
            event.target.setPointerCapture(event.pointerId)
            self._kind, self._start, self._dragged = kind, (event.clientX, event.clientY), False
            self._last = self._start

    def _over_canvas(self, event: Any) -> bool:
        return bool(
            js.document.elementFromPoint(event.clientX, event.clientY) == self.workspace.canvas.element
        )

    def _move(self, event: Any) -> None:
        if not self._kind:
            return
        editor, document, place = (
            self.workspace.editor,
            self.workspace.editor.document,
            (event.clientX, event.clientY),
        )
        self._dragged |= math.dist(self._start, place) > 12
        point = editor.snapped(self.workspace.canvas.to_world(place))
        if self._carried is None and self._over_canvas(event):
            self.workspace.choose_tool("select")
            document.begin()
            body = edits.add_from_palette(document, self._kind, point, editor.handy_scale)
            self._carried = body, minus(body.position, point)
        if self._carried is None:
            self._scroll(place)
        self._last = place
        self.hold()

    def hold(self) -> None:
        """Keep the new body under the pointer, also while the scene runs."""
        if self._carried and (body := self._carried[0]).alive:
            editor = self.workspace.editor
            point = editor.snapped(self.workspace.canvas.to_world(self._last))
            body.velocity, body.spin, body.angle = (0, 0), 0, 0
            edits.put_down(editor.world, body, plus(point, self._carried[1]), solid=editor.solid)
            editor.document.touch()
            self.workspace.changed()

    def _scroll(self, place: Vec) -> None:
        """Left to the browser, scrolling would take over every drag that starts along the palette."""
        strip = by_id("palette")
        if is_inside(place, strip):
            strip.scrollBy(*minus(self._last, place))

    def _release(self, event: Any) -> None:
        if self._carried and self._over_canvas(event):
            document, (body, _), self._carried = self.workspace.editor.document, self._carried, None
            document.commit(partial(edits.add_shape, document, body.shape, self._kind, body.position))
            self.workspace.focus_canvas()
        self.cancel()

    def cancel(self) -> bool:
        carried, self._carried, self._kind = self._carried, None, ""
        if carried:
            self.workspace.editor.document.cancel()
        return carried is not None

    def _click(self, event: Any) -> None:
        kind = event.target.getAttribute("data-shape")
        if not kind or (self._dragged and event.detail):
            return
        editor = self.workspace.editor
        self.workspace.choose_tool("select")
        place = editor.snapped(middle(editor.view))
        taken = set(map(tuple, editor.world.select(region=editor.view).positions.tolist()))
        while place in taken:
            place = plus(place, (20, 20), editor.handy_scale)

        def add() -> None:
            body = edits.add_from_palette(editor.document, kind, place, editor.handy_scale)
            edits.put_down(editor.world, body, body.position, solid=editor.solid)

        editor.document.edit(add)
        self.workspace.focus_canvas()
