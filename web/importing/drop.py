"""Files that came together, each with its kind or its fault."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import pycollide as pc
from web.importing.bundle import Bundle, Files, bare_name
from web.importing.completeness import require_whole

MOST_NAMED = 4
MAP_ENDINGS = (".tmx", ".tmj", ".ldtk")
# In a folder, a file with any other ending is simply not for us.
READ_ENDINGS = (*MAP_ENDINGS, ".json", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl", ".svg", ".png")
MAP_MARKS = re.compile(rb'<map\b|"(tilewidth|tilesets|tileheight|compressionlevel|__header__|jsonVersion)"')


@dataclass(frozen=True)
class Drop:
    files: Files = field(default_factory=dict)  # less any picture that is cut short
    kinds: dict[str, str] = field(default_factory=dict)  # shallowest first
    errors: dict[str, pc.FormatError] = field(default_factory=dict)
    in_folders: frozenset[str] = frozenset()  # those that the user did not pick one by one

    @classmethod
    def of(cls, files: Files, from_folder: bool) -> "Drop":
        kept, kinds, errors = dict(files), {}, {}
        in_folders = frozenset(path for path in files if from_folder and "/" in path)
        for path in sorted(files, key=lambda path: (path.count("/"), path)):
            kind = ""
            try:  # alone, so that it takes no blame for a file that it links to
                is_world = path.lower().endswith(".world")  # one of patterns cannot be read alone
                if (kind := "map" if is_world else Bundle.alone(path, files[path]).info.kind) == "sprite":
                    require_whole(path, files[path])
                kinds[path] = kind
            except pc.FormatError as error:
                if kind:
                    del kept[path]
                if (
                    kind
                    or path not in in_folders
                    or path.lower().endswith(READ_ENDINGS)
                    or _is_map(path, files)
                ):
                    errors[path] = error
        return cls(kept, kinds, errors, in_folders)

    @property
    def names(self) -> set[str]:
        return set(map(bare_name, self.files))

    @property
    def broken_maps(self) -> list[str]:
        return [path for path in self.errors if path in self.files and _is_map(path, self.files)]

    def of_kind(self, *kinds: str) -> list[str]:
        return [path for path, kind in self.kinds.items() if kind in kinds]

    def only(self, paths: Iterable[str]) -> "Drop":
        """Those of them that are sound."""
        chosen = set(paths)
        kinds = {path: kind for path, kind in self.kinds.items() if path in chosen}
        return Drop({path: self.files[path] for path in kinds}, kinds, {}, self.in_folders & chosen)

    def without(self, paths: Collection[str]) -> "Drop":
        return self.only(path for path in self.kinds if path not in paths)

    def over(self, older: "Drop") -> "Drop":
        """With the files of an earlier drop, but for those that have a namesake here."""
        names = self.names
        rest = older.only(path for path in older.kinds if bare_name(path) not in names)
        files = {**self.files, **rest.files}
        return Drop(files, self.kinds | rest.kinds, self.errors, self.in_folders | rest.in_folders)

    def skipped(self) -> list[str]:
        more = len(self.errors) - MOST_NAMED
        notes = [f"Skipped {error}" for error in list(self.errors.values())[:MOST_NAMED]]
        return notes + [f"Skipped {more:,} more broken files."] * (more > 0)


def _is_map(path: str, files: Files) -> bool:
    return path.lower().endswith(MAP_ENDINGS) or bool(MAP_MARKS.search(files[path]))


def listed(paths: Collection[str]) -> str:
    names = ", ".join(path.rpartition("/")[2] for path in list(paths)[:MOST_NAMED])
    return names + (f" and {len(paths) - MOST_NAMED:,} more" if len(paths) > MOST_NAMED else "")
