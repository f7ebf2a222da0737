"""Changes to the selected bodies. The caller makes each one an undo step."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.model import linkage
from web.model.bodies import Vec, middle, minus, plus, settings_of, turned
from web.model.document import Document
from web.model.outlines import rings_of
from web.model.palette import SHAPES
from web.model.pictures import Picture
from web.model.reels import Still


def free_name(world: pc.World, wanted: str) -> str:
    stem, _, ending = wanted.rpartition(" ")
    stem = stem if stem and ending.isdigit() else wanted
    name, count = wanted, 1
    while world.find(name=name):
        count += 1
        name = f"{stem} {count}"
    return name


def add_shape(document: Document, shape: pc.Shape, name: str, position: Vec) -> pc.Body:
    kind = "static" if isinstance(shape, pc.TileMap) else "dynamic"
    name, settings = free_name(document.world, name), document.script.new_settings
    body = document.world.add(shape, position, kind=kind, name=name, **settings)
    document.select([body])
    return body


def add_from_palette(document: Document, kind: str, centre: Vec, scale: float = 1.0) -> pc.Body:
    shape = SHAPES[kind]().transformed(scale=scale)
    offset = middle(shape.bounds) if isinstance(shape, pc.TileMap) else (0.0, 0.0)
    return add_shape(document, shape, kind, minus(centre, offset))


def move(world: pc.World, bodies: pc.Bodies, targets: NDArray[np.float64], *, solid: bool) -> None:
    """Put the bodies at their targets, (n, 2). If solid, they slide there along any other bodies."""
    if not solid:
        bodies.positions = targets
        return
    living = [(body, target) for body, target in zip(bodies, targets.tolist(), strict=True) if body.alive]
    if not living:
        return
    # One of them slides in the shape of them all, so that they keep their places among each other.
    leader, goal = next((each for each in living if not each[0].sensor), living[0])
    own, angle = leader.shape, leader.angle
    if len(living) > 1:
        parts = [body.shape.transformed(minus(target, goal), angle=body.angle) for body, target in living]
        leader.shape = pc.Compound(parts).transformed(angle=-angle)
    try:
        world.move_and_slide(leader, minus(goal, leader.position), up=None, exclude=bodies)
    finally:
        leader.shape = own
    bodies.positions = targets + minus(leader.position, goal)


def put_down(world: pc.World, body: pc.Body, point: Vec, *, solid: bool) -> None:
    """A new body goes wherever there is room for it. If solid, it slides towards a place that is taken."""
    if solid and not world.fits(body, position=point):
        world.move_and_slide(body, minus(point, body.position), up=None)
    else:
        body.position = point


def nudge(document: Document, offset: Vec, *, solid: bool) -> None:
    bodies = document.carried
    move(document.world, bodies, bodies.positions + offset, solid=solid)


def turn_about(body: pc.Body, centre: Vec, angle: float) -> None:
    body.position = plus(centre, turned(minus(body.position, centre), angle))
    body.angle = math.remainder(body.angle + angle, math.tau)


def turn(document: Document, angle: float) -> None:
    if bodies := document.selected:
        centre = turning_point(bodies)
        for body in bodies:
            turn_about(body, centre, angle)


def turning_point(bodies: list[pc.Body]) -> Vec:
    """For several, a point that a turn leaves where it is, so that turning back undoes it."""
    if len(bodies) == 1:
        return bodies[0].position
    x, y = np.mean([body.to_world(middle(body.shape.bounds)) for body in bodies], axis=0).tolist()
    return x, y


def scaled(shape: pc.Shape, picture: Picture | None, scale: Vec) -> tuple[pc.Shape, Picture | None]:
    """A shape and its picture, scaled about the pivot."""
    x, y = scale
    if picture:
        corner, before = picture.corner, picture.scale
        picture = replace(
            picture, corner=(corner[0] * x, corner[1] * y), scale=(before[0] * x, before[1] * y)
        )
        return picture.shape(), picture
    if x != y and isinstance(shape, pc.Capsule | pc.Polygon) and shape.radius:
        return _stretched(shape, scale), None
    return shape.transformed(scale=scale), None


def _stretched(shape: pc.Capsule | pc.Polygon, scale: Vec) -> pc.Shape:
    """The shape that fills the scaled bounds with corners still round, which plain scaling would squash."""
    rings = [np.array(ring) for ring in rings_of(shape)]
    low, high = np.reshape(shape.bounds, (2, 2))
    core, size = np.ptp(rings[0], axis=0), (high - low) * scale
    if isinstance(shape, pc.Capsule) and core.min() == 0:  # it lies along whichever side is now the longer
        radius, corner = float(size.min() / 2), low * scale
        ends = sorted([corner + radius, corner + size - radius], key=sum, reverse=shape.a > shape.b)
        return pc.Capsule(ends[0], ends[1], radius)
    radius = float(size.min() / 2 if core.min() == 0 else shape.radius * min(scale))
    factor = (size - 2 * radius) / np.where(core, core, 1)
    rings = [(ring - low - shape.radius) * factor + low * scale + radius for ring in rings]
    if isinstance(shape, pc.Capsule):
        return pc.Capsule(rings[0][0], rings[0][1], radius)
    return pc.Polygon(rings[0], rings[1:], radius=radius)


def reshape(document: Document, body: pc.Body, shape: pc.Shape, picture: Picture | None) -> None:
    body.shape = shape
    if picture:
        document.pictures[body.id] = picture


def resize(document: Document, body: pc.Body, scale: Vec) -> None:
    reshape(document, body, *scaled(body.shape, document.pictures.get(body.id), scale))


def outline_setter(document: Document, id: int) -> Callable[[pc.Shape], None]:
    """What gives a body a shape that was made by hand. A sprite gets it for the frame now on show."""
    if id not in document.pictures:
        return lambda shape: setattr(document.world[id], "shape", shape)
    index = document.pictures[id].reel.index()

    def set_outline(shape: pc.Shape) -> None:
        picture = document.pictures[id]
        picture = picture.with_drawn(index, picture.in_pixels(shape))
        is_shown = picture.reel.index() == index
        reshape(document, document.world[id], shape if is_shown else picture.shape(), picture)

    return set_outline


def move_pivot(document: Document, body: pc.Body, point: Vec) -> None:
    """Make the body turn about a world point, leaving its outline and picture where they are."""
    shift = minus((0.0, 0.0), body.to_local(point))
    picture = document.pictures.get(body.id)
    picture = picture and replace(picture, corner=plus(picture.corner, shift))
    reshape(document, body, picture.shape() if picture else body.shape.transformed(shift), picture)
    body.position = point


def picture_of(document: Document, body: pc.Body) -> Picture | None:
    """The body's picture. A bare mask counts as one with no image, so that it can be traced too."""
    shape = body.shape
    if body.id not in document.pictures and isinstance(shape, pc.Mask):
        (x, y), (across, skew, slant, down, left, top) = shape.origin, shape.transform
        if not (skew or slant):
            return Picture.of(
                Still("", pc.Mask(shape.pixels)), (left - x * across, top - y * down), (across, down)
            )
    return document.pictures.get(body.id)


def delete(document: Document) -> None:
    if joint := document.joint:
        document.world.remove(joint)
    document.world.remove(document.batch)
    for id in document.selection:
        document.pictures.pop(id, None)
        document.parts.pop(id, None)
    document.selection = []


def pass_on_ignoring(document: Document, heirs: dict[int, list[pc.Body]]) -> None:
    """Repeat each ignored pair, with the bodies made from a body standing in for its id."""
    for pair in document.world.ignored:
        for a, b in product(*(heirs.get(body.id, [body]) for body in pair)):
            if a.id != b.id:
                document.world.ignore(a, b)


def pass_on_joints(document: Document, heirs: dict[int, list[pc.Body]]) -> None:
    """Before bodies are removed, repeat their joints on those that replace them."""
    for entry in linkage.inherited(document.world, heirs):
        linkage.build(document.world, entry)


def duplicate(document: Document, offset: Vec) -> None:
    world, originals, copies = document.world, document.selected, []
    for body in originals:
        changes = {"position": plus(body.position, offset), "name": body.name and free_name(world, body.name)}
        copies.append(world.add(body.shape, **settings_of(body, **changes)))
        if body.id in document.pictures:
            document.pictures[copies[-1].id] = document.pictures[body.id]
        if body.id in document.parts:
            document.parts[copies[-1].id] = document.parts[body.id]
    pass_on_ignoring(document, {body.id: [copy] for body, copy in zip(originals, copies, strict=True)})
    for entry in linkage.copied(originals, copies, offset):
        linkage.build(world, entry)
    document.select(copies)
