"""Changes to the selected bodies. The caller makes each one an undo step."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.model.bodies import Vec, around, middle, minus, plus, settings_of, to_local, turned
from web.model.document import Document
from web.model.outlines import rings_of
from web.model.palette import SHAPES
from web.model.pictures import Picture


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
    for body, target in zip(bodies, targets.tolist(), strict=True):
        if body.alive:
            world.move_and_slide(body, minus(target, body.position), up=None, exclude=bodies)


def nudge(document: Document, offset: Vec, *, solid: bool) -> None:
    bodies = document.batch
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
    return bodies[0].position if len(bodies) == 1 else middle(around(body.bounds for body in bodies))


def scaled(shape: pc.Shape, picture: Picture | None, scale: Vec) -> tuple[pc.Shape, Picture | None]:
    """A shape and its picture, scaled about the pivot."""
    x, y = scale
    if picture:
        corner, before = picture.corner, picture.scale
        picture = replace(
            picture, corner=(corner[0] * x, corner[1] * y), scale=(before[0] * x, before[1] * y)
        )
    if x != y and isinstance(shape, pc.Capsule | pc.Polygon) and shape.radius:
        return _stretched(shape, scale), picture
    return shape.transformed(scale=scale), picture


def _stretched(shape: pc.Capsule | pc.Polygon, scale: Vec) -> pc.Shape:
    """The shape that fills the scaled bounds with corners still round, which plain scaling would squash."""
    rings = [np.array(ring) for ring in rings_of(shape)]
    low, high = np.reshape(shape.bounds, (2, 2))
    core, size = np.ptp(rings[0], axis=0), (high - low) * scale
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
    """What gives a body a shape that was made by hand. An animated one gets it for the frame on show."""
    reel = picture.reel if (picture := document.pictures.get(id)) else None
    if reel is None:
        return lambda shape: setattr(document.world[id], "shape", shape)
    index = reel.order[reel.place]

    def set_outline(shape: pc.Shape) -> None:
        own = document.pictures[id]
        assert own.reel is not None
        outline = shape.transformed(own.origin, scale=(1 / own.scale[0], 1 / own.scale[1]))
        own = own.showing(own.reel.with_outline(index, outline))
        reshape(document, document.world[id], own.hitbox(), own)

    return set_outline


def move_pivot(document: Document, body: pc.Body, point: Vec) -> None:
    """Make the body turn about a world point, leaving its outline and picture where they are."""
    shift = minus((0.0, 0.0), to_local(body, point))
    picture = document.pictures.get(body.id)
    picture = picture and replace(picture, corner=plus(picture.corner, shift))
    keeps_mask = picture and isinstance(body.shape, pc.Mask)
    shape = picture.hitbox() if picture and keeps_mask else body.shape.transformed(shift)
    reshape(document, body, shape, picture)
    body.position = point


def picture_of(document: Document, body: pc.Body) -> Picture | None:
    """The body's picture. A bare mask counts as one with no image, so that it can be traced too."""
    shape = body.shape
    if body.id not in document.pictures and isinstance(shape, pc.Mask):
        (x, y), (across, skew, slant, down, left, top) = shape.origin, shape.transform
        if not (skew or slant):
            return Picture("", pc.Mask(shape.pixels), (left - x * across, top - y * down), (across, down))
    return document.pictures.get(body.id)


def fit_hitbox(document: Document, body: pc.Body, tolerance: float) -> None:
    if picture := picture_of(document, body):
        reel = picture.reel and replace(
            picture.reel, stills=tuple(replace(s, outline=None) for s in picture.reel.stills)
        )
        picture = replace(picture, tolerance=tolerance, reel=reel)
        reshape(document, body, picture.hitbox(), picture)


def delete(document: Document) -> None:
    document.world.remove(document.batch)
    for id in document.selection:
        document.pictures.pop(id, None)
        document.parts.pop(id, None)
    document.selection = []


def pass_on_ignoring(document: Document, heirs: dict[int, list[pc.Body]]) -> None:
    """Repeat each ignored pair, with the bodies made from a body standing in for its id."""
    for pair in sorted(document.ignored):
        for a, b in product(*(heirs.get(id, document.bodies([id])) for id in pair)):
            if a.id != b.id:
                document.ignore(a, b)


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
    document.select(copies)
