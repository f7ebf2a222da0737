"""Joints as plain values, and how they keep up with edits to their bodies.

The rule is that no edit strains a joint, so that Play starts without a jerk. Only a spring is stretched.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import pycollide as pc
from web.model.bodies import Vec, middle, minus, plus, turned

Entry: TypeAlias = dict[str, Any]  # the arguments of `World.add_joint`, with ids for the bodies

AT_A_POINT = "pin", "weld", "slider", "wheel"
BETWEEN_POINTS = "rod", "rope", "spring"


@dataclass(frozen=True)
class Pose:
    """Where a body is. The default is the ground's."""

    position: Vec = (0.0, 0.0)
    angle: float = 0.0

    @classmethod
    def of(cls, body: pc.Body | None) -> Pose:
        return cls() if body is None else cls(body.position, body.angle)

    def to_world(self, point: Vec) -> Vec:
        return plus(self.position, turned(point, self.angle))

    def to_local(self, point: Vec) -> Vec:
        return turned(minus(point, self.position), -self.angle)


def is_near(a: Vec, b: Vec) -> bool:
    """Equal but for rounding."""
    return math.dist(a, b) <= 1e-11 * max(1, *map(abs, a))


def entry_of(joint: pc.Joint) -> Entry:
    """With the defaults that `to_dict` leaves out, and the infinite options that it writes as null."""
    placement = {"b": None, "anchor_a": (0, 0), "anchor_b": (0, 0), "axis": (1, 0), "rest_angle": 0}
    return placement | joint.to_dict() | joint.options


def build(world: pc.World, entry: Entry) -> pc.Joint:
    options = {name: value for name, value in entry.items() if name not in ("kind", "a", "b")}
    b = None if entry["b"] is None else world[entry["b"]]
    return world.add_joint(entry["kind"], world[entry["a"]], b, **options)


def rebuild(world: pc.World, joint: pc.Joint, **changes: object) -> pc.Joint:
    """A joint's anchors and axis are fixed when it is made, so a change to them is a new joint."""
    made = build(world, entry_of(joint) | changes)
    world.remove(joint)
    return made


def counterpart(world: pc.World, entry: Entry) -> pc.Joint | None:
    """The joint that stands for one of a run in the arrangement. Ids would not do: a pull uses them up."""

    def difference(joint: pc.Joint) -> tuple[float, bool]:
        own = entry_of(joint)
        return sum(math.dist(own[end], entry[end]) for end in ("anchor_a", "anchor_b")), own != entry

    wanted = entry["kind"], entry["a"], entry["b"]
    alike = (joint for joint in world.joints if (joint.kind, joint.a.id, joint.b and joint.b.id) == wanted)
    return min(alike, key=difference, default=None)


def followers(body: pc.Body, taken: set[int]) -> list[pc.Body]:
    """The dynamic bodies that are joined to it at a point, however indirectly. It adds them to `taken`."""
    found = [body]
    for each in found:
        for joint in each.joints:
            for other in (joint.a, joint.b) if joint.kind in AT_A_POINT else ():
                if other and other.kind == "dynamic" and other.id not in taken:
                    taken.add(other.id)
                    found.append(other)
    return found[1:]


def transferred(joint: pc.Joint, a: pc.Body, b: pc.Body | None, offset: Vec = (0, 0)) -> Entry:
    """A joint like this one between other bodies, at the same place in the world plus `offset`."""
    entry, on_a, on_b = entry_of(joint), *(plus(anchor, offset) for anchor in joint.anchors)
    was, now = Pose.of(joint.b), Pose.of(b)
    entry |= {"a": a.id, "b": b and b.id, "anchor_a": a.to_local(on_a), "anchor_b": now.to_local(on_b)}
    entry["rest_angle"] = a.angle - now.angle - joint.angle
    if joint.kind in ("slider", "wheel"):
        entry["axis"] = turned(entry["axis"], was.angle - now.angle)
    return entry


def inherited(world: pc.World, heirs: Mapping[int, list[pc.Body]]) -> list[Entry]:
    """The joints of bodies that are about to be replaced, each on the heir that is nearest its anchor."""

    def heir(body: pc.Body, anchor: Vec) -> pc.Body:
        gaps = {each: pc.distance(each.placed, pc.Point(*anchor)).distance for each in heirs.get(body.id, ())}
        return min(gaps, key=gaps.__getitem__, default=body)

    entries = []
    for joint in world.joints:
        if joint.a.id in heirs or (joint.b and joint.b.id in heirs):
            a, b = heir(joint.a, joint.anchors[0]), joint.b and heir(joint.b, joint.anchors[1])
            entries += [transferred(joint, a, b)] if a != b else []
    return entries


def copied(originals: Iterable[pc.Body], copies: Iterable[pc.Body], offset: Vec) -> list[Entry]:
    """The joints that the copies have among themselves, and to what does not move by itself."""
    twins = dict(zip(originals, copies, strict=True))
    joints = {joint.id: joint for body in twins for joint in body.joints}
    return [
        transferred(joint, twins.get(joint.a, joint.a), joint.b and twins.get(joint.b, joint.b), offset)
        for _, joint in sorted(joints.items())
        if all(end is None or end in twins or end.kind != "dynamic" for end in (joint.a, joint.b))
    ]


class _Before(NamedTuple):
    pose: Pose
    shape: pc.Shape


class Fitter:
    """Keeps the joints fitted through one edit, which may be a drag of many small changes."""

    def __init__(self, world: pc.World, *, carries: bool) -> None:
        self._world, self._carries = world, carries
        self._before: dict[pc.Body, _Before] = {}
        self._rope_lengths: dict[int, float] = {}  # by id, so that a rope dragged out and back is as it was

    @contextmanager
    def watching(self) -> Iterator[None]:
        joints = self._world.joints
        ends = dict.fromkeys(end for joint in joints for end in (joint.a, joint.b) if end)
        self._before = {body: _Before(Pose.of(body), body.shape) for body in ends}
        yield
        if self._carries:
            self._carry()
        changed = self._changed()
        for joint in joints:
            if joint.alive and joint.kind != "grab" and (joint.a in changed or joint.b in changed):
                self._refit(joint, a_leads=joint.a in changed)

    def _changed(self) -> set[pc.Body]:
        return {
            body
            for body, (pose, shape) in self._before.items()
            if body.alive and (Pose.of(body) != pose or body.shape is not shape)
        }

    def _carry(self) -> None:
        """What is joined to a body that was moved or turned goes with it. A reshaped one takes nothing."""
        changed = self._changed()
        taken = {body.id for body in changed}
        for body, (was, shape) in self._before.items():
            if body in changed and body.shape is shape:
                for other in followers(body, taken):
                    other.position = body.to_world(was.to_local(other.position))
                    other.angle += body.angle - was.angle

    def _refit(self, joint: pc.Joint, *, a_leads: bool) -> None:
        entry, a, b = entry_of(joint), joint.a, joint.b
        was_a, was_b = self._before[a].pose, self._before[b].pose if b else Pose()
        now_a, now_b = Pose.of(a), Pose.of(b)
        old_a, old_b = was_a.to_world(entry["anchor_a"]), was_b.to_world(entry["anchor_b"])
        on_a, on_b = self._kept(a, entry["anchor_a"]), self._kept(b, entry["anchor_b"])
        turn = 0.0
        if joint.kind in AT_A_POINT:
            travel = turned(minus(old_a, old_b), now_b.angle - was_b.angle)  # as of a slider, in a run
            if joint.kind == "wheel" and a.shape is not self._before[a].shape:
                on_a = a.to_local(a.world_center)
            if a_leads or joint.kind != "pin":
                on_b = now_b.to_local(minus(now_a.to_world(on_a), travel))
            else:
                on_a = now_a.to_local(plus(now_b.to_world(on_b), travel))
            turn = (now_a.angle - was_a.angle) - (now_b.angle - was_b.angle)
        span = math.dist(now_a.to_world(on_a), now_b.to_world(on_b))
        length = self._rope_lengths.get(joint.id, joint.length) if joint.kind == "rope" else 0.0
        if abs(turn) > 1e-12 or not (is_near(on_a, entry["anchor_a"]) and is_near(on_b, entry["anchor_b"])):
            rest_angle = entry["rest_angle"] + turn
            joint = rebuild(self._world, joint, anchor_a=on_a, anchor_b=on_b, rest_angle=rest_angle)
        if joint.kind == "rope":
            self._rope_lengths[joint.id], joint.length = length, max(length, span)
        elif joint.kind == "rod" and not is_near((span, 0), (math.dist(old_a, old_b), 0)):
            joint.length = span

    def _kept(self, body: pc.Body | None, anchor: Vec) -> Vec:
        """An anchor keeps its place in a shape that is resized. Under any other new shape it stays put."""
        if body is None or body.shape is self._before[body].shape:
            return anchor
        was, old = self._before[body]
        new = body.shape

        def stretched(point: Vec) -> Vec:
            x, y = (
                (point[axis] - middle(old.bounds)[axis]) * _growth(old, new, axis) + middle(new.bounds)[axis]
                for axis in (0, 1)
            )
            return x, y

        size = math.dist(new.bounds[:2], new.bounds[2:])
        is_resized = math.dist(stretched(old.centroid), new.centroid) <= 1e-6 * size
        return stretched(anchor) if is_resized else body.to_local(was.to_world(anchor))


def _growth(old: pc.Shape, new: pc.Shape, axis: int) -> float:
    before, after = (shape.bounds[axis + 2] - shape.bounds[axis] for shape in (old, new))
    return after / before if before else 1.0
