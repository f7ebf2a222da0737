"""Shortcuts, and a caret that lets the keyboard do what a pointer does."""

import math
from collections.abc import Callable
from typing import Any

import js

from pycollide.browser import listen
from web.model import edits, joints
from web.model.bodies import Vec, middle, plus
from web.model.pointer import Pointer
from web.tools.tool import ANGLE_STEP
from web.ui.dom import by_id
from web.ui.menu import Menu
from web.ui.pointer import MOUSE_REACH
from web.ui.workspace import Workspace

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
    "7": "joint",
    "j": "joint",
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
    "<": "previous-frame",
    ">": "next-frame",
}
WITH_CONTROL = {
    "z": "undo",
    "y": "redo",
    "a": "select-all",
    "d": "duplicate",
    "g": "combine",
    "s": "save",
    "o": "open",
    "e": "export",
}
WITH_CONTROL_SHIFT = {"z": "redo", "g": "split"}
TYPED_IN = "textarea, input[type=text], input[type=number]"


class Keyboard:
    def __init__(self, workspace: Workspace, act: Callable[[str], object], menu: Menu) -> None:
        self.workspace, self._act, self._menu = workspace, act, menu
        self._space_waits = False  # down with no caret: a tap will press, unless it becomes a drag that pans
        held = workspace.editor.held
        listen(js.window, "keydown", self._key_down)
        listen(js.window, "keyup", self._key_up)
        listen(js.window, "blur", lambda _: held.clear())
        pad = by_id("pad")
        listen(
            pad,
            "pointerdown",
            lambda event: workspace.editor.press_key(event.target.getAttribute("data-key")),
        )
        for name in ("pointerup", "pointercancel", "pointerout"):
            listen(pad, name, lambda event: held.discard(event.target.getAttribute("data-key")))

    def give_way(self) -> None:
        """A pointer has taken over."""
        self.workspace.caret, self._space_waits = None, False

    def _key_up(self, event: Any) -> None:
        key = getattr(event, "key", "")
        self.workspace.editor.held.discard(key)
        if key == " " and self._space_waits:
            self.workspace.caret, self._space_waits = self._caret(), False
            self.workspace.attempt(self._press, key, False, False)
            self.workspace.changed()

    def _key_down(self, event: Any) -> None:
        if not hasattr(event, "key") or js.document.querySelector("dialog[open]"):  # autofill has no key
            return
        if self.workspace.attempt(self._handle, event) is not False:
            event.preventDefault()
            self.workspace.changed()

    def _handle(self, event: Any) -> bool:
        key, shift = event.key, bool(event.shiftKey)
        focused = js.document.activeElement
        typing = focused.matches(TYPED_IN)
        if (event.ctrlKey or event.metaKey) and not event.altKey:
            action = (WITH_CONTROL_SHIFT if shift else WITH_CONTROL).get(key.lower())
            if action is None or (typing and action not in ("save", "open", "export")):
                return False
            if typing:
                focused.blur()
            self._act(action)
        elif key == "Escape":
            return self._escape(focused)
        elif typing or (event.altKey and key in ARROWS):
            return False
        elif focused.matches("select") and (len(key) > 1 or key == " "):
            return False  # a letter is still a shortcut, and does not pick an option unseen
        elif key in ARROWS:
            return not focused.matches("input") and self._arrow(key, shift)
        elif key in (" ", "Enter"):
            return not focused.matches("button, input, summary, a") and self._press(key, shift, event.repeat)
        else:
            return self._letter(key.lower(), shift)
        return True

    def _escape(self, focused: Any) -> bool:
        workspace = self.workspace
        if self._menu.close():
            return True
        if focused.matches(TYPED_IN):
            workspace.drop_typing()
            workspace.focus_canvas()
        elif not workspace.cancel_gestures():
            if workspace.tool.name == "select":
                workspace.editor.document.selection = []
                workspace.parked = None
                by_id("notices").replaceChildren()
            workspace.choose_tool("select", keeps_work=False)
        return True

    def _letter(self, key: str, shift: bool) -> bool:
        workspace, document = self.workspace, self.workspace.editor.document
        if TOOL_KEYS.get(key) == workspace.tool.name == "joint":
            kinds = list(joints.KINDS)
            workspace.editor.joint_kind = kinds[(kinds.index(workspace.editor.joint_kind) + 1) % len(kinds)]
        elif key in TOOL_KEYS:
            workspace.choose_tool(TOOL_KEYS[key])
        elif key in PLAIN:
            self._act(PLAIN[key])
        elif workspace.tool.dragging:
            return False
        elif key in ("[", "]", "{", "}"):
            workspace.editor.select_next(1 if key in "]}" else -1, extend=key in "{}")
        elif key in ("delete", "backspace"):
            if not workspace.tool.erase():
                self._act("delete")
        elif key in ("q", "e") and document.selected:
            angle = (math.radians(1) if shift else ANGLE_STEP) * (1 if key == "e" else -1)
            document.edit(lambda: edits.turn(document, angle))
        else:
            return False
        return True

    def _arrow(self, key: str, shift: bool) -> bool:
        workspace, editor, direction = self.workspace, self.workspace.editor, ARROWS[key]
        if editor.playing and editor.scene.is_game:
            editor.press_key(key)
        elif self._uses_caret:
            step = editor.snap_step if editor.snap else editor.tidy(5 * editor.pixel)
            self.workspace.caret = plus(self._caret(), direction, step * (10 if shift else 1))
            workspace.tool.move(self._pointer())
        elif workspace.tool.name == "select" and editor.document.batch and not workspace.tool.dragging:
            step = (editor.snap_step if editor.snap else 1) * (10 if shift else 1)
            offset = plus((0, 0), direction, step)
            editor.document.edit(lambda: edits.nudge(editor.document, offset, solid=editor.solid))
        else:
            workspace.camera.pan_by(plus((0, 0), direction, 200 if shift else 50))
        return True

    @property
    def _uses_caret(self) -> bool:
        editor = self.workspace.editor
        return self.workspace.tool.name not in ("select", "pan") and not (
            editor.playing and editor.scene.is_game
        )

    def _caret(self) -> Vec:
        editor = self.workspace.editor
        selected = editor.document.selected
        return self.workspace.caret or (
            selected[0].position if selected else editor.snapped(middle(editor.view))
        )

    def _pointer(self) -> Pointer:
        return Pointer(self._caret(), MOUSE_REACH * self.workspace.editor.pixel)

    def _press(self, key: str, shift: bool, repeat: bool) -> bool:
        tool = self.workspace.tool
        if key == "Enter":
            if tool.pressed and self.workspace.caret:
                tool.up(self._pointer())
            tool.confirm(shift)
        elif self.workspace.caret is None:
            self.workspace.editor.press_key(key)  # a drag now pans, and a game may take it as a jump
            if not repeat:
                self._space_waits = self._uses_caret
        elif not repeat and tool.pressed:
            tool.up(self._pointer())
        elif not repeat:
            tool.down(self._pointer())
            if not tool.takes_hold():
                tool.up(self._pointer())
        return True
