"""One export under way: its contents, its warnings, and the files that it may write."""

import os
import re
import struct
import zlib
from itertools import count
from pathlib import Path
from typing import Any

from pycollide._errors import FormatError
from pycollide._files import write_whole
from pycollide.formats.exports.entries import Contents
from pycollide.formats.loading import inspect_file
from pycollide.formats.reading import Reading
from pycollide.formats.sheets.atlas import EXPORTER

_AFTER_PNG_HEADER = 33  # bytes: the signature and IHDR
# How each format begins. `convex` has no room for a mark, so it is known by its first part.
_OWN_START = re.compile(
    rb'.{0,80}"%b"|\x89PNG.{37}Comment\0%b|\{\n "[^\n]*": \[(\]|\{"points")' % ((EXPORTER.encode(),) * 2),
    re.DOTALL,
)


class Output:
    def __init__(self, thing: Any, path: Path) -> None:
        self.path, self.notes = path, Reading()
        self.contents = Contents(thing, self.notes)
        self._pictures: dict[Path, bytes | None] = {}  # None for one that is there already
        if self._is_input(path):
            raise ValueError(f"{path} is one of the files that this was loaded from; export to another name")
        if _is_source(path):
            raise ValueError(
                f"{path} is not an earlier export, so it may be the input; export to another name"
            )

    def add_picture(self, png: bytes, folder: str = "", stem: str = "") -> str:
        """Returns its path from the file's folder.

        The user did not choose that name, so a file that has it is replaced only if it is this export's.
        """
        mark = b"Comment\0" + f"{EXPORTER} for {self.path.name!a}".encode()
        for number in count(1):
            name = f"{folder}{stem or self.path.stem}{f'-{number}' * (number > 1)}.png"
            path = self.path.parent / name
            there = path.read_bytes() if path.is_file() else b""
            if there == png:
                self._pictures[path] = None
                break
            is_free = not os.path.lexists(path) or (mark in there and not self._is_input(path))
            if is_free and path != self.path:
                chunk = struct.pack(">I4s", len(mark), b"tEXt") + mark
                chunk += struct.pack(">I", zlib.crc32(chunk[4:]))
                self._pictures[path] = png[:_AFTER_PNG_HEADER] + chunk + png[_AFTER_PNG_HEADER:]
                break
        return name

    def save(self, text: str) -> list[Path]:
        pictures = {path: data for path, data in self._pictures.items() if data is not None}
        for folder in {path.parent for path in pictures} - {self.path.parent}:
            folder.mkdir(exist_ok=True)
        write_whole({self.path: text.encode(), **pictures}, through_links=True)
        return [self.path, *self._pictures]

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(file.exists() and path.samefile(file) for file in self.contents.files)


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_OWN_START.match(file.read(4096)))


def _is_source(path: Path) -> bool:
    """A shape does not know its file, so any that pycollide reads and did not export may be that one."""
    if not path.is_file() or is_export(path):
        return False
    try:
        inspect_file(path)
    except FormatError:
        return False
    return True
