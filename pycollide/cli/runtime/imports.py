"""Which modules a program is likely to import, from its text.

The answer decides what a page downloads early, and which of an app's modules are published.
The text is scanned and not parsed, because the page's Python is newer than this one may be.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"""|\'\'\'(?:[^'\\]|\\.|'(?!''))*+\'\'\''''
    r"""|("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|#[^\n]*""",
    re.DOTALL,
)
_STATEMENT = re.compile(
    r"^(?P<indent>[ \t]*)(?:"
    r"import[ \t]+(?P<modules>[^\n;]+)"
    r"|from[ \t]+(?P<base>[\w.]+)[ \t]+import[ \t]*(?P<names>\([^)]*\)|[^\n;]+)"
    r"|(?P<function>(?:async[ \t]+)?def[ \t])"
    r"|(?P<never>if[ \t]+[\w.]*TYPE_CHECKING)"
    r"|(?P<seldom>except\b|(?:el)?if[ \t]+(?:__name__ ==|False\b|_?mswindows"
    r"""|_?(?:sys\.platform|os\.name) == ['"](?:win32|nt|darwin)))"""
    r"|[^\s)\]])",
    re.MULTILINE,
)
_IN_MID_LINE = re.compile(r"[:;][ \t]*+(?=import[ \t]|from[ \t]++[\w.]++[ \t]++import\b)")
_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*['"]([\w.]+)['"]""")
_NUMPY_PART = re.compile(r"\b(?:np|numpy)\.(\w+)")


class Module(NamedTuple):
    path: str
    source: bytes


class Imports(NamedTuple):
    at_once: frozenset[str]
    in_functions: frozenset[str]
    seldom: frozenset[str]  # after an error, on another system, or in a script that is run


def modules_in(files: Mapping[str, bytes]) -> dict[str, Module]:
    """Python and extension modules by dotted name."""
    found = {}
    for path in sorted(files, key=lambda path: path.endswith("__init__.py")):  # a package hides a module
        if path.endswith((".py", ".so")):
            name = re.sub(r"\.[^/]*$", "", path).removesuffix("/__init__").replace("/", ".")
            found[name] = Module(path, files[path] if path.endswith(".py") else b"")
    return found


def without_comments(source: bytes) -> str:
    """Nor docstrings, nor any other text in triple quotes."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "", source.decode("utf-8-sig", "replace"))


@functools.lru_cache(maxsize=4096)
def imports_of(module: Module) -> Imports:
    """Dotted names, of which some are not modules but things in them."""
    text = without_comments(module.source)
    text = _IN_MID_LINE.sub(":\n" + " " * 99, text).replace("\\\r\n", " ").replace("\\\n", " ")
    at_once, seldom = set[str](), set[str]()
    in_functions = {*_BY_NAME.findall(text)}
    blocks: list[tuple[int, set[str]]] = [(-1, at_once)]  # each block's indentation, and where its imports go
    for statement in _STATEMENT.finditer(text):
        indent = len(statement["indent"])
        while indent <= blocks[-1][0]:
            blocks.pop()
        if statement["function"]:
            blocks.append((indent, in_functions))
        elif statement["seldom"]:
            blocks.append((indent, seldom))
        elif statement["never"]:
            blocks.append((indent, set()))
        elif statement["modules"]:
            blocks[-1][1].update(_names(statement["modules"]))
        elif statement["base"]:
            base = _absolute(statement["base"], module.path)
            blocks[-1][1].update([base, *(f"{base}.{name}" for name in _names(statement["names"]))])
    return Imports(frozenset(at_once), frozenset(in_functions), frozenset(seldom))


def all_named_by(module: Module) -> set[str]:
    """What an app's module imports anywhere, and the parts of NumPy that load when they are first named."""
    parts = _NUMPY_PART.findall(module.source.decode(errors="replace"))
    return set().union(*imports_of(module), (f"numpy.{part}" for part in parts))


def imported_with(
    names: Iterable[str], modules: Mapping[str, Module], hidden: Mapping[str, Iterable[str]]
) -> set[str]:
    """The modules that importing `names` loads. `hidden` has the imports that no text shows."""
    reached: set[str] = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name and name not in reached:
            reached.add(name)
            waiting += [name.rpartition(".")[0], *hidden.get(name, ())]
            if name in modules:
                waiting += imports_of(modules[name]).at_once
    return reached & modules.keys()


def _names(listed: str) -> Iterator[str]:
    return (found[0] for part in listed.split(",") if (found := re.search(r"[\w.]+", part)))


def _absolute(base: str, path: str) -> str:
    level = len(base) - len(base.lstrip("."))
    return ".".join(filter(None, [*path.split("/")[:-level], base[level:]])) if level else base
