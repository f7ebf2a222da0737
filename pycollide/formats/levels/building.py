"""What an editor's reader is, and how its layers and objects become bodies."""

import base64
import binascii
import json
import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycollide.formats import limits
from pycollide.formats.levels.art import LevelArt
from pycollide.formats.levels.choices import Choices, Options, TileKey
from pycollide.formats.levels.folder import Folder, is_inline
from pycollide.formats.reading import Reading, blame, check_limit
from pycollide.formats.source import read_bytes
from pycollide.shapes import Point, Shape, TileMap
from pycollide.world.sources import ReadOnlyDict, checked_source


def values_in(grid: NDArray[Any]) -> list[int]:
    """Those other than 0, in order."""
    values, _ = np.unique(grid[grid != 0], return_counts=True)  # without counts it would import numpy.ma
    return list(map(int, values))


def _holds(grid: NDArray[Any], values: list[int]) -> NDArray[np.bool_]:
    known = np.array([-1, *sorted(values)], np.int64)
    held: NDArray[np.bool_] = known[known.searchsorted(grid, "right") - 1] == grid
    return held


class LevelFile(ABC):
    """A level editor's file, opened along with the files that it links to."""

    folder: Folder
    layers: dict[str, str]
    levels: tuple[str, ...] = ()
    advice_if_empty = ""

    def pictures(self) -> dict[str, str | None]:
        """Where each picture that is a file is on disk, by its stated path."""
        return self.folder.find_all(stated for stated in self._stated_pictures if not is_inline(stated))

    def shown_pictures(self) -> dict[str, str | None]:
        """The same for those that it shows as it is loaded. Its tilesets may have many more."""
        return {stated: path for stated, path in self.pictures().items() if stated in self._shown_pictures}

    def picture_data(self, reading: Reading) -> Iterator[tuple[str, str, bytes]]:
        """The stated path, the name and the bytes of each picture that is there."""
        name, paths = self.folder.name, self.pictures()
        missing = [stated for stated, path in self.shown_pictures().items() if not path]
        for stated in [stated for stated in missing if os.path.isfile(self.folder.full(stated))]:
            missing.remove(stated)
            reading.warn(stated, "this is no picture, so it is not drawn")
        if missing:
            more = f" and {len(missing) - 8:,} more" if len(missing) > 8 else ""
            reading.warn(name, f"cannot find {', '.join(missing[:8])}{more}, so that art is not drawn")
        for stated in self._stated_pictures:
            try:
                if is_inline(stated):
                    yield stated, name, base64.b64decode(stated.partition(",")[2].encode())
                elif path := paths[stated]:
                    yield stated, path, read_bytes(self.folder.full(path), path, reading)
            except (OSError, UnicodeError, binascii.Error):
                reading.warn(paths.get(stated) or name, "a picture cannot be read, so it is not drawn")

    @cached_property
    def _stated_pictures(self) -> list[str]:
        stated = list(dict.fromkeys(filter(None, self._picture_paths())))
        check_limit(limits.PICTURES, len(stated), self.folder.name)
        return stated

    @cached_property
    def _shown_pictures(self) -> set[str]:
        return set(self._shown_picture_paths())

    @abstractmethod
    def _picture_paths(self) -> Iterable[str]: ...

    @abstractmethod
    def _shown_picture_paths(self) -> Iterable[str]: ...

    @abstractmethod
    def read(self, builder: "LevelBuilder") -> None: ...


class LevelBuilder:
    """Takes a level's bodies. One that the caller left out becomes scenery, if art is wanted."""

    def __init__(self, reading: Reading, choices: Choices, art: LevelArt | None) -> None:
        self.reading, self.choices, self.art = reading, choices, art
        self._seen: Counter[str] = Counter()

    def frozen(self, facts: dict[str, Any], place: str) -> ReadOnlyDict:
        with blame(place):
            return checked_source(self.reading.own_copy(facts, place), "a property")

    def sources(self, shared: dict[str, Any], place: str) -> Callable[[Any], ReadOnlyDict]:
        """Makes the source of each of a layer's bodies, from its id."""
        layer = self.frozen(shared, place)
        size = len(json.dumps(layer))

        def source(own_id: Any) -> ReadOnlyDict:
            self.reading.spend(limits.EXPANDED_BYTES, size, place)
            made = ReadOnlyDict({"id": own_id, **layer})
            earlier = self._seen[made.key]
            self._seen[made.key] += 1
            return ReadOnlyDict({**made, "repeat": earlier}) if earlier else made

        return source

    def add_object(self, place: str, shape: Shape | None, found: Options, options: Options | None) -> None:
        if shape is not None and options is not None:
            self.reading.add(place, shape, {**found, **options})
        elif self.art:
            self._add_scenery(place, Point(0, 0), found)

    def add_cells(
        self,
        place: str,
        grid: NDArray[Any],
        tile_map: Callable[[NDArray[Any]], TileMap],
        keys: Mapping[int, TileKey | None],
        found: Options,
        options: Options | None,
    ) -> None:
        """`keys` has, for each value in the grid, the key of `tiles=` that moves it to a body of its own."""
        with blame(place):
            if options is None:
                self._add_scenery(place, tile_map(grid), found)
                return
            wanted = [key for key in self.choices.tile_keys if key in keys.values()]
            self.reading.spend(limits.CELLS, grid.size * len(wanted), place)
            moved = {key: _holds(grid, [value for value in keys if keys[value] == key]) for key in wanted}
            rest = np.where(np.any(list(moved.values()), 0), 0, grid) if moved else grid
            self.reading.add(place, tile_map(rest), {**found, **options})
            for key, cells in moved.items():
                own = {"name": str(key), "group": str(key), **self.choices.for_tiles(key)}
                copied = {
                    "data": self.reading.own_copy(found["data"], place),
                    "source": ReadOnlyDict({**found["source"], "tiles": key}),
                }
                self.reading.add(place, tile_map(grid * cells), {**found, **copied, **options, **own})

    def _add_scenery(self, place: str, shape: Shape, found: Options) -> None:
        assert self.art
        self.reading.spend(limits.BODIES, 1, place)
        with blame(place):
            self.art.scenery.add(shape, kind="static", **found)
