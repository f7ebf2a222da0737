"""Join two bodies, or a body and the ground, by a click or a drag."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pycollide as pc
from web.model import joints
from web.model.gravity import gravity_hint
from web.model.joints import End
from web.model.linkage import BETWEEN_POINTS
from web.model.pointer import Pointer
from web.tools.tool import Tool, constrained

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme


class Joint(Tool):
    name = "joint"
    _held: End | None = None  # where the press was, in its body's coordinates, as that may be moving
    _end: End | None = None  # under the pointer

    def resume(self) -> None:
        self.editor.document.selection = []

    @property
    def _start(self) -> End | None:
        body = self._held and self._held.body
        return End(body, body.to_world(self._held.point)) if self._held and body else self._held

    def _end_at(self, pointer: Pointer, besides: pc.Body | None = None) -> End:
        """Near a body's centre of mass, it is that: a wheel pinned beside it would wobble."""
        editor = self.editor
        body = editor.body_at(pointer.point, pointer.reach * 0.5, besides=besides)
        is_central = body and pointer.is_on(body.world_center)
        return End(body, body.world_center if body and is_central else editor.snapped(pointer.point))

    def _ends(self, start: End, pointer: Pointer) -> tuple[End, End]:
        """After a click, the second body is the one that lies under the first."""
        kind = self.editor.joint_kind
        if pointer.is_on(self._pressed_at):
            under = self._end_at(pointer, start.body)
            if kind in BETWEEN_POINTS:
                return start, start
            is_central = start.body and start.point == start.body.world_center
            return End(start.body, (start if is_central else under).point), End(under.body, start.point)
        aimed = Pointer(constrained(start.point, pointer), pointer.reach)
        return start, self._end_at(aimed, None if kind in BETWEEN_POINTS else start.body)

    def press(self, pointer: Pointer) -> None:
        body, point = self._end = self._end_at(pointer)
        self._held, self._pressed_at = End(body, body.to_local(point) if body else point), pointer.point

    def takes_hold(self) -> bool:
        return True

    def hover(self, pointer: Pointer) -> bool:
        before, start = self._end, self._start
        self._end = self._ends(start, pointer)[1] if start else self._end_at(pointer)
        return self._end != before

    def release(self, pointer: Pointer, dragged: bool) -> None:
        document, start, self._held = self.editor.document, self._start, None
        if start and (start.body is None or start.body.alive):
            document.edit(joints.joining(document, self.editor.joint_kind, *self._ends(start, pointer)))

    def cancel(self) -> bool:
        self._held = None
        return super().cancel()

    def hint(self) -> str:
        editor, made = self.editor, self.editor.document.joint
        knows_how = made and made.kind == editor.joint_kind
        return (gravity_hint(editor) if knows_how else "") or joints.KINDS[editor.joint_kind]

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        ends = [end for end in (self._start, self._end) if end]
        for body, _ in ends:
            if body and body.alive:
                canvas.draw(body, theme.selected)
        if len(ends) == 2 and math.dist(ends[0].point, ends[1].point):
            canvas.lines(ends[0].point, ends[1].point, theme.frame)
        canvas.dots([point for _, point in ends], theme.handle, radius=4)
