"""Convex parts with a radius, as Box2D, Chipmunk and Rapier take them."""

import json
from collections.abc import Iterator

from pycollide._numbers import XY
from pycollide.formats.exports.conversion import corners, pieces
from pycollide.formats.exports.entries import Names
from pycollide.formats.exports.output import Output

_MOST_CORNERS = 8  # Box2D's limit


def write(output: Output) -> str:
    names, lines = Names(), []
    for entry in output.contents.entries:
        for hitbox, shape in entry.hitboxes.items():
            name = names.take_and_tell(entry.path_of(hitbox), output.notes)
            parts = [
                {"points": points, "radius": piece.radius}
                for piece in pieces(shape, name, output.notes)
                for points in _halved(corners(piece))
            ]
            lines.append(f" {json.dumps(name)}: {json.dumps(parts)}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _halved(points: list[XY]) -> Iterator[list[XY]]:
    """Caps are cut off until few corners are left, which makes fewer slivers than a fan does."""
    while len(points) > _MOST_CORNERS:
        size = min(_MOST_CORNERS, len(points) // 2 + 1)
        yield points[:size]
        points = [*points[size - 1 :], points[0]]
    yield points
