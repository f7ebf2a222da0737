"""The layers of a map, out of their groups."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pycollide._errors import broken
from pycollide._numbers import XY
from pycollide.formats.records import Record
from pycollide.formats.tiled.project import Classes
from pycollide.formats.tiled.properties import overridden

_HOLDS = {"tilelayer": "tiles", "objectgroup": "objects", "imagelayer": "picture", "group": "layers"}


class Layer(NamedTuple):
    lineage: tuple[Record, ...]  # its groups from the outside in, then itself
    holds: str
    names: tuple[str, ...]  # of those
    offset: XY  # its own and its groups' together

    @property
    def record(self) -> Record:
        return self.lineage[-1]

    @property
    def path(self) -> str:
        return "/".join(self.names)

    @property
    def has_bodies(self) -> bool:
        return self.holds in ("tiles", "objects")

    def selectors(self) -> list[str]:
        """Every key that applies to it, from the most general to the most specific: two for each name."""
        paths = ["/".join(self.names[: depth + 1]) for depth in range(len(self.names))]
        return [key for name, path in zip(self.names, paths, strict=True) for key in (name, path)]

    def properties(self, classes: Classes) -> dict[str, Any]:
        """Its own on top of its groups'."""
        merged: dict[str, Any] = {}
        for record in self.lineage:
            merged = overridden(merged, classes.properties(record.text("class"), record))
        return merged


def walk_layers(level: Record, corner: XY = (0.0, 0.0)) -> Iterator[Layer]:
    """Every layer and group, in the order of the file, for a map that lies at `corner`."""
    return _inside(level, Layer((), "layers", (), corner))


def _inside(parent: Record, group: Layer) -> Iterator[Layer]:
    for record in parent.records("layers"):
        kind = record.text("type", None)
        if kind not in _HOLDS:
            raise broken(record.place, f"the layer type {kind!r:.40} is unknown")
        offset = group.offset[0] + record.number("offsetx", 0), group.offset[1] + record.number("offsety", 0)
        layer = Layer((*group.lineage, record), _HOLDS[kind], (*group.names, record.text("name")), offset)
        yield layer
        if kind == "group":
            yield from _inside(record, layer)
