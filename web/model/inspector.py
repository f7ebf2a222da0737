"""The controls for the selected bodies, the world and the editor's options."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any

import pycollide as pc
from web.model import edits
from web.model.bodies import DEFAULTS, Vec, brief, counted, to_world
from web.model.document import Document
from web.model.editor import OVERLAYS, Editor
from web.model.fields import Field, attribute
from web.model.outlines import read_rings, rings_of, with_rings, write_rings

MOST_POINTS_LISTED = 300
DEEPEST_DATA = 32
KINDS = {"dynamic": "Dynamic", "kinematic": "Kinematic", "static": "Static"}
SIDES: dict[str, Vec | None] = {
    "No": None,
    "Solid from above": (0, -1),
    "Solid from below": (0, 1),
    "Solid from the left": (-1, 0),
    "Solid from the right": (1, 0),
}
RESTITUTION_RULES = {"max": "The higher", "min": "The lower", "mean": "The mean", "multiply": "The product"}
BROAD_PHASES = {
    "auto": "Automatic",
    "grid": "Grid",
    "quadtree": "Quadtree",
    "bvh": "BVH",
    "sweep": "Sweep and prune",
    "brute": "Brute force",
}


def _two_numbers(labels: tuple[str, str], value: Vec, write: Callable[[Vec], object]) -> list[Field]:
    return [
        Field(labels[0], "number", value[0], lambda x: write((x, value[1]))),
        Field(labels[1], "number", value[1], lambda y: write((value[0], y))),
    ]


def body_fields(document: Document, body: pc.Body) -> list[Field]:
    return [
        Field("Name", "text", body.name or "", lambda name: setattr(body, "name", name or None), wide=True),
        *_two_numbers(("X", "Y"), body.position, lambda position: setattr(body, "position", position)),
        *_size_fields(document, body),
        Field(
            "Angle °", "number", math.degrees(body.angle), lambda a: setattr(body, "angle", math.radians(a))
        ),
        Field(
            "Centre the pivot",
            "button",
            write=lambda _: edits.move_pivot(document, body, body.placed.centroid),
        ),
        *_picture_fields(document, body),
        *_outline_fields(body),
    ]


def _size_fields(document: Document, body: pc.Body) -> list[Field]:
    shape = body.shape
    if isinstance(shape, pc.Circle):
        return [_shape_field(body, "radius", Field("Radius", "number", wide=True))]
    xmin, ymin, xmax, ymax = shape.bounds
    width, height = xmax - xmin, ymax - ymin

    def resize(size: Vec) -> None:
        if (width and size[0] <= 0) or (height and size[1] <= 0):
            raise ValueError("A size must be above 0.")
        scale = size[0] / width if width else 1, size[1] / height if height else 1
        edits.reshape(document, body, *edits.scaled(shape, document.pictures.get(body.id), scale))

    fields = _two_numbers(("Width", "Height"), (width, height), resize)
    return [field for field in fields if field.value]


def _shape_field(body: pc.Body, name: str, field: Field) -> Field:
    def write(value: Any) -> None:
        body.shape = pc.Shape.from_dict(body.shape.to_dict() | {name: value})

    return replace(field, value=getattr(body.shape, name), write=write)


def _picture_fields(document: Document, body: pc.Body) -> list[Field]:
    picture = edits.picture_of(document, body)
    if not picture or not picture.mask.area:
        return []

    def set_pivot(pixel: Vec) -> None:
        (x, y), (across, down) = picture.corner, picture.scale
        edits.move_pivot(document, body, to_world(body, (x + pixel[0] * across, y + pixel[1] * down)))

    points = sum(map(len, rings_of(body.shape)))
    note = f"{counted(points, 'point')}, within {brief(picture.tolerance)} px" if points else "Pixel mask"
    return [
        *_two_numbers(("Pivot X", "Pivot Y"), picture.origin, set_pivot),
        Field(
            "Hitbox",
            "slider",
            picture.tolerance,
            lambda tolerance: edits.fit_hitbox(document, body, tolerance),
            limits=(0, 8, 0.25),
            note=note,
            wide=True,
        ),
    ]


def _outline_fields(body: pc.Body) -> list[Field]:
    shape, fields = body.shape, []
    if isinstance(shape, pc.Polygon | pc.Capsule):
        fields.append(_shape_field(body, "radius", Field("Corner radius", "number", wide=True)))
    if isinstance(shape, pc.Chain):
        fields.append(_shape_field(body, "closed", Field("Closed", "check", wide=True)))
    if isinstance(shape, pc.Polygon | pc.Capsule | pc.Chain | pc.Segment):
        rings = rings_of(shape)

        def write(text: str) -> None:
            body.shape = with_rings(shape, read_rings(text))

        if sum(map(len, rings)) <= MOST_POINTS_LISTED:
            fields.append(Field("Points", "lines", write_rings(rings), write, wide=True))
    return fields


def setting_fields(bodies: pc.Bodies) -> list[Field]:
    """They show the first body's settings, and change those of all."""
    first = bodies[0]

    def writer(name: str, parse: Callable[[Any], Any] = lambda value: value) -> Callable[[Any], None]:
        def write(value: Any) -> None:
            for body in bodies:
                setattr(body, name, parse(value))

        return write

    def plain(label: str, name: str, kind: Any, **details: Any) -> Field:
        return Field(label, kind, getattr(first, name), writer(name), **details)

    sides = SIDES if first.one_way in SIDES.values() else SIDES | {"Slanted": first.one_way}
    side = next(label for label, normal in sides.items() if normal == first.one_way)
    groups = "" if first.collides_with is None else ", ".join(sorted(first.collides_with)) or "-"
    data = "" if first.data is None else json.dumps(first.data, ensure_ascii=False)
    inertia = "" if first.inertia is None else repr(first.inertia).removesuffix(".0")
    dynamic, moves = first.kind == "dynamic", first.kind != "static"
    motion = {  # each with whether it has any effect on this body
        "rotates": (dynamic, plain("Turns from contacts", "rotates", "check", wide=True)),
        "inertia": (
            dynamic and first.rotates,
            Field("Inertia", "text", inertia, writer("inertia", _inertia), note="from the shape", wide=True),
        ),
        "damping": (moves, plain("Damping", "damping", "number")),
        "spin_damping": (moves, plain("Spin damping", "spin_damping", "number")),
        "surface_speed": (not first.sensor, plain("Surface speed", "surface_speed", "number", wide=True)),
        "smoothing": (isinstance(first.shape, pc.Mask), plain("Smoothing", "smoothing", "number", wide=True)),
    }
    return [
        plain("Kind", "kind", "choice", options=KINDS, wide=True),
        plain("Group", "group", "text", wide=True),
        Field(
            "Collides with",
            "text",
            groups,
            writer("collides_with", _groups),
            note="all (- for none)",
            wide=True,
        ),
        Field("One-way", "choice", side, writer("one_way", sides.get), {s: s for s in sides}, wide=True),
        plain("Sensor", "sensor", "check"),
        plain("Enabled", "enabled", "check"),
        *_two_numbers(("Velocity X", "Velocity Y"), first.velocity, writer("velocity")),
        Field("Spin °/s", "number", math.degrees(first.spin), writer("spin", math.radians)),
        plain("Mass", "mass", "number"),
        plain("Restitution", "restitution", "number"),
        plain("Friction", "friction", "number"),
        plain("Gravity scale", "gravity_scale", "number", wide=True),
        *(
            field
            for name, (applies, field) in motion.items()
            if applies or getattr(first, name) != DEFAULTS[name]
        ),
        Field("Data (JSON)", "lines", data, writer("data", _data), wide=True),
    ]


def ignore_fields(document: Document, bodies: pc.Bodies) -> list[Field]:
    if len(bodies) != 2:
        return []
    a, b = bodies
    ignored = document.ignores(a, b)
    return [Field("Ignore each other", "check", ignored, lambda on: document.ignore(a, b, on), wide=True)]


def _inertia(text: str) -> float | None:
    try:
        return float(text) if text.strip() else None
    except ValueError:
        raise ValueError("enter a number, or nothing to take it from the shape.") from None


def _groups(text: str) -> list[str] | None:
    names = [name.strip() for name in text.split(",") if name.strip()]
    return [] if names == ["-"] else names or None


def _data(text: str) -> Any:
    # Checked before parsing, because in a browser just freeing very deep data overflows the stack.
    brackets = re.sub(r'"(?:\\.|[^"\\])*"', "", text)
    if max(accumulate((mark in "[{") - (mark in "]}") for mark in brackets), default=0) > DEEPEST_DATA:
        raise ValueError(f"Data can be nested {DEEPEST_DATA} deep at most.")
    try:
        data = json.loads(text) if text.strip() else None
        json.dumps(data, allow_nan=False)
    except ValueError as error:
        raise ValueError(f"Data must be JSON: {error}") from None
    return data


def world_fields(document: Document) -> list[Field]:
    world = document.world

    def rename(title: str) -> None:
        document.title = title.strip() or "Untitled"

    return [
        Field("Title", "text", document.title, rename, wide=True),
        *_two_numbers(
            ("Gravity X", "Gravity Y"), world.gravity, lambda value: setattr(world, "gravity", value)
        ),
        attribute(
            world, "restitution_rule", "Restitution rule", "choice", options=RESTITUTION_RULES, wide=True
        ),
    ]


def broad_phase_field(world: pc.World) -> Field:
    return attribute(world, "broad_phase", "Broad phase", "choice", options=BROAD_PHASES, wide=True)


def drag_fields(editor: Editor) -> list[Field]:
    def set_step(step: float) -> None:
        if not 1e-6 <= step <= 1e9:
            raise ValueError("The step must be above 0.")
        editor.snap_step = step

    return [
        attribute(editor, "snap", "Snap", "check"),
        Field("Step", "number", editor.snap_step, set_step),
        attribute(editor, "solid", "Solid", "check", wide=True),
    ]


def overlay_fields(editor: Editor) -> list[Field]:
    def switch(name: str) -> Callable[[bool], None]:
        return lambda on: editor.overlays.add(name) if on else editor.overlays.discard(name)

    return [
        Field(OVERLAYS[name], "check", name in editor.overlays, switch(name), wide=True) for name in OVERLAYS
    ]
