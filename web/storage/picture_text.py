"""A scene file's "pictures": each sprite's frames and hitboxes.

A plain sprite has the one hitbox that it started with. Where that was drawn by hand, it is in the frame's
entry or, for a picture with no frames, is the body's shape. Any other sprite lists its "hitboxes".
"""

import re
from dataclasses import replace
from typing import Any

import pycollide as pc
from web.model.bodies import Vec, is_alike
from web.model.pictures import Hitbox, Picture
from web.model.reels import BODY, Reel, Still

# Only a picture held in the file itself is shown, so that no scene can make the page fetch anything.
EMBEDDED = re.compile(r"(data:image/png;base64,[A-Za-z0-9+/]+=*)?")


def write_pictures(pictures: dict[int, Picture]) -> dict[str, Any]:
    """Copies of a sprite share one image. What has its default is left out."""
    images: dict[tuple[str, pc.Mask], int] = {}

    def image_of(still: Still) -> int:
        return images.setdefault((still.url, still.mask), len(images))

    bodies = []
    for id, picture in pictures.items():
        reel, hitbox = picture.reel, picture.hitbox
        entry = {"id": id, "image": image_of(reel.still), "corner": picture.corner, "scale": picture.scale}
        entry["tolerance"] = hitbox.tolerance
        is_plain = picture.hitboxes == (Hitbox(BODY, 0, hitbox.tolerance),)
        is_plain = is_plain and all(BODY in still.shapes for still in reel.stills)
        if reel.is_animated or reel.still.name:
            entry["frames"] = [[image_of(still), *_written_still(still, is_plain)] for still in reel.stills]
            entry |= {"animations": reel.animations, "playing": [reel.playing, reel.seconds]}
            entry |= {"endings": reel.endings} if reel.endings else {}
        if not is_plain:
            entry["hitboxes"] = [_written(each, reel) for each in picture.hitboxes]
            entry["tested"] = hitbox.name
        bodies.append(entry)
    return {"images": [{"url": url, "mask": mask.to_dict()} for url, mask in images], "bodies": bodies}


def _written_still(still: Still, is_plain: bool) -> list[Any]:
    drawn = still.shapes[BODY] if is_plain else None
    return [still.seconds, drawn and drawn.to_dict(), *[still.name, still.offset] * bool(still.name)]


def _written(hitbox: Hitbox, reel: Reel) -> dict[str, Any]:
    """Its "shapes" are by the frame's index, and null where it is traced."""
    shapes = {
        index: (shape := still.shapes[hitbox.name]) and shape.to_dict()
        for index, still in enumerate(reel.stills)
        if hitbox.name in still.shapes
    }
    return {"name": hitbox.name, "colour": hitbox.colour, "tolerance": hitbox.tolerance, "shapes": shapes}


def read_pictures(saved: Any, shapes: dict[int, pc.Shape]) -> dict[int, Picture]:
    """The opposite of `write_pictures`, for bodies of these shapes. Raises ValueError for anything else."""
    try:
        images = [_read_image(image) for image in saved["images"]]
        return {
            entry["id"]: _read_picture(entry, images, shapes.get(entry["id"])) for entry in saved["bodies"]
        }
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"they are not in the playground's form ({error!r})") from None


def _read_image(saved: Any) -> Still:
    mask = pc.Shape.from_dict(saved["mask"])
    if not EMBEDDED.fullmatch(saved["url"]) or not isinstance(mask, pc.Mask):
        raise ValueError("a picture must be an embedded PNG with a mask")
    return Still(saved["url"], mask)


def _read_picture(entry: Any, images: list[Still], shape: pc.Shape | None) -> Picture:
    if not all(scale := _point(entry["scale"])):
        raise ValueError("a picture's scale is 0")
    reel = _read_reel(entry, images) if "frames" in entry else Reel.of([images[entry["image"]]])
    picture = Picture(reel, _point(entry["corner"]), scale, (_read_hitbox(BODY, 0, entry["tolerance"]),))
    if "hitboxes" in entry:
        return _with_hitboxes(picture, entry["hitboxes"], entry["tested"])
    if shape and "frames" not in entry and not is_alike(shape, picture.shape()):
        return picture.with_drawn(0, picture.in_pixels(shape))
    return picture


def _read_reel(entry: Any, images: list[Still]) -> Reel:
    stills = tuple(_read_still(images[image], *rest) for image, *rest in entry["frames"])
    indices = range(len(stills))
    animations = {
        name: tuple(indices[index] for index in order) for name, order in entry["animations"].items()
    }
    endings = {name: (str(way), int(repeat)) for name, (way, repeat) in entry.get("endings", {}).items()}
    playing, seconds = entry["playing"]
    if not (all(animations.values()) and all(1e-6 < s.seconds < 1e9 for s in stills) and 0 <= seconds < 1e9):
        raise ValueError("an animation is empty, or a time is out of range")
    if not animations.keys() >= {playing, *endings}:
        raise ValueError("an animation is named that is not there")
    return Reel(stills, animations, playing, seconds, endings)


def _read_still(image: Still, seconds: float, drawn: Any, name: Any = "", offset: Any = (0, 0)) -> Still:
    still = replace(image, seconds=seconds, name=str(name), offset=_point(offset))
    return still.having(BODY, pc.Shape.from_dict(drawn) if drawn else None)


def _read_hitbox(name: Any, colour: Any, tolerance: Any) -> Hitbox:
    if not (isinstance(name, str) and type(colour) is int and 0 <= tolerance < 1e6):
        raise ValueError("a hitbox's name, colour or tolerance is out of range")
    return Hitbox(name, colour, tolerance)


def _with_hitboxes(picture: Picture, saved: Any, tested: Any) -> Picture:
    hitboxes = tuple(_read_hitbox(each["name"], each["colour"], each["tolerance"]) for each in saved)
    names = {each.name for each in hitboxes}
    if len(names) < len(hitboxes) or tested not in names:
        raise ValueError("two hitboxes share a name, or the tested one is missing")
    shapes: list[dict[str, pc.Shape | None]] = [{} for _ in picture.reel.stills]
    for each in saved:
        for index, shape in each["shapes"].items():
            shapes[int(index)][each["name"]] = None if shape is None else pc.Shape.from_dict(shape)
    stills = tuple(replace(still, shapes=own) for still, own in zip(picture.reel.stills, shapes, strict=True))
    return replace(picture, reel=replace(picture.reel, stills=stills), hitboxes=hitboxes, tested=tested)


def _point(saved: Any) -> Vec:
    point = pc.Point(*saved)
    return point.x, point.y
