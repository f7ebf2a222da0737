"""A Godot scene with a collision node for each shape.

It is in Godot 3's syntax, which Godot 4 reads too, and keeps to the shapes that mean the same in both.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from pycollide._numbers import XY
from pycollide.formats.exports.conversion import corners, decimal, outlines
from pycollide.formats.exports.entries import ExportEntry, Names
from pycollide.formats.exports.output import Output
from pycollide.formats.reading import Reading
from pycollide.shapes import Chain, Polygon, Shape
from pycollide.world import Body

_NOT_IN_NAMES = re.compile('[.:@/"%\\\\\x00-\x1f\ud800-\udfff]')
_NOT_IN_TEXT = re.compile("[\x00\ud800-\udfff]")
_BODY_TYPES = {"static": "StaticBody2D", "kinematic": "KinematicBody2D", "dynamic": "RigidBody2D"}


def write(output: Output) -> str:
    scene = _SceneText(output.notes)
    scene.add_node(output.path.stem, "Node2D", None, Names(), {})
    names = Names()
    for entry in output.contents.entries:
        scene.add_entry(entry, names)
    return scene.text()


class _SceneText:
    def __init__(self, notes: Reading) -> None:
        self._notes = notes
        self._resources: list[str] = []
        self._nodes: list[str] = []

    def text(self) -> str:
        head = f"[gd_scene load_steps={len(self._resources) + 1} format=2]\n"
        return "\n".join([head, *self._resources, *self._nodes])

    def add_node(
        self, wanted: str, kind: str, parent: str | None, names: Names, values: dict[str, str]
    ) -> str:
        """Returns its name. Where Godot forbids the wanted one, that becomes the node's description."""
        allowed = _NOT_IN_NAMES.sub("_", wanted) or "_"
        name = names.take(allowed)
        if name != wanted:
            values = values | {"editor_description": _quoted(wanted)}
        if allowed != wanted and parent:
            self._notes.warn(wanted, "a node's name cannot hold . : @ / \\ \" or %, so _ stands for them")
        within = f" parent={_quoted(parent)}" if parent else ""
        self._nodes.append(f'[node name={_quoted(name)} type="{kind}"{within}]\n{_lines(values)}')
        return name

    def add_entry(self, entry: ExportEntry, names: Names) -> None:
        body, hitboxes = entry.body, entry.hitboxes
        kind, values, shared = "Area2D" if entry.frame else "StaticBody2D", {}, {}
        if body:
            kind, hitboxes = "Area2D" if body.sensor else _BODY_TYPES[body.kind], {entry.name: body.shape}
            values = {"position": _vector(body.position), "rotation": decimal(body.angle)}
            shared = self._of_body(entry.name, body)
        elif entry.frame and entry.frame.index:  # a sheet's frames lie on one another, so the first is on
            values, shared = {"visible": "false"}, {"disabled": "true"}
        parent, own_names = self.add_node(entry.name, kind, ".", names, values), Names()
        for name, shape in hitboxes.items():
            for part in outlines(shape, entry.path_of(name), self._notes):
                kind, values = self._collision(part)
                self.add_node(name, kind, parent, own_names, values | shared)

    def _of_body(self, name: str, body: Body) -> dict[str, str]:
        values = {} if body.enabled else {"disabled": "true"}
        if body.one_way == (0, -1):
            values["one_way_collision"] = "true"
        elif body.one_way:
            self._notes.warn(
                name, "a one-way shape in Godot is solid from above, so this one is solid all round"
            )
        return values

    def _collision(self, shape: Shape) -> tuple[str, dict[str, str]]:
        if isinstance(shape, Polygon) and shape.area:
            return "CollisionPolygon2D", {"polygon": _vectors(shape.points)}
        if isinstance(shape, Chain) and len(set(shape.points)) > 1:
            edges = pairwise([*shape.points, *shape.points[:1] * shape.closed])
            ends = [end for edge in edges for end in edge]
            return self._with_shape("ConcavePolygonShape2D", {"segments": _vectors(ends)}, {})
        (piece, *_) = shape._pieces
        points = corners(piece)
        if len(points) > 2:
            return "CollisionPolygon2D", {"polygon": _vectors(points)}
        if piece.radius:
            radius, centre = {"radius": decimal(piece.radius)}, {"position": _vector(points[0])}
            return self._with_shape("CircleShape2D", radius, centre)
        return self._with_shape("SegmentShape2D", {"a": _vector(points[0]), "b": _vector(points[-1])}, {})

    def _with_shape(
        self, kind: str, own: dict[str, str], values: dict[str, str]
    ) -> tuple[str, dict[str, str]]:
        number = len(self._resources) + 1
        self._resources.append(f'[sub_resource type="{kind}" id={number}]\n{_lines(own)}')
        return "CollisionShape2D", values | {"shape": f"SubResource( {number} )"}


def _lines(values: dict[str, str]) -> str:
    return "".join(f"{name} = {value}\n" for name, value in values.items())


def _quoted(text: str) -> str:
    escaped = _NOT_IN_TEXT.sub("_", text).translate({92: "\\\\", 34: '\\"', 10: "\\n", 13: "\\r"})
    return f'"{escaped}"'


def _vector(point: XY) -> str:
    return f"Vector2( {decimal(point[0])}, {decimal(point[1])} )"


def _vectors(points: Iterable[XY]) -> str:
    return f"PoolVector2Array( {', '.join(decimal(value) for point in points for value in point)} )"
