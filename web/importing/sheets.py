"""A loaded sheet as a sprite."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import pycollide as pc
from web.model.bodies import is_alike, minus
from web.model.hitboxes import MOST_HITBOXES
from web.model.pictures import TOLERANCES, Hitbox, Picture
from web.model.reels import ALL_FRAMES, BODY, Reel, Still

SHORTEST_FRAME = 0.001  # seconds
FRAMES_COMPARED = 4  # to find the tolerance that a hitbox was traced with


def sprite_of(sheet: pc.Sheet, images: Sequence[Still]) -> Picture:
    """`images` has each frame's pixels. A sheet that has no hitboxes but its slices gets a traced one."""
    origin = sheet[0].origin
    names = list(dict.fromkeys(name for frame in sheet for name in frame.shapes))
    hitboxes = [Hitbox(name, tolerance=_tolerance_of(sheet, name)) for name in names]
    is_plain = BODY not in names and all(frame.shapes.keys() <= frame.slices.keys() for frame in sheet)
    if len(hitboxes) + is_plain > MOST_HITBOXES:
        raise ValueError(f"it names {len(names):,} hitboxes, and the limit here is {MOST_HITBOXES}")
    stills = []
    for frame, image in zip(sheet, images, strict=True):
        shapes: dict[str, pc.Shape | None] = {BODY: None} if is_plain else {}
        for hitbox in hitboxes:
            if (shape := frame.shapes.get(hitbox.name)) is not None:
                is_traced = _is_traced(frame, shape, hitbox.tolerance)
                shapes[hitbox.name] = None if is_traced else shape.transformed(origin)
        seconds, offset = max(frame.duration, SHORTEST_FRAME), minus(origin, frame.origin)
        stills.append(
            replace(image, seconds=seconds, name=frame.name or str(frame.index), offset=offset, shapes=shapes)
        )
    hitboxes = [replace(each, colour=at) for at, each in enumerate([Hitbox(BODY)] * is_plain + hitboxes)]
    return Picture(
        _reel(sheet, stills), minus((0.0, 0.0), origin), (1.0, 1.0), tuple(hitboxes), hitboxes[0].name
    )


def _reel(sheet: pc.Sheet, stills: list[Still]) -> Reel:
    animations = {
        name: tuple(frame.index for frame in each.frames) for name, each in sheet.animations.items()
    }
    animations.setdefault(ALL_FRAMES, tuple(range(len(sheet))))
    endings = {
        name: (each.direction, each.repeat)
        for name, each in sheet.animations.items()
        if each.direction and each.repeat
    }
    return Reel(tuple(stills), animations, next(iter(animations)), endings=endings)


def _tolerance_of(sheet: pc.Sheet, name: str) -> float:
    """The slider's value that gives this hitbox in the most frames, so that a traced one stays traced."""
    frames = [
        frame for frame in sheet if isinstance(frame.shapes.get(name), pc.Polygon | pc.Compound | pc.Mask)
    ]
    frames = frames[:: len(frames) // FRAMES_COMPARED + 1]
    low, high, step = TOLERANCES
    choices: list[float] = sorted(
        np.arange(low, high + step, step).tolist(), key=lambda value: abs(value - 1)
    )
    return max(
        choices, key=lambda value: sum(_is_traced(frame, frame.shapes[name], value) for frame in frames)
    )


def _is_traced(frame: pc.SheetFrame, shape: pc.Shape, tolerance: float) -> bool:
    if isinstance(shape, pc.Mask):
        return shape == frame.mask and not (tolerance and shape.area)
    is_outline = tolerance and isinstance(shape, pc.Polygon | pc.Compound)
    return bool(is_outline and is_alike(shape, frame.mask.outline(tolerance=tolerance)))
