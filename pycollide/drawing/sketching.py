"""What is drawn for each kind of thing."""

from collections.abc import Iterable, Iterator
from itertools import chain, cycle
from typing import Any, TypeAlias

import numpy as np

from pycollide.drawing.joints import joint_outlines
from pycollide.drawing.marks import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Sketch
from pycollide.drawing.shadows import sketch_explanation
from pycollide.narrow import Collision, Explanation
from pycollide.outlines import affine
from pycollide.shapes import Circle, Rect, Shape
from pycollide.shapes.base import ShapeLike, checked_shape, is_shape_like
from pycollide.world import Bodies, Body, Contact, Contacts, Joint, World

DRAWABLE = (Shape, Body, Bodies, World, Joint, Contact, Contacts, Explanation)
Drawable: TypeAlias = "ShapeLike | Joint | Contact | Collision | Explanation | Iterable[Drawable] | None"

_KIND_COLORS = {"dynamic": BLUE, "kinematic": GREEN, "static": GREY}
_WALL_SIDES = ("left", "top", "right", "bottom")


def sketch_of(thing: Drawable, view: Iterable[float] | None = None) -> Sketch:
    """A world's bodies that lie outside the bounds `view` are left out."""
    sketch, shape_colors = Sketch(), cycle((BLUE, ORANGE, GREEN, PURPLE))
    bodies: dict[Body, None] = {}  # each once, however many contacts it has
    joints: dict[Joint, None] = {}
    for item in _items(thing):
        if isinstance(item, Body):
            bodies[item] = None
        elif isinstance(item, Joint):
            bodies |= dict.fromkeys(body for body in (item.a, item.b) if body and body.enabled)
            joints[item] = None
        elif isinstance(item, World):
            bodies |= dict.fromkeys(body for body in item.select(region=view) if body.enabled)
            joints |= dict.fromkeys(item.joints)
        elif isinstance(item, Contact):
            bodies |= dict.fromkeys((item.a, item.b))
            length = 0.6 * min(_size(item.a.shape), _size(item.b.shape))
            _sketch_touch(sketch, item, np.multiply(item.normal, length))
        elif isinstance(item, Collision):
            _sketch_touch(sketch, item, item.mtv)
        elif isinstance(item, Explanation):
            sketch_explanation(sketch, item)
        else:
            sketch.add_boundary(checked_shape(item, "thing")._boundary, next(shape_colors))
    _sketch_bodies(sketch, list(bodies))
    for outline in chain.from_iterable(map(joint_outlines, joints)):
        if len(outline) > 1:
            sketch.add_line(outline, PURPLE)
        else:
            sketch.add_dot(outline[0], PURPLE)
    return sketch


def _items(thing: Any) -> Iterator[Any]:
    if isinstance(thing, World | Joint | Contact | Collision | Explanation) or is_shape_like(thing):
        yield thing
    elif isinstance(thing, Bodies):
        yield from (body for body in thing if body.alive and body.enabled)
    elif isinstance(thing, Iterable) and not isinstance(thing, str | bytes):
        for item in thing:
            yield from _items(item)
    elif thing is not None:  # which is what `collide` gives for shapes that are apart
        raise TypeError(
            "thing must be a shape, a body, a world, a joint, contacts, what collide or explain returns, "
            f"or a list of them, not {thing!r:.60}"
        )


def _size(shape: Shape) -> float:
    left, top, right, bottom = shape.bounds
    return max(right - left, bottom - top)


def _sketch_touch(sketch: Sketch, touch: Contact | Collision, arrow: Any) -> None:
    for point in touch.points:
        sketch.add_dot(point, RED)
    if touch.points:
        sketch.add_arrow(touch.points[0], arrow, RED)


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
