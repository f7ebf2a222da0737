"""Pulling a body by a `grab` joint while the scene plays, so that what is joined to it swings along."""

import math

import pycollide as pc
from web.model.editor import Editor
from web.model.pointer import Pointer


class Grab:
    """It is a part of the run, and no edit."""

    def __init__(self, editor: Editor, body: pc.Body, start: Pointer) -> None:
        self._document, self._body, self._start = editor.document, body, start.point
        self._held, self._slack = body.to_local(start.point), 3 * editor.pixel
        self._joint: pc.Joint | None = None

    def follow(self, pointer: Pointer) -> bool:
        """Returns whether the press has become a drag."""
        document, body = self._document, self._body
        if self._joint is None and body.alive and math.dist(pointer.point, self._start) >= self._slack:
            document.run()
            self._joint = document.world.grab(body, body.to_world(self._held))
        if self._joint and self._joint.alive:
            self._joint.target = pointer.point
            document.touch()
        return self._joint is not None

    def let_go(self) -> None:
        if self._joint and self._joint.alive:
            self._document.world.remove(self._joint)
            self._document.touch()
