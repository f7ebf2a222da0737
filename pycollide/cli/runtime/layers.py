"""The Python files of a page: the standard library, NumPy, and pycollide with its readers' libraries."""

import ast
import functools
import re
from dataclasses import dataclass
from pathlib import Path

from pycollide.cli import pins
from pycollide.cli.archives import Files, unpack
from pycollide.cli.download import fetch, wheel_files
from pycollide.cli.runtime.bytecode import bytecode, cached_name

_STANDARD = f"/lib/python{pins.PYTHON_VERSION.replace('.', '')}.zip"  # in a site, a folder
_SITE_PACKAGES = f"/lib/python{pins.PYTHON_VERSION}/site-packages"

# NumPy's own tests, type stubs and tools for building extensions: over half of its files.
_NOT_FOR_PAGES = re.compile(r"/(tests|f2py|include|_examples|_pyinstaller)/|_tests\.cpython|\.(pyi|pxd|a)$")
# PyScript's script holds each module of its Python package as a string.
_EMBEDDED_MODULE = re.compile(r"""["'](\w+\.py)["']:("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')""")


@dataclass(frozen=True)
class PythonLayer:
    """Files that change together, so that a browser keeps the others."""

    label: str
    root: str
    files: Files
    bytecode: Files


@functools.cache
def standard_layer() -> PythonLayer:
    files = unpack(fetch(pins.PYODIDE)["python_stdlib.zip"])
    return PythonLayer("standard", _STANDARD, files, bytecode("standard", files))


@functools.cache
def numpy_layer() -> PythonLayer:
    files = {name: data for name, data in wheel_files(pins.NUMPY).items() if not _NOT_FOR_PAGES.search(name)}
    files["numpy/linalg/_umath_linalg/__init__.py"] = Path(__file__).with_name("late_linalg.py").read_bytes()
    return PythonLayer("numpy", _SITE_PACKAGES, files, bytecode("numpy", files))


@functools.cache
def pyscript_bytecode() -> Files:
    """For the package that PyScript writes to the home folder at each start. A wrong one is ignored."""
    scripts = (data.decode() for name, data in fetch(pins.PYSCRIPT).items() if name.startswith("dist/core-"))
    found = (module for script in scripts for module in _EMBEDDED_MODULE.findall(script))
    sources = {f"pyscript/{name}": ast.literal_eval(text).encode() for name, text in found}
    return {cached_name(name): data for name, data in bytecode("pyscript", sources, checked=True).items()}


def library_layer(own: Files) -> PythonLayer:
    """Given the browser's part of pycollide."""
    files = dict(own)
    for package in pins.LIBRARIES:
        modules = wheel_files(package).items()
        files |= {name: data for name, data in modules if not re.search(r"\.(dist-info|data)/", name)}
    return PythonLayer("pycollide", _SITE_PACKAGES, files, bytecode("library", files))
