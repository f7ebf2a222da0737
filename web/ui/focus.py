"""Gives the keys back to the canvas after a pointer, but not the keyboard, has used a control."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import js

from pycollide.browser import listen

if TYPE_CHECKING:
    from web.app import App

PRESSED = "button, summary, input[type=checkbox]"
STEERED = "select, input[type=range]"  # arrows go on adjusting these, unless a game wants them


class Focus:
    def __init__(self, app: App) -> None:
        self.app = app
        self._by_pointer = False
        listen(js.window, "pointerdown", lambda _: setattr(self, "_by_pointer", True), capture=True)
        listen(js.window, "keydown", lambda _: setattr(self, "_by_pointer", False), capture=True)
        # Before the button acts, so that a dialog which it opens returns to the canvas too.
        listen(js.window, "click", lambda event: self._leave(event.target.closest(PRESSED)), capture=True)
        listen(js.window, "change", self._changed)

    def _changed(self, event: Any) -> None:
        if self.app.editor.scene.is_game:
            self._leave(event.target.closest(STEERED))

    def _leave(self, control: Any) -> None:
        if self._by_pointer and control and not control.closest("dialog"):
            self.app.focus_canvas()
