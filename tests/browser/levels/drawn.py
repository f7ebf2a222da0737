"""What `draw_level` puts on a page's canvas."""

import base64

import numpy as np

from tests.support.browser import run_python

WIDTH, HEIGHT = 700, 400

MAIN = f"""
import asyncio, base64, copy, math, time, warnings
from pathlib import Path
import js
import numpy as np
import pycollide as pc
from pycollide.browser import *

canvas = Canvas()


def show(world, layers=None, corner=(0, 0), zoom=1):
    canvas.zoom = zoom
    canvas.center = corner[0] + {WIDTH} / 2 / zoom, corner[1] + {HEIGHT} / 2 / zoom
    canvas.clear()
    canvas.draw_level(world, layers)


async def warned(loading):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return await loading, [str(each.message) for each in caught]
"""

_READ = """(canvas, [width, height]) => {
    return canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer;
}"""


def drawn(page, code, size=(HEIGHT, WIDTH)):
    """The top-left part of the canvas after some Python, as [row, column, channel]."""
    run_python(page, code)
    height, width = size[:2]
    text = page.locator("canvas").evaluate(
        f"(...given) => new Uint8Array(({_READ})(...given)).toBase64()", [width, height]
    )
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(height, width, 4)


def wrong_pixels(actual, expected, tolerance=3):
    """How many differ by more than the rounding of blending."""

    def premultiplied(pixels):
        return np.dstack([pixels[:, :, :3] * (pixels[:, :, 3:] / 255), pixels[:, :, 3]])

    return int((np.abs(premultiplied(actual) - premultiplied(expected)).max(2) > tolerance).sum())


def loading(name, options=""):
    return f"world = await load_level('{name}.tmx', art=True, {options})\n"
