"""Decides what a drop means, and holds files until those that they lack follow.

A name may find a file that is missing. It never replaces one: that is a question for the user.
"""

from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

import pycollide as pc
from web.importing.bundle import Bundle, Files, Gathering, bare_name
from web.importing.drop import MOST_NAMED, Drop, listed

WHOLE = ("map", "scene")
LOOSE = ("sprite", "svg", "physicseditor", "sheet")
PARTS = ("tileset", "template", "level")


@dataclass(frozen=True)
class Choice:
    whole: Bundle | None = None  # a map or a scene
    updates: bool = False  # whether that is a new version of the open map
    loose: list[Bundle] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lacks: list[str] = field(default_factory=list)  # what a sheet or a tileset is waiting for


class Question(NamedTuple):
    text: str
    answers: dict[str, Choice]


class Tray:
    def __init__(self) -> None:
        self._held = Drop()
        self._map = ""  # the path of a held map that has not opened yet
        self._wanted: set[str] = set()  # the bare names that it links to, as far as they are known
        self._needs: list[str] = []  # the files that it cannot open without

    @property
    def waiting(self) -> list[str]:
        """What to say about a map that lacks files."""
        if not self._needs:
            return []
        lines = [f"{listed([self._map])} needs {listed(self._needs)}. Drop that here, and the map opens."]
        return lines + [f"Waiting with it: {listed(self.kept_back)}."] * bool(self.kept_back)

    @property
    def kept_back(self) -> list[str]:
        """What could be added by itself, but may be the waiting map's art, or belongs in its scene."""
        return [path for path in self._held.of_kind(*LOOSE) if path not in self._held.in_folders]

    def take(self, files: Files, level: Bundle | None, *, from_folder: bool = False) -> Choice | Question:
        """`level` is the open scene's map. Raises for a broken file that leaves nothing to open."""
        drop = Drop.of(files, from_folder)
        wholes = sorted(drop.of_kind(*WHOLE), key=lambda path: not path.lower().endswith(".world"))
        if wholes and not self._links_to(wholes, level):
            main = next((path for path in wholes if level and _same_name(path, level.name)), wholes[0])
            if not (self._needs or _same_name(main, self._map)):
                self._held = self._held.only(self._held.of_kind(*PARTS, "sheet"))
            self._held, self._map = self._held.without(self._held.of_kind(*WHOLE)), main
        elif broken := [path for path in drop.broken_maps if bare_name(path) not in self._wanted]:
            raise drop.errors[broken[0]]
        elif not (self._map and drop.names & self._wanted):
            return self._without_map(drop, level)
        return self._with_map(drop, level)

    def give_up(self) -> Choice:
        """Stop waiting for a map, and add what was kept back for it."""
        held = self._held.only(self.kept_back)
        self.forget_map()
        return self._loose(held, held)

    def forget_map(self) -> None:
        """It has opened, or the user does not want it. Sheets that lack their picture go on waiting."""
        sheets = [path for path in self._held.of_kind("sheet") if _sheet(path, self._held)[0].info.missing]
        self._held, self._map, self._wanted, self._needs = self._held.only(sheets), "", set(), []

    def _links_to(self, maps: list[str], level: Bundle | None) -> bool:
        """Whether these are maps of a Tiled world that is waiting or open."""
        linked = self._wanted if self._needs else set(map(bare_name, level.info.files if level else ()))
        return all(bare_name(path) in linked for path in maps)

    def _with_map(self, drop: Drop, level: Bundle | None) -> Choice | Question:
        pool = drop.over(self._held)
        self._held = pool.without(())
        gathering = Gathering(self._map, [pool.files, *([level.files] if level else [])])
        try:
            bundle = gathering.bundle()
        finally:
            self._wanted = gathering.wanted
            self._needs = [
                path for path in drop.errors if bare_name(path) in self._wanted and path in drop.files
            ]
        self._needs, notes = list(bundle.info.missing), drop.skipped()
        if self._needs:
            return Choice(notes=notes)
        if others := [
            path for path in pool.of_kind(*WHOLE) if path != self._map and (0, path) not in gathering.taken
        ]:
            notes.append(f"One map or scene opens at a time: this is {bundle.name}, not {listed(others)}.")
        unused = [path for path in pool.of_kind(*LOOSE) if (0, path) not in gathering.taken]
        if left := [path for path in unused if path in pool.in_folders]:
            notes.append(
                f"Left out {listed(left)}, which the folder's map does not use. To add one, drop it."
            )
        rest = self._loose(pool.only(set(unused) - set(left)), pool)
        choice = replace(rest, whole=bundle, notes=notes)
        if not (level and bundle.info.kind == "map"):
            return choice
        reused = [path for age, path in sorted(gathering.taken) if age]
        apart = replace(choice, notes=notes + [f"{listed(reused)} came from {level.name}."] * bool(reused))
        if not _same_name(bundle.name, level.name):
            return apart
        update = replace(choice, updates=True)
        if set(bundle.files.values()) >= set(level.files.values()):  # nothing is replaced
            return update
        text = f"The open scene has a map called {level.name}. Is this a new version of it, or another map?"
        return Question(text, {"Update the open map": update, "Open it as a new scene": apart})

    def _without_map(self, drop: Drop, level: Bundle | None) -> Choice | Question:
        pool = drop.over(self._held)
        if drop.errors and not (drop.of_kind(*LOOSE) and drop.in_folders >= drop.errors.keys()):
            self._held = drop.only(drop.of_kind("sheet")).over(self._held)  # a sound picture may follow
            raise pc.FormatError("\n".join(map(str, list(drop.errors.values())[:MOST_NAMED])))
        if not drop.kinds:
            raise pc.FormatError("There is nothing to open: no picture, sheet, drawing, map or scene.")
        # A sheet has the first claim to a picture.
        held_sheets = [path for path in pool.of_kind("sheet") if path not in drop.kinds]
        sheets = [path for path in held_sheets if set(_sheet(path, pool)[1]) & drop.kinds.keys()]
        claimed = {picture for path in drop.of_kind("sheet") + sheets for picture in _sheet(path, pool)[1]}
        spare = drop.only(set(drop.of_kind("sprite", "map", *PARTS)) - claimed)
        used, updated = self._for_open_map(spare, level) if level and not self._needs else ([], None)
        parts = [path for path in drop.of_kind(*PARTS) if path not in used]
        if drop.in_folders.intersection(parts) and not self._needs:
            spare, drop = drop, Drop()  # a folder of tilesets, whose pictures are no sprites
        kept = list(spare.kinds) if self._needs or not drop.kinds else parts
        self._held = pool.only(kept).over(self._held)
        mine = pool.only({*drop.of_kind(*LOOSE), *sheets} - set(kept))
        plain = replace(self._loose(mine, pool), notes=pool.skipped())
        if parts and not self._needs:
            plain.lacks.append(f"{listed(parts)} must come with a map. Drop that next.")
        if not (level and updated):
            return plain
        others = [bundle for bundle in plain.loose if bundle.name not in {listed([path]) for path in used}]
        update = replace(plain, whole=updated, updates=True, loose=others)
        own = set(map(bare_name, level.files))
        if not (replaced := [path for path in used if bare_name(path) in own]):
            return update
        text = f"The open map, {level.name}, already has {listed(replaced)}."
        answers = {"Replace it in the map": update}
        if set(used) <= set(drop.of_kind("sprite")):
            answers["Add it as a sprite"] = plain
        return Question(text, answers)

    @staticmethod
    def _for_open_map(spare: Drop, level: Bundle) -> tuple[list[str], Bundle | None]:
        """The files that the open map links to, and the map with them."""
        gathering = Gathering(level.name, [spare.files, level.files])
        bundle = gathering.bundle()
        used = [path for age, path in sorted(gathering.taken) if not age]
        return used, bundle if used else None

    def _loose(self, chosen: Drop, pool: Drop) -> Choice:
        """Sheets take their pictures from `pool`, and are held if those are not there."""
        bundles = {path: Bundle.alone(path, chosen.files[path]) for path in chosen.of_kind(*LOOSE)}
        lacks = []
        for path in chosen.of_kind("sheet"):
            bundles[path], pictures = _sheet(path, pool)
            for picture in pictures:
                bundles.pop(picture, None)
            if missing := bundles[path].info.missing:
                lacks.append(f"{listed([path])} needs its picture, {listed(missing)}. Drop that next.")
                self._held = pool.only([path, *pictures]).over(self._held)
                del bundles[path]
            else:
                self._held = self._held.without([path, *pictures])
        return Choice(loose=list(bundles.values()), lacks=lacks)


def choice_of_one(path: str, drop: Drop) -> Choice:
    """For a drop that holds one file and those that it links to."""
    bundle = _sheet(path, drop)[0] if drop.kinds[path] == "sheet" else Gathering(path, [drop.files]).bundle()
    if bundle.info.kind in WHOLE:
        return Choice(bundle, notes=drop.skipped())
    if drop.errors:
        raise next(iter(drop.errors.values()))
    return Choice(loose=[bundle])


def _sheet(path: str, pool: Drop) -> tuple[Bundle, list[str]]:
    """With the paths of its pictures."""
    gathering = Gathering(path, [pool.files])
    bundle, pictures = gathering.bundle(), [picture for _, picture in gathering.taken]
    # The library takes NAME.png for NAME.json if the picture that it names is gone.
    own = f"{PurePosixPath(path).stem}.png"
    if bundle.info.missing and (found := [each for each in pool.of_kind("sprite") if _same_name(each, own)]):
        other = Bundle(bundle.name, {**bundle.files, own: pool.files[found[0]]})
        if not other.info.missing:
            return other, found[:1]
    return bundle, pictures


def _same_name(a: str, b: str) -> bool:
    return bare_name(a) == bare_name(b)
