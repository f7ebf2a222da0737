"""Dropped pictures and sheets, decoded by the browser."""

import base64
import math

import js
import numpy as np
from pyodide.ffi import to_js

import pycollide as pc
from pycollide.browser import load_sheet, load_sprite
from web.importing.bundle import Bundle, format_warnings
from web.model.animation import MOST_FRAMES
from web.model.pictures import Picture, still_of, url_of
from web.model.reels import ALL_FRAMES, Reel
from web.ui.dom import make

SHORTEST_FRAME = 0.001  # seconds


async def sprite_picture(bundle: Bundle) -> tuple[Picture, list[str]]:
    """With its warnings. Any other format is first rewritten as PNG."""
    data = bundle.files[bundle.name]
    if not data.startswith(b"\x89PNG"):
        url = js.URL.createObjectURL(js.Blob.new(to_js([data])))
        try:
            sprite = await load_sprite(url)
        except pc.FormatError:
            raise pc.FormatError(f"{bundle.name}: this browser cannot read the picture") from None
        finally:
            js.URL.revokeObjectURL(url)
        canvas = make("canvas", width=sprite.size[0], height=sprite.size[1])
        canvas.getContext("2d").drawImage(sprite.image, 0, 0)
        data = base64.b64decode(canvas.toDataURL("image/png").partition(",")[2])
    (body,), notes = Bundle.alone(bundle.name, data).read()
    assert isinstance(body.shape, pc.Mask)
    return Picture(url_of(data), body.shape), notes


async def sheet_picture(bundle: Bundle) -> tuple[Picture, list[str]]:
    """With its warnings. The frames are padded to one size, with their pivots on one spot."""
    with bundle.on_disk() as path, format_warnings() as notes:
        sheet = await load_sheet(path)
    if len(sheet) > MOST_FRAMES:
        raise ValueError(
            f"{bundle.name}: it has {len(sheet):,} frames, and the limit here is {MOST_FRAMES:,}."
        )
    x, y = (max(frame.origin[axis] for frame in sheet) for axis in (0, 1))
    corners = [(round(x - frame.origin[0]), round(y - frame.origin[1])) for frame in sheet]
    width, height = (
        math.ceil(max(corner[axis] + frame.size[axis] for corner, frame in zip(corners, sheet, strict=True)))
        for axis in (0, 1)
    )
    context, stills = js.OffscreenCanvas.new(width, height).getContext("2d", willReadFrequently=True), []
    for frame, corner in zip(sheet, corners, strict=True):
        context.clearRect(0, 0, width, height)
        context.drawImage(frame.image, *corner)
        rgba = np.frombuffer(context.getImageData(0, 0, width, height).data.to_bytes(), np.uint8)
        stills.append(still_of(rgba.reshape(height, width, 4), max(frame.duration, SHORTEST_FRAME)))
    animations = {
        name: tuple(frame.index for frame in each.frames) for name, each in sheet.animations.items()
    }
    animations.setdefault(ALL_FRAMES, tuple(range(len(sheet))))
    reel = Reel(tuple(stills), animations, next(iter(animations)))
    return Picture("", stills[0].mask, (0.0 - x, 0.0 - y)).showing(reel), notes
