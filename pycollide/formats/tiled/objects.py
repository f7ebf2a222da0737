"""Objects with their templates applied, and the shapes of those that are not tiles."""

import math
from typing import NamedTuple

from pycollide._errors import broken
from pycollide._numbers import XY
from pycollide.formats import limits
from pycollide.formats.fill import line_shape, outline_shape
from pycollide.formats.reading import Reading, blame
from pycollide.formats.records import Record
from pycollide.formats.tiled.links import MapFiles
from pycollide.formats.tiled.properties import class_of
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.shapes import Capsule, Circle, Ellipse, Point, Rect, Shape

_FORMS = ("gid", "text", "polygon", "polyline", "ellipse", "capsule", "point")


class MapObject(NamedTuple):
    place: str
    name: str
    object_class: str
    position: XY
    angle: float
    size: XY
    form: str  # one of _FORMS, or "rectangle"
    definition: Record  # the object or its template: whichever states the form
    template: tuple[str, Record] | None  # the template's path and content, if the form is the template's
    records: tuple[Record, Record]  # the object's own, and its template's or an empty one


def read_object(own: Record, referrer: str, files: MapFiles) -> MapObject:
    """`own`, which is in the file `referrer`, with what it leaves out taken from its template."""
    template, base = None, Record({}, own.place)
    if own.text("template"):
        template = files.linked(own, "template", referrer)
        if "object" not in template[1]:
            raise broken(template[1].place, "the template has no object")
        base = template[1].record("object")
    form = _form(own)
    needs_size = not template and form in (None, "ellipse", "capsule")
    width, height = (
        own.coordinate(side) if needs_size else own.number(side, 0) or base.number(side, 0)
        for side in ("width", "height")
    )
    definition = own if form or not template else base
    return MapObject(
        own.place,
        own.text("name") or base.text("name"),
        class_of(own) or class_of(base),
        (own.coordinate("x"), own.coordinate("y")),
        math.radians(own.number("rotation", base.number("rotation", 0))),
        (width, height),
        form or _form(base) or "rectangle",
        definition,
        None if definition is own else template,
        (own, base),
    )


def _form(record: Record) -> str | None:
    # Other tools write `"gid": 0` or `"ellipse": false` for what an object is not.
    return next((form for form in _FORMS if record.fields.get(form) not in (None, False, "0")), None)


def drawn_shape(item: MapObject, projection: Matrix, reading: Reading) -> Shape | None:
    """The shape in pixels about the object's own position, before it is turned. None for text and tiles."""
    shape = _flat_shape(item, reading)
    if shape is None or projection == IDENTITY:
        return shape
    with blame(item.place):
        return shape._mapped((*projection[:4], 0.0, 0.0))


def _flat_shape(item: MapObject, reading: Reading) -> Shape | None:
    width, height = item.size
    with blame(item.place):
        if item.form == "text":
            reading.warn(item.place, "a text object is skipped")
            return None
        if item.form == "gid":
            reading.warn(item.place, "a tile among a tile's collision shapes is skipped")
            return None
        if item.form == "polygon":
            return outline_shape(item.definition.points("polygon"), item.definition.place, reading)
        if item.form == "polyline":
            points = item.definition.points("polyline")
            if not points:
                raise ValueError("the polyline has no points")
            reading.spend(limits.POINTS, len(points), item.place)
            return line_shape(points, closed=False)
        if item.form == "point" or not (width or height):
            return Point(0, 0)
        if item.form == "rectangle":
            return Rect(0, 0, width, height)
        x, y, rx, ry = width / 2, height / 2, abs(width) / 2, abs(height) / 2
        if rx == ry:
            return Circle(x, y, rx)
        if item.form == "ellipse":
            return Ellipse(x, y, rx, ry)
        radius = min(rx, ry)
        return Capsule((x - rx + radius, y - ry + radius), (x + rx - radius, y + ry - radius), radius)
