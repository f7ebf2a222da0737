"""The controls for one body's place and shape, for the world and for the editor's options."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pycollide as pc
from web.model import edits
from web.model.bodies import Vec
from web.model.document import Document
from web.model.editor import OVERLAYS, Editor
from web.model.fields import Field, attribute, numbers_text, optional_numbers
from web.model.hitboxes import tolerance_field
from web.model.outlines import edited_rings, rings_of, with_rings, write_rings

MOST_POINTS_LISTED = 300
RESTITUTION_RULES = {"max": "The higher", "min": "The lower", "mean": "The mean", "multiply": "The product"}
BROAD_PHASES = {
    "auto": "Automatic",
    "grid": "Grid",
    "quadtree": "Quadtree",
    "bvh": "BVH",
    "sweep": "Sweep and prune",
    "brute": "Brute force",
}


def _two_numbers(
    labels: tuple[str, str], read: Callable[[], Vec], write: Callable[[Vec], object]
) -> list[Field]:
    """Each changes its own number alone."""
    return [
        Field(labels[0], "number", read()[0], lambda x: write((x, read()[1]))),
        Field(labels[1], "number", read()[1], lambda y: write((read()[0], y))),
    ]


class BodyFields:
    """It holds an id, not a body, as an edit during a run is also made on the arrangement."""

    def __init__(self, document: Document, id: int) -> None:
        self._document, self._id = document, id

    @property
    def _body(self) -> pc.Body:
        return self._document.world[self._id]

    def _set(self, name: str, parse: Callable[[Any], Any] = lambda value: value) -> Callable[[Any], None]:
        return lambda value: setattr(self._body, name, parse(value))

    def all(self) -> list[Field]:
        body = self._body
        return [
            Field("Name", "text", body.name or "", self._set("name", lambda name: name or None), wide=True),
            *_two_numbers(("X", "Y"), lambda: self._body.position, self._set("position")),
            *self._size(),
            Field("Angle °", "number", math.degrees(body.angle), self._set("angle", math.radians)),
            Field("Centre the pivot", "button", write=lambda _: self._move_pivot(self._body.placed.centroid)),
            *self._picture(),
            *self._outline(),
        ]

    def _move_pivot(self, point: Vec) -> None:
        edits.move_pivot(self._document, self._body, point)

    def _size(self) -> list[Field]:
        document, shape = self._document, self._body.shape
        if isinstance(shape, pc.Circle):
            return [self._of_shape("radius", Field("Radius", "number", wide=True))]
        xmin, ymin, xmax, ymax = shape.bounds
        width, height = xmax - xmin, ymax - ymin

        def resize(size: Vec) -> None:
            if (width and size[0] <= 0) or (height and size[1] <= 0):
                raise ValueError("A size must be above 0.")
            scale = size[0] / width if width else 1, size[1] / height if height else 1
            edits.resize(document, self._body, scale)

        fields = _two_numbers(("Width", "Height"), lambda: (width, height), resize)
        return [field for field in fields if field.value]

    def _of_shape(self, name: str, field: Field) -> Field:
        shape = self._body.shape
        write = self._reshaper(lambda value: pc.Shape.from_dict(shape.to_dict() | {name: value}))
        return replace(field, value=getattr(shape, name), write=write)

    def _reshaper(self, make: Callable[[Any], pc.Shape]) -> Callable[[Any], object]:
        set_outline = edits.outline_setter(self._document, self._id)
        return lambda value: set_outline(make(value))

    def _picture(self) -> list[Field]:
        document, picture = self._document, edits.picture_of(self._document, self._body)
        if not (picture and (picture.url or picture.reel.still.mask.area)):
            return []

        def set_pivot(pixel: Vec) -> None:
            self._move_pivot(self._body.to_world(picture.from_pixels(pixel)))

        pivot = _two_numbers(("Pivot X", "Pivot Y"), lambda: picture.origin, set_pivot)
        return pivot if picture.url else [*pivot, tolerance_field(document, self._id, picture)]

    def _outline(self) -> list[Field]:
        shape, fields = self._body.shape, []
        if isinstance(shape, pc.Polygon | pc.Capsule):
            fields.append(self._of_shape("radius", Field("Corner radius", "number", wide=True)))
        if isinstance(shape, pc.Chain):
            fields.append(self._of_shape("closed", Field("Closed", "check", wide=True)))
        if isinstance(shape, pc.Polygon | pc.Capsule | pc.Chain | pc.Segment):
            rings = rings_of(shape)
            write = self._reshaper(lambda text: with_rings(shape, edited_rings(rings, text)))
            if sum(map(len, rings)) <= MOST_POINTS_LISTED:
                fields.append(Field("Points", "lines", write_rings(rings), write, wide=True))
        return fields


def world_fields(document: Document) -> list[Field]:
    world = document.world

    def rename(title: str) -> None:
        document.title = title.strip() or "Untitled"

    def limit_pushes(typed: str) -> None:
        speed = optional_numbers(typed)
        world.max_push_speed = math.inf if speed is None else speed

    push_speed = None if world.max_push_speed == math.inf else world.max_push_speed
    return [
        Field("Title", "text", document.title, rename, wide=True),
        *_two_numbers(
            ("Gravity X", "Gravity Y"), lambda: world.gravity, lambda value: setattr(world, "gravity", value)
        ),
        attribute(
            world, "restitution_rule", "Restitution rule", "choice", options=RESTITUTION_RULES, wide=True
        ),
        attribute(world, "sleep", "Resting bodies sleep", "check", wide=True),
        Field("Most push speed", "text", numbers_text(push_speed), limit_pushes, wide=True, note="no limit"),
    ]


def broad_phase_field(document: Document, is_trial: bool) -> Field:
    """`is_trial` is for an example with no edits, of which a look at another method should save no copy."""

    def write(name: str) -> None:
        if is_trial:
            document.try_broad_phase(name)
        else:
            document.edit(lambda: setattr(document.world, "broad_phase", name))

    return Field("Broad phase", "choice", document.world.broad_phase, write, BROAD_PHASES, wide=True)


def drag_fields(editor: Editor) -> list[Field]:
    def set_step(step: float) -> None:
        if not 1e-6 <= step <= 1e9:
            raise ValueError("The step must be above 0.")
        editor.snap_step = step

    follow = attribute(editor.document, "carries", "Joined bodies follow", "check", wide=True)
    return [
        attribute(editor, "snap", "Snap", "check"),
        Field("Step", "number", editor.snap_step, set_step),
        attribute(editor, "solid", "Solid", "check", wide=True),
        *([follow] if editor.world.joints else []),
    ]


def overlay_fields(editor: Editor) -> list[Field]:
    def switch(name: str) -> Callable[[bool], None]:
        return lambda on: editor.overlays.add(name) if on else editor.overlays.discard(name)

    names = [name for name in OVERLAYS if name != "joints" or editor.world.joints]
    return [
        Field(OVERLAYS[name], "check", name in editor.overlays, switch(name), wide=True) for name in names
    ]
