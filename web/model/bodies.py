"""Small facts about bodies and points that the rest of the playground shares."""

import inspect
import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

import pycollide as pc

Vec: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[float, float, float, float]

# Every option of World.add, with its default.
DEFAULTS: dict[str, Any] = {
    name: option.default
    for name, option in inspect.signature(pc.World.add).parameters.items()
    if option.default is not option.empty
} | {"mass": 1.0}
WORLD_DEFAULTS: dict[str, Any] = {
    name: option.default for name, option in inspect.signature(pc.World).parameters.items()
}


def settings_of(body: pc.Body, **changes: object) -> dict[str, Any]:
    """The options that make `World.add` build this body again."""
    settings = {name: getattr(body, name) for name in DEFAULTS} | changes
    if settings["density"] is not None:
        del settings["mass"]
    return settings


def changed_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value != DEFAULTS[name]}


def world_settings(world: pc.World) -> dict[str, Any]:
    """The arguments of `World` that differ from their defaults."""
    return {
        name: getattr(world, name)
        for name, default in WORLD_DEFAULTS.items()
        if getattr(world, name) != default
    }


def kind_of(shape: pc.Shape) -> str:
    return type(shape).__name__


def label_of(body: pc.Body) -> str:
    kind = kind_of(body.shape).lower() if body.group == DEFAULTS["group"] else body.group
    return body.name or f"{kind} {body.id}"


def is_alike(a: pc.Shape, b: pc.Shape) -> bool:
    """Equal but for rounding, as far as resizing or moving a point would show."""
    first, second = ([*shape.bounds, *shape.centroid, math.sqrt(shape.area)] for shape in (a, b))
    return bool(np.allclose(first, second, rtol=0, atol=1e-9 * max(map(abs, first))))


def plus(a: Vec, b: Vec, times: float = 1.0) -> Vec:
    return a[0] + b[0] * times, a[1] + b[1] * times


def minus(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1]


def turned(point: Vec, angle: float) -> Vec:
    return pc.Vec(*point).rotated(angle)


def middle(box: Box) -> Vec:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def around(boxes: Iterable[Box]) -> Box:
    xmin, ymin, xmax, ymax = zip(*boxes, strict=True)
    return min(xmin), min(ymin), max(xmax), max(ymax)


def rect_of(box: Box) -> pc.Rect:
    return pc.Rect(box[0], box[1], box[2] - box[0], box[3] - box[1])


def brief(value: float) -> str:
    """A number for reading: two decimals at most, and never a misleading 0."""
    if 1e-9 < abs(value) < 0.01:
        return f"{value:.2g}"
    return f"{round(value, 2) + 0.0:,.2f}".rstrip("0").rstrip(".")


def brief_point(point: Vec) -> str:
    return f"({brief(point[0])}, {brief(point[1])})"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
