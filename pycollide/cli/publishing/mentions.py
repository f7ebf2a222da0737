"""The files that a program, a page or a style sheet names in its text."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pycollide.cli.runtime.imports import without_comments
from pycollide.formats.levels.folder import folded

_QUOTED = re.compile(r""""([^"\n]{1,300})"|'([^'\n]{1,300})'|`([^`\n]{1,300})`""")
_UNQUOTED = re.compile(r"""(?:\b(?:src|href|data-main|config)=|\burl\(\s*)([^\s"'>)]+)""", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|^[ \t]*(?:/\*.*?(?:\*/|\Z)|//[^\n]*)", re.DOTALL | re.MULTILINE)
_OPENED = re.compile(r"""(?<![.\w])open\(\s*\w?("[^"\n]*"|'[^'\n]*')""")
_JOINED = re.compile(r"""["'][ \t]*\+[^"'\n+]{1,80}\+[ \t]*["']""")
_BLANK = re.compile(r"\$?\{[^{}]*\}|%\d*[ds]")
_MODULE_PREFIX = re.compile(r"""(?:import_module|__import__)\(\s*f?["']([\w.]+)(?:\{|%|["']\s*\+)""")


def text_of(name: str, source: bytes) -> str:
    """Without comments, and without what Python's `open` is given, as that sees no file of a site."""
    if name.endswith(".py"):
        return _OPENED.sub("", without_comments(source))
    return _COMMENT.sub("", source.decode(errors="replace"))


def texts_in(text: str) -> Iterator[str]:
    """What stands in quotes or as an address. `"a" + b + "c"` counts as "a{}c"."""
    yield from _UNQUOTED.findall(text)
    for found in _QUOTED.finditer(_JOINED.sub("{}", text)):
        yield (inside := found[0][1:-1])
        yield from (inner[0][1:-1] for inner in _QUOTED.finditer(inside))


def computed_modules(text: str) -> tuple[str, ...]:
    """How the names start that a program imports by computing them, as in f"levels.{name}"."""
    return tuple(_MODULE_PREFIX.findall(text))


class FileNames:
    """The paths of a folder, to look up in any letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {folded(name): name for name in names}
        self._folders = {posixpath.dirname(name) for name in self._names}

    def meant_by(self, texts: Iterable[str], beside: str) -> set[str]:
        """For texts of the file `beside`. A file's name also counts inside each folder that is named."""
        spellings = {
            folded(each) for text in texts for each in (text, unquote(re.split("[?#]", text)[0])) if each
        }
        bases = {folded(posixpath.dirname(beside))}
        if beside.endswith((".py", "js")):  # a program fetches from its page's folder
            bases.add("")
        starts = {_joined(base, _BLANK.split(text)[0]) for text in spellings for base in bases}
        paths = {_joined(base, text) for text in spellings for base in bases | (starts & self._folders)}
        found = {self._names[path] for path in paths & self._names.keys()}
        for text in spellings:
            first, *rest = _BLANK.split(text)
            # Without a fixed start and ending, as in "{name}.json", a name would fit any file.
            if 0 < len(rest) < 4 and first.strip("./") and "." in rest[-1]:
                for base in bases:
                    fits = re.compile("[^/]*".join(map(re.escape, _BLANK.split(_joined(base, text)))))
                    found |= {name for path, name in self._names.items() if fits.fullmatch(path)}
        return found


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path)).lstrip("/")
