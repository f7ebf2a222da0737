"""The files that a level refers to, each known by its stated path: where it should be, from the level."""

import contextlib
import os
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pycollide._errors import broken
from pycollide.formats.documents import Document, is_picture, open_document
from pycollide.formats.reading import Reading

_REMOTE = re.compile(r"[a-zA-Z][\w+.-]+:/|data:|//")
_PICTURE_NAME = re.compile(r"(?i)\.(a?png|avif|bmp|dds|gif|ico|jfif|jpe?g|psd|qoi|svgz?|tga|tiff?|webp)$")
_ABSOLUTE = re.compile(r"/|[a-zA-Z]:")


class Folder:
    """The folder of one file, and which of that file's links lead somewhere."""

    def __init__(self, file: Path, reading: Reading) -> None:
        self.name = file.name
        self.found: list[str] = []
        self.missing: list[str] = []
        self.unstated: list[str] = []  # files that count though no link names them, so a page must be told
        self._root = Path(os.path.abspath(file)).parent
        self._reading = reading
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def full(self, path: str) -> Path:
        return Path(os.path.normpath(self._root / path))

    def find(self, stated: str) -> str | None:
        """The path on disk: as stated, or else the file of that name in this folder."""
        return self._spelled(stated) or self._spelled(posixpath.basename(stated))

    def names_in(self, folder: str) -> list[str]:
        return [alike[-1] for alike in self._listing(self.full(folder)).values()]

    def open(self, path: str, wanted: str, place: str) -> Document:
        try:
            document = open_document(self.full(path), path, self._reading)
        except OSError as error:
            raise broken(place, f"{path} cannot be read: {error.strerror}") from None
        if document.kind != wanted:
            raise broken(place, f"{path} is not a {wanted}")
        return document

    def settle(self, paths: dict[str, str | None]) -> None:
        """Fill `found` and `missing` from what `find` said about each link."""
        for stated, path in _unshared(paths).items():
            if path is None:
                self.missing.append(stated)
                continue
            if folded(stated) != folded(path):
                self._reading.warn(self.name, f"{stated} is not there, so {path} beside the map was used")
            if path not in self.found:
                self.found.append(path)

    def find_all(self, stated_paths: Iterable[str]) -> dict[str, str | None]:
        """Pictures, as the folder is now. No other file is found, so that a link cannot get it shared."""
        self._listings.clear()
        found = _unshared({stated: self.find(stated) for stated in stated_paths})
        return {
            stated: path if path and is_picture(self.full(path)) else None for stated, path in found.items()
        }

    def _spelled(self, stated: str) -> str | None:
        """As the disk spells it: Windows and macOS let a link differ from its file in case or accent form."""
        path = ""
        for part in stated.split("/"):
            alike = self._listing(self.full(path)).get(folded(part), [part])
            path = posixpath.join(path, part if part in alike else alike[-1])
        return path if os.path.isfile(self.full(path)) else None

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            names = self._listings[folder] = {}
            with contextlib.suppress(OSError, ValueError):  # the second for a null character
                for name in sorted(os.listdir(folder)):
                    names.setdefault(folded(name), []).append(name)
        return self._listings[folder]


def _unshared(paths: dict[str, str | None]) -> dict[str, str | None]:
    """One file never stands in for two of its name, since there is no telling which it is."""
    claims = Counter(path for _, path in {(folded(stated), path) for stated, path in paths.items()})
    return {
        stated: path if path and (claims[path] == 1 or folded(stated) == folded(path)) else None
        for stated, path in paths.items()
    }


def folded(path: str) -> str:
    """The same text for every spelling that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFC", path).casefold()


def stated_path(written: str, referrer: str, place: str) -> str:
    """For a link in the file `referrer`. Always a relative path."""
    written = written.replace("\\", "/")
    if _REMOTE.match(written):
        raise broken(place, f"{written!r:.100} is not fetched; copy the file and use a relative path")
    if len(written) > 4096 or not written.strip("./ "):
        raise broken(place, f"expected the path of a file, not {written!r:.40}")
    return _relative(written, referrer)


def picture_path(written: object, referrer: str) -> str:
    """The same for a picture, which a level can do without. "" if there is none; an inline one is itself."""
    if not isinstance(written, str) or not written:
        return ""
    return written if is_inline(written) else _relative(written[:4096].replace("\\", "/"), referrer)


def has_picture_name(stated: str) -> bool:
    return bool(_PICTURE_NAME.search(stated))


def is_inline(picture: str) -> bool:
    return picture.startswith("data:")


def _relative(written: str, referrer: str) -> str:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(referrer), written))
    if _REMOTE.match(written) or _ABSOLUTE.match(written) or _ABSOLUTE.match(path):  # on another machine
        return re.split("[/:]", path)[-1] or "."
    return path
