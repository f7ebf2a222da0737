"""Pick bodies, and move, turn and resize them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pycollide as pc
from web.model import joints
from web.model.bodies import Box, Vec, around, turned
from web.model.gravity import gravity_hint
from web.model.outlines import rings_of
from web.model.pointer import Drag, Pointer
from web.tools import handles
from web.tools.grab import Grab
from web.tools.handles import CORNERS, Frame
from web.tools.tool import Tool

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

MOST_BODIES_FRAMED = 500
RESIZE_CURSORS = ["ew-resize", "nwse-resize", "ns-resize", "nesw-resize"]


class Select(Tool):
    name = "select"
    cursor = "default"
    _marquee: tuple[Vec, Vec] | None = None
    _clicked: list[int] | None = None  # what the selection becomes if the press turns out to be a click
    _clicked_joint: pc.Joint | None = None  # a drag from it moves the body under it instead
    _scene_drag: Drag | None = None
    _grab: Grab | None = None

    def frame(self) -> Frame | None:
        document = self.editor.document
        bodies = document.selected if len(document.selection) <= MOST_BODIES_FRAMED else []
        return Frame.of(bodies, self.editor.pixel) if bodies else None

    def _handle_at(self, pointer: Pointer) -> tuple[str, Vec] | None:
        """The nearest handle in reach. Inside a selected body, only a picture's pivot counts."""
        frame = self.frame()
        if frame is None:
            return None
        bodies = self.editor.document.selected
        found = [(frame.place(side), "resize", side) for side in frame.grips]
        found.append((frame.knob, "turn", (0, -1)))
        if any(pc.overlaps(pc.Point(*pointer.point), body.placed) for body in bodies[:20]):
            found = []
        if len(bodies) == 1 and bodies[0].id in self.editor.document.pictures:
            found.append((bodies[0].position, "pivot", (0, 0)))
        found = [handle for handle in found if pointer.is_on(handle[0])]
        return min(found, key=lambda handle: math.dist(handle[0], pointer.point))[1:] if found else None

    def _anchor_at(self, pointer: Pointer) -> int | None:
        """Which end of the selected joint is in reach."""
        joint = self.editor.document.joint
        anchors = joints.handles_of(joint) if joint else []
        return next((end for end, anchor in enumerate(anchors) if pointer.is_on(anchor)), None)

    def _joint_at(self, pointer: Pointer) -> pc.Joint | None:
        if pointer.shift or "joints" not in self.editor.overlays:
            return None
        return joints.joint_at(self.editor, pointer.point, pointer.reach * 0.75)

    def press(self, pointer: Pointer) -> None:
        editor, document = self.editor, self.editor.document
        self._clicked = self._clicked_joint = None
        self._scene_drag = editor.scene.grab(pointer)
        if self._scene_drag:
            return
        if (end := self._anchor_at(pointer)) is not None:
            self.drag = handles.moving_anchor(editor, end)
            return
        match self._handle_at(pointer), self.frame():
            case ("turn", _), _:
                self.drag = handles.turning(editor, pointer)
            case ("pivot", _), _:
                self.drag = handles.moving_pivot(editor, document.selected[0])
            case ("resize", side), Frame() as frame:
                self.drag = handles.resizing(editor, frame, side, pointer)
            case _:
                self._press_scene(pointer)

    def _press_scene(self, pointer: Pointer) -> None:
        document = self.editor.document
        body = self.editor.body_at(pointer.point, pointer.reach * 0.75)
        kept = document.selection if pointer.shift else []
        self._clicked_joint = self._joint_at(pointer)
        if body is None:
            document.selection, self._marquee = kept, (pointer.point, pointer.point)
            return
        if body.id in document.selection:
            self._clicked = [id for id in kept if id != body.id] if pointer.shift else [body.id]
        else:
            document.selection = [*kept, body.id]
        if self.editor.playing and body.kind == "dynamic" and body.joints:
            self._grab = Grab(self.editor, body, pointer)
        else:
            self.drag = handles.moving(self.editor, body, pointer)

    def hover(self, pointer: Pointer) -> bool:
        if self._scene_drag:
            self._scene_drag(pointer)
        elif self._grab:
            self.dragging = self._grab.follow(pointer)
        elif self._marquee:
            self._marquee = self._marquee[0], pointer.point
        else:
            self.cursor = self._cursor_at(pointer)
        return self.pressed

    def _cursor_at(self, pointer: Pointer) -> str:
        if self.editor.scene.takes_drags:
            return "crosshair"
        if self._anchor_at(pointer) is not None:
            return "crosshair"
        match self._handle_at(pointer), self.frame():
            case ("resize", side), Frame() as frame:
                x, y = turned(side, frame.angle)
                return RESIZE_CURSORS[round(math.atan2(y, x) / (math.pi / 4)) % 4]
            case (kind, _), _:
                return "grab" if kind == "turn" else "crosshair"
        if not self.editor.playing and self._joint_at(pointer):  # in a run it would cost too much
            return "pointer"
        return "move" if self.editor.body_at(pointer.point, pointer.reach * 0.75) else "default"

    def release(self, pointer: Pointer, dragged: bool) -> None:
        document = self.editor.document
        if self._scene_drag:
            self.editor.scene.let_go()
        elif self._marquee and not pointer.is_on(self._marquee[0]):
            document.select([*document.selected, *self.editor.bodies_in(_box(*self._marquee))])
        elif self._clicked_joint and not dragged:
            document.joint = self._clicked_joint
        elif self._clicked is not None and not dragged:
            document.selection = self._clicked
        self._end_gesture()

    def cancel(self) -> bool:
        if self._scene_drag:
            self.editor.document.cancel()  # the scene may have begun an edit
        self._end_gesture()
        return super().cancel()

    def _end_gesture(self) -> None:
        if self._grab:
            self._grab.let_go()
        self._marquee = self._scene_drag = self._grab = None

    def double_click(self, pointer: Pointer) -> None:
        self.confirm(False)

    def confirm(self, shift: bool) -> None:
        match self.editor.document.selected:
            case [body] if rings_of(body.shape) or isinstance(body.shape, pc.TileMap):
                self.successor = "points"

    def hint(self) -> str:
        document = self.editor.document
        if self.editor.scene.takes_drags:
            return self.editor.scene.hint
        if self._grab and self.dragging:
            return "This pulls the body, and is no edit. Pause to move it for good."
        if not self.dragging and (hint := gravity_hint(self.editor)):
            return hint
        if joint := document.joint:
            return (
                "Drag an anchor to move it. " * bool(joints.handles_of(joint)) + "Delete removes the joint."
            )
        if self.dragging:
            return "Shift keeps the axis, the ratio or a 15° step. Esc cancels."
        if len(document.selection) > 1:
            return "Drag to move them together, or combine them into one compound."
        if not len(document.world):
            return "Drag a shape in from the palette, or drop a sprite or a level here."
        match document.selected:
            case [body] if body.id in document.pictures:
                return "Drag the cross to move the pivot. Trace or draw its hitboxes in the panel."
            case [body] if rings_of(body.shape):
                return "Drag to move, or by a handle to resize or turn. Double-click edits points."
            case [_]:
                return "Drag to move, or by a handle to resize or turn."
        return self.editor.scene.hint or "Drag a body to move it, or drag a box around several."

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if self._marquee:
            canvas.boxes(_box(*self._marquee), theme.marquee)
        if joint := self.editor.document.joint:
            canvas.dots(joints.handles_of(joint), theme.handle, radius=5)
        if self._grab:
            self._grab.draw(canvas, theme)
        frame = self.frame()
        if frame is None or self.editor.scene.takes_drags or self._grab:
            return
        corners = [frame.place(side) for side in CORNERS]
        canvas.lines([*corners, frame.place((0, -1))], [*corners[1:], corners[0], frame.knob], theme.frame)
        canvas.dots(frame.knob, theme.handle, radius=5)
        grip = pc.Rect(-3.5, -3.5, 7, 7)
        for side in frame.grips:
            canvas.draw(grip, theme.handle, position=frame.place(side), angle=frame.angle, scale=frame.pixel)
        match self.editor.document.selected:
            case [body] if body.id in self.editor.document.pictures:
                (x, y), arm = body.position, 9 * frame.pixel
                canvas.dots((x, y), theme.handle, radius=5)
                canvas.lines([(x - arm, y), (x, y - arm)], [(x + arm, y), (x, y + arm)], theme.frame)
            case [body]:
                canvas.dots(body.position, theme.frame, radius=2)


def _box(a: Vec, b: Vec) -> Box:
    return around([(*a, *a), (*b, *b)])
