"""Making joints, moving their anchors, and finding the one under a pointer."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.model import linkage
from web.model.bodies import Vec, label_of, minus, plus, turned
from web.model.document import Change, Document
from web.model.editor import Editor
from web.model.linkage import AT_A_POINT, Pose

# Each kind that the Joint tool makes, and how.
KINDS = {
    "pin": "Click where two bodies overlap to hinge them, or on one to pin it to the ground.",
    "weld": "Drag from one body to another to fix them together, or click one to fix it to the ground.",
    "slider": "Drag from a body along its rail. End on another body to put the rail on that one.",
    "wheel": "Drag from the wheel to the body that it carries.",
    "rod": "Drag from a body to another, or to empty space, to keep them that far apart.",
    "rope": "Drag from a body to another, or to empty space, to keep them at most that far apart.",
    "spring": "Drag from a body to another, or to empty space, to put a spring between them.",
}
# The library's 4 Hz sags by under 2 units, and so would look like a rod.
SOFT_SPRING = {"frequency": 1, "damping_ratio": 0.2}


class End(NamedTuple):
    body: pc.Body | None  # None is the ground
    point: Vec


def label_of_joint(joint: pc.Joint) -> str:
    return joint.name or joint.kind


def label_of_end(body: pc.Body | None) -> str:
    return "the ground" if body is None else label_of(body)


def joining(document: Document, kind: str, start: End, end: End) -> Change:
    """In a run, the arrangement gets the joint at the same place on the first body."""
    first, second = (start, end) if _is_dynamic(start.body) else (end, start)
    if first.body is None or not _is_dynamic(first.body):
        raise ValueError(f"A {kind} needs a dynamic body. {KINDS[kind]}")
    if first.body == second.body:
        raise ValueError(f"Both ends are on {label_of(first.body)}. {KINDS[kind]}")
    id_a, id_b = first.body.id, second.body.id if second.body else None
    on_a = first.body.to_local(start.point if kind == "pin" else first.point)
    on_b = Pose.of(second.body).to_local(second.point)
    axis = turned(minus(end.point, start.point), -Pose.of(second.body).angle)

    def join() -> None:
        world = document.world
        a, b = world[id_a], None if id_b is None else world[id_b]
        for body in (a, b) if kind not in ("weld", "slider") else ():
            if body and _is_dynamic(body):
                body.rotates = True  # or nothing would swing
        if kind == "pin":
            joint = world.pin(a, b, a.to_world(on_a))
        elif kind == "slider":
            joint = world.slider(a, b, turned(axis if any(axis) else (1, 0), Pose.of(b).angle))
        elif kind in AT_A_POINT:
            joint = getattr(world, kind)(a, b)
        else:
            options = SOFT_SPRING if kind == "spring" else {}
            joint = getattr(world, kind)(a, b, a.to_world(on_a), Pose.of(b).to_world(on_b), **options)
            # Or a ball that is tied to a level would fall through it. Two that overlap would jump apart.
            joint.collide = b is not None and not pc.overlaps(a.placed, b.placed)
        document.joint = joint

    return join


def _is_dynamic(body: pc.Body | None) -> bool:
    return body is not None and body.kind == "dynamic"


def handles_of(joint: pc.Joint) -> list[Vec]:
    """The anchors that can be moved. The point of a weld, a slider or a wheel is its body's centre."""
    return [joint.anchors[0]] if joint.kind == "pin" else [] if joint.kind in AT_A_POINT else [*joint.anchors]


def moving_anchor(document: Document, end: int, point: Vec) -> Change:
    """Of the selected joint, to a point in the world. A rod, a rope or a spring keeps its slack."""
    shown = document.joint
    local = Pose.of((shown.a, shown.b)[end] if shown else None).to_local(point)

    def move() -> None:
        if (joint := document.joint) is None:
            return
        poses, anchors = (Pose.of(joint.a), Pose.of(joint.b)), list[Vec](joint.anchors)
        span, anchors[end] = math.dist(*anchors), poses[end].to_world(local)
        changes: dict[str, object] = {("anchor_a", "anchor_b")[end]: local}
        if joint.kind == "pin":
            changes["anchor_b"] = poses[1].to_local(anchors[0])
        elif joint.kind != "grab":
            changes["length"] = max(joint.length - span + math.dist(*anchors), 0) or joint.length
        document.joint = linkage.rebuild(document.world, joint, **changes)

    return move


def turn_axis(document: Document, angle: float) -> None:
    """Of the selected slider or wheel, to an angle in the world. It turns about the first body's anchor."""
    if joint := document.joint:
        pose, axis = Pose.of(joint.b), turned((1, 0), angle)
        origin = pose.to_local(plus(joint.anchors[0], axis, -joint.translation))
        changes = {"axis": turned(axis, -pose.angle), "anchor_b": origin}
        document.joint = linkage.rebuild(document.world, joint, **changes)


def joint_at(editor: Editor, point: Vec, reach: float) -> pc.Joint | None:
    """As they are drawn. A dot comes before a line, and the latest joint before others in its place."""

    def marks() -> list[tuple[pc.Joint, NDArray[np.float64]]]:
        return [(joint, path) for joint in reversed(editor.world.joints) for path in pc.joint_outlines(joint)]

    near = [
        (len(path) > 1, gap, joint)
        for joint, path in editor.cached("joint marks", editor.document.revision, marks)
        if (gap := _gap(path, point)) <= reach
    ]
    return min(near, key=lambda each: each[:2])[2] if near else None


def _gap(path: NDArray[np.float64], point: Vec) -> float:
    if len(path) == 1:
        return math.dist(path[0], point)
    along, off = np.diff(path, axis=0), point - path[:-1]
    shares = (off * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), np.finfo(float).tiny)
    return float(np.hypot(*(off - along * shares.clip(0, 1)[:, None]).T).min())
