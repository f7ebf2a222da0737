"""Shortcuts, and a caret that lets the keyboard do what a pointer does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import js

from pycollide.browser import listen
from web.model import edits
from web.model.bodies import Vec, middle, plus
from web.tools.tool import ANGLE_STEP, Pointer
from web.ui.dom import by_id
from web.ui.pointer import MOUSE_REACH

if TYPE_CHECKING:
    from web.app import App

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
TOOL_KEYS = {
    "1": "select",
    "v": "select",
    "2": "pan",
    "h": "pan",
    "3": "draw",
    "4": "points",
    "5": "ray",
    "6": "sweep",
}
PLAIN = {
    "p": "play",
    ".": "step",
    "r": "reset",
    "k": "keep",
    "f": "fit",
    "+": "zoom-in",
    "=": "zoom-in",
    "-": "zoom-out",
    "?": "help",
}
WITH_CONTROL = {
    "z": "undo",
    "y": "redo",
    "a": "select-all",
    "d": "duplicate",
    "g": "combine",
    "s": "save",
    "o": "open",
}
WITH_CONTROL_SHIFT = {"z": "redo", "g": "split"}
TYPED_IN = "textarea, input[type=text], input[type=number]"


class Keyboard:
    def __init__(self, app: App) -> None:
        self.app = app
        self.caret: Vec | None = None
        self._space_waits = False  # down with no caret: a tap will press, unless it becomes a drag that pans
        held = app.editor.held
        listen(js.window, "keydown", self._key_down)
        listen(js.window, "keyup", self._key_up)
        listen(js.window, "blur", lambda _: held.clear())
        pad = by_id("pad")
        listen(pad, "pointerdown", lambda event: app.editor.press_key(event.target.getAttribute("data-key")))
        for name in ("pointerup", "pointercancel", "pointerout"):
            listen(pad, name, lambda event: held.discard(event.target.getAttribute("data-key")))

    def give_way(self) -> None:
        """A pointer has taken over."""
        self.caret, self._space_waits = None, False

    def _key_up(self, event: Any) -> None:
        key = getattr(event, "key", "")
        self.app.editor.held.discard(key)
        if key == " " and self._space_waits:
            self.caret, self._space_waits = self._caret(), False
            self.app.attempt(self._press, key, False, False)
            self.app.changed()

    def _key_down(self, event: Any) -> None:
        if not hasattr(event, "key") or js.document.querySelector("dialog[open]"):  # autofill has no key
            return
        if self.app.attempt(self._handle, event) is not False:
            event.preventDefault()
            self.app.changed()

    def _handle(self, event: Any) -> bool:
        app, key, shift = self.app, event.key, bool(event.shiftKey)
        focused = js.document.activeElement
        typing = focused.matches(TYPED_IN)
        if (event.ctrlKey or event.metaKey) and not event.altKey:
            action = (WITH_CONTROL_SHIFT if shift else WITH_CONTROL).get(key.lower())
            if action is None or (typing and action not in ("save", "open")):
                return False
            if typing:
                focused.blur()
            app.act(action)
        elif key == "Escape":
            return self._escape(focused)
        elif typing or focused.matches("select") or (event.altKey and key in ARROWS):
            return False
        elif key in ARROWS:
            return not focused.matches("input") and self._arrow(key, shift)
        elif key in (" ", "Enter"):
            return not focused.matches("button, input, summary, a") and self._press(key, shift, event.repeat)
        else:
            return self._letter(key.lower(), shift)
        return True

    def _escape(self, focused: Any) -> bool:
        app = self.app
        if app.menu.close():
            return True
        if focused.matches(TYPED_IN):
            app.panels.drop_typing()
            app.focus_canvas()
        elif not (app.palette.cancel() or app.tool.cancel()):
            if app.tool.name == "select":
                app.editor.document.selection = []
                by_id("notices").replaceChildren()
            app.choose_tool("select")
        return True

    def _letter(self, key: str, shift: bool) -> bool:
        app, document = self.app, self.app.editor.document
        if key in TOOL_KEYS:
            app.choose_tool(TOOL_KEYS[key])
        elif key in PLAIN:
            app.act(PLAIN[key])
        elif app.tool.dragging:
            return False
        elif key in ("[", "]", "{", "}"):
            app.editor.select_next(1 if key in "]}" else -1, extend=key in "{}")
        elif key in ("delete", "backspace"):
            if not app.tool.erase():
                app.act("delete")
        elif key in ("q", "e") and document.selected:
            angle = (math.radians(1) if shift else ANGLE_STEP) * (1 if key == "e" else -1)
            document.edit(lambda: edits.turn(document, angle))
        else:
            return False
        return True

    def _arrow(self, key: str, shift: bool) -> bool:
        app, editor, direction = self.app, self.app.editor, ARROWS[key]
        if editor.playing and editor.scene.is_game:
            editor.press_key(key)
        elif self._uses_caret:
            step = editor.snap_step if editor.snap else editor.tidy(5 * editor.pixel)
            self.caret = plus(self._caret(), direction, step * (10 if shift else 1))
            app.tool.move(self._pointer())
        elif app.tool.name == "select" and editor.document.batch and not app.tool.dragging:
            step = (editor.snap_step if editor.snap else 1) * (10 if shift else 1)
            offset = plus((0, 0), direction, step)
            editor.document.edit(lambda: edits.nudge(editor.document, offset, solid=editor.solid))
        else:
            app.camera.pan_by(plus((0, 0), direction, 200 if shift else 50))
        return True

    @property
    def _uses_caret(self) -> bool:
        editor = self.app.editor
        return self.app.tool.name not in ("select", "pan") and not (editor.playing and editor.scene.is_game)

    def _caret(self) -> Vec:
        editor = self.app.editor
        selected = editor.document.selected
        return self.caret or (selected[0].position if selected else editor.snapped(middle(editor.view)))

    def _pointer(self) -> Pointer:
        return Pointer(self._caret(), MOUSE_REACH * self.app.editor.pixel)

    def _press(self, key: str, shift: bool, repeat: bool) -> bool:
        tool = self.app.tool
        if key == "Enter":
            if tool.pressed and self.caret:
                tool.up(self._pointer())
            tool.confirm(shift)
        elif self.caret is None:
            self.app.editor.press_key(key)  # a drag now pans, and a game may take it as a jump
            if not repeat:
                self._space_waits = self._uses_caret
        elif not repeat and tool.pressed:
            tool.up(self._pointer())
        elif not repeat:
            tool.down(self._pointer())
            if not tool.takes_hold():
                tool.up(self._pointer())
        return True
