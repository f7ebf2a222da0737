"""Tiled's XML in the layout of its JSON, so that one reader serves both."""

from typing import Any

from pycollide._errors import broken
from pycollide.formats.documents import Document
from pycollide.formats.records import Record
from pycollide.formats.xml_tree import Element

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "group": "group",
    "imagelayer": "imagelayer",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_SINGLES = {
    ("tileset", "tileoffset"),
    ("tileset", "grid"),
    ("tile", "objectgroup"),
    ("template", "tileset"),
    ("template", "object"),
}


def tiled_record(document: Document, name: str) -> Record:
    content = document.content
    return _convert(content) if isinstance(content, Element) else Record(content, name)


def _convert(element: Element) -> Record:
    fields: dict[str, Any] = dict(element.attributes)
    lists: dict[str, list[Record]] = {}
    if element.tag in _LAYER_TYPES:
        fields["type"] = _LAYER_TYPES[element.tag]
    if element.tag in ("data", "chunk"):
        cells = element.all("tile")
        fields["data"] = ",".join(cell.attributes.get("gid", "0") for cell in cells) or element.text
    if element.tag in ("property", "item"):
        fields.setdefault("value", element.text)  # where Tiled puts text of several lines

    for child in element.children:
        if (element.tag, child.tag) in _SINGLES:
            fields[child.tag] = _convert(child)
        elif child.tag in _LAYER_TYPES:
            lists.setdefault("layers", []).append(_convert(child))
        elif child.tag == "tile" and element.tag != "tileset":
            continue
        elif child.tag in _LISTS:
            lists.setdefault(_LISTS[child.tag], []).append(_convert(child))
        elif child.tag == "properties":
            lists["properties"] = [_convert(entry) for entry in child.all("property")]
        elif child.tag == "item":
            lists.setdefault("items", []).append(_convert(child))
        elif child.tag == "data":
            fields |= {"encoding": "csv"} | _convert(child).fields
        elif child.tag == "image":
            fields |= _image_fields(child)
        elif child.tag == "animation":
            lists["animation"] = [_convert(frame) for frame in child.all("frame")]
        elif child.tag in ("polygon", "polyline"):
            lists[child.tag] = [_point(pair, child) for pair in child.attributes.get("points", "").split()]
        elif child.tag in ("ellipse", "point", "capsule", "text"):
            fields[child.tag] = True
    return Record(fields | lists, element.place)


def _image_fields(image: Element) -> dict[str, Any]:
    stated, inline = image.attributes, image.all("data")
    source = f"data:;base64,{''.join(inline[0].text.split())}" if inline else stated.get("source")
    sides = {f"image{side}": stated.get(side) for side in ("width", "height")}
    return {"image": source, "transparentcolor": stated.get("trans"), **sides}


def _point(pair: str, outline: Element) -> Record:
    x, comma, y = pair.partition(",")
    if not comma:
        raise broken(outline.place, f"points must be written as 'x,y x,y', but one is {pair!r:.40}")
    return Record({"x": x, "y": y}, outline.place)
