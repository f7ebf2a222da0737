"""Decides what a drop means, and holds a map or a sheet until the files that it lacks follow."""

import re
from dataclasses import dataclass

import pycollide as pc
from web.importing.bundle import Bundle, Files, Gathering, bare_name

MOST_NAMED = 4
WHOLE = ("map", "scene")
LOOSE = ("sprite", "svg", "physicseditor", "sheet")
MAP_ENDINGS = (".tmx", ".tmj", ".ldtk")
# In a folder, a file with any other ending is simply not for us.
READ_ENDINGS = (*MAP_ENDINGS, ".json", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl", ".svg", ".png")
MAP_MARKS = re.compile(rb'<map\b|"(tilewidth|tilesets|tileheight|compressionlevel|__header__|jsonVersion)"')


@dataclass
class Choice:
    """One map or scene, or else any number of loose files."""

    bundles: list[Bundle]
    notes: list[str]


class Drop:
    """The kind or the fault of each file, shallowest first."""

    def __init__(self, files: Files, from_folder: bool) -> None:
        self.files, self.from_folder = files, from_folder
        self.names = set(map(bare_name, files))
        self.kinds: dict[str, str] = {}
        self.errors: dict[str, pc.FormatError] = {}
        for path in sorted(files, key=lambda path: (path.count("/"), path)):
            try:  # alone, so that it takes no blame for a file that it links to
                self.kinds[path] = Bundle.alone(path, files[path]).info.kind
            except pc.FormatError as error:
                if not from_folder or path.lower().endswith(READ_ENDINGS) or self.looks_like_map(path):
                    self.errors[path] = error

    def looks_like_map(self, path: str) -> bool:
        return path.lower().endswith(MAP_ENDINGS) or bool(MAP_MARKS.search(self.files[path]))

    def of_kind(self, *kinds: str) -> list[str]:
        return [path for path, kind in self.kinds.items() if kind in kinds]

    def skipped(self) -> list[str]:
        more = len(self.errors) - MOST_NAMED
        notes = [f"Skipped {error}" for error in list(self.errors.values())[:MOST_NAMED]]
        return notes + [f"Skipped {more:,} more broken files."] * (more > 0)


class Tray:
    def __init__(self) -> None:
        self._waiting: Gathering | None = None  # set before its file is read, which may fail

    def take(self, files: Files, level: Bundle | None, *, from_folder: bool = False) -> Choice:
        """`level` is the open scene's map. Raises if nothing can be opened.

        A map or scene wins over the pictures beside it. Without one, a file that the waiting map or the
        open one links to stands for that map.
        """
        drop = Drop(files, from_folder)
        if (gathering := self._gathering(drop, level)) is None:
            return self._loose(drop)
        bundle, notes = gathering.bundle(), drop.skipped()
        if others := [path for path in drop.of_kind(*WHOLE) if path != gathering.main]:
            notes.append(f"One map or scene opens at a time: this is {bundle.name}, not {_listed(others)}.")
        unused = [path for path in drop.of_kind(*LOOSE) if (0, path) not in gathering.taken]
        if unused and not from_folder:
            notes.append(f"Left out {_listed(unused)}. To add one, drop it alone.")
        if level and bundle.name != level.name:
            reused = [path for age, path in sorted(gathering.taken) if gathering.drops[age] is level.files]
            notes += [f"{_listed(reused)} came from {level.name}."] * bool(reused)
        return Choice([bundle], notes)

    def clear(self) -> None:
        """What was waiting has opened."""
        self._waiting = None

    def _gathering(self, drop: Drop, level: Bundle | None) -> Gathering | None:
        waiting, known = self._waiting, [level.files] if level else []
        wanted = waiting.wanted if waiting else set()
        broken = [path for path in drop.errors if drop.looks_like_map(path) and bare_name(path) not in wanted]
        if wholes := drop.of_kind(*WHOLE):
            main = next((path for path in wholes if level and _same_name(path, level.name)), wholes[0])
            earlier = waiting.drops if waiting and _same_name(main, waiting.main) else known
            self._waiting = Gathering(main, [drop.files, *earlier])
        elif broken:
            self._waiting = None
            raise drop.errors[broken[0]]
        elif waiting and drop.names & wanted and bare_name(waiting.main) not in drop.names:
            self._waiting = Gathering(waiting.main, [drop.files, *waiting.drops])
        elif level and drop.names & set(map(bare_name, [*level.files, *level.info.missing_pictures])):
            return Gathering(level.name, [drop.files, *known])  # if it fails, the map as it is will do
        else:
            return None
        return self._waiting

    def _loose(self, drop: Drop) -> Choice:
        loose, notes = drop.of_kind(*LOOSE), drop.skipped()
        parts = [path for path in drop.kinds if path not in loose]
        if drop.errors and not (loose and drop.from_folder):
            raise pc.FormatError("\n".join(map(str, list(drop.errors.values())[:MOST_NAMED])))
        if not loose or (parts and drop.from_folder):
            raise pc.FormatError(
                "There is nothing to open. A tileset, template or level must come with its map."
            )
        bundles = {path: Bundle.alone(path, drop.files[path]) for path in loose}
        for path in drop.of_kind("sheet"):
            self._waiting = Gathering(path, [drop.files])
            bundles[path] = self._waiting.bundle()
            for _, picture in self._waiting.taken:
                bundles.pop(picture, None)
        if parts:
            notes.append(f"Left out {_listed(parts)}, which must come with a map.")
        return Choice(list(bundles.values()), notes)


def _same_name(a: str, b: str) -> bool:
    return bare_name(a) == bare_name(b)


def _listed(paths: list[str]) -> str:
    names = ", ".join(path.rpartition("/")[2] for path in paths[:MOST_NAMED])
    return names + (f" and {len(paths) - MOST_NAMED:,} more" if len(paths) > MOST_NAMED else "")
