"""A fixed-timestep frame loop on requestAnimationFrame."""

import inspect
import time
from collections.abc import Callable

import js
from pyodide.ffi import create_proxy

from pycollide._numbers import number
from pycollide.browser.events import call
from pycollide.browser.input.state import one_update
from pycollide.browser.page import show_error

# The most seconds caught up after a gap between frames, such as a hidden tab or a breakpoint.
_LONGEST_GAP = 0.1
# An update may run this share of a step early, so that jitter does not give one frame none and the next two.
_EARLY = 0.25


class Loop:
    """Calls `update(dt)` `rate` times a second, always with the same `dt`, and `draw()` after it.

    It starts at once. If the machine cannot keep up, the game slows down instead of freezing.
    An exception pauses the loop, and goes to `on_error(exception)` or else onto the page.
    """

    def __init__(
        self,
        update: Callable[[float], object],
        draw: Callable[[], object],
        *,
        rate: float = 60,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        for name, function in (("update", update), ("draw", draw)):
            if not callable(function) or inspect.iscoroutinefunction(function):
                raise TypeError(f"{name} must be a plain function (not async), but is {function!r:.60}")
        if number(rate, "rate") <= 0:
            raise ValueError(f"rate must be above 0, but is {rate}")
        self._update, self._draw, self._on_error = update, draw, on_error or show_error
        self._step = 1 / float(rate)
        self._paused = self._stopped = self._stale = False
        self._previous: float | None = None  # when the last running frame began
        self._owed = 0.0  # real time that updates have yet to cover
        self._is_blended = False  # whether a frame without an update looks new
        self._request: int | None = None
        self._frame, self._frame_ms = 0, 0.0
        self._proxy = create_proxy(self._tick)
        self.redraw()

    @property
    def frame(self) -> int:
        """How many frames have been drawn."""
        return self._frame

    @property
    def frame_ms(self) -> float:
        """The script time of the last frame's updates and drawing."""
        return self._frame_ms

    @property
    def fraction(self) -> float:
        """How far the picture is between the last two updates, from 0 to 1. It is 1 while paused.

        Once this has been read, `draw` is called for every frame of the screen, with or without an update.
        """
        self._is_blended = True
        return 1.0 if self._previous is None else min(max(self._owed / self._step + _EARLY, 0.0), 1.0)

    @property
    def paused(self) -> bool:
        """While true nothing runs, except one `draw` for each `redraw`."""
        return self._paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._paused = bool(value)
        if value:
            self._previous = None
        else:
            self._ask_for_frame()

    def redraw(self) -> None:
        """Draw at the next frame, even while paused."""
        self._stale = True
        self._ask_for_frame()

    def stop(self) -> None:
        """End the loop for good."""
        if not self._stopped:
            self._stopped = True
            if self._request is not None:
                js.cancelAnimationFrame(self._request)
            self._proxy.destroy()

    def _ask_for_frame(self) -> None:
        if self._request is None and not self._stopped:
            self._request = js.requestAnimationFrame(self._proxy)

    def _tick(self, now_ms: float) -> None:
        self._request = None
        began = time.perf_counter()
        try:
            if not self._paused:
                self._catch_up(now_ms / 1000, began)
            if self._stale and not self._stopped:
                self._stale = False
                self._draw()
                self._frame += 1
                self._frame_ms = (time.perf_counter() - began) * 1000
        except Exception as error:
            self.paused = True
            call(self._on_error, error)
        if not self._paused:
            self._ask_for_frame()

    def _catch_up(self, now: float, began: float) -> None:
        if self._previous is None:
            self._owed = self._step
        else:
            self._owed += min(now - self._previous, _LONGEST_GAP)
        self._previous = now
        self._stale |= self._is_blended
        while self._owed >= (1 - _EARLY) * self._step and not (self._paused or self._stopped):
            self._owed -= self._step
            with one_update():
                self._update(self._step)
            self._stale = True
            if time.perf_counter() - began > self._step:  # more updates would only fall further behind
                self._owed = min(self._owed, 0.0)
