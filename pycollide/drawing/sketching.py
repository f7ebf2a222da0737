"""What is drawn for each kind of thing."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pycollide._numbers import LARGEST
from pycollide.drawing.joints import joint_outlines
from pycollide.drawing.marks import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Sketch
from pycollide.drawing.shadows import sketch_explanation
from pycollide.narrow import Collision, Distance, Explanation, RayHit, SweepHit
from pycollide.outlines import affine
from pycollide.shapes import Circle, Rect, Shape
from pycollide.shapes.base import ShapeLike, checked_shape, is_shape_like
from pycollide.world import Bodies, Body, Contact, Contacts, Joint, Nearest, World, WorldRayHit, WorldSweepHit

DRAWABLE = (Shape, Body, Bodies, World, Joint, Contact, Contacts, Explanation)
_Hit: TypeAlias = RayHit | SweepHit | WorldRayHit | WorldSweepHit
_Result: TypeAlias = _Hit | Contact | Collision | Distance | Nearest | Explanation
Drawable: TypeAlias = "ShapeLike | Joint | _Result | Mapping[Any, Drawable] | Iterable[Drawable] | None"

_KIND_COLORS = {"dynamic": BLUE, "kinematic": GREEN, "static": GREY}
_SHAPE_COLORS = (BLUE, ORANGE, GREEN, PURPLE)
_WALL_SIDES = ("left", "top", "right", "bottom")
_NORMAL_PIXELS = 30


class _Named(NamedTuple):
    """An entry of a dict, which comes just before its items."""

    label: str
    items: list[Any]


def sketch_of(thing: Drawable, view: Iterable[float] | None = None) -> Sketch:
    """A world's bodies that lie outside the bounds `view` are left out."""
    return _sketch_items(_items(thing), view, 0)


def _sketch_items(items: Iterable[Any], view: Iterable[float] | None, shapes_before: int) -> Sketch:
    sketch = Sketch()
    bodies: dict[Body, None] = {}  # each once, however many contacts it has
    joints: dict[Joint, None] = {}
    for item in items:
        if isinstance(item, _Named):
            sketch.add_label(item.label, _sketch_items(item.items, view, shapes_before))
        elif isinstance(item, World):
            bodies |= dict.fromkeys(body for body in item.select(region=view) if body.enabled)
            joints |= dict.fromkeys(item.joints)
        elif isinstance(item, Joint):
            bodies |= dict.fromkeys(body for body in (item.a, item.b) if body and body.enabled)
            joints[item] = None
        elif isinstance(item, Body):
            bodies[item] = None
        elif isinstance(item, _Result):
            bodies |= dict.fromkeys(_bodies_of(item))
            _sketch_result(sketch, item)
        else:
            color = _SHAPE_COLORS[shapes_before % len(_SHAPE_COLORS)]
            sketch.add_boundary(checked_shape(item, "thing")._boundary, color)
            shapes_before += 1
    _sketch_bodies(sketch, list(bodies))
    for outline in chain.from_iterable(map(joint_outlines, joints)):
        if len(outline) > 1:
            sketch.add_line(outline, PURPLE)
        else:
            sketch.add_dot(outline[0], PURPLE)
    return sketch


def _items(thing: Any) -> Iterator[Any]:
    if isinstance(thing, World | Joint | _Result) or is_shape_like(thing):
        yield thing
    elif isinstance(thing, Bodies):
        yield from (body for body in thing if body.alive and body.enabled)
    elif isinstance(thing, Mapping):
        for key, value in thing.items():
            items = list(_items(value))
            yield from (_Named(str(key), [item for item in items if not isinstance(item, _Named)]), *items)
    elif isinstance(thing, Iterable) and not isinstance(thing, str | bytes):
        for item in thing:
            yield from _items(item)
    elif thing is not None:  # which is what a question gives for a miss
        raise TypeError(
            "thing must be a shape, a body, a world, a joint, contacts, a hit, what collide, distance, "
            f"nearest or explain returns, or a list or dict of them, not {thing!r:.60}"
        )


def _bodies_of(result: _Result) -> tuple[Body, ...]:
    if isinstance(result, Contact):
        return result.a, result.b
    return (result.body,) if isinstance(result, WorldRayHit | WorldSweepHit | Nearest) else ()


def _size(shape: Shape) -> float:
    left, top, right, bottom = shape.bounds
    return max(right - left, bottom - top)


def _sketch_result(sketch: Sketch, result: _Result) -> None:
    if isinstance(result, Explanation):
        sketch_explanation(sketch, result)
    elif isinstance(result, Distance):
        sketch.add_line([result.point_a, result.point_b], RED)
        sketch.add_dot(result.point_a, RED)
        sketch.add_dot(result.point_b, RED)
    elif isinstance(result, Contact | Collision):
        _sketch_touch(sketch, result)
    else:
        sketch.add_dot(result.point, RED)
        if not isinstance(result, Nearest):
            sketch.add_arrow(result.point, result.normal * LARGEST, RED, _NORMAL_PIXELS)


def _sketch_touch(sketch: Sketch, touch: Contact | Collision) -> None:
    if isinstance(touch, Collision):
        arrow, most_pixels = touch.mtv, math.inf
    else:  # in a crowd of small bodies, longer arrows would hide one another
        length = 0.6 * min(_size(touch.a.shape), _size(touch.b.shape)) or LARGEST
        arrow, most_pixels = touch.normal * length, _NORMAL_PIXELS
    for point in touch.points:
        sketch.add_dot(point, RED)
        sketch.add_arrow(point, arrow, RED, most_pixels)


def _sketch_bodies(sketch: Sketch, bodies: list[Body]) -> None:
    # The slabs of `add_walls` are as thick as the room is wide, so the frame takes in only their inner faces.
    walls = {body for body in bodies if _is_wall(body)}
    for body in bodies:
        shape, color = body.shape, ORANGE if body.sensor else _KIND_COLORS[body.kind]
        pose = affine.placement(body.position, body.angle, 1.0)
        sketch.add_boundary(shape._boundary.mapped(pose), color, framed=body not in walls)
        if isinstance(shape, Circle) and body.rotates:  # a spoke, to show how it has turned
            spoke = (shape.x, shape.y), (shape.x + shape.radius, shape.y)
            sketch.add_line(affine.map_points(spoke, pose), color)
    for wall in walls:
        left, top, right, bottom = wall.bounds
        x, y = (left + right) / 2, (top + bottom) / 2
        faces = (right, y), (x, bottom), (left, y), (x, top)
        sketch.in_frame.append(np.array([faces[_WALL_SIDES.index(str(wall.name))]]))


def _is_wall(body: Body) -> bool:
    return body.name in _WALL_SIDES and body.kind == "static" and isinstance(body.shape, Rect)
