"""Drawing, a frame loop, input, sound, loading by URL and the worker, for pages that run on Pyodide."""

import sys

if sys.platform != "emscripten":
    raise ImportError("pycollide.browser works only in a web page. Run your app with `pycollide serve DIR`.")

from pycollide.browser.canvas import Canvas
from pycollide.browser.events import listen
from pycollide.browser.fonts import load_font
from pycollide.browser.input.state import Input
from pycollide.browser.levels import load_level
from pycollide.browser.loading import Sprite, load_script, load_sprite
from pycollide.browser.loop import Loop
from pycollide.browser.sheets import load_sheet
from pycollide.browser.sound import Sound, load_sound
from pycollide.browser.style import Style
from pycollide.browser.worker import Worker

__all__ = [
    "Canvas",
    "Input",
    "Loop",
    "Sound",
    "Sprite",
    "Style",
    "Worker",
    "listen",
    "load_font",
    "load_level",
    "load_script",
    "load_sheet",
    "load_sound",
    "load_sprite",
]
