"""Reads the kernel's files, and finds what they define."""

import ast
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from kernel_build.errors import BuildError
from kernel_build.subset import check_subset

KERNEL = Path(__file__).parent.parent / "pycollide" / "_kernel"

OBJECT = "object"
NUMBERS = ("bool", "int", "Int64", "float")  # each holds those before it


class Statement(NamedTuple):
    """A statement at the top level of a file."""

    path: Path
    node: ast.stmt


class Function(NamedTuple):
    path: Path
    node: ast.FunctionDef
    arguments: dict[str, str]  # their types, by name
    result: str


def item_of(kind: str) -> str:
    """The type of a list's items. Empty for any other type."""
    return kind[5:-1] if kind.startswith("list[") else ""


def source_files(kernel: Path) -> list[Path]:
    """Every file that is compiled: those in the kernel's folders."""
    return sorted(path for path in kernel.glob("*/**/*.py") if path.name != "__init__.py")


def has_decorator(function: ast.FunctionDef, name: str) -> bool:
    return name in map(ast.unparse, function.decorator_list)


def is_exported(function: ast.FunctionDef) -> bool:
    return has_decorator(function, "exported") or function.name.startswith("__")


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
        self.shared: dict[str, str] = {}  # the type of each shared object
        self.fields = {name: self._fields_of(node) for name, node in self.structs.items()}
        self.functions: dict[str, Function] = {}  # a method as "Class.method"
        for path, node in self.code:
            self._add_types(path, node)
        held = {name: set(re.findall(r"\w+", " ".join(self.fields[name].values()))) for name in self.classes}
        self.collected = spread({OBJECT}, held.items())
        """The classes that can lead to a user's object, and so be part of a cycle of references."""

    def type_of(self, annotation: ast.expr) -> str:
        match annotation:
            case ast.Constant(None):
                return "None"
            case ast.Constant(str(text)):
                return self.type_of(ast.parse(text, mode="eval").body)
            case ast.Subscript(ast.Name("Public"), inner):
                return self.type_of(inner)
            case ast.Subscript(ast.Name("list"), item):
                return f"list[{self.type_of(item)}]"
            case ast.Name(name) if name in {*NUMBERS, "Lanes", *self.structs, *self.classes}:
                return name
        return OBJECT

    def is_literal(self, node: ast.expr) -> bool:
        """Whether it is a number that is written out, here or in a constant."""
        match node:
            case ast.Name(name) if name in self.constants:
                return self.is_literal(self.constants[name])
            case ast.UnaryOp(ast.USub(), operand):
                return self.is_literal(operand)
        return isinstance(node, ast.Constant)

    def _add_file(self, path: Path) -> None:
        if path in self._read:
            return
        self._read.add(path)
        try:
            module = ast.parse(path.read_bytes(), str(path))
        except SyntaxError as error:
            raise BuildError(f"{path}:{error.lineno}: {error.msg}") from None
        check_subset(path, module)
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
        if self._places.setdefault(name, place) != place:
            raise BuildError(f"{place}: {name} is also defined at {self._places[name]}")

    def _fields_of(self, node: ast.ClassDef) -> dict[str, str]:
        fields = (member for member in node.body if isinstance(member, ast.AnnAssign))
        return {ast.unparse(field.target): self.type_of(field.annotation) for field in fields}

    def _add_types(self, path: Path, node: ast.stmt, owner: str = "") -> None:
        match node:
            case ast.Assign(targets=[ast.Name(name)], value=ast.Call(func=maker)):
                self.shared[name] = self.type_of(maker)
            case ast.ClassDef(name=name):
                self.fields[name] = self._fields_of(node)
                for member in node.body:
                    self._add_types(path, member, name)
            case ast.FunctionDef(name=name, returns=ast.expr() as result):
                arguments = {
                    each.arg: self.type_of(each.annotation) if each.annotation else owner
                    for each in node.args.args
                }
                function = Function(path, node, arguments, self.type_of(result))
                self.functions[f"{owner}.{name}" if owner else name] = function


def spread(marked: set[str], uses: Collection[tuple[str, set[str]]]) -> set[str]:
    """The marked names, and all that use one of them, however indirectly."""
    while more := {name for name, used in uses if used & marked} - marked:
        marked |= more
    return marked


def _called(call: ast.Call) -> str:
    match call.func:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.Subscript(value=ast.Name(name)):
            return name
    return ""
