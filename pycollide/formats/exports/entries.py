"""Whatever is exported, as one list of named entries."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from pycollide.formats.reading import Reading
from pycollide.formats.sheets.frames import Animation, Sheet, SheetFrame
from pycollide.shapes import Shape
from pycollide.shapes.base import checked_shape, is_shape_like
from pycollide.world import Body, World


@dataclass(frozen=True)
class ExportEntry:
    """A frame, a body or a lone shape."""

    name: str
    shapes: Mapping[str, Shape]  # about a frame's pivot; a body's is where the body is
    frame: SheetFrame | None = None
    body: Body | None = None
    hitbox_names: int = 1  # how many there are in all the frames of its sheet

    @property
    def hitboxes(self) -> Mapping[str, Shape]:
        """Its shapes. In a sheet that has none at all, each frame's mask stands in."""
        return {self.name: self.frame.mask} if self.frame and not self.hitbox_names else self.shapes

    def path_of(self, hitbox: str) -> str:
        """What a hitbox is called where there is no level for the frame."""
        return f"{self.name}/{hitbox}" if self.hitbox_names > 1 else self.name


class Names:
    """Hands out each name once."""

    def __init__(self, *reserved: str) -> None:
        self._numbers = {name: count(2) for name in reserved}

    def __contains__(self, name: str) -> bool:
        return name in self._numbers

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._numbers:
            name = f"{wanted} {next(self._numbers[wanted])}"
        self._numbers[name] = count(2)
        return name

    def take_and_tell(self, wanted: str, notes: Reading) -> str:
        if (name := self.take(wanted)) != wanted:
            notes.warn(wanted, "the name is taken, so a number is added to it")
        return name


class Contents:
    def __init__(self, thing: Any, notes: Reading) -> None:
        self.entries: list[ExportEntry] = []
        self.animations: dict[str, tuple[int, Animation]] = {}  # each with the place of its sheet's frame 0
        self.files: list[Path] = []  # that its sheets and worlds were read from
        self._names, self._animation_names, self._notes = Names(), Names(), notes
        if not isinstance(thing, Sheet | World | Mapping):
            raise TypeError(f"export takes a Sheet, a World or {{name: Shape}} first, not {thing!r:.60}")
        named = thing if isinstance(thing, Mapping) else {"": thing}
        sheets = sum(isinstance(each, Sheet) for each in named.values())
        for name, each in named.items():
            if not (isinstance(name, str) and (is_shape_like(each) or isinstance(each, Sheet | World))):
                raise TypeError(f"each name must be text and have a shape, not {name!r:.60}: {each!r:.60}")
            if isinstance(each, Sheet):
                self._add_sheet(name, each, is_alone=sheets == 1)
            elif isinstance(each, World):
                self.files += each._files
                for body in each:
                    self._add_shape(body.name or f"body {body.id}", body.placed, body)
            else:
                self._add_shape(name, checked_shape(each, name))
        if not self.entries:
            raise ValueError("there is nothing to export")

    def _add_shape(self, name: str, shape: Shape, body: Body | None = None) -> None:
        name = self._names.take_and_tell(name, self._notes)
        self.entries.append(ExportEntry(name, {name: shape}, body=body))

    def _add_sheet(self, title: str, sheet: Sheet, is_alone: bool) -> None:
        start, hitboxes = len(self.entries), len({name for frame in sheet for name in frame.shapes})
        for frame in sheet:
            name = frame.name
            if title and name.isdecimal():  # a grid's frames have numbers alone
                name = f"{title} {name}" if len(sheet) > 1 else title
            elif title and name in self._names:
                name = f"{title}/{name}"
            name = self._names.take_and_tell(name, self._notes)
            self.entries.append(ExportEntry(name, frame.shapes, frame, hitbox_names=hitboxes))
        for name, animation in sheet.animations.items():
            label = self._animation_names.take(name if is_alone else f"{title}/{name}")
            self.animations[label] = start, animation
        self.files += sheet._files
