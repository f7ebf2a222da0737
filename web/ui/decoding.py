"""Dropped pictures and sheets, decoded by the browser."""

import base64

import js
import numpy as np
from pyodide.ffi import to_js

import pycollide as pc
from pycollide.browser import load_sheet, load_sprite
from web.importing.bundle import Bundle, format_warnings
from web.importing.sheets import sprite_of
from web.model.animation import MOST_FRAMES
from web.model.pictures import Picture, still_of, url_of
from web.model.reels import Still
from web.ui.dom import make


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
    return Picture.of(Still(url_of(data), body.shape)), notes


async def sheet_picture(bundle: Bundle) -> tuple[Picture, list[str]]:
    """With its warnings."""
    with bundle.on_disk() as path, format_warnings() as notes:
        sheet = await load_sheet(path)
    if len(sheet) > MOST_FRAMES:
        raise ValueError(
            f"{bundle.name}: it has {len(sheet):,} frames, and the limit here is {MOST_FRAMES:,}."
        )
    try:
        return sprite_of(sheet, [_image_of(frame) for frame in sheet]), notes
    except ValueError as error:
        raise ValueError(f"{bundle.name}: {error}.") from None


def _image_of(frame: pc.SheetFrame) -> Still:
    context = js.OffscreenCanvas.new(*frame.size).getContext("2d", willReadFrequently=True)
    context.drawImage(frame.image, 0, 0)
    rgba = np.frombuffer(context.getImageData(0, 0, *frame.size).data.to_bytes(), np.uint8)
    return still_of(rgba.reshape(*frame.size[::-1], 4))
