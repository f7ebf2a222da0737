"""Whose a key is: the game's, or that of a control of the page. And getting keys at all, in a frame."""

from typing import Any

import js

from pycollide.browser.events import listen

_BUTTONS = (
    "button, summary, a[href], input:is([type=button], [type=submit], [type=reset], [type=image], "
    "[type=checkbox], [type=color], [type=file])"
)
_STEPPERS = "input:is([type=range], [type=radio])"
_FIELDS = "input, textarea, select, [contenteditable]:not([contenteditable=false])"

_ARROWS = {"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"}
_HINT = (
    "position:absolute;left:50%;top:50%;transform:translate(-50%,-50%);padding:12px 20px;border-radius:8px;"
    "background:#000b;color:#fff;font:16px system-ui,sans-serif;white-space:nowrap"
)


def _closest(target: Any, selector: str) -> Any:
    return (hasattr(target, "closest") and target.closest(selector)) or None


class KeyOwner:
    """A control that was clicked keeps the focus but not the keys. One reached with Tab keeps its own."""

    def __init__(self) -> None:
        focused = js.document.activeElement  # maybe the button that started the game
        self._clicked = focused if _closest(focused, ":focus:not(:focus-visible)") else None
        listen(js.window, "pointerdown", self._note_click, capture=True)

    def _note_click(self, event: Any) -> None:
        label = _closest(event.target, "label")
        self._clicked = _closest(event.target, f"{_BUTTONS}, {_STEPPERS}") or (label and label.control)

    def claim(self, event: Any) -> bool:
        """Whether a keydown is the game's. If so, it neither scrolls the page nor works a control."""
        control = _closest(event.target, f"{_BUTTONS}, {_STEPPERS}")
        if event.metaKey or (not control and _closest(event.target, _FIELDS)):
            return False  # macOS sends no release for a key pressed with Command
        if event.key == "Tab":
            self._clicked = None
        works_it = control and (
            event.key in (" ", "Enter") or (event.key in _ARROWS and control.matches(_STEPPERS))
        )
        if works_it and control != self._clicked:
            return False
        if (works_it or event.key in _ARROWS or event.key == " ") and not (event.ctrlKey or event.altKey):
            event.preventDefault()
        return True


def is_framed() -> bool:
    return bool(js.window.self != js.window.top)


def seek_focus(overlay: Any) -> None:
    """A frame gets keys only while it has the focus. Take it, and ask for a click when it is elsewhere."""
    hint = js.document.createElement("div")
    hint.textContent = "Click to play"
    hint.setAttribute("role", "status")
    hint.style.cssText = _HINT
    overlay.append(hint)

    def update(_: Any = None) -> None:
        hint.hidden = js.document.hasFocus() or js.matchMedia("(pointer: coarse)").matches

    def take(_: Any = None) -> None:
        js.window.focus()
        update()

    listen(js.window, "focus", update)
    listen(js.window, "blur", update)
    listen(js.window, "pointerdown", take, capture=True)
    take()
