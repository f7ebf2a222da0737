"""Which files make up the playground or an app. `serve` and `build` publish the same set."""

import json
import os
import threading
from collections.abc import Callable
from pathlib import Path

from pycollide.cli.archives import Files, sha256
from pycollide.cli.errors import CommandError
from pycollide.cli.itch import is_built_zip
from pycollide.cli.publishing.links import public_bytes
from pycollide.cli.publishing.selection import Publication, Publisher, stamps_of
from pycollide.cli.runtime.assembly import MANIFEST, runtime_files
from pycollide.cli.runtime.bytecode import bytecode
from pycollide.cli.runtime.notices import license_files
from pycollide.cli.runtime.settings import ARCHIVES, SETTINGS, PageSettings, read_settings
from pycollide.formats.levels.folder import folded

PACKAGE = Path(__file__).parent.parent
STARTER = PACKAGE / "cli" / "starter"
# A wheel carries the playground inside the package; a checkout has it beside the package.
PLAYGROUND = PACKAGE / "_playground" if (PACKAGE / "_playground").is_dir() else PACKAGE.parent
BUILD_RECORD = ".pycollide-build.json"

_NOT_CONTENT = {"__pycache__", "node_modules"}
_MARKS_OTHER_FOLDERS = (BUILD_RECORD, "pyvenv.cfg", "conda-meta")
_DESKTOP_ONLY = ("pycollide/cli/", "pycollide/_kernel/", "pycollide/_playground/", "pycollide/__main__.py")
_BROWSER_MODULE = "pycollide/_kernel/compiled/wasm/_compiled.abi3.so"
_BROWSER_KERNEL = ("pycollide/_kernel/__init__.py", "pycollide/_kernel/loader.py", _BROWSER_MODULE)


class Site:
    """Files by their URL path. Sources are read again for each start of a page, so a reload shows edits."""

    def __init__(self, publication: Callable[[], Publication], app_bytecode: Files | None = None) -> None:
        self.publication = publication
        self._app_bytecode = app_bytecode or {}
        self._lock = threading.Lock()
        self._runtime: dict[str, Callable[[], bytes]] = {}
        self._assemble()

    def sources(self) -> dict[str, Path]:
        return self.publication().files

    def everything(self) -> Files:
        runtime = {path: make() for path, make in self._assemble().items()}
        licenses = license_files(self._settings().wheels)
        licenses["pycollide/LICENSE.txt"] = (PLAYGROUND / "LICENSE").read_bytes()
        return _read(self.sources()) | runtime | {f"licenses/{name}": data for name, data in licenses.items()}

    def read(self, path: str) -> bytes | None:
        """Raises CommandError if an edit has broken the app's settings."""
        if path in (MANIFEST, *ARCHIVES):
            return self._assemble()[path]()
        if path in self._runtime:
            return self._runtime[path]()
        sources = self.sources()
        if path == "opened/" and (opened := [name for name in sources if name.startswith(path)]):
            return json.dumps(opened).encode()  # the playground copies these, and looks for no others
        source = sources.get(path)
        if source is None and path.startswith("opened/"):  # like `load`, forgive a map's spelling of a name
            source = next((file for name, file in sources.items() if folded(name) == folded(path)), None)
        return public_bytes(source) if source else None

    def state(self) -> str:
        """Changes whenever a source file is edited, added or removed."""
        sources = dict(sorted(self.sources().items()))
        return sha256(ascii([*sources, stamps_of(sources.values())]).encode())[:16]

    def _settings(self) -> PageSettings:
        sources = self.sources()
        return read_settings(sources[SETTINGS].read_bytes(), sources)

    def _assemble(self) -> dict[str, Callable[[], bytes]]:
        with self._lock:
            published = self.publication()
            library, code = _read(_library_sources()), _read(_modules(published.files))
            links: dict[str, object] = {"moved": published.moved, "unstated": published.unstated}
            files = runtime_files(library, code, self._app_bytecode, self._settings(), links)
            self._runtime = self._runtime | files  # a page that is still open may ask for an older pack
            return files


class BuiltSite:
    """A folder that `build` wrote, as it is."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, path: str) -> bytes | None:
        source = files_in(self._folder).get(path)
        return source.read_bytes() if source else None


def is_built(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def playground_site(extra: Callable[[], dict[str, Path]] = dict) -> Site:
    def publication() -> Publication:
        top = {name: PLAYGROUND / name for name in ("index.html", SETTINGS)}
        return Publication(top | files_in(PLAYGROUND / "web", "web/") | extra())

    return Site(publication, bytecode("playground", _read(_modules(publication().files)), checked=True))


def app_site(folder: Path) -> Site:
    """A folder with a main.py. It may bring its own index.html and pyscript.toml."""
    if not any((folder / name).is_file() for name in ("main.py", "index.html")):
        raise CommandError(f"{folder} has no main.py, so it is not an app. `pycollide new DIR` starts one.")
    if is_built(folder):
        raise CommandError(f"{folder} is a built site. Name the folder of the app that it was built from.")
    defaults = {"index.html": STARTER / "index.html", SETTINGS: PLAYGROUND / SETTINGS}
    return Site(Publisher(folder.resolve(), lambda: defaults | files_in(folder)))


def files_in(folder: Path, prefix: str = "") -> dict[str, Path]:
    """A folder's content, without hidden files, environments, built sites and links that lead out of it."""
    root = folder.resolve()
    files = {}
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if _holds_content(Path(parent, name))]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            is_inside = not path.is_symlink() or path.resolve().is_relative_to(root)
            if is_inside and path.is_file() and not is_built_zip(path):
                files[prefix + path.relative_to(root).as_posix()] = path
    return files


def _holds_content(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _NOT_CONTENT:
        return False
    return not any(os.path.exists(folder / mark) for mark in _MARKS_OTHER_FOLDERS)


def _library_sources() -> dict[str, Path]:
    files = files_in(PACKAGE, "pycollide/")
    if _BROWSER_MODULE not in files:
        raise CommandError(
            f"The compiled kernel for the browser is missing: {PACKAGE.parent / _BROWSER_MODULE}\n"
            "In a checkout, run `python run.py compile`. Elsewhere, install pycollide again with pip."
        )
    shared = {name: path for name, path in files.items() if not name.startswith(_DESKTOP_ONLY)}
    return shared | {name: files[name] for name in _BROWSER_KERNEL}


def _modules(files: dict[str, Path]) -> dict[str, Path]:
    return {name: path for name, path in files.items() if name.endswith(".py")}


def _read(files: dict[str, Path]) -> Files:
    return {name: public_bytes(path) for name, path in files.items()}
