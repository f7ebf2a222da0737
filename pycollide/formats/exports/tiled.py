"""A Tiled tileset whose tiles have collision shapes, and its pictures."""

import math
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pycollide._numbers import XY
from pycollide.formats.exports.conversion import decimal, outlines
from pycollide.formats.exports.entries import ExportEntry
from pycollide.formats.exports.output import Output
from pycollide.formats.exports.pictures import Rgba, drawings, encoded, laid_out
from pycollide.formats.reading import Reading
from pycollide.formats.sheets.atlas import EXPORTER
from pycollide.shapes import Chain, Circle, Ellipse, Point, Polygon, Rect, Segment, Shape

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write(output: Output) -> str:
    """Tiles of one size share a picture. Tiled can hold others only as a picture each."""
    entries, notes = output.contents.entries, output.notes
    drawn = drawings(entries, notes)
    pictures = [drawing.rgba for drawing in drawn]
    height, width = (max(rgba.shape[axis] for rgba in pictures) for axis in (0, 1))
    is_grid = len({rgba.shape for rgba in pictures}) == 1
    columns = math.isqrt(len(entries) - 1) + 1 if is_grid else 0
    root = Element("tileset", version="1.8", name=_text(output.path.stem, notes))
    root.attrib |= _numbers(tilewidth=width, tileheight=height, tilecount=len(entries), columns=columns)
    if is_grid:
        corners = [(index % columns * width, index // columns * height) for index in range(len(entries))]
        _add_image(root, output, laid_out(pictures, corners, (columns * width, corners[-1][1] + height)))
    for index, (entry, (rgba, origin)) in enumerate(zip(entries, drawn, strict=True)):
        tile = SubElement(root, "tile", id=str(index), type=_text(entry.name, notes))
        properties = SubElement(tile, "properties")
        for name, value in zip(("origin_x", "origin_y"), origin, strict=True):
            SubElement(properties, "property", name=name, type="float", value=decimal(value))
        if not is_grid:
            _add_image(tile, output, rgba, f"{output.path.stem}-tiles/", str(index))
        _add_hitboxes(tile, entry, origin, notes)
    indent(root, " ")
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- Made by "{EXPORTER}" -->\n'
    return f"{head}{tostring(root, 'unicode')}\n"


def _add_image(parent: Element, output: Output, rgba: Rgba, folder: str = "", stem: str = "") -> None:
    source = output.add_picture(encoded(rgba), folder, stem)
    SubElement(parent, "image", {"source": source} | _numbers(width=rgba.shape[1], height=rgba.shape[0]))


def _add_hitboxes(tile: Element, entry: ExportEntry, origin: XY, notes: Reading) -> None:
    group = SubElement(tile, "objectgroup", draworder="index")
    for name, shape in entry.hitboxes.items():
        for part in outlines(shape.transformed(origin), entry.path_of(name), notes):
            _describe(SubElement(group, "object", id=str(len(group) + 1), name=_text(name, notes)), part)


def _describe(item: Element, shape: Shape) -> None:
    left, top, right, bottom = shape.bounds
    if isinstance(shape, Polygon | Chain | Segment):
        points = [shape.a, shape.b] if isinstance(shape, Segment) else list(shape.points)
        points += points[:1] * (isinstance(shape, Chain) and shape.closed)
        item.attrib |= _numbers(x=0, y=0)
        SubElement(item, "polygon" if isinstance(shape, Polygon) else "polyline", points=_listed(points))
    elif isinstance(shape, Point) or (left, top) == (right, bottom):
        item.attrib |= _numbers(x=left, y=top)
        SubElement(item, "point")
    else:
        assert isinstance(shape, Rect | Circle | Ellipse)
        width, height = (2 * shape.radius,) * 2 if isinstance(shape, Circle) else (right - left, bottom - top)
        item.attrib |= _numbers(x=left, y=top, width=width, height=height)
        if not isinstance(shape, Rect):
            SubElement(item, "ellipse")


def _numbers(**values: float) -> dict[str, str]:
    return {name: decimal(value) for name, value in values.items()}


def _listed(points: Iterable[XY]) -> str:
    return " ".join(f"{decimal(x)},{decimal(y)}" for x, y in points)


def _text(name: str, notes: Reading) -> str:
    if _NOT_XML.search(name):
        notes.warn(name, "XML cannot hold a control character, so it is written as _")
    return _NOT_XML.sub("_", name)
