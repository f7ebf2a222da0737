"""Sounds, by URL."""

from typing import Any

from pyodide.ffi import JsException, to_js

from pycollide._errors import broken
from pycollide._numbers import flag, non_negative, number
from pycollide.browser.fetching import fetch
from pycollide.browser.page import glue


class Sound:
    """An effect or a piece of music. `load_sound` makes one."""

    def __init__(self, buffer: Any) -> None:
        self._buffer = buffer

    @property
    def duration(self) -> float:
        """In seconds."""
        return float(self._buffer.duration)

    def play(self, volume: float = 1, rate: float = 1, loop: bool = False) -> None:
        """Play it, on top of whatever is playing. A `rate` of 2 is twice as fast and an octave higher.

        Browsers allow no sound before the first touch or key. A loop starts then, and any other sound
        joins in if it would still be playing.
        """
        if number(rate, "rate") <= 0:
            raise ValueError(f"rate must be above 0, but is {rate}")
        glue("speaker.js").play(self._buffer, non_negative(volume, "volume"), float(rate), flag(loop, "loop"))

    def stop(self) -> None:
        """End every playing of this sound, also one that waits for the first touch."""
        glue("speaker.js").stop(self._buffer)

    def __repr__(self) -> str:
        return f"<Sound of {self.duration:.3g} s>"


async def load_sound(url: str) -> Sound:
    """Any sound that the browser can play. All of them play WAV and MP3."""
    data = await fetch(url)
    try:
        return Sound(await glue("speaker.js").decode(to_js(data)))
    except JsException:
        raise broken(
            f"{url:.80}", "it is no sound that this browser can play; save it as WAV or MP3"
        ) from None
