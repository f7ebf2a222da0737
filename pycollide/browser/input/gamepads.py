"""Gamepads, which send no events and have to be asked."""

import js
from pyodide.ffi import JsException

from pycollide._numbers import Vec
from pycollide.browser.input.keys import tilt

FACE_BUTTONS = ("gamepada", "gamepadb", "gamepadx", "gamepady")

# In the order of the browser's standard layout.
_BUTTONS = (
    *FACE_BUTTONS,
    *("gamepadlb", "gamepadrb", "gamepadlt", "gamepadrt", "gamepadback", "gamepadstart"),
    *("gamepadls", "gamepadrs", "arrowup", "arrowdown", "arrowleft", "arrowright"),
)


def read_gamepads() -> tuple[set[str], Vec]:
    """The buttons that are down on any gamepad, and the first left stick that is tilted."""
    down, stick = set[str](), (0.0, 0.0)
    try:
        pads = js.navigator.getGamepads()
    except (AttributeError, JsException):  # an insecure page, or a frame that is not allowed them
        return down, stick
    for pad in pads:
        if pad and pad.connected:
            down |= {name for name, button in zip(_BUTTONS, pad.buttons, strict=False) if button.pressed}
            if not any(stick) and len(axes := pad.axes) >= 2:
                stick = tilt(axes[0], axes[1])
    return down, stick
