"""Which maps a .world file holds, and where each lies."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pycollide._errors import broken, printable
from pycollide._numbers import XY
from pycollide.formats.levels.choices import quoted
from pycollide.formats.levels.folder import Folder, stated_path
from pycollide.formats.records import Record

# A pattern that repeats a group, or has many choices, can take years to match one name.
_REPEATED_GROUP = re.compile(r"\)[*+{]")
_MOST_REPEATS, _MOST_CHOICES, _LONGEST_NAME = 4, 6, 80


class WorldMap(NamedTuple):
    key: str  # its file's name without the extension, or its path if that is not enough
    stated: str
    place: XY  # in its world
    corner: XY  # where it is loaded


def every_map(world: Record, folder: Folder) -> list[WorldMap]:
    places: dict[str, XY] = {}
    for entry in world.records("maps"):
        stated = stated_path(entry.text("fileName", None), folder.name, entry.place)
        places.setdefault(stated, (entry.coordinate("x"), entry.coordinate("y")))
    for pattern in world.records("patterns"):
        for name, place in _matches(pattern, folder):
            folder.unstated.append(name)
            places.setdefault(name, place)
    if not places:
        raise broken(world.place, "the world lists no map, and no file beside it fits a pattern")
    stems = {stated: posixpath.splitext(posixpath.basename(stated))[0] for stated in places}
    counts = Counter(stems.values())
    return [
        WorldMap(stems[path] if counts[stems[path]] == 1 else path, path, at, at)
        for path, at in places.items()
    ]


def _matches(pattern: Record, folder: Folder) -> Iterator[tuple[str, XY]]:
    text = pattern.text("regexp", None)
    repeats, choices = (sum(map(text.count, signs)) for signs in ("*+{", "?|"))
    if _REPEATED_GROUP.search(text) or repeats > _MOST_REPEATS or choices > _MOST_CHOICES or len(text) > 200:
        raise broken(pattern.place, "the pattern is too intricate to match safely; list the maps instead")
    try:
        expression = re.compile(text)
    except (re.error, OverflowError) as error:
        raise broken(pattern.place, f"'regexp' is no regular expression: {error}") from None
    if expression.groups != 2:
        raise broken(pattern.place, "'regexp' must have two groups, for x and y")
    for name in folder.names_in(""):
        found = len(name) <= _LONGEST_NAME and name.lower().endswith((".tmx", ".tmj", ".json", ".xml"))
        if found and (match := expression.search(name)):
            numbers = pattern.child(f"{name!r:.60}", dict(zip("XY", match.groups(), strict=True)))
            x, y = (
                numbers.number(axis) * pattern.number(f"multiplier{axis}", 1)
                + pattern.number(f"offset{axis}", 0)
                for axis in "XY"
            )
            yield name, (x, y)


def chosen_maps(maps: list[WorldMap], wanted: object) -> list[WorldMap]:
    """All of them, each at its place, or one at (0, 0)."""
    if wanted is None:
        return maps
    for each in maps:
        if wanted in (each.key, each.stated):
            return [each._replace(corner=(0.0, 0.0))]
    raise ValueError(
        printable(f"the world has no map {wanted!r}; it has {quoted(each.key for each in maps)}")
    )
