"""Reads the kernel's files, and finds what they define."""

import ast
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

KERNEL = Path(__file__).parent.parent / "pycollide" / "_kernel"

# Calls that may run out of memory, or be interrupted.
_ALLOCATING = {"check_signals", "append", "extend", "insert", "list", "reserve", "resize", "load", "dump"}


class BuildError(Exception):
    """The kernel cannot be compiled. The message says where and why."""


class Statement(NamedTuple):
    """A statement at the top level of a file."""

    path: Path
    node: ast.stmt


def source_files(kernel: Path) -> list[Path]:
    """Every file that is compiled: those in the kernel's folders."""
    return sorted(path for path in kernel.glob("*/**/*.py") if path.name != "__init__.py")


def is_exported(function: ast.FunctionDef) -> bool:
    return bool(function.decorator_list) or function.name.startswith("__")


class Definitions:
    """The kernel's top-level names, by what they become in C."""

    def __init__(self, kernel: Path) -> None:
        self.structs: dict[str, ast.ClassDef] = {}
        self.classes: set[str] = set()
        self.constants: dict[str, ast.expr] = {}
        self.code: list[Statement] = []  # classes, functions and shared objects, in the order of imports
        self._kernel = kernel
        self._read: set[Path] = set()
        self._places: dict[str, str] = {}
        for path in source_files(kernel):
            self._add_file(path)
        self.raising = self._raising()
        self.collected = self._collected()

    def _add_file(self, path: Path) -> None:
        if path in self._read:
            return
        self._read.add(path)
        try:
            module = ast.parse(path.read_bytes(), str(path))
        except SyntaxError as error:
            raise BuildError(f"{path}:{error.lineno}: {error.msg}") from None
        for node in module.body:
            match node:
                case ast.ImportFrom(module=str(name)) if name.count(".") >= 3:
                    imported = self._kernel.joinpath(*name.split(".")[2:]).with_suffix(".py")
                    if not imported.exists():
                        raise BuildError(f"{path}:{node.lineno}: there is no module {name}")
                    self._add_file(imported)
                case ast.ImportFrom() | ast.Expr(value=ast.Constant()):
                    pass
                case _:
                    self._define(path, node)

    def _define(self, path: Path, node: ast.stmt) -> None:
        place = f"{path}:{node.lineno}"
        match node:
            case ast.ClassDef(name=name, bases=[ast.Name("NamedTuple")]):
                self.structs[name] = node
            case ast.ClassDef(name=name):
                self.classes.add(name)
                self.code.append(Statement(path, node))
            case ast.FunctionDef(name=name):
                self.code.append(Statement(path, node))
            case ast.Assign(targets=[ast.Name(name)], value=ast.Call() as call) if _called(call) in {
                "list",
                *self.classes,
            }:
                self.code.append(Statement(path, node))
            case ast.Assign(targets=[ast.Name(name)]):
                self.constants[name] = node.value
            case _:
                raise BuildError(f"{place}: a kernel file holds only classes, functions and constants")
        if self._places.setdefault(name, place) != place:
            raise BuildError(f"{place}: {name} is also defined at {self._places[name]}")

    def nodes(self) -> Iterator[ast.AST]:
        return (node for statement in self.code for node in ast.walk(statement.node))

    def _raising(self) -> set[str]:
        """The names of the functions that raise, allocate, or call one that does."""
        raising = _ALLOCATING | self.classes
        calls: list[tuple[str, set[str]]] = []
        for function in self.nodes():
            if isinstance(function, ast.FunctionDef):
                inside = list(ast.walk(function))
                if any(isinstance(node, ast.Raise) for node in inside):
                    raising.add(function.name)
                calls.append(
                    (function.name, {_called(node) for node in inside if isinstance(node, ast.Call)})
                )
        return _spread(raising, calls)

    def _collected(self) -> set[str]:
        """The classes that can lead to a user's object, and so be part of a cycle of references."""
        held = {
            node.name: set(re.findall(r"\w+", " ".join(ast.unparse(field.annotation) for field in fields)))
            for _, node in self.code
            if isinstance(node, ast.ClassDef)
            for fields in [[field for field in node.body if isinstance(field, ast.AnnAssign)]]
        }
        return _spread({"Any"}, held.items())


def _spread(marked: set[str], uses: Collection[tuple[str, set[str]]]) -> set[str]:
    """The marked names, and all that use one of them, however indirectly."""
    while more := {name for name, used in uses if used & marked} - marked:
        marked |= more
    return marked


def _called(call: ast.Call) -> str:
    match call.func:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.Subscript(value=ast.Name(name)):
            return name
    return ""
