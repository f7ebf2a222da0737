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
from web.model.fields import Field, Kind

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
    inertia = "" if first.inertia is None else repr(first.inertia).removesuffix(".0")
    dynamic, moves = (bodies.kinds == "dynamic").any(), (bodies.kinds != "static").any()
    motion = {  # each with whether it has any effect on these bodies
        "rotates": (dynamic, wide("Turns from contacts", "rotates", "check")),
        "inertia": (
            dynamic and (first.rotates or "rotates" in mixed),
            wide("Inertia", "inertia", "text", _inertia, value=inertia, note="from the shape"),
        ),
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
        document.ignore(document.world[ids[0]], document.world[ids[1]], ignored)

    return [Field("Ignore each other", "check", tuple(ids) in document.ignored, write, wide=True)]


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
