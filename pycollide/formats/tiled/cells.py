"""The grid of a tile layer, in any of Tiled's encodings."""

import base64
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pycollide._errors import broken
from pycollide.formats import limits
from pycollide.formats.reading import Reading, check_limit
from pycollide.formats.records import Record
from pycollide.formats.source import unpack

Cells: TypeAlias = NDArray[np.uint32]

_VALID_CSV = re.compile(r"(?:\s*+-?+[0-9]{1,10}+\s*+,)*+", re.ASCII)


def cell_span(layer: Record) -> tuple[int, int, int, int]:
    """The first column and row of a layer with data, and the column and row after its last."""
    lefts, tops, rights, bottoms = zip(*(span for _, span in _chunks(layer)), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _chunks(layer: Record) -> Iterator[tuple[Record, tuple[int, int, int, int]]]:
    for chunk in list(layer.records("chunks")) or [layer]:
        x, y = (0 if chunk is layer else chunk.whole(axis, least=-(2**31)) for axis in "xy")
        yield chunk, (x, y, x + chunk.whole("width", least=1), y + chunk.whole("height", least=1))


def read_cells(layer: Record, infinite: bool, reading: Reading) -> tuple[Cells, tuple[int, int]]:
    """The cells as [row, column], with their flip bits, and the column and row of the first one."""
    if not (layer.items("chunks") or _has_data(layer)):
        if infinite:
            return np.zeros((1, 1), np.uint32), (0, 0)
        raise broken(layer.place, "the layer has no tile data")
    left, top, right, bottom = cell_span(layer)
    chunks = [(chunk, x, y, end_x - x, end_y - y) for chunk, (x, y, end_x, end_y) in _chunks(layer)]
    spanned = (right - left) * (bottom - top)
    check_limit(limits.LAYER_CELLS, spanned, layer.place)
    reading.spend(
        limits.CELLS, max(spanned, sum(width * height for *_, width, height in chunks)), layer.place
    )

    grid = np.zeros((bottom - top, right - left), np.uint32)
    for chunk, x, y, width, height in chunks:
        cells = _decode(chunk, layer, width * height)
        if len(cells) != width * height:
            held = "more" if len(cells) > width * height else f"{len(cells):,}"
            raise broken(
                chunk.place, f"{width} x {height} needs {width * height:,} tiles, but there are {held}"
            )
        grid[y - top : y - top + height, x - left : x - left + width] = cells.reshape(height, width)
    return grid, (left, top)


def _has_data(layer: Record) -> bool:
    data = layer.fields.get("data")
    return bool(data.strip() if isinstance(data, str) else data)


def _decode(chunk: Record, layer: Record, count: int) -> Cells:
    if isinstance(chunk.fields.get("data"), list):
        return _from_list(chunk.items("data"), chunk.place)
    text, encoding = chunk.text("data", None), layer.text("encoding", "base64")
    if encoding == "csv":
        return _from_csv(text, chunk.place)
    if encoding != "base64":
        raise broken(layer.place, f"the encoding {encoding!r:.40} is not csv or base64")
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise broken(chunk.place, f"the tile data is not valid base64: {error}") from None
    if compression := layer.text("compression"):
        data = unpack(data, compression, 4 * count + 3, chunk.place)
    if len(data) % 4:
        raise broken(chunk.place, f"the tile data is {len(data):,} bytes, but each tile takes 4")
    return np.frombuffer(data, "<u4")


def _from_csv(text: str, place: str) -> Cells:
    text = text.strip().removesuffix(",") + ","
    valid = _VALID_CSV.match(text)
    end = valid.end() if valid else 0
    if end < len(text):
        raise _bad_tile(place, text.count(",", 0, end), text[end : text.index(",", end)].strip())
    return _in_range(np.fromstring(text[:-1], np.int64, sep=","), place)


def _from_list(values: list[Any], place: str) -> Cells:
    if not set(map(type, values)) <= {int} or max(map(abs, values), default=0) >= 2**32:
        for index, value in enumerate(values):
            if type(value) not in (int, float) or not abs(value) < 2**32 or value % 1:
                raise _bad_tile(place, index, value)
    return _in_range(np.array(values, np.int64), place)


def _in_range(values: NDArray[np.int64], place: str) -> Cells:
    """Some tools write a flipped tile as a signed 32-bit number, so those are taken too."""
    wrong = np.flatnonzero((values < -(2**31)) | (values >= 2**32))
    if len(wrong):
        raise _bad_tile(place, int(wrong[0]), int(values[wrong[0]]))
    return values.astype(np.uint32)


def _bad_tile(place: str, index: int, value: object) -> ValueError:
    return broken(place, f"tile {index + 1:,} of the data must be a tile id, not {value!r:.40}")
