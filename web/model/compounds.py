"""Combining bodies into a compound, and splitting it into the bodies that they were."""

from dataclasses import replace
from typing import Any

import pycollide as pc
from web.model import edits
from web.model.bodies import around, is_alike, middle, minus, plus, settings_of
from web.model.document import Document
from web.model.parts import Part

OWN = {"position", "angle", "name", "source"}  # a compound takes every other setting from its first part


def combine(document: Document) -> None:
    """Replace the selection by one compound, with the first body's settings."""
    bodies = document.selected
    if len(bodies) < 2:
        raise ValueError("Select two or more bodies to combine.")
    centre = middle(around(body.bounds for body in bodies))
    places, ignored = {body: place for place, body in enumerate(bodies)}, document.world.ignored
    parts = tuple(
        Part(
            body.shape,
            settings_of(body, position=minus(body.position, centre)),
            document.pictures.get(body.id),
            document.parts.get(body.id, ()),
            tuple(places[b] for a, b in ignored if a is body and b in places),
        )
        for body in bodies
    )
    shape, name = pc.Compound([part.placed for part in parts]), edits.free_name(document.world, "compound")
    compound = document.world.add(shape, centre, name=name, **_shared(bodies[0]))
    edits.pass_on_ignoring(document, {body.id: [compound] for body in bodies})
    edits.pass_on_joints(document, {body.id: [compound] for body in bodies})
    edits.delete(document)
    document.parts[compound.id] = parts
    document.select([compound])


def can_split(document: Document, body: pc.Body) -> bool:
    """Not a sprite, whose traced islands are one hitbox of one frame, and whose others would be lost."""
    is_sprite = body.id in document.pictures and document.pictures[body.id].url
    return isinstance(body.shape, pc.Compound) and bool(body.shape.shapes) and not is_sprite


def split(document: Document) -> None:
    """Replace each selected compound by its parts."""
    made: list[pc.Body] = []
    for body in document.selected:
        if isinstance(shape := body.shape, pc.Compound) and can_split(document, body):
            name, body.name = body.name, None  # which frees it for a part
            made += (parts := _add_parts(document, body, shape, name))
            edits.pass_on_joints(document, {body.id: parts})
            edits.pass_on_ignoring(document, {body.id: parts})
            document.world.remove(body)
    if made:
        document.select(made)


def _shared(body: pc.Body) -> dict[str, Any]:
    return {name: value for name, value in settings_of(body).items() if name not in OWN}


def _add_parts(document: Document, compound: pc.Body, shape: pc.Compound, name: str | None) -> list[pc.Body]:
    parts = document.parts.pop(compound.id, ())
    if len(parts) != len(shape.shapes):  # it came from the palette or a file
        settings = _shared(compound) | {"name": name or "part"}
        return [_add_piece(document, compound, piece, settings) for piece in shape.shapes]
    changed = {key: value for key, value in _shared(compound).items() if value != parts[0].settings[key]}
    bodies = []
    for part, piece in zip(parts, shape.shapes, strict=True):
        shift = minus(piece.bounds[:2], part.placed.bounds[:2])  # the compound's pivot may have moved
        part = replace(
            part, settings=part.settings | changed | {"position": plus(part.settings["position"], shift)}
        )
        if is_alike(part.placed, piece):
            bodies.append(_add_part(document, compound, part))
        else:  # the compound has been reshaped since
            bodies.append(_add_piece(document, compound, piece, part.settings))
        if part.parts:
            document.parts[bodies[-1].id] = part.parts
    for body, part in zip(bodies, parts, strict=True):
        for place in part.ignores:
            document.world.ignore(body, bodies[place])
    return bodies


def _add_part(document: Document, compound: pc.Body, part: Part) -> pc.Body:
    pose = {
        "position": compound.to_world(part.settings["position"]),
        "angle": compound.angle + part.settings["angle"],
    }
    body = document.world.add(part.shape, **part.settings | pose)
    if part.picture:
        document.pictures[body.id] = part.picture
    return body


def _add_piece(document: Document, compound: pc.Body, piece: pc.Shape, settings: dict[str, Any]) -> pc.Body:
    name = settings["name"] and edits.free_name(document.world, settings["name"])
    settings = settings | {"position": compound.position, "angle": compound.angle, "name": name}
    body = document.world.add(piece, **settings)
    edits.move_pivot(document, body, body.placed.centroid)
    return body
