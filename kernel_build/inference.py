"""Follows each function's statements, to find the types of its variables and whether it can raise."""

import ast
from collections.abc import Sequence

from kernel_build.expressions import NONE, ExpressionTypes
from kernel_build.sources import OBJECT, Definitions, Function, item_of, spread


class Inference:
    def __init__(self, definitions: Definitions) -> None:
        bodies = {name: _Body(definitions, function) for name, function in definitions.functions.items()}
        self.bodies: dict[str, ExpressionTypes] = dict(bodies)
        self.raising = spread(
            {name for name, body in bodies.items() if body.can_raise},
            [(name, body.calls) for name, body in bodies.items()],
        )
        """The functions that raise, allocate, work on a Python object, or call one that does."""


class _Body(ExpressionTypes):
    """The types inside one function."""

    def __init__(self, definitions: Definitions, function: Function) -> None:
        super().__init__(definitions, function)
        before = None
        while before != self.locals:  # a later assignment may widen a variable that an earlier line reads
            before = dict(self.locals)
            self._block(function.node.body)
        for name in (*self._declared, *self.locals):  # a constant is written out wherever its name stands
            self._require(
                name not in definitions.constants, function.node, f"{name} is the name of a constant"
            )

    def _block(self, statements: Sequence[ast.AST]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([target], ast.Call(ast.Attribute(whole, "_replace"), [], changes)):
                kind = self.type_of(whole)
                self._require(kind in self._known.structs, node, "_replace is for a NamedTuple")
                self._require(not isinstance(target, ast.Tuple), node, "a NamedTuple cannot be unpacked")
                for change in changes:
                    self._pass(change.value, self._field(node, kind, str(change.arg)))
                self._store(target, kind)
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(ast.Name(name) as target, annotation, ast.expr() as value):
                self._declared[name] = self.locals[name] = self._known.type_of(annotation)
                self._assign(target, value)
            case ast.AugAssign(target, operator, value):
                self._store(target, self._arithmetic(node, operator, [target, value]))
            case ast.Return(value):
                kind = self.type_of(value) if value else NONE
                self._convert(node, kind, self._function.result)
            case ast.For(target, items, body, otherwise):
                self._store(target, self._each(items))
                self._block(body + otherwise)
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                self._test(test)
                self._block(body + otherwise)
            case ast.Try(body, handlers, otherwise, final):
                self.can_raise = True
                self._block(
                    [*body, *(each for handler in handlers for each in handler.body), *otherwise, *final]
                )
            case ast.Raise(error):
                self._python([error] if error else [])
            case ast.Delete([ast.Subscript(items, ast.Slice(ast.expr() as index) | index)]):
                self._element(items, index)
            case ast.Expr(value):
                self.type_of(value)
            case _:
                is_jump = isinstance(node, ast.Pass | ast.Break | ast.Continue)
                self._require(
                    is_jump, node, "only a local variable is annotated here, and it is given a value"
                )

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
            self._store(target, self.type_of(value))
            return
        self._require(len(target.elts) == len(value.elts), target, "the two sides differ in length")
        for each, part in zip(target.elts, value.elts, strict=True):
            self._assign(each, part)

    def _store(self, target: ast.expr, kind: str) -> None:
        match target:
            case ast.Tuple(parts):
                self._require(kind == OBJECT, target, f"a {kind} cannot be unpacked")
                self.can_raise = True
                for part in parts:
                    self._store(part, OBJECT)
            case ast.Name(name) if name not in self._declared:
                self.locals[name] = self._either(target, [self.locals.get(name, kind), kind])
            case ast.Name() | ast.Attribute() | ast.Subscript():
                if isinstance(target, ast.Attribute):
                    is_frozen = self.type_of(target.value) in self._known.structs
                    self._require(not is_frozen, target, "a NamedTuple is changed with _replace")
                self._convert(target, kind, self.type_of(target))
            case _:
                self._require(False, target, "this cannot be assigned to")

    def _each(self, items: ast.expr) -> str:
        """The type of a loop's variable."""
        match items:
            case ast.Call(ast.Name("range"), [*limits], []):
                kinds = [self._whole(limit) for limit in limits]
                # Cython makes a C loop only if it can see which way that runs.
                self.can_raise |= len(limits) > 2 and not self._known.is_literal(limits[2])
                return self._either(items, ["int", *kinds])
            case ast.Call(ast.Name("iter")):
                return self.type_of(items)
        item = item_of(self.type_of(items))
        self._require(item, items, "a for runs over a range, a list[T] or iter(python_object)")
        return item
