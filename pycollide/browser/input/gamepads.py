"""Gamepads, which send no events and have to be asked."""

from typing import Any

import js
from pyodide.ffi import JsException

from pycollide._numbers import XY
from pycollide.browser.input.keys import tilt

FACE_BUTTONS = ("GamepadA", "GamepadB", "GamepadX", "GamepadY")

# In the order of the browser's standard layout.
BUTTONS = (
    *FACE_BUTTONS,
    *("GamepadLB", "GamepadRB", "GamepadLT", "GamepadRT", "GamepadBack", "GamepadStart"),
    *("GamepadLS", "GamepadRS", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"),
)

_seen_centred: set[tuple[int, str]] = set()


def read_gamepads() -> tuple[set[str], XY]:
    """The buttons that are down on any gamepad, and the first left stick that is tilted."""
    down, stick = set[str](), (0.0, 0.0)
    try:
        pads = js.navigator.getGamepads()
    except (AttributeError, JsException):  # an insecure page, or a frame that is not allowed them
        return down, stick
    for place, pad in enumerate(pads):
        if pad and pad.connected:
            # On a pad of unknown layout, a later button may be a switch that is always on.
            names = BUTTONS if pad.mapping == "standard" else FACE_BUTTONS
            down |= {name for name, button in zip(names, pad.buttons, strict=False) if button.pressed}
            if not any(stick):
                stick = _stick_of(pad, place)
    return down, stick


def _stick_of(pad: Any, place: int) -> XY:
    """In an unknown layout the first axes may be pedals or a throttle, which do not rest in the middle."""
    stick = tilt(axes[0], axes[1]) if len(axes := pad.axes) >= 2 else (0.0, 0.0)
    if pad.mapping == "standard":
        return stick
    device = place, getattr(pad, "id", "")
    if not any(stick):
        _seen_centred.add(device)
    return stick if device in _seen_centred else (0.0, 0.0)
