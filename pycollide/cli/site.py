"""Which files make up the playground or an app. `serve` and `build` publish the same set."""

import functools
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pycollide.cli.archives import Files, pack
from pycollide.cli.bytecode import source_bytecode
from pycollide.cli.errors import CommandError
from pycollide.cli.runtime import library_files, runtime_files
from pycollide.formats.tiled.links import folded

PACKAGE = Path(__file__).parent.parent
STARTER = PACKAGE / "cli" / "starter"
# A wheel carries the playground inside the package; a checkout has it beside the package.
PLAYGROUND = PACKAGE / "_playground" if (PACKAGE / "_playground").is_dir() else PACKAGE.parent
BUILD_RECORD = ".pycollide-build.json"

_STARTUP_MODULE = re.compile(
    r"runtime/(pyodide/.*\.mjs|pyscript/(core|toml|pyodide_graph|deprecations|donkey|error|py-).*\.js)"
)
_NOT_CONTENT = {"__pycache__", "node_modules"}
_MARKS_OTHER_FOLDERS = (BUILD_RECORD, "pyvenv.cfg", "conda-meta")
_DESKTOP_ONLY = ("pycollide/cli/", "pycollide/_kernel/", "pycollide/_playground/", "pycollide/__main__.py")
_BROWSER_MODULE = "pycollide/_kernel/compiled/wasm/_compiled.abi3.so"
_BROWSER_KERNEL = ("pycollide/_kernel/__init__.py", "pycollide/_kernel/loader.py", _BROWSER_MODULE)


@dataclass
class Site:
    """Files by their URL path. Sources are read on every request, so a reload shows edits."""

    sources: Callable[[], dict[str, Path]]
    app_bytecode: Files = field(default_factory=dict)

    def __post_init__(self) -> None:
        library = _read(_library_sources())
        self._runtime = {f"runtime/{name}": data for name, data in runtime_files().items()}
        self._libraries = library_files() | source_bytecode(library)
        self._generated = {
            "runtime/pycollide.zip": self._library_zip,
            "runtime/app.zip": self._app_zip,
            "runtime/loader.js": self._loader,
        }

    def everything(self) -> Files:
        generated = {path: make() for path, make in self._generated.items()}
        return _read(self.sources()) | self._runtime | generated

    def read(self, path: str) -> bytes | None:
        if path in self._runtime:
            return self._runtime[path]
        if path in self._generated:
            return self._generated[path]()
        sources = self.sources()
        if path == "opened/" and (opened := [name for name in sources if name.startswith(path)]):
            return json.dumps(opened).encode()  # the playground copies these, and looks for no others
        source = sources.get(path)
        if source is None and path.startswith("opened/"):  # like `load`, forgive a map's spelling of a name
            source = next((file for name, file in sources.items() if folded(name) == folded(path)), None)
        return source.read_bytes() if source else None

    def _library_zip(self) -> bytes:
        return _zip(tuple((self._libraries | _read(_library_sources())).items()))

    def _app_zip(self) -> bytes:
        return _zip(tuple((self.app_bytecode | _read(_modules(self.sources()))).items()))

    def _loader(self) -> bytes:
        """The loader script, told which modules to fetch early, and the large downloads with their sizes."""
        large = (".wasm", ".zip", ".whl")
        paths = [path for path in (*self._runtime, *self._generated) if path.endswith(large)]
        sizes = {path.removeprefix("runtime/"): len(self.read(path) or b"") for path in paths}
        modules = [found[1] for path in self._runtime if (found := _STARTUP_MODULE.fullmatch(path))]
        script = (PACKAGE / "cli" / "loader.js").read_bytes()
        script = script.replace(b"[/* paths */]", json.dumps(modules).encode())
        return script.replace(b"{/* path: bytes */}", json.dumps(sizes).encode())


def playground_site(extra: Callable[[], dict[str, Path]] = dict) -> Site:
    def sources() -> dict[str, Path]:
        top = {name: PLAYGROUND / name for name in ("index.html", "pyscript.toml")}
        return top | files_in(PLAYGROUND / "web", "web/") | extra()

    return Site(sources, source_bytecode(_read(_modules(sources()))))


def app_site(folder: Path) -> Site:
    """A folder with a main.py. It may bring its own index.html and pyscript.toml."""
    if not any((folder / name).is_file() for name in ("main.py", "index.html")):
        raise CommandError(f"{folder} has no main.py, so it is not an app. `pycollide new DIR` starts one.")
    defaults = {"index.html": STARTER / "index.html", "pyscript.toml": PLAYGROUND / "pyscript.toml"}
    return Site(lambda: defaults | files_in(folder))


def files_in(folder: Path, prefix: str = "") -> dict[str, Path]:
    """A folder's content, without hidden files, environments, built sites and links that lead out of it."""
    root = folder.resolve()
    files = {}
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if _holds_content(Path(parent, name))]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root)):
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
    return {name: path.read_bytes() for name, path in files.items()}


@functools.lru_cache(maxsize=4)
def _zip(files: tuple[tuple[str, bytes], ...]) -> bytes:
    return pack(dict(files))
