"""`Input`: which keys are down, from whatever source, and where the pointer and the fingers are."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

import js

from pycollide._numbers import XY, flag
from pycollide._vectors import Vec, new_vec
from pycollide.browser.canvas import Canvas
from pycollide.browser.events import listen
from pycollide.browser.input.focus import KeyOwner, is_framed, seek_focus
from pycollide.browser.input.gamepads import FACE_BUTTONS, read_gamepads
from pycollide.browser.input.keys import ARROWS, arrows_of, names_of
from pycollide.browser.input.names import check_key
from pycollide.browser.input.touch import TouchControls, overlay_of

# By an event's `button`: its bit in `buttons`, and its name.
_POINTER_BUTTONS = {0: (1, "pointer"), 2: (2, "pointer2")}
_PER_NOTCH = (100, 3, 1)  # a wheel event's pixels, lines or pages
_MODIFIERS = ("Shift", "Control", "Alt")


class Input:
    """Which keys are down, and where the pointer is.

    A key is named by its character or name (`"a"`, `" "`, `"ArrowLeft"`) or by its place on the keyboard
    (`"KeyA"`, `"Space"`), in any case. `"pointer"` is the main mouse button, or a touch on the canvas,
    and `"pointer2"` is the secondary button.

    On a touch screen, `stick` shows a stick that holds the arrow keys, and `buttons` a button for each key,
    given as a list or as `{key: label}`. A gamepad holds the arrows too, and A, B, X and Y hold `buttons`.
    """

    _all: ClassVar[list["Input"]] = []
    _is_updating: ClassVar[bool] = False

    def __init__(
        self, canvas: Canvas, *, stick: bool = False, buttons: Iterable[str] | Mapping[str, str] = ()
    ) -> None:
        if not isinstance(canvas, Canvas):
            raise TypeError(f"canvas must be a Canvas, not {canvas!r:.60}")
        stick, labels = flag(stick, "stick"), _labels(buttons)
        self._canvas, self._owner = canvas, KeyOwner()
        # By source and physical key, as Shift can change a key's name before its release.
        self._down: dict[tuple[str, object], set[str]] = {}
        self._presses: list[set[str]] = []
        self._releases: list[set[str]] = []
        self._wheel = 0.0
        self._is_wheel_used = False
        # The names that have been asked about. A button on the screen may have any name.
        self._asked: dict[str, str] = {key: key.lower() for key in labels}
        self._client: XY | None = None
        self._fingers: dict[int, XY] = {}
        self._face_keys = dict(zip(FACE_BUTTONS, labels, strict=False))
        self._pad_tilt: XY = 0.0, 0.0
        self._controls: TouchControls | None = None
        if stick or labels:
            self._controls = TouchControls(overlay_of(canvas.element), stick, labels, self._read_controls)
        if is_framed():
            seek_focus(overlay_of(canvas.element))
        listen(js.window, "keydown", self._key_down)
        listen(js.window, "keyup", self._key_up)
        listen(js.window, "blur", self._release_all)  # the releases would go to another window
        canvas.element.style.touchAction = "none"
        listen(canvas.element, "pointerdown", self._pointer_down)
        listen(canvas.element, "pointermove", self._pointer_move)
        listen(canvas.element, "pointerup", self._pointer_up)
        listen(canvas.element, "pointercancel", self._pointer_up)
        listen(canvas.element, "wheel", self._wheel_turned, passive=False)
        listen(canvas.element, "contextmenu", self._menu_asked_for)
        Input._all.append(self)

    def held(self, *keys: str) -> bool:
        """Whether any of the keys is down, or was tapped since the last update."""
        return not self._held_names().isdisjoint(self._checked(keys))

    def pressed(self, *keys: str) -> bool:
        """Whether any of the keys went down since the last update. True once for each press."""
        return self._take(self._presses, keys)

    def released(self, *keys: str) -> bool:
        """Whether any of the keys came up since the last update. True once for each release."""
        return self._take(self._releases, keys)

    @property
    def wheel(self) -> float:
        """How far the wheel has turned since the last update: about 1 a notch, and above 0 downwards."""
        self._is_wheel_used = True
        return self._wheel

    @property
    def on_screen(self) -> bool:
        """Whether the stick and buttons show, as they do on a touch screen."""
        return bool(self._controls and self._controls.is_shown)

    @property
    def direction(self) -> Vec:
        """Where the arrows, WASD, the stick or a gamepad point: (x, y), with a length from 0 to 1."""
        names = self._held_names()
        for tilt in (self._controls.tilt if self._controls else (0.0, 0.0), self._pad_tilt):
            if any(tilt):
                return new_vec(tilt)
        ways = [way for arrow, (way, letter) in ARROWS.items() if arrow in names or letter in names]
        x, y = sum(way[0] for way in ways), sum(way[1] for way in ways)
        length = math.hypot(x, y) or 1
        return new_vec((x / length, y / length))

    @property
    def pointer(self) -> Vec:
        """The world point under the mouse or first finger; the middle of the view until one has been seen."""
        return self._canvas.center if self._client is None else self._canvas.to_world(self._client)

    @property
    def touches(self) -> list[Vec]:
        """The world points of all fingers on the canvas, oldest first."""
        return [self._canvas.to_world(client) for client in self._fingers.values()]

    def _checked(self, keys: Iterable[str]) -> set[str]:
        for key in keys:
            if not isinstance(key, str):
                raise TypeError(f"give each key's name as text, as in held('a', 'Space'), not {key!r:.60}")
            if key not in self._asked:
                if key.lower() not in self._asked.values():
                    check_key(key)
                self._asked[key] = key.lower()
        return {self._asked[key] for key in keys}

    def _take(self, changes: list[set[str]], keys: Iterable[str]) -> bool:
        wanted = self._checked(keys)
        self._catch_up()
        count = len(changes)
        changes[:] = [names for names in changes if not names & wanted]
        return len(changes) < count

    def _held_names(self) -> set[str]:
        self._catch_up()
        return set[str]().union(*self._down.values(), *self._presses)

    def _catch_up(self) -> None:
        if not Input._is_updating:
            self._read_pads(*read_gamepads())

    def _read_pads(self, down: set[str], tilt: XY) -> None:
        self._pad_tilt = tilt
        keys = {self._face_keys[name] for name in down & self._face_keys.keys()}
        self._hold("gamepad", down | keys | arrows_of(tilt))

    def _read_controls(self) -> None:
        assert self._controls
        self._hold("controls", self._controls.keys | arrows_of(self._controls.tilt))

    def _hold(self, source: str, keys: set[str]) -> None:
        """Make these the keys that a source holds."""
        for gone in [held for held in self._down if held[0] == source and held[1] not in keys]:
            self._release(*gone)
        for key in keys:
            if (source, key) not in self._down:
                self._press(source, key, names_of(key))

    def _press(self, source: str, key: object, names: set[str]) -> None:
        self._down[source, key] = names
        self._presses.append(names)

    def _release(self, source: str, key: object) -> bool:
        """Returns whether it was down. A key that another source still holds has not come up."""
        if names := self._down.pop((source, key), None):
            self._releases.append(names.difference(*self._down.values()))
        return bool(names)

    def _release_all(self, _: Any) -> None:
        self._fingers.clear()
        self._hold("keyboard", set())
        self._hold("pointer", set())
        if self._controls:
            self._controls.release()

    def _key_down(self, event: Any) -> None:
        if self._owner.claim(event):
            names = {event.key.lower(), event.code.lower()}
            if event.repeat:  # it was taken for released along with Command, or the focus has come back
                self._down.setdefault(("keyboard", event.code), names)
            else:
                self._press("keyboard", event.code, names)

    def _key_up(self, event: Any) -> None:
        code = getattr(event, "code", "")  # autofill sends key events that have none
        if self._release("keyboard", code) and code == "Space":
            event.preventDefault()  # some browsers click a focused button on the release
        if code.startswith("Meta"):  # while Command is down, macOS sends a release only for modifiers
            for source, key in list(self._down):
                if source == "keyboard" and not str(key).startswith(_MODIFIERS):
                    self._release(source, key)

    def _pointer_down(self, event: Any) -> None:
        if event.pointerType != "mouse":
            self._fingers[event.pointerId] = event.clientX, event.clientY
        self._pointer_move(event)
        if event.button in _POINTER_BUTTONS:
            self._canvas.element.setPointerCapture(event.pointerId)

    def _pointer_move(self, event: Any) -> None:
        pointer, client = event.pointerId, (event.clientX, event.clientY)
        if pointer in self._fingers:
            self._fingers[pointer] = client
        self._client = next(iter(self._fingers.values()), client)
        # Only the first button down and the last one up get events of their own. The others come as moves.
        for button, (bit, name) in _POINTER_BUTTONS.items():
            if not event.buttons & bit:
                self._release("pointer", (pointer, name))
            elif event.button == button and ("pointer", (pointer, name)) not in self._down:
                self._press("pointer", (pointer, name), {name})

    def _pointer_up(self, event: Any) -> None:
        self._fingers.pop(event.pointerId, None)
        for _, name in _POINTER_BUTTONS.values():
            self._release("pointer", (event.pointerId, name))
        self._client = next(iter(self._fingers.values()), self._client)

    def _wheel_turned(self, event: Any) -> None:
        notch = _PER_NOTCH[event.deltaMode]
        self._wheel += event.deltaY / notch
        if self._is_wheel_used:  # else the wheel is still the page's, to scroll with
            event.preventDefault()

    def _menu_asked_for(self, event: Any) -> None:
        if "pointer2" in self._asked.values():
            event.preventDefault()


@contextmanager
def one_update() -> Iterator[None]:
    """Gamepads are read once, so that the whole update sees one state. A press lasts until its end."""
    if Input._all:
        pads = read_gamepads()
        for each in Input._all:
            each._read_pads(*pads)
    Input._is_updating = True
    try:
        yield
    finally:
        Input._is_updating = False
        for each in Input._all:
            each._presses.clear()
            each._releases.clear()
            each._wheel = 0.0


def _labels(buttons: Any) -> dict[str, str]:
    if isinstance(buttons, Mapping):
        pairs = list(buttons.items())
    elif isinstance(buttons, Iterable):
        keys = [buttons] if isinstance(buttons, str) else buttons
        pairs = [(key, "Space" if key == " " else str(key).removeprefix("Key")) for key in keys]
    else:
        pairs = [(buttons, "")]
    if not all(isinstance(key, str) and key and isinstance(label, str) for key, label in pairs):
        raise TypeError(f"buttons must be names of keys, or {{key: label}}, not {buttons!r:.60}")
    return dict(pairs)
