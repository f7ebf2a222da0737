"""Cast a ray, or sweep a body, along a drag. The answer follows the scene until the next drag."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pycollide as pc
from web.explain.casts import Outcome, cast_ray, cast_shape
from web.model.bodies import Vec, minus, plus
from web.model.pointer import Pointer
from web.tools.tool import Tool, constrained

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme


class Cast(Tool):
    invitation = ""
    start: Vec = (0.0, 0.0)
    end: Vec = (0.0, 0.0)

    @property
    def motion(self) -> Vec:
        return minus(self.end, self.start)

    def press(self, pointer: Pointer) -> None:
        self.start = self.end = self.editor.snapped(pointer.point)

    def takes_hold(self) -> bool:
        return True

    def hover(self, pointer: Pointer) -> bool:
        if self.pressed:
            self.end = self.editor.snapped(constrained(self.start, pointer))
        return self.pressed

    def cast(self) -> Outcome:
        raise NotImplementedError

    @property
    def outcome(self) -> Outcome | None:
        document = self.editor.document
        key = self.name, document.revision, document.selection[:1], self.start, self.end
        return self.editor.cached("cast", key, self.cast) if any(self.motion) else None

    @property
    def travel(self) -> Vec:
        stop = self.outcome and self.outcome.stop
        return plus((0, 0), self.motion, stop.share if stop else 1)

    def hint(self) -> str:
        return self.outcome.sentence if self.outcome else self.invitation

    def labels(self) -> list[tuple[str, Vec]]:
        stop = self.outcome and self.outcome.stop
        return [(stop.label, stop.point)] if stop else []

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if self.outcome is None:
            return
        reached = plus(self.start, self.travel)
        canvas.lines(reached, self.end, theme.guide)
        canvas.arrows(self.start, reached, theme.ray)
        canvas.dots(self.start, theme.handle, radius=4)
        if stop := self.outcome.stop:
            canvas.arrows(stop.point, plus(stop.point, stop.normal, 36 * self.editor.pixel), theme.arrow)
            canvas.dots(stop.point, theme.contact, radius=4)


class Ray(Cast):
    name = "ray"
    invitation = "Drag to cast a ray. By keyboard, arrows move and Space starts and ends it."

    def cast(self) -> Outcome:
        return cast_ray(self.editor.document, self.start, self.motion)


class Sweep(Cast):
    name = "sweep"
    invitation = "Drag from a body to sweep it, or from empty space to sweep a ball."

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        body = self.editor.body_at(pointer.point, pointer.reach)
        self.editor.document.select([body] if body else [])

    def _swept(self) -> tuple[pc.Shape, pc.Body | None]:
        """The selected body and its shape, else a ball."""
        body = next(iter(self.editor.document.selected), None)
        return body.placed if body else pc.Circle(*self.start, 20 * self.editor.handy_scale), body

    def cast(self) -> Outcome:
        shape, body = self._swept()
        return cast_shape(self.editor.document, shape, self.motion, body)

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if self.outcome:
            shape, _ = self._swept()
            canvas.draw(shape, theme.guide)
            canvas.draw(shape, theme.guide, position=self.motion)
            canvas.draw(shape, theme.ghost, position=self.travel)
        super().draw(canvas, theme)
