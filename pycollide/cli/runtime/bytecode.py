"""Compile modules ahead of time with Pyodide's own Python, under Node, so that pages start sooner.

Node is optional: without it the browser compiles the same source on every start.
"""

import functools
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

from pycollide.cli import pins
from pycollide.cli.archives import Files, fingerprint, pack, read_cached, trim_cache, unpack, write_cached
from pycollide.cli.download import fetch

_SCRIPT = Path(__file__).with_name("precompile.mjs")

# Runs in Pyodide. A module that does not compile is left for the page, which reports it if it is imported.
_COMPILE = """
import importlib.util, warnings, zipfile
from importlib._bootstrap_external import _code_to_hash_pyc

warnings.simplefilter("ignore")
with zipfile.ZipFile("/job/sources.zip") as sources, zipfile.ZipFile("/job/output.zip", "w") as output:
    for name in sources.namelist():
        source = sources.read(name)
        try:
            code = compile(source, name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            continue
        output.writestr(name, _code_to_hash_pyc(code, importlib.util.source_hash(source), {checked}))
"""

_CHECK = """
import warnings, zipfile

warnings.simplefilter("ignore")
with zipfile.ZipFile("/job/sources.zip") as sources, zipfile.ZipFile("/job/output.zip", "w") as output:
    for name, flags in {flags!a}.items():
        try:
            compile(sources.read(name), name, "exec", flags, dont_inherit=True)
        except SyntaxError as error:
            output.writestr(name, f"{{name}}, line {{error.lineno or 1}}: {{error.msg}}")
"""


def bytecode(kind: str, files: Files, *, checked: bool = False) -> Files:
    """The compiled form of each module among `files`, under its source's name.

    Python reads the source of `checked` bytecode too, and ignores the bytecode if that was edited.
    """
    sources = {name: data for name, data in files.items() if name.endswith(".py")}
    program = _COMPILE.format(checked=checked).encode()
    digest = fingerprint(sources | {"": program + _SCRIPT.read_bytes()})
    key = f"bytecode/{kind}-{pins.PYODIDE.version}-{digest}"
    if (compiled := read_cached(key)) is not None:
        return compiled
    if not shutil.which("node"):
        return {}
    _say_once("Compiling Python for the browser (first run only)")
    if (compiled := _run_in_pyodide(program, sources)) is None:
        _say_once("Node could not run Pyodide to precompile Python; pages will start slower.")
        return {}
    write_cached(key, compiled)
    trim_cache(f"bytecode/{kind}-*", keep=12)
    return compiled


def syntax_errors_in_page(programs: dict[str, tuple[bytes, int]]) -> list[str] | None:
    """Given each file's source and flags for `compile`. None without Node."""
    program = _CHECK.format(flags={name: flags for name, (_, flags) in programs.items()})
    errors = _run_in_pyodide(program.encode(), {name: source for name, (source, _) in programs.items()})
    return None if errors is None else [error.decode() for error in errors.values()]


def _run_in_pyodide(program: bytes, sources: Files) -> Files | None:
    """The files that the program puts in its output.zip."""
    if not (node := shutil.which("node")):
        return None
    job = {"job.py": program, "sources.zip": pack(sources, compress=False)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, data in (fetch(pins.PYODIDE) | job).items():
            (folder / path).write_bytes(data)
        try:
            subprocess.run([node, _SCRIPT, folder], capture_output=True, check=True, timeout=600)
            return unpack((folder / "output.zip").read_bytes())
        except (subprocess.SubprocessError, OSError):
            return None


@functools.cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr)


def cached_name(source: str) -> str:
    """Where Pyodide's Python looks for a module's bytecode."""
    path = PurePosixPath(source)
    return str(
        path.parent / "__pycache__" / f"{path.stem}.cpython-{pins.PYTHON_VERSION.replace('.', '')}.pyc"
    )
