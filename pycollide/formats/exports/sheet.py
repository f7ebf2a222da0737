"""The atlas JSON that Phaser and PixiJS read, with each frame's hitboxes, and its picture."""

import json
import math
from typing import Any

from pycollide.formats.exports.entries import Contents, ExportEntry
from pycollide.formats.exports.output import Output
from pycollide.formats.exports.pictures import Rgba, drawings, encoded, laid_out, picture_file
from pycollide.formats.sheets.atlas import EXPORTER
from pycollide.formats.sheets.frames import Cut
from pycollide.shapes.image import PNG_SIGNATURE

_GAP = 2  # pixels between packed frames, so that none bleeds into its neighbour when it is scaled


def write(output: Output) -> str:
    contents = output.contents
    picture, (width, height), cuts = _own_picture(contents.entries) or _packed(output)
    meta = {"app": EXPORTER, "image": output.add_picture(picture), "format": "RGBA8888"}
    more = {"size": {"w": width, "h": height}, "scale": "1", "frameTags": _tags(contents)}
    frames = ",\n".join(
        f"  {json.dumps(entry.name)}: {json.dumps(_frame(entry, cut))}"
        for entry, cut in zip(contents.entries, cuts, strict=True)
    )
    animations = {
        name: [contents.entries[start + frame.index].name for frame in animation.frames]
        for name, (start, animation) in contents.animations.items()
    }
    head = json.dumps({**meta, **more, "slices": _slices(contents.entries)})
    return (
        f'{{\n "meta": {head},\n "animations": {json.dumps(animations)},\n "frames": {{\n{frames}\n }}\n}}\n'
    )


def _own_picture(entries: list[ExportEntry]) -> tuple[bytes, tuple[int, int], list[Cut]] | None:
    """Frames that all lie in one PNG stay where they are in it."""
    frames = [entry.frame for entry in entries if entry.frame]
    files = {picture_file(frame) for frame in frames}
    if len(frames) < len(entries) or len(files) > 1 or not (data := files.pop()).startswith(PNG_SIGNATURE):
        return None
    height, width = frames[0]._picture.solid.shape
    return data, (width, height), [frame._cut for frame in frames]


def _packed(output: Output) -> tuple[bytes, tuple[int, int], list[Cut]]:
    drawn = drawings(output.contents.entries, output.notes)
    pictures = [drawing.rgba for drawing in drawn]
    corners, size = _shelves(pictures)
    cuts = []
    for entry, (rgba, origin), corner in zip(output.contents.entries, drawn, corners, strict=True):
        sides, seconds = (rgba.shape[1], rgba.shape[0]), entry.frame.duration if entry.frame else 0.1
        cuts.append(Cut(entry.name, "", 0, corner, sides, False, (0, 0), sides, seconds, origin))
    return encoded(laid_out(pictures, corners, size)), size, cuts


def _shelves(pictures: list[Rgba]) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    """Rows, the tallest pictures first, in about a square. Returns each one's corner, and the size."""
    area = sum((rgba.shape[0] + _GAP) * (rgba.shape[1] + _GAP) for rgba in pictures)
    corners, x, y, right, bottom = [(0, 0)] * len(pictures), 0, 0, 0, 0
    for index in sorted(range(len(pictures)), key=lambda index: -len(pictures[index])):
        height, width, _ = pictures[index].shape
        if x and x + width > math.sqrt(area) * 1.1:
            x, y = 0, bottom + _GAP
        corners[index], right, bottom = (x, y), max(right, x + width), max(bottom, y + height)
        x += width + _GAP
    return corners, (right, bottom)


def _box(corner: tuple[float, float], size: tuple[float, float]) -> dict[str, float]:
    return {"x": corner[0], "y": corner[1], "w": size[0], "h": size[1]}


def _frame(entry: ExportEntry, cut: Cut) -> dict[str, Any]:
    fields = {
        "frame": _box(cut.corner, cut.kept),
        "rotated": cut.is_turned,
        "trimmed": cut.kept != cut.size or any(cut.offset),
        "spriteSourceSize": _box(cut.offset, cut.kept),
        "sourceSize": {"w": cut.size[0], "h": cut.size[1]},
        "duration": int(ms) if (ms := round(cut.duration * 1000, 6)) == int(ms) else ms,
    }
    if any(cut.pivot):  # with none, each engine keeps its own default
        share = {"x": cut.pivot[0] / cut.size[0], "y": cut.pivot[1] / cut.size[1]}
        fields |= {"pivot": share, "anchor": share}  # PixiJS reads only the second
    return fields | {"shapes": {name: shape.to_dict() for name, shape in entry.shapes.items()}}


def _tags(contents: Contents) -> list[dict[str, Any]]:
    tags = []
    for name, (start, animation) in contents.animations.items():
        if direction := animation.direction:
            indices = [start + frame.index for frame in animation.frames]
            tags.append({"name": name, "from": min(indices), "to": max(indices), "direction": direction})
            tags[-1] |= {} if animation.loops else {"repeat": str(animation.repeat)}
    return tags


def _slices(entries: list[ExportEntry]) -> list[dict[str, Any]]:
    """A key wherever a slice changes. An empty one hides it."""
    listed = []
    for name in dict.fromkeys(name for entry in entries if entry.frame for name in entry.frame.slices):
        keys, hidden = [], (before := _box((0, 0), (0, 0)))
        for index, entry in enumerate(entries):
            bounds = hidden
            if entry.frame and (box := entry.frame.slices.get(name)):
                corner = round(box.x + entry.frame.origin[0]), round(box.y + entry.frame.origin[1])
                bounds = _box(corner, (round(box.width), round(box.height)))
            if bounds != before:
                keys.append({"frame": index, "bounds": (before := bounds)})
        listed.append({"name": name, "keys": keys})
    return listed
