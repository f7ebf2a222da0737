"""A stick and buttons over the canvas, for touch screens."""

from collections.abc import Callable, Mapping
from typing import Any

import js
from pyodide.ffi import create_proxy

from pycollide._numbers import XY
from pycollide.browser.events import listen
from pycollide.browser.input.keys import tilt

_REACH = 40  # CSS pixels from the stick's middle to its full tilt

_ROUND = (
    "box-sizing:border-box;flex:none;display:grid;place-items:center;border-radius:50%;"
    "border:2px solid #fff9;background:#0004;color:#fff;font:600 14px system-ui,sans-serif;"
)
_TOUCHED = (
    "pointer-events:auto;touch-action:none;user-select:none;-webkit-user-select:none;"
    "-webkit-touch-callout:none;-webkit-tap-highlight-color:transparent;"
)
_BAR = "position:absolute;align-items:end;gap:16px;" + "".join(
    f"{side}:calc(20px + env(safe-area-inset-{side}));" for side in ("left", "right", "bottom")
)
_BUTTON_ROWS = "flex:1;display:flex;flex-flow:row-reverse wrap-reverse;gap:12px;padding-bottom:12px"


def _added(parent: Any, style: str) -> Any:
    element = js.document.createElement("div")
    element.style.cssText = style
    parent.append(element)
    return element


def overlay_of(canvas: Any) -> Any:
    """An element that stays over the canvas, and lets the pointer through."""
    overlay = _added(js.document.body, "position:fixed;z-index:1000;pointer-events:none")

    def follow(*_: Any) -> None:
        box, style = canvas.getBoundingClientRect(), overlay.style
        style.display = "block" if box.width else "none"
        style.left, style.top, style.width, style.height = (
            f"{length}px" for length in (box.left, box.top, box.width, box.height)
        )

    observer = js.ResizeObserver.new(create_proxy(follow))
    observer.observe(canvas)
    observer.observe(js.document.documentElement)  # grows when something pushes the canvas down
    listen(js.window, "resize", follow)
    listen(js.window, "scroll", follow, capture=True, passive=True)
    follow()
    return overlay


class TouchControls:
    """Hidden until the screen is known to be a touch screen. Calls `changed` when a finger changes them."""

    def __init__(
        self, overlay: Any, stick: bool, labels: Mapping[str, str], changed: Callable[[], None]
    ) -> None:
        self.tilt: XY = 0.0, 0.0
        self._changed = changed
        self._fingers: dict[int, str | None] = {}  # the key that each holds; None is the stick
        self._bar = _added(overlay, f"{_BAR}display:none")
        self._bar.className = "pycollide-controls"
        self._knob = None
        if stick:
            base = self._control(self._bar, None, "stick", "width:128px;height:128px")
            self._knob = _added(base, f"{_ROUND}width:56px;height:56px;background:#fff6;pointer-events:none")
            listen(base, "pointermove", self._drag)
        rows, self._buttons = _added(self._bar, _BUTTON_ROWS), {}
        for key, label in labels.items():
            button = self._buttons[key] = self._control(rows, key, label, "width:76px;height:76px")
            button.textContent = label
            button.setAttribute("role", "button")
        if js.matchMedia("(pointer: coarse)").matches:
            self._bar.style.display = "flex"
        listen(js.window, "pointerdown", self._note_touch)

    @property
    def keys(self) -> set[str]:
        return {key for key in self._fingers.values() if key is not None}

    @property
    def is_shown(self) -> bool:
        return bool(self._bar.style.display != "none")

    def release(self) -> None:
        self._fingers.clear()
        self._refresh()

    def _note_touch(self, event: Any) -> None:
        if event.pointerType == "touch":  # a laptop's screen, whose main pointer is the mouse
            self._bar.style.display = "flex"

    def _control(self, parent: Any, key: str | None, label: str, size: str) -> Any:
        def press(event: Any) -> None:
            element.setPointerCapture(event.pointerId)
            if key is not None or None not in self._fingers.values():  # the stick obeys its first finger
                self._fingers[event.pointerId] = key
                self._drag(event)

        def lift(event: Any) -> None:
            self._fingers.pop(event.pointerId, None)
            self._refresh()

        element = _added(parent, _ROUND + _TOUCHED + size)
        element.setAttribute("aria-label", label)
        listen(element, "pointerdown", press)
        listen(element, "pointerup", lift)
        listen(element, "pointercancel", lift)
        listen(element, "contextmenu", lambda event: event.preventDefault())  # a long press
        return element

    def _drag(self, event: Any) -> None:
        if self._fingers.get(event.pointerId, "") is None:
            box = event.currentTarget.getBoundingClientRect()
            x, y = event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2
            self.tilt = tilt(x / _REACH, y / _REACH)
        self._refresh()

    def _refresh(self) -> None:
        if None not in self._fingers.values():
            self.tilt = 0.0, 0.0
        if self._knob:
            self._knob.style.transform = f"translate({self.tilt[0] * _REACH}px, {self.tilt[1] * _REACH}px)"
        for key, button in self._buttons.items():
            button.style.background = "#fff6" if key in self._fingers.values() else "#0004"
        self._changed()
