"""A file together with those that it links to, held in memory."""

import base64
import os
import posixpath
import tempfile
import unicodedata
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeAlias

import pycollide as pc
from web.importing.stored_text import in_utf8

MOST_BYTES = 256 * 2**20
DEPTH = "-/" * 8  # folders above the main file, which leave room for its ../tilesets

Files: TypeAlias = Mapping[str, bytes]  # by path, with forward slashes


@dataclass(frozen=True, eq=False)
class Bundle:
    name: str
    files: Files  # from the main file's folder, and with the main file itself

    @classmethod
    def alone(cls, path: str, data: bytes) -> "Bundle":
        return cls(posixpath.basename(path), {posixpath.basename(path): data})

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """The main file, in a temporary folder. One that would lie outside that is put beside it."""
        with tempfile.TemporaryDirectory() as root:
            folder = Path(root, DEPTH)
            for name, data in self.files.items():
                path = Path(os.path.normpath(folder / name))
                path = path if path.is_relative_to(root) else folder / path.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            yield folder / self.name

    @cached_property
    def info(self) -> pc.FileInfo:
        with self.on_disk() as path:
            return pc.inspect_file(path, depth="all")

    def read(self) -> tuple[pc.World, list[str]]:
        """Its bodies, and the warnings about them."""
        with self.on_disk() as path, format_warnings() as notes:
            world = pc.load(path, depth="all")
        return world, notes

    @cached_property
    def packed(self) -> dict[str, Any]:
        files = {name: base64.b64encode(zlib.compress(data)).decode() for name, data in self.files.items()}
        return {"name": self.name, "files": files}

    @classmethod
    def unpacked(cls, saved: Any) -> "Bundle":
        """The opposite of `packed`."""
        files, room = {}, MOST_BYTES
        for name, text in saved["files"].items():
            inflater = zlib.decompressobj()
            files[name] = inflater.decompress(base64.b64decode(text), room + 1)
            if (room := room - len(files[name])) < 0 or not inflater.eof:
                raise ValueError(f"{name:.60} is cut short or too large")
        if "/" in saved["name"] or saved["name"] not in files:
            raise ValueError("the map is not among its files")
        return cls(saved["name"], {name: in_utf8(name, data) for name, data in files.items()})


class Gathering:
    """Finds what a main file links to among some drops. The newest comes first, and wins."""

    def __init__(self, main: str, drops: Sequence[Files]) -> None:
        """`main` is its path in the first drop that has it."""
        self.main, self.drops = main, drops
        self.wanted: set[str] = set()  # the bare names that were looked for, even if `bundle` then raised
        self.taken: set[tuple[int, str]] = set()  # which drop, and the path in it

    def bundle(self) -> Bundle:
        bundle = Bundle.alone(self.main, next(drop[self.main] for drop in self.drops if self.main in drop))
        if self.main.lower().endswith(".world"):  # its patterns name no file, and match those beside it
            bundle = Bundle(bundle.name, {**bundle.files, **self._maps_beside()})
        asked: set[str] = set()
        while lacking := {*bundle.info.missing, *bundle.info.missing_pictures} - asked:
            asked |= lacking  # tilesets may name templates and pictures in turn
            self.wanted |= set(map(bare_name, lacking))
            if found := self._find(lacking, pictures=lacking.difference(bundle.info.missing)):
                bundle = Bundle(bundle.name, {**bundle.files, **found})
        return bundle

    def _maps_beside(self) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for age, drop in enumerate(self.drops):
            for path, data in drop.items():
                folder, name = posixpath.split(path)
                is_beside = folder in ("", posixpath.dirname(self.main))
                if is_beside and name.lower().endswith((".tmx", ".tmj")) and name not in found:
                    found[name] = data
                    self.taken.add((age, path))
        return found

    def _find(self, stated_paths: set[str], pictures: set[str]) -> dict[str, bytes]:
        """The best matches first, and each file for one link only.

        A map opens without its `pictures`, so a file with only the name of one would be kept unread.
        """
        folder, found, served = posixpath.dirname(self.main), {}, set()
        matches = sorted(
            (age, -_likeness(posixpath.normpath(posixpath.join(folder, stated)), path), stated, path)
            for age, path in self._named({bare_name(stated) for stated in stated_paths})
            for stated in stated_paths
            if bare_name(stated) == bare_name(path)
            if stated not in pictures or _is_picture(path, self.drops[age][path])
        )
        for age, _, stated, path in matches:
            if stated not in served and (age, path) not in self.taken:
                served.add(stated)
                self.taken.add((age, path))
                is_beside = folder and self.main in self.drops[age] and posixpath.dirname(path) == folder
                # In a folder, the reader looks beside the main file too, and says so when it has had to.
                found[posixpath.basename(path) if is_beside else stated] = self.drops[age][path]
        return found

    def _named(self, names: set[str]) -> list[tuple[int, str]]:
        return [
            (age, path) for age, drop in enumerate(self.drops) for path in drop if bare_name(path) in names
        ]


def _is_picture(path: str, data: bytes) -> bool:
    try:
        kind = Bundle.alone(path, data).info.kind
    except pc.FormatError:
        return False
    return kind == "sprite" or (kind == "svg" and path.lower().endswith((".svg", ".svgz")))


def _folded(path: str) -> str:
    """Windows and macOS let a link differ from its file in case or accent form."""
    return unicodedata.normalize("NFC", path).casefold()


def bare_name(path: str) -> str:
    return _folded(posixpath.basename(path))


def _likeness(a: str, b: str) -> float:
    """How many of their last parts two paths share; a little more if that is all of both."""
    first, second = (_folded(path).split("/")[::-1] for path in (a, b))
    shared = len(list(takewhile(bool, map(str.__eq__, first, second))))
    return shared + 0.5 * (first == second)


@contextmanager
def format_warnings() -> Iterator[list[str]]:
    """The list is filled at the end."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        yield notes
    notes += [str(warning.message) for warning in seen if warning.category is pc.FormatWarning]
