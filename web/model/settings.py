"""The controls for the options of `World.add`, for one selected body or many."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np

import pycollide as pc
from web.model.bodies import DEFAULTS, Vec
from web.model.editor import Editor
from web.model.fields import Field, Kind, numbers_text, optional_numbers

DEEPEST_DATA = 32
FEW = 50  # selected bodies whose settings are compared again in each frame of a run
KINDS = {"dynamic": "Dynamic", "kinematic": "Kinematic", "static": "Static"}
SIDES: dict[str, Vec | None] = {
    "No": None,
    "Solid from above": (0, -1),
    "Solid from below": (0, 1),
    "Solid from the left": (-1, 0),
    "Solid from the right": (1, 0),
}
MOVING = {"position", "angle", "velocity", "spin", "enabled"}  # a run changes these, and they come as arrays


def setting_fields(editor: Editor) -> list[Field]:
    """Each shows the value that the selected bodies share, or that they differ, and changes them all."""
    document = editor.document
    bodies = document.batch
    first, ids = bodies[0], bodies.ids.tolist()
    key = document.revision if len(ids) <= FEW else document.edition, ids
    mixed = editor.cached("mixed", key, lambda: _differing(bodies))
    columns = {"spin": bodies.spins, "enabled": bodies.enabled}
    mixed = mixed | {name for name, values in columns.items() if (values != values[0]).any()}

    def setting(label: str, name: str, kind: Kind, parse: Callable[[Any], Any] | None = None) -> Field:
        def write(typed: Any) -> None:
            value = parse(typed) if parse else typed
            for body in document.bodies(ids):
                setattr(body, name, value)

        return Field(label, kind, getattr(first, name), write, mixed=name in mixed)

    def wide(label: str, name: str, kind: Kind, parse: Any = None, **details: Any) -> Field:
        return replace(setting(label, name, kind, parse), wide=True, **details)

    def optional(label: str, name: str, note: str) -> Field:
        return wide(
            label, name, "text", optional_numbers, value=numbers_text(getattr(first, name)), note=note
        )

    def velocity(label: str, axis: int) -> Field:
        def write(value: float) -> None:
            for body in document.bodies(ids):
                body.velocity = (body.velocity[0], value) if axis else (value, body.velocity[1])

        speeds = bodies.velocities[:, axis]
        return Field(label, "number", first.velocity[axis], write, mixed=bool(np.ptp(speeds)))

    sides = SIDES if first.one_way in SIDES.values() else SIDES | {"Slanted": first.one_way}
    side = next(label for label, normal in sides.items() if normal == first.one_way)
    groups = "" if first.collides_with is None else ", ".join(sorted(first.collides_with)) or "-"
    data = "" if first.data is None else json.dumps(first.data, ensure_ascii=False)
    turns = first.rotates or "rotates" in mixed
    dynamic, moves = (bodies.kinds == "dynamic").any(), (bodies.kinds != "static").any()
    motion = {  # each with whether it has any effect on these bodies
        "rotates": (dynamic, wide("Turns from contacts", "rotates", "check")),
        "density": (dynamic, optional("Density", "density", "use the mass")),
        "inertia": (dynamic and turns, optional("Inertia", "inertia", "from the shape")),
        "center_of_mass": (dynamic and turns, optional("Centre of mass", "center_of_mass", "the centroid")),
        "rolling_resistance": (dynamic and turns, wide("Rolling resistance", "rolling_resistance", "number")),
        "damping": (moves, setting("Damping", "damping", "number")),
        "spin_damping": (moves, setting("Spin damping", "spin_damping", "number")),
        "surface_speed": (not bodies.sensors.all(), wide("Surface speed", "surface_speed", "number")),
        "smoothing": (pc.Mask in map(type, bodies.shapes), wide("Smoothing", "smoothing", "number")),
    }
    return [
        *_ignore_fields(editor, ids),
        wide("Kind", "kind", "choice", options=KINDS),
        wide("Group", "group", "text"),
        wide("Collides with", "collides_with", "text", _groups, value=groups, note="all (- for none)"),
        wide("One-way", "one_way", "choice", sides.get, value=side, options={each: each for each in sides}),
        setting("Sensor", "sensor", "check"),
        setting("Enabled", "enabled", "check"),
        velocity("Velocity X", 0),
        velocity("Velocity Y", 1),
        replace(setting("Spin °/s", "spin", "number", math.radians), value=math.degrees(first.spin)),
        setting("Mass", "mass", "number"),
        setting("Restitution", "restitution", "number"),
        setting("Friction", "friction", "number"),
        wide("Gravity scale", "gravity_scale", "number"),
        *(
            field
            for name, (applies, field) in motion.items()
            if applies or name in mixed or getattr(first, name) != DEFAULTS[name]
        ),
        wide("Data (JSON)", "data", "lines", _data, value=data),
    ]


def _differing(bodies: pc.Bodies) -> set[str]:
    names = [name for name in DEFAULTS if name not in (*MOVING, "name", "source")]
    columns = zip(*map(attrgetter(*names), bodies), strict=True)
    return {
        name for name, values in zip(names, columns, strict=True) if values.count(values[0]) < len(values)
    }


def _ignore_fields(editor: Editor, ids: list[int]) -> list[Field]:
    document = editor.document
    if len(ids) != 2:
        return []

    def write(ignored: bool) -> None:
        document.world.ignore(document.world[ids[0]], document.world[ids[1]], ignored)

    ignore = Field("Ignore each other", "check", document.ignores(*document.bodies(ids)), write, wide=True)
    return [ignore, *_group_fields(document.world, *sorted(document.world[id].group for id in ids))]


def _group_fields(world: pc.World, a: str, b: str) -> list[Field]:
    """What `set_pair` gives the groups of two bodies."""
    rule = world.pairs.get((a, b))
    given: dict[str, Any] = (
        rule._asdict() if rule else {"blocks": True, "friction": None, "restitution": None}
    )

    def field(label: str, name: str) -> Field:
        def write(typed: str) -> None:
            world.set_pair(a, b, **given | {name: optional_numbers(typed)})

        return Field(label, "text", numbers_text(given[name]), write, wide=True, note="from the bodies")

    def write_blocks(blocks: bool) -> None:
        world.set_pair(a, b, **given | {"blocks": blocks})

    return [
        Field("Their groups block", "check", given["blocks"], write_blocks, wide=True),
        field("Their groups' friction", "friction"),
        field("Their groups' restitution", "restitution"),
    ]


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
