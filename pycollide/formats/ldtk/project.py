"""A project's worlds and levels: which of them are wanted, where they lie, and the files that hold them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pycollide._errors import broken, printable
from pycollide._numbers import XY, Box
from pycollide.formats import limits
from pycollide.formats.levels.choices import quoted
from pycollide.formats.levels.folder import Folder, stated_path
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record

_LAYOUTS = ("Free", "GridVania", "LinearHorizontal", "LinearVertical")


class ProjectLevel(NamedTuple):
    record: Record
    key: str  # its identifier, after its world's if another world has the same
    world: str  # "" in a project of one world
    place: XY  # in its world
    corner: XY  # where it is loaded

    @property
    def size(self) -> XY:
        return self.record.whole("pxWid"), self.record.whole("pxHei")

    @property
    def depth(self) -> int:
        return self.record.whole("worldDepth", 0, least=-(2**31))

    @property
    def bounds(self) -> Box:
        (x, y), (width, height) = self.corner, self.size
        return x, y, x + width, y + height

    def corner_of(self, layer: Record) -> XY:
        x, y = self.corner
        return x + layer.number("__pxTotalOffsetX", 0), y + layer.number("__pxTotalOffsetY", 0)

    def layers(self) -> list[Record]:
        """From the back to the front."""
        return list(self.record.records("layerInstances"))[::-1]


def every_level(project: Record) -> list[ProjectLevel]:
    worlds = [(world.text("identifier", None), world) for world in project.records("worlds")]
    levels = [level for name, world in [("", project), *worlds] for level in _levels_of(name, world)]
    counts = Counter(level.key for level in levels)
    keyed: dict[str, ProjectLevel] = {}
    for level in levels:
        key = f"{level.world}/{level.key}" if counts[level.key] > 1 else level.key
        if key in keyed:
            raise broken(level.record.place, f"two levels are called {level.key!r:.60}; rename one")
        keyed[key] = level._replace(key=key)
    return list(keyed.values())


def _levels_of(name: str, world: Record) -> Iterator[ProjectLevel]:
    """A linear layout states no places, so its levels are put end to end."""
    layout, end = world.choice("worldLayout", _LAYOUTS), 0.0
    for record in world.records("levels"):
        if layout == "LinearHorizontal":
            place, end = (end, 0.0), end + record.whole("pxWid")
        elif layout == "LinearVertical":
            place, end = (0.0, end), end + record.whole("pxHei")
        else:
            place = record.number("worldX", 0), record.number("worldY", 0)
        yield ProjectLevel(record, record.text("identifier", None), name, place, place)


def chosen_levels(levels: list[ProjectLevel], wanted: object) -> list[ProjectLevel]:
    """All of them or a world's, each at its place, or one level at (0, 0)."""
    if wanted is None:
        return levels
    if not isinstance(wanted, str):
        raise TypeError(f"level must be a level's identifier or None, not {wanted!r:.60}")
    for level in levels:
        if wanted in (level.key, f"{level.world}/{level.key}"):
            return [level._replace(corner=(0.0, 0.0))]
    if wanted and (world := [level for level in levels if level.world == wanted]):
        return world
    keys = quoted(level.key for level in levels)
    raise ValueError(printable(f"the project has no level {wanted!r}; it has {keys}"))


def at_one_depth(
    levels: list[ProjectLevel], wanted: object, name: str, reading: Reading
) -> list[ProjectLevel]:
    """A cellar lies under its house, and loaded together their walls would stand in each other's rooms."""
    depths = sorted({level.depth for level in levels})
    listed = ", ".join(map(str, depths))
    if wanted == "all" or (wanted is None and len(depths) < 2):
        return levels
    if wanted is None:
        wanted = min(depths, key=abs)
        reading.warn(name, f"of its depths {listed}, only {wanted} is loaded; choose with depth=")
    if isinstance(wanted, str | bool) or wanted not in depths:
        raise ValueError(f"depth must be 'all' or that of a level ({listed}), not {wanted!r:.60}")
    return [level for level in levels if level.depth == wanted]


def with_own_files(levels: list[ProjectLevel], folder: Folder, reading: Reading) -> list[ProjectLevel]:
    """Each level that is saved apart, with the content of its file. A missing one stays without layers."""
    paths: dict[str, str | None] = {}
    filled = []
    for level in levels:
        record = level.record
        if "layerInstances" not in record:
            if "externalRelPath" not in record:
                raise broken(record.place, "the level has neither 'layerInstances' nor 'externalRelPath'")
            reading.spend(limits.LINKED_FILES, 1, record.place)
            stated = stated_path(record.text("externalRelPath"), folder.name, record.place)
            paths[stated] = path = folder.find(stated)
            if path:
                own = Record(folder.open(path, "level", record.place).content, path)
                if own.text("iid") != record.text("iid"):
                    raise broken(record.place, f"{path} holds another level; save the project again in LDtk")
                record = own
        filled.append(level._replace(record=record))
    folder.settle(paths)
    return filled


class Definitions:
    """A project's definitions of layers, entities and tilesets, by their uid."""

    def __init__(self, project: Record) -> None:
        defs = project.record("defs")
        self.layers, self.entities, self.tilesets = (
            {record.whole("uid"): record for record in defs.records(kind)}
            for kind in ("layers", "entities", "tilesets")
        )

    def of_layer(self, layer: Record) -> Record:
        return self._find(self.layers, layer, "layerDefUid")

    def of_entity(self, entity: Record) -> Record:
        return self._find(self.entities, entity, "defUid")

    def of_tileset(self, user: Record, key: str) -> Record:
        return self._find(self.tilesets, user, key)

    @staticmethod
    def _find(known: dict[int, Record], user: Record, key: str) -> Record:
        """An empty one if there is none, since an instance repeats what it cannot do without."""
        return known.get(user.whole(key, -1, least=-1)) or Record({}, user.place)
