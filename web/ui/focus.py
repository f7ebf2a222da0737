"""Gives the keys back to the canvas after a pointer, but not the keyboard, has used a control."""

from typing import Any

import js

from pycollide.browser import listen
from web.ui.workspace import Workspace

PRESSED = "button, summary, input[type=checkbox]"
SLIDERS = "input[type=range]"  # arrows go on adjusting these, unless a game wants them


class Focus:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._by_pointer = False
        listen(js.window, "pointerdown", lambda _: setattr(self, "_by_pointer", True), capture=True)
        listen(js.window, "keydown", lambda _: setattr(self, "_by_pointer", False), capture=True)
        # Before the button acts, so that a dialog which it opens returns to the canvas too.
        listen(js.window, "click", lambda event: self._leave(event.target.closest(PRESSED)), capture=True)
        listen(js.window, "change", self._changed)

    def _changed(self, event: Any) -> None:
        self._leave(
            event.target.closest(f"select, {SLIDERS}" if self.workspace.editor.scene.is_game else "select")
        )

    def _leave(self, control: Any) -> None:
        if self._by_pointer and control and not control.closest("dialog"):
            self.workspace.focus_canvas()
