"""Parses the tilesets and templates that a map refers to."""

import re
from collections.abc import Iterator
from pathlib import Path

from pycollide.formats import limits
from pycollide.formats.documents import Document
from pycollide.formats.levels.folder import Folder, stated_path
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record
from pycollide.formats.tiled.layers import walk_layers
from pycollide.formats.tiled.tmx import tiled_record

_BUILT_IN = re.compile(r"(qrc)?:/")  # the tileset for automapping that is part of Tiled itself


class MapFiles:
    """A map with its linked files, each known by its stated path."""

    def __init__(self, document: Document, file: Path, reading: Reading) -> None:
        self.map = tiled_record(document, file.name)
        self.folder = Folder(file, reading)
        self.tilesets: list[tuple[str, Record]] = []  # each with the path of the file that it is in
        self._records: dict[str, Record] = {}
        self._open_links(reading)

    def linked(self, link: Record, key: str, referrer: str) -> tuple[str, Record]:
        """The stated path and the content of the file that `link[key]`, in the file `referrer`, names."""
        stated = _stated_path(link, key, referrer)
        return stated, self._records[stated]

    def _open_links(self, reading: Reading) -> None:
        paths: dict[str, str | None] = {}
        kinds: dict[str, str] = {}
        waiting = [(self.folder.name, "map", self.map)]
        for referrer, kind, record in waiting:
            for link, key, wanted in self._links(referrer, record, kind):
                stated = _stated_path(link, key, referrer)
                if kinds.get(stated) == wanted:
                    continue
                kinds[stated] = wanted
                reading.spend(limits.LINKED_FILES, 1, link.place)
                if not stated:
                    self._records[stated] = Record({"tilewidth": 32, "tileheight": 32}, link.place)
                    continue
                paths[stated] = path = self.folder.find(stated)
                if path:
                    self._records[stated] = tiled_record(self.folder.open(path, wanted, link.place), path)
                    waiting.append((stated, wanted, self._records[stated]))
        self.folder.settle(paths)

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
