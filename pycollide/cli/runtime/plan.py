"""When a page downloads each Python file: at every start, if the app names it, or on first use.

Every file is in the page's file system from the start, so no program can tell which it was.
"""

import functools
import re
from collections.abc import Iterable

from pycollide.cli.archives import Files
from pycollide.cli.runtime.bytecode import cached_name
from pycollide.cli.runtime.imports import all_named_by, imported_with, imports_of, modules_in
from pycollide.cli.runtime.layers import PythonLayer, library_layer, numpy_layer, standard_layer
from pycollide.cli.runtime.packs import Pack, late_packs, make_pack

# What Python, Pyodide, PyScript and the loader import.
_EVERY_START = """
    encodings.ascii encodings.latin_1 encodings.utf_8 encodings.utf_8_sig
    _pyodide pyodide.code pyodide.ffi.wrappers pyodide.webloop pyodide._package_loader
    asyncio base64 html inspect json linecache pathlib traceback warnings
    pycollide.browser.start pycollide.broad.job
""".split()  # noqa: SIM905

# The imports that the pinned packages make from C, or in functions that always run.
_HIDDEN = {
    "pycollide._kernel": ["pycollide._kernel.compiled.wasm._compiled"],
    "_pyodide": ["_pyodide._future_helper", "_pyodide.docstring", "_pyodide.jsbind"],
    "numpy": ["datetime", "numpy._core._exceptions", "numpy.dtypes"],
    "numpy.random": ["secrets"],
    "svg": ["pkgutil"],
    "webencodings": ["encodings.utf_16_be", "encodings.utf_16_le"],
}
# Python has these built in, and never reads their files.
_FROZEN = re.compile(
    r"(abc|codecs|io|os|site|stat|_collections_abc|_sitebuiltins|(generic|nt|posix)path|runpy|zipimport"
    r"|importlib/(_bootstrap|_bootstrap_external|machinery|util))\.py"
)
_LAPACK = re.compile(r"numpy/linalg/_umath_linalg\..*\.so")
_USES_LAPACK = re.compile(rb"\b(linalg\b(?!\.(norm|cross|outer|matmul)\b)|polyfit|multivariate_normal)")
# NumPy imports numpy.ma inside these, only to ask whether the argument is masked.
_USES_MASKED_ARRAYS = re.compile(rb"\b(np|numpy)\.(unique\((?!.*return_)|median|union1d|setdiff1d)")
_OPENS_FILES = re.compile(
    rb"\b(load_(?!script|sound|font)\w+|inspect_file|from_image|(pc|pycollide)\.load)\b"
)
# browser/worker.py copies these to the worker.
_READ_AS_TEXT = ("pycollide/_kernel/", "pycollide/broad/job.py")


class Plan:
    """The packs of Python's own files and of one version of pycollide."""

    def __init__(self, library: Files) -> None:
        self.library = library_layer(library)
        self._layers = standard_layer(), numpy_layer(), self.library
        self._modules = {
            name: module for layer in self._layers for name, module in modules_in(layer.files).items()
        }
        self._always = self._paths(_EVERY_START)
        self._always |= {name for name in library if not name.endswith(".py")}
        self.start: list[Pack] = []
        self.late: list[Pack] = []
        for layer in self._layers:
            early = _for_importing(layer, self._always)
            rest = {name: data for name, data in layer.files.items() if name not in early}
            late = list(late_packs(layer.label, layer.root, rest))
            self.start.append(make_pack(layer.label, layer.root, early, late))
            self.late += late

    def named_by(self, code: Files, also: Iterable[str] = ()) -> list[Pack]:
        """The further packs that an app with this code is likely to need."""
        modules = modules_in(code).values()
        names = set(also).union(*map(all_named_by, modules))
        if any(_OPENS_FILES.search(module.source) for module in modules):
            names |= self._readers
        paths = self._paths(names)
        readers = [self.library.files[path] for path in paths - self._always if path in self.library.files]
        if any(map(_USES_MASKED_ARRAYS.search, [*readers, *(module.source for module in modules)])):
            paths |= self._paths(["numpy.ma"])
        if any(_USES_LAPACK.search(module.source) for module in modules):
            paths |= set(filter(_LAPACK.fullmatch, numpy_layer().files))
        return [
            make_pack(f"{layer.label}-more", layer.root, files)
            for layer in self._layers
            if (files := _for_importing(layer, paths - self._always))
        ]

    @functools.cached_property
    def _readers(self) -> set[str]:
        """What pycollide imports only once it is needed."""
        own = (module for name, module in self._modules.items() if name.startswith("pycollide."))
        return set().union(*(imports_of(module).in_functions for module in own))

    def _paths(self, names: Iterable[str]) -> set[str]:
        return {self._modules[name].path for name in imported_with(names, self._modules, _HIDDEN)}


def _for_importing(layer: PythonLayer, paths: set[str]) -> Files:
    """Bytecode where there is some. The source is then read only for a traceback."""
    files = {}
    for path in paths & layer.files.keys():
        if path in layer.bytecode and not _FROZEN.fullmatch(path):
            files[cached_name(path)] = layer.bytecode[path]
        if not (path in layer.bytecode or _FROZEN.fullmatch(path)) or path.startswith(_READ_AS_TEXT):
            files[path] = layer.files[path]
    return files
