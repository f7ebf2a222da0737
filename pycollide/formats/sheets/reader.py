"""A sheet's files in, a `Sheet` out. A page supplies the pictures itself, as the browser decodes them."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pycollide._errors import broken
from pycollide._numbers import XY, PointLike, point
from pycollide.formats import limits
from pycollide.formats.documents import Document, open_document
from pycollide.formats.levels.folder import Folder, stated_path
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record
from pycollide.formats.sheets.atlas import Atlas, grid_atlas, json_atlas
from pycollide.formats.sheets.frames import Animation, Cut, Sheet, SheetFrame, SheetPicture
from pycollide.formats.source import read_bytes
from pycollide.shapes.image import checked_threshold, decode_alpha

_GAP = 2  # pixels between the frames that `load` lays out


class SheetOptions(NamedTuple):
    frame: tuple[int, int] | None = None
    origin: XY | None = None
    margin: int = 0
    spacing: int = 0
    threshold: float = 128
    is_whole: bool = False  # whether a picture with no `frame` is one frame


def checked_options(
    frame: PointLike | None, origin: PointLike | None, margin: int, spacing: int, threshold: float
) -> SheetOptions:
    if frame is not None:
        width, height = point(frame, "frame")
        frame = _pixels(width, "a frame's width", 1), _pixels(height, "a frame's height", 1)
    origin = None if origin is None else point(origin, "origin")
    gaps = _pixels(margin, "margin", 0), _pixels(spacing, "spacing", 0)
    return SheetOptions(frame, origin, *gaps, checked_threshold(threshold))


def _pixels(value: Any, name: str, least: int) -> int:
    if not isinstance(value, int | float | np.number):
        raise TypeError(f"{name} must be a whole number of pixels, not {value!r:.60}")
    if not least <= value < 2**31 or value != int(value):
        raise ValueError(f"{name} must be a whole number of pixels from {least}, not {value:g}")
    return int(value)


class SheetFile:
    """An opened sheet: a picture to cut as a grid, or JSON that names its pictures."""

    def __init__(self, document: Document, file: Path, reading: Reading, options: SheetOptions) -> None:
        self._document, self._file, self._reading, self.options = document, file, reading, options
        self._atlas = Atlas()
        if document.kind == "sprite":
            if options.frame is None and not options.is_whole:
                raise ValueError(f"{file.name} is a picture: give its frames' size as frame=(width, height)")
        elif document.kind != "sheet":
            raise broken(file.name, "this is neither a picture nor the JSON of Aseprite or TexturePacker")
        elif options.frame or options.margin or options.spacing:
            raise ValueError(f"frame=, margin= and spacing= are for a picture; {file.name} lists its frames")
        else:
            self._atlas = json_atlas(document.content, file.name, reading)
        self.data: dict[str, bytes] = {}  # each picture's file by its name, which is kept for `export`
        self.folder = Folder(file, reading)
        self.linked = [
            stated_path(picture.text("image") or f"{file.stem}.png", file.name, picture.place)
            for picture in self._atlas.pictures
        ]
        """The pictures that the JSON names, from its folder."""

    @classmethod
    def opened(cls, file: Path, options: SheetOptions) -> "SheetFile":
        reading = Reading()
        return cls(open_document(file, file.name, reading), file, reading, options)

    def places_of(self, stated: str) -> list[str]:
        """Where to look for a linked picture. A sheet that was renamed still states the old name."""
        return [stated, f"{self._file.stem}.png"] if len(self.linked) == 1 else [stated]

    def found_pictures(self) -> dict[str, str | None]:
        """For each linked picture, the path that it has on disk."""
        paths = self.folder.find_all(self.linked)
        for stated in [stated for stated, path in paths.items() if not path]:
            paths[stated] = next(filter(None, map(self.folder.find, self.places_of(stated)[1:])), None)
            if paths[stated]:
                self._reading.warn(self._file.name, f"{stated} is not there, so {paths[stated]} was used")
        return paths

    def picture_data(self) -> list[tuple[str, bytes]]:
        """The name and the bytes of each picture."""
        is_picture = self._document.kind == "sprite"
        named = [(self._file.name, self._document.content)] if is_picture else self._linked_data()
        self.data.update(named)
        return named

    def _linked_data(self) -> list[tuple[str, bytes]]:
        data, paths = [], self.found_pictures()
        for stated, picture in zip(self.linked, self._atlas.pictures, strict=True):
            if (path := paths[stated]) is None:
                raise broken(picture.place, f"the picture {stated} is missing; put it beside the JSON")
            try:
                data.append((path, read_bytes(self.folder.full(path), path, self._reading)))
            except OSError as error:
                raise broken(picture.place, f"{path} cannot be read: {error.strerror}") from None
        return data

    def picture_of(self, name: str, alpha: Any) -> SheetPicture:
        self._reading.spend(limits.PICTURE_PIXELS, alpha.size, name)
        solid = alpha >= self.options.threshold
        if solid.all():
            self._reading.warn(name, "the image has no transparency, so each mask is a whole rectangle")
        return SheetPicture(solid, self.data.get(name, b""))

    def decoded(self) -> Sheet:
        return self.cut(
            [self.picture_of(name, decode_alpha(data, name)) for name, data in self.picture_data()]
        )

    def cut(self, pictures: Sequence[SheetPicture]) -> Sheet:
        atlas, (frame, origin, margin, spacing, *_) = self._atlas, self.options
        sizes = [(picture.solid.shape[1], picture.solid.shape[0]) for picture in pictures]
        if self._document.kind == "sprite":
            atlas = grid_atlas(self._file.name, sizes[0], frame or sizes[0], margin, spacing, self._reading)
        for record, size in zip(atlas.pictures, sizes, strict=True):
            self._compare_size(record.record("size"), size)
        frames = []
        for index, cut in enumerate(atlas.cuts):
            _require_inside(cut, sizes[cut.picture])
            placed = cut if origin is None else _about(cut, origin)
            frames.append(SheetFrame(index, placed, pictures[cut.picture], atlas.slices))
        animations = {
            name: Animation([frames[index] for index in tag.order], tag.steps)
            for name, tag in atlas.tags.items()
        }
        return Sheet(frames, animations, self._reading.files)

    def _compare_size(self, record: Record, size: tuple[int, int]) -> None:
        stated = record.whole("w", size[0]), record.whole("h", size[1])
        if stated != size:
            sizes = f"the picture is {size[0]} x {size[1]}, not {stated[0]} x {stated[1]}"
            self._reading.warn(record.place, f"{sizes}; export it and the JSON together")

    def report_warnings(self) -> None:
        """On behalf of the caller's caller."""
        for warning in self._reading.warnings():
            warnings.warn(warning, stacklevel=3)


def _about(cut: Cut, origin: XY) -> Cut:
    shift = cut.pivot[0] - origin[0], cut.pivot[1] - origin[1]
    shapes = {name: shape.transformed(shift) for name, shape in cut.shapes.items()}
    return cut._replace(pivot=origin, shapes=shapes)


def _require_inside(cut: Cut, size: tuple[int, int]) -> None:
    right, bottom = cut.corner[0] + cut.stored[0], cut.corner[1] + cut.stored[1]
    if right > size[0] or bottom > size[1]:
        raise broken(
            cut.place,
            f"the frame reaches to ({right}, {bottom}), outside the picture of {size[0]} x {size[1]}; "
            "export the picture and the JSON together",
        )


def picture_files(
    document: Document, file: Path, reading: Reading
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The pictures of a sheet's JSON that are there, and those that are missing."""
    places = SheetFile(document, file, reading, SheetOptions()).found_pictures()
    return tuple(filter(None, places.values())), tuple(stated for stated in places if not places[stated])


def read_sheet_bodies(document: Document, file: Path, reading: Reading) -> None:
    """A body for each frame, in rows."""
    sheet = SheetFile(document, file, reading, SheetOptions()).decoded()
    columns = math.isqrt(len(sheet) - 1) + 1
    across, down = (max(frame.size[axis] for frame in sheet) + _GAP for axis in (0, 1))
    for frame in sheet:
        row, column = divmod(frame.index, columns)
        position = column * across + frame.origin[0], row * down + frame.origin[1]
        reading.add(frame._cut.place, frame.mask, {"name": frame.name, "position": position})
