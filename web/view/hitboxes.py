"""A sprite's named hitboxes, each in its colour, and those of the frame before as ghosts."""

import math

import pycollide as pc
from pycollide.browser import Canvas, Style
from web.model.bodies import Box, grown
from web.model.document import Document
from web.model.editor import Editor
from web.model.pictures import Picture
from web.view.theme import Theme


def sprites_in(document: Document, view: Box) -> list[tuple[pc.Body, Picture]]:
    """By their pictures, since a hitbox may be far smaller, or missing from the frame on show."""
    found = []
    for id, picture in document.pictures.items():
        if picture.url and (body := document.body(id)) and body.enabled:
            left, top, right, bottom = grown(view, math.sqrt(2) * max(map(abs, picture.box)))
            if left <= body.position[0] <= right and top <= body.position[1] <= bottom:
                found.append((body, picture))
    return found


def draw(
    canvas: Canvas, theme: Theme, editor: Editor, sprites: list[tuple[pc.Body, Picture]], *, has_ghosts: bool
) -> None:
    """The tested hitbox is red where it touches, also in a run, where other static bodies are not."""
    for body, picture in sprites:
        reel, is_touching = picture.reel, body.id in editor.touching_ids
        colours = {each.name: theme.hitbox_colour(each.colour) for each in picture.hitboxes}
        styled: list[tuple[pc.Shape, Style]] = []
        if (
            has_ghosts
            and not editor.playing
            and editor.document.selection == [body.id]
            and len(reel.order) > 1
        ):
            styled += [
                (shape, Style(None, colours[name] + "b3", 1.25, (3, 4)))
                for name, shape in picture.shapes(reel.index(-1)).items()
                if not isinstance(shape, pc.Mask) or name == picture.tested
            ]
        if picture.hitbox.colour or len(picture.hitboxes) > 1 or (reel.is_animated and is_touching):
            shapes = picture.shapes(reel.index())
            for name in sorted(shapes, key=picture.tested.__eq__):
                style = Style(colours[name] + "14", colours[name], 1.25)
                if name == picture.tested:
                    style = theme.hit if is_touching else Style(colours[name] + "33", colours[name], 2.5)
                # A pale edge keeps it clear on art of its own colour.
                styled += [
                    (shapes[name], Style(None, theme.paper + "b3", style.width + 2)),
                    (shapes[name], style),
                ]
        for shape, style in styled:
            canvas.draw(shape, style, position=body.position, angle=body.angle)
