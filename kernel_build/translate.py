"""Turns the kernel's typed Python into one Cython module, so that calls between files are plain C calls.

A NamedTuple becomes a struct, a class an extension type, a `list[T]` a C array, and a function that is not
`@exported` a C function. A constant is written out where it is used.
"""

import ast
import copy
import itertools
import re
from pathlib import Path
from typing import Any, NamedTuple

from kernel_build.borrowing import Borrowing, assigned_parts, replaced_attributes
from kernel_build.inference import Inference
from kernel_build.lists import list_class, list_name
from kernel_build.sources import Definitions, has_decorator, is_exported, item_of

_DIRECTIVES = (
    "language_level=3, cdivision=True, infer_types=True, wraparound=False, auto_pickle=False, binding=False"
)
_C_NUMBERS = {"int": "int", "float": "double", "bool": "bint", "Int64": "Int64", "Lanes": "Lanes"}
# In a struct, as in a list, a truth value takes one byte.
_STORED = {**_C_NUMBERS, "bool": "_Flag"}
# What a function that may raise returns to say that it did. A struct has no such value, and costs a call.
_FAILURES = {"None": "-1", "bool": "-1", "int": "-99, check=True", "float": "-99, check=True"}


class Translation(NamedTuple):
    text: str
    origins: dict[int, str]  # "path:line" for each line of the text that came from a kernel file


def translate(kernel: Path, *, checked: bool) -> Translation:
    """With `checked`, a bad index raises."""
    definitions = Definitions(kernel)
    rewriter = _Rewriter(definitions, checked)
    code = [(path, rewriter.top_level(copy.deepcopy(node))) for path, node in definitions.code]
    head = [f"# cython: {_DIRECTIVES}", Path(__file__).with_name("prelude.pxi").read_text(encoding="utf-8")]
    head += [_struct(name, definitions) for name in definitions.structs]
    head += [
        list_class(
            item,
            _C_NUMBERS.get(item, item),
            is_struct=item in definitions.structs,
            holds_objects=item in definitions.classes,
            is_collected=item in definitions.collected,
            packs=item in rewriter.packed,
            checked=checked,
        )
        for item in sorted(rewriter.listed)
    ]
    lines, origins = "\n".join(head).splitlines(), {}
    for path, nodes in code:
        module = ast.fix_missing_locations(ast.Module(nodes, []))
        text = ast.unparse(module)
        for before, after in zip(_statements(module), _statements(ast.parse(text)), strict=True):
            origins[len(lines) + after.lineno] = f"{path}:{before.lineno}"
        lines += re.sub(r"(?m)^class ", "cdef class ", text).splitlines()
    return Translation("\n".join(lines) + "\n", origins)


def _statements(module: ast.Module) -> list[ast.stmt]:
    return [node for node in ast.walk(module) if isinstance(node, ast.stmt)]


def _struct(name: str, definitions: Definitions) -> str:
    """With functions that make and copy it number by number.

    A copy as a block is slower: the C compiler takes it to change anything, and the processor stalls on a
    wide read of narrow writes.
    """
    fields = definitions.fields[name]
    declared = [f"{_STORED.get(kind, kind)} {field}" for field, kind in fields.items()]
    lines = [f"ctypedef struct {name}:", *(f"    {each}" for each in declared)]
    lines += [f"cdef inline void _copy_{name}({name}* _to, {name}* _from) noexcept:"]
    lines += [
        f"    _copy_{kind}(&_to.{field}, &_from.{field})"
        if kind in definitions.structs
        else f"    _to.{field} = _from.{field}"
        for field, kind in fields.items()
    ]
    lines += [f"cdef inline {name} _new_{name}({', '.join(declared)}) noexcept:", f"    cdef {name} _made"]
    lines += [f"    _made.{field} = {field}" for field in fields]
    return "\n".join([*lines, "    return _made", ""])


def _filled(template: str, *parts: ast.AST) -> Any:
    """The expression `template`, with the parts in place of its {}."""
    text = template.format(*(f"({ast.unparse(part)})" for part in parts))
    return ast.parse(text, mode="eval").body


class _Rewriter(ast.NodeTransformer):
    def __init__(self, definitions: Definitions, checked: bool) -> None:
        self._definitions, self._checked = definitions, checked
        self._inference = Inference(definitions)
        self._replaced = replaced_attributes(definitions, self._inference)
        self._borrowing: Borrowing | None = None  # of the function in hand
        self._flags = {
            (name, field)
            for name in definitions.structs
            for field, kind in definitions.fields[name].items()
            if kind == "bool"
        }
        self._class_prefix = ""
        self._counter = itertools.count()
        self._returns_status = False
        self.listed: set[str] = set()
        self.packed: set[str] = set()

    def top_level(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            node.value = _filled(
                "cython.declare({}, {})", self._type(node.value.func), self.visit(node.value)
            )
            return [node]
        return [self.visit(node)]

    def _type(self, annotation: ast.expr) -> ast.expr:
        return self._spelled(self._definitions.type_of(annotation))

    def _spelled(self, kind: str) -> ast.expr:
        """A type as Cython knows it."""
        if item := item_of(kind):
            self.listed.add(item)
            return ast.Name(list_name(item))
        if kind in ("int", "float", "bool"):
            return ast.Attribute(ast.Name("cython"), _C_NUMBERS[kind])
        return ast.Name(kind)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._class_prefix = f"{node.name}."
        self.generic_visit(node)
        self._class_prefix = ""
        node.decorator_list = [_filled("cython.final")]
        if node.name not in self._definitions.collected:
            node.decorator_list.append(_filled("cython.no_gc"))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        name = self._class_prefix + node.name
        function = self._definitions.functions[name]
        for argument in node.args.args[bool(self._class_prefix) :]:
            kind = function.arguments[argument.arg]
            # Only a caller in Python can pass None, so a C function need not look for it.
            is_trusted = not is_exported(node) and (kind in self._definitions.classes or item_of(kind))
            argument.annotation = _filled("{} | None" if is_trusted else "{}", self._spelled(kind))
        returned = function.result
        decorators, self._returns_status = [], False
        if is_exported(node):
            node.returns = None
        else:
            raises = self._checked or name in self._inference.raising
            self._returns_status = raises and returned == "None"
            nothing = _filled("cython.int" if raises else "cython.void")
            node.returns = nothing if returned == "None" else self._spelled(returned)
            decorators = ["cython.cfunc"]
            if returned in {"None", *_C_NUMBERS, *self._definitions.structs}:
                failure = _FAILURES.get(returned, "check=True") if raises else "check=False"
                decorators += [f"cython.exceptval({failure})"]
        if has_decorator(node, "cold"):
            node.body.insert(0, ast.copy_location(ast.Expr(_filled("_mark_cold()")), node))
        node.decorator_list = [_filled(decorator) for decorator in decorators]
        self._borrowing = borrowing = Borrowing(
            self._definitions, self._inference, name, self._replaced[name]
        )
        node.body = self.generic_visit(ast.Module(node.body, [])).body  # type: ignore[attr-defined]
        self._borrowing = None
        # Left to itself, Cython would make an integer a C long, whose width differs between platforms.
        node.body[:0] = [
            ast.copy_location(
                ast.AnnAssign(
                    ast.Name(local),
                    _filled("cython.p_void") if local in borrowing.locals else self._spelled(kind),
                    None,
                    1,
                ),
                node,
            )
            for local, kind in self._inference.bodies[name].locals.items()
        ]
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        node.value = ast.Constant(0) if self._returns_status else node.value and self.visit(node.value)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        match node.annotation:
            case ast.Subscript(value=ast.Name("Public"), slice=kind):
                value = _filled("cython.declare({}, visibility='public')", self._type(kind))
                return ast.copy_location(ast.Assign([node.target], value), node)
        if node.value:  # a local variable, which is declared with the others
            return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))
        node.annotation = self._type(node.annotation)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        """Cython would take a variable that is given a comparison for a Python object."""
        return _filled("cython.cast(cython.bint, {})", self.generic_visit(node))

    def visit_Name(self, node: ast.Name) -> Any:
        if isinstance(node.ctx, ast.Load) and (kind := self._borrowed_type(node)):
            return _filled("cython.cast({}, {})", self._spelled(kind), node)
        constant = self._definitions.constants.get(node.id)
        return node if constant is None else self.visit(copy.deepcopy(constant))

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        """Cython would keep a sum that has a one-byte flag in it in one byte too."""
        may_be_flag = isinstance(node.ctx, ast.Load) and any(node.attr == field for _, field in self._flags)
        if (
            may_be_flag
            and self._borrowing
            and (self._borrowing.type_of(node.value), node.attr) in self._flags
        ):
            return _filled("cython.cast(cython.bint, {})", self.generic_visit(node))
        return self.generic_visit(node)

    def _borrowed_type(self, node: ast.expr) -> str:
        """Empty unless it is a variable that borrows its object, and so is a plain pointer."""
        return (
            self._borrowing.locals.get(node.id, "") if self._borrowing and isinstance(node, ast.Name) else ""
        )

    def _lent(self, argument: ast.expr) -> Any:
        """Cython holds an attribute or a shared object while it is an argument, but not a pointer."""
        is_variable = isinstance(argument, ast.Name) and argument.id not in self._definitions.shared
        if is_variable or not (self._borrowing and self._borrowing.stays_alive(argument)):
            return argument
        kind = self._spelled(self._borrowing.type_of(argument))
        return _filled("cython.cast({}, _lend(cython.cast(cython.p_void, {})))", kind, argument)

    def _element(self, node: ast.Subscript) -> tuple[ast.expr, ast.expr]:
        """The list and the index. Only a literal index counts from the end."""
        items, index = self.visit(node.value), self.visit(node.slice)
        if isinstance(index, ast.UnaryOp) and isinstance(index.op, ast.USub):
            index = _filled("{}.count + {}", items, index)
        return items, index

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        element = _filled(
            "{}.get({})" if isinstance(node.ctx, ast.Load) else "{}.slot({})[0]", *self._element(node)
        )
        return element

    def visit_Assign(self, node: ast.Assign) -> Any:
        if len(node.targets) > 1:
            return self.generic_visit(node)
        [target] = node.targets
        match node.value:
            case ast.Call(func=ast.Attribute(value=whole, attr="_replace"), keywords=changes):
                return [ast.copy_location(each, node) for each in self._in_place(target, whole, changes)]
        parts = assigned_parts(target, node.value)
        if any(self._borrowed_type(part) for part, _ in parts):
            values = [
                _filled("cython.cast(cython.p_void, {})", value) if self._borrowed_type(part) else value
                for part, value in parts
            ]
            node.targets = [ast.Tuple([part for part, _ in parts]) if len(parts) > 1 else target]
            node.value = ast.Tuple(values) if len(parts) > 1 else values[0]
        if isinstance(target, ast.Subscript):
            call = _filled("{}.set({}, {})", *self._element(target), self.visit(node.value))
            return ast.copy_location(ast.Expr(call), node)
        return self.generic_visit(node)

    def _in_place(self, target: ast.expr, whole: ast.expr, changes: list[ast.keyword]) -> list[ast.stmt]:
        """`target = whole._replace(...)` as writes to the fields that change."""
        copied = ast.unparse(target) != ast.unparse(whole)
        values = [(f"_value{next(self._counter)}", change) for change in changes]
        steps: list[ast.stmt] = [
            ast.Assign([ast.Name(name)], self.visit(change.value)) for name, change in values
        ]
        target = self.visit(target)
        if copied:
            steps.append(ast.Assign([target], self.visit(whole)))
        return steps + [
            ast.Assign([ast.Attribute(target, change.arg or "")], ast.Name(name)) for name, change in values
        ]

    def visit_Delete(self, node: ast.Delete) -> Any:
        match node.targets:
            case [ast.Subscript(value=items, slice=ast.Slice(lower=ast.expr() as first))]:
                call = _filled("{}.truncate({})", self.visit(items), self.visit(first))
            case [ast.Subscript() as element]:
                call = _filled("{}.delete({})", *self._element(element))
        return ast.copy_location(ast.Expr(call), node)

    def visit_For(self, node: ast.For) -> Any:
        is_made = isinstance(node.iter, ast.Call)
        self.generic_visit(node)
        if isinstance(node.iter, ast.Call) and ast.unparse(node.iter.func) in ("range", "iter"):
            return node
        index = ast.Name(f"_index{next(self._counter)}")
        once = []
        if is_made:  # it must not be called again for each item
            items = ast.Name(f"_items{next(self._counter)}")
            once, node.iter = [ast.copy_location(ast.Assign([items], node.iter), node)], items
        fetch = ast.Assign([node.target], _filled("{}.get({})", node.iter, index))
        node.body.insert(0, ast.copy_location(fetch, node))
        node.target, node.iter = index, _filled("range({}.count)", node.iter)
        return [*once, node]

    def visit_Call(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Subscript):
            kind = self._type(node.func)
            return _filled("cython.cast({}, {}.__new__({}))", kind, kind, kind)
        if ast.unparse(node.func) not in ("len", "reserve", "resize", "load", "dump", "cython.cast", "_lend"):
            node.args = [self._lent(argument) for argument in node.args]
        self.generic_visit(node)
        match node.func, node.args:
            case ast.Name("len"), [items]:
                return _filled("{}.count", items)
            case ast.Name("int" | "float" | "Int64"), [value]:
                return _filled("cython.cast({}, {})", self._type(node.func), value)
            case ast.Name("reserve" | "resize" as name), [items, *rest]:
                return ast.Call(ast.Attribute(items, name), rest, [])
            case ast.Name("load"), [items, kind, _, data]:
                self.packed.add(ast.unparse(kind))
                return _filled("{}.load({})", items, data)
            case ast.Name("dump"), [items, kind, _]:
                self.packed.add(ast.unparse(kind))
                return _filled("{}.dump()", items)
            case ast.Name(name), _ if name in {"Lanes", *self._definitions.structs}:
                node.func = ast.Name(f"_new_{name}")
        return node
