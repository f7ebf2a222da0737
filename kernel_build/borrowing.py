"""Finds the references that a function need not count.

Counting one writes to memory and may call the interpreter, after which the C compiler must read everything
again. An object that the caller holds stays alive, and so does each of its attributes that nothing replaces
during the call.
"""

import ast

from kernel_build.inference import Inference
from kernel_build.sources import Definitions, item_of


def replaced_attributes(definitions: Definitions, inference: Inference) -> dict[str, set[str]]:
    """By function, the names of the attributes that it, or anything that it calls, assigns to."""
    replaced = {
        name: {
            node.attr
            for node in ast.walk(function.node)
            if isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and not (name.endswith(".__init__") and ast.unparse(node.value) == "self")
        }
        for name, function in definitions.functions.items()
    }
    while True:
        grown = {
            name: names.union(*(replaced[callee] for callee in inference.bodies[name].calls))
            for name, names in replaced.items()
        }
        if grown == replaced:
            return replaced
        replaced = grown


def assigned_parts(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Each target of an assignment, with its own value."""
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return [
            pair for parts in zip(target.elts, value.elts, strict=True) for pair in assigned_parts(*parts)
        ]
    return [(target, value)]


class Borrowing:
    """What one function can borrow."""

    def __init__(self, definitions: Definitions, inference: Inference, name: str, replaced: set[str]) -> None:
        self._definitions, self._body, self._replaced = definitions, inference.bodies[name], replaced
        function = definitions.functions[name]
        nodes = list(ast.walk(function.node))
        stores = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        values = {
            target: value
            for node in nodes
            if isinstance(node, ast.Assign) and len(node.targets) == 1
            for target, value in assigned_parts(node.targets[0], node.value)
        }
        self._held = {*function.arguments, *definitions.shared} - {store.id for store in stores}
        self.locals = {name: kind for name, kind in self._body.locals.items() if self._is_counted(kind)}
        """The types of the variables that only ever hold what stays alive."""
        if name.endswith(".__init__"):  # it may replace what it has just made
            self._held, self.locals = set(), {}
        while owners := {
            store.id
            for store in stores
            if store.id in self.locals and not (store in values and self.stays_alive(values[store]))
        }:
            self.locals = {name: kind for name, kind in self.locals.items() if name not in owners}

    def _is_counted(self, kind: str) -> bool:
        return kind in self._definitions.classes or bool(item_of(kind))

    def stays_alive(self, node: ast.expr) -> bool:
        """Whether it is a kernel object or list that outlasts the call."""
        match node:
            case ast.Name(name) if name in self._held or name in self.locals:
                return self._is_counted(self.type_of(node))
            case ast.Attribute(owner, name) if name not in self._replaced and self.stays_alive(owner):
                return self._is_counted(self.type_of(node))
        return False

    def type_of(self, node: ast.expr) -> str:
        return self._body.type_of(node)
