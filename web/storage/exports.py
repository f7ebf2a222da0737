"""The selection or the scene as files for another engine, through `pc.export`."""

import io
import json
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pycollide as pc
from web.importing.bundle import format_warnings
from web.model.bodies import label_of, minus
from web.model.document import Document
from web.model.pictures import Picture, file_of
from web.model.reels import ALL_FRAMES


class Format(NamedTuple):
    label: str
    ending: str
    summary: str
    has_pictures: bool = False


FORMATS = {
    "sheet": Format(
        "Sprite sheet (Phaser, PixiJS, pycollide)",
        ".json",
        "An atlas and its picture, with each frame's hitboxes. Drop both here again to go on with them.",
        has_pictures=True,
    ),
    "phaser": Format(
        "Phaser Matter bodies", ".json", "PhysicsEditor's JSON: a body for each frame or shape."
    ),
    "tiled": Format(
        "Tiled tileset",
        ".tsx",
        "A tile for each frame or shape, with its collision shapes.",
        has_pictures=True,
    ),
    "godot": Format("Godot scene", ".tscn", "A collision node for each shape."),
    "convex": Format(
        "Convex parts (Box2D, pymunk, Rapier)", ".json", "Points and a radius, with at most 8 corners a part."
    ),
}


class Export:
    """Go through `prepare`, then call `write`."""

    def __init__(self, document: Document, format: str, *, whole_scene: bool) -> None:
        self._document, self._format = document, format
        self._bodies = list(document.world) if whole_scene else document.selected
        if not self._bodies:
            raise ValueError("There is nothing to export.")
        # A sheet or a tileset has no places, so a scene goes into those as a selection of everything does.
        self._in_place = whole_scene and not FORMATS[format].has_pictures
        title = label_of(self._bodies[0]) if len(self._bodies) == 1 and not whole_scene else document.title
        self._stem = re.sub(r"[^\w -]+", "_", title)[:60] + f"-{format}"
        self._things: dict[str, pc.Shape | pc.Sheet | pc.World] = (
            {"": document.world} if self._in_place else {}
        )

    def prepare(self) -> Iterator[str]:
        """Yields the name of each sprite before the work on it."""
        pictures = self._document.pictures
        for body in () if self._in_place else self._bodies:
            name = label_of(body)
            while name in self._things:
                name = f"{name} {body.id}"
            if (picture := pictures.get(body.id)) and picture.url:
                yield name
                self._things[name] = _sheet_of(picture.unscaled())
            else:
                self._things[name] = body.shape

    def write(self) -> tuple[dict[str, bytes], list[str]]:
        """The files by name, and the warnings. More than two files come as one zip."""
        with tempfile.TemporaryDirectory() as folder:
            with format_warnings() as notes:
                paths = pc.export(
                    self._things, Path(folder, self._stem + FORMATS[self._format].ending), self._format
                )
            files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        if any("/" in name for name in files):
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                for name, data in files.items():
                    archive.writestr(name, data)
            files = {f"{self._stem}.zip": packed.getvalue()}
        return files, self._left_out() + notes

    def _left_out(self) -> list[str]:
        pictures = self._document.pictures
        return [
            f"{label_of(body)}: only the hitbox on show is in the scene. Select it to export them all."
            for body in self._bodies
            if self._in_place and (picture := pictures.get(body.id))
            if picture.reel.is_animated or len(picture.hitboxes) > 1
        ]


def _sheet_of(picture: Picture) -> pc.Sheet:
    """By way of Phaser's atlas of several pictures, as a sprite keeps each frame in a picture of its own."""
    reel = picture.reel
    names = [still.name or str(index) for index, still in enumerate(reel.stills)]
    names = [name if names.index(name) == index else f"{name} {index}" for index, name in enumerate(names)]
    textures, animations = [], {name: order for name, order in reel.animations.items() if name != ALL_FRAMES}
    tags = [
        {
            "name": name,
            "from": min(animations[name]),
            "to": max(animations[name]),
            "direction": way,
            "repeat": repeat,
        }
        for name, (way, repeat) in reel.endings.items()
    ]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # what is doubtful about a picture was said when it came
        for index, still in enumerate(reel.stills):
            (height, width), (x, y) = still.mask.pixels.shape, minus(picture.origin, still.offset)
            frame: dict[str, Any] = {
                "filename": names[index],
                "frame": {"x": 0, "y": 0, "w": width, "h": height},
            }
            frame |= {"duration": still.seconds * 1000, "pivot": {"x": x / width, "y": y / height}}
            textures.append({"image": f"{index}.png", "frames": [frame]})
            Path(folder, f"{index}.png").write_bytes(file_of(still.url))
        lists = {name: [names[index] for index in order] for name, order in animations.items()}
        atlas = {
            "textures": textures,
            "animations": lists,
            "meta": {"app": "pycollide export", "frameTags": tags},
        }
        (path := Path(folder, "sheet.json")).write_text(json.dumps(atlas))
        sheet = pc.load_sheet(path)
    return sheet.with_shapes(picture.shapes(index) for index in range(len(sheet)))
