"""Chooses what a game uses: by kind, by import, by name, by a level's links, and by its `publish` list."""

import fnmatch
import os
import posixpath
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pycollide.cli.publishing.kinds import is_backup, is_for_pages, looks_secret
from pycollide.cli.publishing.links import Links, links_of
from pycollide.cli.publishing.mentions import FileNames, computed_modules, text_of, texts_in
from pycollide.cli.runtime.imports import Module, imports_of, modules_in
from pycollide.cli.runtime.settings import SETTINGS, files_asked_for
from pycollide.formats.levels.folder import folded

_PAGES = (".html", ".htm")
_NAMES_FILES = (".py", ".js", ".mjs", ".css", *_PAGES)
_DRAWS_ART = re.compile(r"\bdraw_level\b|\bart\s*=\s*True")
_LOADS = re.compile(r"""\bawait\s+load_(?:level|sheet|sprite|sound|font)\(\s*(["'])([^"'\n:?#%]+)\1\s*[,)]""")
_LOADS_ANY_NAME = re.compile(r"""\bload_(level|sheet)\((?!\s*("[^"]*"|'[^']*')\s*[,)])""")


@dataclass(frozen=True)
class Publication:
    files: dict[str, Path]
    """By their paths in the site."""
    left_out: list[str] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)
    """Where the site has each linked file whose path leads out of the app's folder."""
    unstated: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a level, the files that it finds by searching, which a page cannot do."""
    programs: dict[str, bool] = field(default_factory=dict)
    """The Python that runs, and whether it does so as a main file."""
    faults: list[str] = field(default_factory=list)
    """Why the game would not play as it was made."""
    warnings: list[str] = field(default_factory=list)


def how_to_publish(name: str) -> str:
    return (
        f"{name} is left out of the site, as nothing shows that the game uses it. If it may be public, "
        f'add it at the top of {SETTINGS}: publish = ["{name}"]'
    )


def stamps_of(paths: Iterable[Path]) -> list[tuple[int, int] | None]:
    """Changes when one of these files is written, made or removed."""

    def stamp(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_size

    return list(map(stamp, paths))


class Publisher:
    """An app's publication as its folder is now. A file is read again only once it has changed."""

    def __init__(self, root: Path, listing: Callable[[], dict[str, Path]]) -> None:
        self._root, self._listing = root, listing
        self._lock = threading.Lock()
        self._files: dict[str, Path] = {}
        self._links: dict[Path, tuple[Links | None, list[Path], object]] = {}
        self._latest: tuple[Publication, object] | None = None

    def __call__(self) -> Publication:
        with self._lock:
            try:
                return self._current()
            except FileNotFoundError:  # an editor was replacing a file that had just been listed
                return self._current()

    def _current(self) -> Publication:
        files = self._listing()
        if files != self._files:  # a new file may be one that a level was missing
            self._files, self._links, self._latest = files, {}, None
        own = stamps_of(files.values())
        if self._latest is None or self._latest[1] != (own, self._link_stamps()):
            made = _Selection(self._root, files, self._links_of).publication()
            self._latest = made, (own, self._link_stamps())
        return self._latest[0]

    def _link_stamps(self) -> object:
        return stamps_of(path for _, paths, _ in self._links.values() for path in paths)

    def _links_of(self, file: Path) -> Links | None:
        links, paths, stamps = self._links.get(file, (None, [], None))
        if stamps != stamps_of(paths) or (links and links.error):
            links = links_of(file)
            paths = (links or Links()).paths(file)
            self._links[file] = links, paths, stamps_of(paths)
        return links


class _Selection:
    def __init__(self, root: Path, files: Mapping[str, Path], links: Callable[[Path], Links | None]) -> None:
        self._root, self._files, self._links = root, files, links
        self._names = FileNames(files)
        self._modules = {name: module.path for name, module in modules_in(dict.fromkeys(files, b"")).items()}
        self._used: set[str] = set()  # what the app is seen to ask for
        self._code = ""  # all its Python
        self._chosen = Publication({})

    def publication(self) -> Publication:
        files, chosen = self._files, self._chosen
        named, patterns = files_asked_for(files[SETTINGS].read_bytes())
        listed = {name for name in files if any(_matches(name, pattern) for pattern in patterns)}
        pages = {name for name in files if name.lower().endswith(_PAGES) and not is_backup(name)}
        mains = {"main.py"} & files.keys()
        self._follow({SETTINGS, *pages, *mains, *listed, *self._names.meant_by(named, SETTINGS)})
        chosen.programs.update(dict.fromkeys(mains, True))

        for name, path in files.items():
            if name in self._used or not is_backup(name):
                links = self._links(path)
                if name in self._used or links is not None or is_for_pages(name, path):
                    chosen.files[name] = path
                if links is not None:
                    self._add_links(name, links)
        for name in dict.fromkeys(found[2] for found in _LOADS.finditer(self._code)):
            if not self._names.meant_by([name], ""):
                chosen.warnings.append(f"The game loads {name}, which is not in its folder.")
        chosen.left_out.extend(sorted(files.keys() - chosen.files.keys()))
        return chosen

    def _follow(self, names: set[str]) -> None:
        """Mark these as used, with all that they name or import."""
        waiting = sorted(names)
        while waiting:
            if (name := waiting.pop()) in self._used:
                continue
            self._used.add(name)
            if name.lower().endswith(_NAMES_FILES):
                text = text_of(name, source := self._files[name].read_bytes())
                named = {
                    each for each in self._names.meant_by(texts_in(text), name) if not looks_secret(each)
                }
                waiting += named
                if name.lower().endswith(_PAGES):
                    self._chosen.programs.update({each: True for each in named if each.endswith(".py")})
                if name.lower().endswith((".py", *_PAGES)):  # a page may hold Python of its own
                    self._code += text
                    waiting += self._imported(Module(name, source), text)

    def _imported(self, module: Module, text: str) -> set[str]:
        names = set[str]().union(*imports_of(module))
        starts = computed_modules(text)
        names |= {name for name in self._modules if name.startswith(starts)}
        names |= {name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)}  # their packages
        paths = {self._modules[name] for name in names & self._modules.keys()}
        for path in paths:
            self._chosen.programs.setdefault(path, False)
        return paths

    def _add_links(self, name: str, links: Links) -> None:
        draws_art = bool(_DRAWS_ART.search(self._code))
        if links.unstated:
            self._chosen.unstated[folded(name)] = links.unstated
        for link in (*links.files, *links.unstated, *(links.art if draws_art else ())):
            self._add_linked(posixpath.normpath(posixpath.join(posixpath.dirname(name), link)))
        is_loaded = name in self._used or _LOADS_ANY_NAME.search(self._code)  # else it may be a draft
        faults = self._chosen.faults if is_loaded else self._chosen.warnings
        if links.error:
            faults.append(posixpath.join(posixpath.dirname(name), links.error))
        faults += [
            f"{name} needs {each}, which is missing or is another kind of file." for each in links.missing
        ]
        if draws_art:
            cause = "which is missing or is no picture that browsers read"
            faults += [f"{name} shows {each}, {cause}." for each in links.missing_art]

    def _add_linked(self, link: str) -> None:
        path = Path(os.path.normpath(self._root / link))
        place = link
        if steps := link.split("/").count(".."):
            place = self._chosen.moved[folded(link)] = f"linked/{steps}/{link[3 * steps :]}"
        self._chosen.files[place] = path


def _matches(name: str, pattern: str) -> bool:
    """A pattern that fits a folder takes all that is in it."""
    parts, wanted = folded(name).split("/"), folded(posixpath.normpath(pattern.replace("\\", "/"))).split("/")

    def fits(parts: list[str], wanted: list[str]) -> bool:
        if not (wanted and parts):
            return not wanted
        if wanted[0] == "**":
            return any(fits(parts[skipped:], wanted[1:]) for skipped in range(len(parts)))
        is_same = parts[0] == wanted[0] or fnmatch.fnmatchcase(parts[0], wanted[0])
        return is_same and fits(parts[1:], wanted[1:])

    return fits(parts, [part for part in wanted if part])
