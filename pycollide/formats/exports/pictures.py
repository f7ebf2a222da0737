"""The pixels of each entry, for the formats that have pictures."""

import io
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import png
from numpy.typing import NDArray

from pycollide._errors import broken
from pycollide._numbers import XY
from pycollide.formats.exports.entries import ExportEntry
from pycollide.formats.reading import Reading
from pycollide.formats.sheets.frames import SheetFrame
from pycollide.shapes import Mask, Shape
from pycollide.shapes.image import PNG_SIGNATURE, check_size
from pycollide.world import World

Rgba = NDArray[np.uint8]

_LARGEST_SILHOUETTE = 2048  # pixels a side
_GREY = 128, 136, 152, 255


class Drawing(NamedTuple):
    rgba: Rgba
    origin: XY  # where the (0, 0) of its entry's shapes is


def drawings(entries: Sequence[ExportEntry], notes: Reading) -> list[Drawing]:
    decoded: dict[bytes, Rgba] = {}
    found = []
    for entry in entries:
        if frame := entry.frame:
            data = picture_file(frame)
            if data not in decoded:
                decoded[data] = _decoded(data, entry.name)
            found.append(Drawing(frame._cut.pixels_from(decoded[data]), frame.origin))
        else:
            found.append(_silhouette(entry, entry.shapes[entry.name], notes))
    return found


def picture_file(frame: SheetFrame) -> bytes:
    if not frame._picture.data:
        raise ValueError("this sheet has not kept its picture's file; load it from a path to export it so")
    return frame._picture.data


def laid_out(pictures: Sequence[Rgba], corners: Sequence[tuple[int, int]], size: tuple[int, int]) -> Rgba:
    check_size(*size, "the exported picture")
    whole = np.zeros((size[1], size[0], 4), np.uint8)
    for rgba, (x, y) in zip(pictures, corners, strict=True):
        whole[y : y + rgba.shape[0], x : x + rgba.shape[1]] = rgba
    return whole


def encoded(rgba: Rgba) -> bytes:
    writer = png.Writer(rgba.shape[1], rgba.shape[0], greyscale=False, alpha=True)
    writer.write_packed(file := io.BytesIO(), (row.tobytes() for row in rgba))
    return file.getvalue()


def _decoded(data: bytes, name: str) -> Rgba:
    if not data.startswith(PNG_SIGNATURE):
        try:
            from PIL import Image
        except ImportError:  # in a page, where the browser decoded it
            raise broken(name, "its picture is not a PNG, and exporting any other needs Pillow") from None

        return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))
    try:
        width, height, rows, _ = png.Reader(bytes=data).asRGBA8()
        return np.array([np.asarray(row, np.uint8) for row in rows]).reshape(height, width, 4)
    except png.Error as error:
        raise broken(name, f"its picture's colours cannot be read ({error}); save the PNG again") from None


def _silhouette(entry: ExportEntry, shape: Shape, notes: Reading) -> Drawing:
    """A lone shape's picture reaches to its (0, 0), so that its coordinates stay as they are if they can."""
    left, top, right, bottom = shape.bounds
    left, top = (math.floor(side if entry.body else min(side, 0)) for side in (left, top))
    width, height = max(math.ceil(right) - left, 1), max(math.ceil(bottom) - top, 1)
    if max(width, height) > _LARGEST_SILHOUETTE:
        notes.warn(entry.name, f"it is over {_LARGEST_SILHOUETTE} across, so its picture is one blank pixel")
        return Drawing(np.zeros((1, 1, 4), np.uint8), (-left, -top))
    canvas = World().add(Mask(np.zeros((height, width), np.bool_)), (left, top), kind="static")
    canvas.fill(shape)
    assert isinstance(canvas.shape, Mask)
    return Drawing(np.where(canvas.shape.pixels[:, :, None], _GREY, 0).astype(np.uint8), (-left, -top))
