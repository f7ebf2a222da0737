"""A document as a scene file, with what the playground adds under "view" and "pictures"."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pycollide as pc
from web.importing.level import read_level, write_level
from web.model.document import Document, refuse_brute_force
from web.storage.part_text import read_parts, write_parts
from web.storage.picture_text import read_pictures, write_pictures

BODIES_A_PIECE = 1000


def read_scene(text: str, title: str) -> Document:
    """`title` is for a scene that has none. What is wrong with the additions is only a warning."""
    world = pc.World.from_json(text)
    view, pictures = world.extras.pop("view", None), world.extras.pop("pictures", None)
    document = Document(world, title)
    view = view if isinstance(view, dict) else {}
    _read_view(document, view)
    for name, saved, read in (
        ("pictures", pictures, lambda saved: read_pictures(saved, {body.id: body.shape for body in world})),
        ("level", view.get("level"), lambda saved: read_level(saved, world)),
        ("parts", view.get("parts"), _read_compounds),
    ):
        try:
            if saved:
                setattr(document, name, read(saved))
        except ValueError as error:
            document.warnings.append(f"The scene's {name} could not be read: {error}.")
    try:
        refuse_brute_force(world.broad_phase, len(world))
    except ValueError as error:
        world.broad_phase = "auto"
        document.warnings.append(f"{error} The broad phase is now automatic.")
    return document


def _read_view(document: Document, view: dict[str, Any]) -> None:
    match view.get("title"):
        case str(title) if title:
            document.title = title
    match view.get("example"):
        case str(example):
            document.example = example
    match view.get("bounds"):
        case [xmin, ymin, xmax, ymax] as sides if all(
            isinstance(side, int | float) and abs(side) < 1e15 for side in sides
        ):
            document.view = (xmin, ymin, xmax, ymax) if xmin < xmax and ymin < ymax else None


def _read_compounds(saved: Any) -> dict[int, Any]:
    if not isinstance(saved, dict):
        raise ValueError("they are not in the playground's form")
    return {int(id): read_parts(parts) for id, parts in saved.items()}


def present_text(document: Document) -> str:
    """The scene as it is on show, in the middle of a run too."""
    return _joined(document.world.to_json(), _additions(document))


def arranged_text(document: Document) -> str:
    """The scene as Reset shows it."""
    return "".join(arranged_pieces(document))


def arranged_pieces(document: Document) -> Iterator[str]:
    """`arranged_text` a moment's work at a time. A run may go on between the pieces, but no edit."""
    with document.arranged():
        additions, is_light = _additions(document), document.is_light
    if is_light:
        yield _joined(document.arranged_world_text(), additions)
        return
    lines, text = document.world.iter_json(), ""
    while True:
        with document.arranged():
            following = "".join(islice(lines, BODIES_A_PIECE))
        if not following:
            break
        yield text  # each is held back until it is known not to be the last
        text = following
    yield _joined(text, additions)


def _additions(document: Document) -> dict[str, Any]:
    view = {
        "title": document.title,
        "example": document.example,
        "bounds": document.view,
        "level": document.level and write_level(document.level, document.world),
        "parts": {id: write_parts(parts) for id, parts in document.parts.items() if document.body(id)},
    }
    additions = {"view": {key: value for key, value in view.items() if value}}
    if pictures := {id: picture for id, picture in document.pictures.items() if document.body(id)}:
        additions["pictures"] = write_pictures(pictures)
    return additions


def _joined(world_text: str, additions: dict[str, Any]) -> str:
    """As text, to the world's object less its closing brace, so that the world is not written twice."""
    return f"{world_text.rstrip()[:-1]},\n {json.dumps(additions)[1:]}\n"
