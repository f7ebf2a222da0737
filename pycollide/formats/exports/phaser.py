"""PhysicsEditor's JSON, which Phaser makes Matter bodies from."""

import json
import math
from typing import Any

from pycollide.formats.exports.conversion import ROUND_CORNERS, corners, pieces, rounded_outline
from pycollide.formats.exports.entries import ExportEntry, Names
from pycollide.formats.exports.output import Output
from pycollide.formats.reading import Reading
from pycollide.formats.sheets.atlas import EXPORTER
from pycollide.outlines.convex import Convex
from pycollide.shapes import Compound, Shape
from pycollide.shapes.base import shape_of

_THINNEST = 0.5  # the radius that a line or a point is given, as Matter needs an area
_CENTRED = 1e-4  # Phaser's tolerance for a centre of mass that is in the middle of its body's bounds


def write(output: Output) -> str:
    names, lines = Names("generator_info"), [f' "generator_info": "{EXPORTER}"']
    for entry in output.contents.entries:
        if body := _body(entry, output.notes):
            lines.append(f" {json.dumps(names.take_and_tell(entry.name, output.notes))}: {json.dumps(body)}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _body(entry: ExportEntry, notes: Reading) -> dict[str, Any] | None:
    """A frame's hitboxes are measured from its top-left corner, which is how Phaser lines them up."""
    origin, body = entry.frame.origin if entry.frame else (0, 0), entry.body
    fixtures: list[dict[str, Any]] = []
    parts: list[Shape] = []
    for name, shape in entry.hitboxes.items():
        place, shared = entry.path_of(name), {"label": name, "isSensor": bool(body and body.sensor)}
        held = [_held(piece, place, notes) for piece in pieces(shape.transformed(origin), place, notes)]
        rings = [[{"x": x, "y": y} for x, y in corners(piece)] for piece in held if not piece.radius]
        fixtures += [shared | {"vertices": rings}] * bool(rings)
        for ((x, y), *_), radius in (piece for piece in held if piece.radius):
            fixtures.append(shared | {"circle": {"x": x, "y": y, "radius": radius}})
        parts += map(shape_of, held)
    if not fixtures:
        notes.warn(entry.name, "it has no hitbox, and Matter has no empty body, so it is left out")
        return None
    fields: dict[str, Any] = {"type": "fromPhysicsEditor", "label": entry.name}
    if body:
        fields |= {"isStatic": body.kind != "dynamic", "restitution": body.restitution}
        fields |= {"friction": body.friction, "isSensor": body.sensor}
    if entry.frame:
        fields |= _lining_up(parts, entry.frame.size)
    return fields | {"fixtures": fixtures}


def _held(piece: Convex, place: str, notes: Reading) -> Convex:
    """A circle, or a polygon with no radius."""
    if len(piece.points) < 3 and not piece.radius:
        notes.warn(place, "Matter needs an area, so a line or a point is made 1 thick")
        piece = Convex(piece.points, _THINNEST)
    elif len(piece.points) > 1 and piece.radius:
        notes.warn(place, ROUND_CORNERS)
    return Convex(tuple(rounded_outline(piece)), 0.0) if piece.radius and len(piece.points) > 1 else piece


def _lining_up(parts: list[Shape], size: tuple[int, int]) -> dict[str, Any]:
    """Phaser takes a body that is balanced about its own middle to be in the middle of its sprite too."""
    bounds, area = Compound(parts).bounds, sum(part.area for part in parts)
    centre = [sum(part.area * part.centroid[axis] for part in parts) / area for axis in (0, 1)]
    shares = [(centre[axis] - bounds[axis]) / (bounds[axis + 2] - bounds[axis]) for axis in (0, 1)]
    if not all(math.isclose(share, 0.5, abs_tol=_CENTRED) for share in shares):
        return {}
    offsets = {"xOffset": centre[0] / size[0] - 0.5, "yOffset": centre[1] / size[1] - 0.5}
    return {"render": {"sprite": offsets}}
