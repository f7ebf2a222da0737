"""Sprite sheets whose frames can be drawn."""

import functools
import os
import posixpath
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import js
from pyodide.ffi import to_js

from pycollide._errors import broken
from pycollide._numbers import PointLike
from pycollide.browser.fetching import fetch, fetch_linked, write
from pycollide.browser.loading import decoded_picture
from pycollide.formats.sheets.frames import Cut, Sheet


async def load_sheet(
    url: str | os.PathLike[str],
    frame: PointLike | None = None,
    origin: PointLike | None = None,
    *,
    margin: int = 0,
    spacing: int = 0,
    threshold: float = 128,
) -> Sheet:
    """`pycollide.load_sheet` for a URL, or for a `Path` in Pyodide's file system. Its frames are sprites."""
    from pycollide.formats.sheets.reader import SheetFile, checked_options

    options = checked_options(frame, origin, margin, spacing, threshold)
    if isinstance(url, str):
        address = js.URL.new(url, js.document.baseURI)
        content = await fetch(address.href)
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, _name_of(address)), content)
            file = SheetFile.opened(path, options)
        named_data = [await _fetch_picture(file.places_of(stated), address) for stated in file.linked]
        named_data = named_data or file.picture_data()
    else:
        file = SheetFile.opened(Path(url), options)
        named_data = file.picture_data()
    file.data.update(named_data)  # for an export, which writes the pictures too
    pictures = []
    for name, data in named_data:
        blob = js.URL.createObjectURL(js.Blob.new(to_js([to_js(data)])))
        try:
            image, rgba = await decoded_picture(blob, name)
        finally:
            js.URL.revokeObjectURL(blob)
        picture = file.picture_of(name, rgba[:, :, 3])
        pictures.append(picture._replace(image_of=functools.partial(_frame_image, image)))
    sheet = file.cut(pictures)
    file.report_warnings()
    return sheet


async def _fetch_picture(places: list[str], beside: Any) -> tuple[str, bytes]:
    causes = []
    for place in dict.fromkeys(places):
        try:
            return await fetch_linked(place, beside)
        except OSError as error:
            causes.append(error)
    raise broken(
        _name_of(beside), f"the picture {places[0]} is missing; put it beside the JSON ({causes[0]})"
    )


def _name_of(address: Any) -> str:
    name = posixpath.basename(unquote(address.pathname)) if address.protocol.startswith("http") else ""
    return name if name.strip(".") else "sheet"


def _frame_image(picture: Any, cut: Cut) -> Any:
    """An image of its own, so that no neighbour's pixels show at its edge when it is scaled or turned."""
    canvas = js.OffscreenCanvas.new(*cut.size)
    context = canvas.getContext("2d")
    context.translate(*cut.offset)
    if cut.is_turned:
        context.transform(0, -1, 1, 0, 0, cut.kept[1])
    context.drawImage(picture, *cut.corner, *cut.stored, 0, 0, *cut.stored)
    return canvas.transferToImageBitmap()
