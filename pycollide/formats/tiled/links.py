"""Parses the tilesets and templates that a map refers to."""

import re
from collections.abc import Iterator
from pathlib import Path

from pycollide._errors import broken
from pycollide.formats import limits
from pycollide.formats.documents import is_ldtk, is_tiled_world
from pycollide.formats.levels.folder import Folder, stated_path
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record
from pycollide.formats.tiled.layers import walk_layers
from pycollide.formats.tiled.project import classes_for
from pycollide.formats.tiled.tmx import tiled_record

_BUILT_IN = re.compile(r"(qrc)?:/")  # the tileset for automapping that is part of Tiled itself


class LinkedFiles:
    """Owns the files that one map, or all the maps of a world, link to. Each is known by its stated path."""

    def __init__(self, file: Path, reading: Reading) -> None:
        self.folder, self._reading = Folder(file, reading), reading
        self.classes = classes_for(self.folder, reading)
        self.records: dict[str, Record] = {}
        self._kinds: dict[str, str] = {}
        self._paths: dict[str, str | None] = {}

    def open(self, stated: str, wanted: str, place: str) -> Record | None:
        """None if it is missing."""
        if self._kinds.get(stated) != wanted:
            self._kinds[stated] = wanted
            self._reading.spend(limits.LINKED_FILES, 1, place)
            if not stated:
                self.records[stated] = Record({"tilewidth": 32, "tileheight": 32}, place)
            elif path := self._paths.setdefault(stated, self.folder.find(stated)):
                document = self.folder.open(path, wanted, place)
                if is_ldtk(document.content) or is_tiled_world(document.content):
                    raise broken(place, f"{path} is not a Tiled map")
                self.records[stated] = tiled_record(document, path)
        return self.records.get(stated)

    def settle(self) -> None:
        self.folder.settle(self._paths)


class MapFiles:
    """One map, which is in the file `path`, with its linked files."""

    def __init__(self, record: Record, path: str, shared: LinkedFiles) -> None:
        self.map, self.path, self.classes, self._records = record, path, shared.classes, shared.records
        self.tilesets: list[tuple[str, Record]] = []  # each with the path of the file that it is in
        seen, waiting = set(), [(path, "map", record)]
        for referrer, kind, content in waiting:
            for link, key, wanted in self._links(referrer, content, kind):
                stated = _stated_path(link, key, referrer)
                if (stated, wanted) not in seen:
                    seen.add((stated, wanted))
                    if (linked := shared.open(stated, wanted, link.place)) and stated:
                        waiting.append((stated, wanted, linked))

    def linked(self, link: Record, key: str, referrer: str) -> tuple[str, Record]:
        """The stated path and the content of the file that `link[key]`, in the file `referrer`, names."""
        stated = _stated_path(link, key, referrer)
        return stated, self._records[stated]

    def _links(self, path: str, record: Record, kind: str) -> Iterator[tuple[Record, str, str]]:
        """(record, key, kind of file) for each reference in a map, a tileset or a template."""
        if kind == "map":
            tilesets = list(record.records("tilesets"))
            groups = [layer.record for layer in walk_layers(record) if layer.has_bodies]
        else:
            tilesets, groups = [record if kind == "tileset" else record.record("tileset")], []
        for tileset in tilesets:
            if "source" in tileset and kind != "tileset":
                yield tileset, "source", "tileset"
            elif tileset.fields:
                self.tilesets.append((path, tileset))
                groups += [tile.record("objectgroup") for tile in tile_records(tileset).values()]
        for group in groups:
            for item in group.records("objects"):
                if item.text("template"):
                    yield item, "template", "template"


def _stated_path(link: Record, key: str, referrer: str) -> str:
    """It is "" for a file that is built into Tiled."""
    written = link.text(key)
    return "" if key == "source" and _BUILT_IN.match(written) else stated_path(written, referrer, link.place)


def tile_records(tileset: Record) -> dict[int, Record]:
    """The tiles that a tileset says something about, by their number in it."""
    listed = tileset.fields.get("tiles") or {}
    if not isinstance(listed, dict):
        return {tile.whole("id"): tile for tile in tileset.records("tiles")}
    # Before Tiled 1.2, JSON kept the tiles, and apart from them their properties, in objects keyed by id.
    tiles, properties = tileset.record("tiles"), tileset.record("tileproperties")
    records = [
        tiles.child(key, tiles.record(key).fields | {"id": key, "properties": properties.record(key).fields})
        for key in tiles.fields | properties.fields
    ]
    return {tile.whole("id"): tile for tile in records}
