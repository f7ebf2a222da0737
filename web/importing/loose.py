"""Sprites, sheets, drawings and PhysicsEditor bodies, laid out where they are dropped."""

import math
from typing import Any, NamedTuple

import pycollide as pc
from web.model.bodies import Box, Vec, around, middle, minus, plus, settings_of
from web.model.document import Document
from web.model.pictures import Picture

GAP = 8


class Newcomer(NamedTuple):
    shape: pc.Shape
    settings: dict[str, Any]
    bounds: Box
    picture: Picture | None = None


def clusters_of(world: pc.World, kind: str) -> list[list[Newcomer]]:
    """What is laid out as one. A drawing's shapes keep their places; PhysicsEditor's have none."""
    bodies = [Newcomer(body.shape, settings_of(body), body.bounds) for body in world]
    return [bodies] if kind == "svg" and bodies else [[body] for body in bodies]


def pictured(picture: Picture, name: str) -> list[Newcomer]:
    shape = picture.shape()
    bounds = picture.box if picture.reel.is_animated else shape.bounds
    return [Newcomer(shape, {"position": (0, 0), "kind": "static", "name": name}, bounds, picture)]


def add_laid_out(document: Document, clusters: list[list[Newcomer]], centre: Vec | None) -> None:
    """In rows around `centre`, moved by whole pixels. Without it, the first stays where its file has it."""
    boxes = [around(body.bounds for body in cluster) for cluster in clusters]
    columns, placed = max(math.ceil(math.sqrt(len(boxes))), 4), list[Box]()
    for index, (xmin, ymin, xmax, ymax) in enumerate(boxes):
        if index % columns:
            left, top = placed[-1][2] + GAP, placed[-1][1]
        else:
            left, top = (placed[0][0], around(placed)[3] + GAP) if placed else (xmin, ymin)
        placed.append((left, top, left + xmax - xmin, top + ymax - ymin))
    shift, added = minus(centre, middle(around(placed))) if centre and placed else (0, 0), []
    for cluster, box, place in zip(clusters, boxes, placed, strict=True):
        x, y = plus(minus(place[:2], box[:2]), shift)
        for shape, settings, _, picture in cluster:
            settings = settings | {"position": plus(settings["position"], (round(x), round(y)))}
            added.append(document.world.add(shape, **settings))
            if picture:
                document.pictures[added[-1].id] = picture
    document.select(added if len(added) == 1 else [])
