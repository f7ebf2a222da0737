"""The controls and facts of the Joint panel."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import pycollide as pc
from web.model import joints
from web.model.bodies import Vec, brief
from web.model.document import Document
from web.model.fields import Field, numbers_text, optional_numbers

MOST_LISTED = 12
NUMBERS = {
    "max_torque": "Motor's most torque",
    "max_force": "Motor's most force",
    "length": "Length",
    "frequency": "Frequency, Hz",
    "damping_ratio": "Damping ratio",
}


def joint_fields(document: Document, joint: pc.Joint) -> list[Field]:
    """Each writes to `document.joint`, as an edit during a run is also made on the arrangement."""

    def setter(name: str, parse: Callable[[Any], Any] = lambda value: value) -> Callable[[Any], None]:
        def write(typed: Any) -> None:
            if selected := document.joint:
                setattr(selected, name, parse(typed))

        return write

    options = joint.options
    fields = [
        Field("Name", "text", joint.name or "", setter("name", lambda name: name or None), wide=True),
        *_anchor_fields(document, joint),
    ]
    if joint.kind in ("slider", "wheel"):
        angle = math.degrees(math.atan2(joint.axis[1], joint.axis[0]))
        turn = partial(joints.turn_axis, document)
        fields.append(Field("Axis °", "number", angle, lambda typed: turn(math.radians(typed)), wide=True))
    if "limits" in options:
        label, unit = ("Limits °", math.radians(1)) if joint.kind == "pin" else ("Limits", 1.0)
        shown = numbers_text(joint.limits and tuple(round(limit / unit, 9) for limit in joint.limits))
        write = setter("limits", partial(_limits, unit))
        fields.append(Field(label, "text", shown, write, wide=True, note="none, or low, high"))
    if "motor_speed" in options:
        label, unit = ("Motor speed", 1.0) if joint.kind == "slider" else ("Motor speed °/s", math.radians(1))
        write = setter("motor_speed", lambda typed: typed * unit)
        fields.append(Field(label, "number", joint.motor_speed / unit, write, wide=True))
    fields += [  # a number field cannot show an infinite value, and is empty for it
        Field(label, "number", options[name] if options[name] != math.inf else None, setter(name), wide=True)
        for name, label in NUMBERS.items()
        if name in options
    ]
    strength = numbers_text(None if joint.breaks_at == math.inf else joint.breaks_at)
    write = setter("breaks_at", lambda typed: optional_numbers(typed) if typed.strip() else math.inf)
    fields.append(Field("Breaks at", "text", strength, write, wide=True, note="never"))
    if joint.b:
        fields.append(Field("Its bodies collide", "check", joint.collide, setter("collide"), wide=True))
    return fields


def _limits(unit: float, typed: str) -> Vec | None:
    if not typed.strip():
        return None
    try:
        low, high = map(float, typed.replace(",", " ").split())
    except ValueError:
        raise ValueError("enter the lowest and the highest, or nothing.") from None
    if not low <= high:
        raise ValueError("the lowest comes first.")
    return low * unit, high * unit


def _anchor_fields(document: Document, joint: pc.Joint) -> list[Field]:
    def write(end: int, axis: int, value: float) -> None:
        if selected := document.joint:
            x, y = selected.anchors[end]
            joints.moving_anchor(document, end, (x, value) if axis else (value, y))()

    prefixes = ("",) if joint.kind == "pin" else ("Start ", "End ")
    return [
        Field(prefixes[end] + "XY"[axis], "number", anchor[axis], partial(write, end, axis))
        for end, anchor in enumerate(joints.handles_of(joint))
        for axis in (0, 1)
    ]


def joint_facts(joint: pc.Joint) -> list[tuple[str, str]]:
    facts = [("Joins", f"{joints.label_of_end(joint.a)} to {joints.label_of_end(joint.b)}")]
    if joint.kind in ("pin", "wheel"):
        facts.append(("Angle", f"{brief(round(math.degrees(joint.angle), 1))}°"))
    if joint.kind in ("slider", "wheel"):
        facts.append(("Translation", brief(joint.translation)))
    if "length" in joint.options:
        facts.append(("Ends apart", brief(math.dist(*joint.anchors))))
    facts.append(("Force", brief(math.hypot(*joint.force))))
    if "length" not in joint.options:
        facts.append(("Torque", brief(joint.torque)))
    return facts


def joint_buttons(document: Document, body: pc.Body) -> list[Field]:
    """One for each of a body's joints, which selects it."""
    buttons = []
    for joint in body.joints[:MOST_LISTED]:
        other = joints.label_of_end(joint.b if joint.a == body else joint.a)
        label = f"{joints.label_of_joint(joint)} to {other}"
        buttons.append(Field(label, "button", write=partial(_select, document, joint), wide=True))
    return buttons


def _select(document: Document, joint: pc.Joint, _: object) -> None:
    document.joint = joint
