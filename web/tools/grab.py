"""Pulling a body while the scene plays, so that what is joined to it swings along."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pycollide as pc
from web.model.editor import Editor
from web.model.pointer import Pointer
from web.model.pull import Pull

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme


class Grab:
    """It is a part of the run, and no edit."""

    def __init__(self, editor: Editor, body: pc.Body, start: Pointer) -> None:
        self._editor, self._start = editor, start.point
        self._pull = Pull(body, body.to_local(start.point), start.point, editor.scene.most_pull)

    def follow(self, pointer: Pointer) -> bool:
        """Returns whether the press has become a drag."""
        editor, self._pull.target = self._editor, pointer.point
        if math.dist(pointer.point, self._start) >= 3 * editor.pixel:
            editor.pull = self._pull
        return editor.pull is self._pull

    def let_go(self) -> None:
        self._editor.pull = None

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        if (pull := self._editor.pull) and pull.holds:
            ends = pull.body.to_world(pull.anchor), pull.target
            canvas.lines(*ends, theme.frame)
            canvas.dots(ends, theme.handle, radius=4)
