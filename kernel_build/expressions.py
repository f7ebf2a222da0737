"""The type of each expression in a function, and whether working it out can raise.

A type is its name in the dialect: "int", "Vec", "list[Vec]". Any Python object is OBJECT.
"""

import ast
from collections.abc import Sequence

from kernel_build.errors import refusal
from kernel_build.sources import NUMBERS, OBJECT, Definitions, Function, is_exported, item_of

NONE = "None"
_WHOLE = NUMBERS[:3]
# The arguments and the result of what prelude.pxi declares.
_PRELUDE = {
    "sqrt": (["float"], "float"),
    "floor": (["float"], "float"),
    "fmod": (["float"] * 2, "float"),
    "seconds": ([], "float"),
    "check_signals": ([], NONE),
    "Lanes": (["float"] * 2, "Lanes"),
    "first_lane": (["Lanes"], "float"),
    "second_lane": (["Lanes"], "float"),
    "both_at_most": (["Lanes"] * 2, "bool"),
    "where_less": (["Lanes"] * 4, "Lanes"),
}
_RAISING = {"seconds", "check_signals", "append", "extend", "insert", "reserve", "resize"}
_FROM_PYTHON = {"tuple", "iter", "BaseException", "IndexError", "MemoryError", "TypeError", "ValueError"}


class ExpressionTypes:
    def __init__(self, definitions: Definitions, function: Function) -> None:
        self._known, self._function = definitions, function
        self._declared = dict(function.arguments)
        self.locals: dict[str, str] = {}  # the type of each variable that is not an argument
        self.calls: set[str] = set()
        self.can_raise = False

    def _require(self, is_fine: object, node: ast.AST, cause: str) -> None:
        if not is_fine:
            raise refusal(self._function.path, node, cause)

    def type_of(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value):
                return (
                    NONE if value is None else name if (name := type(value).__name__) in NUMBERS else OBJECT
                )
            case ast.Name(name):
                return self._declared.get(name) or self.locals.get(name) or self._top_level(node, name)
            case ast.Attribute(owner, name):
                kind = self.type_of(owner)
                return self._python([owner]) if kind == OBJECT else self._field(node, kind, name)
            case ast.Subscript(items, index):
                return self._element(items, index)
            case ast.UnaryOp(ast.Not(), operand):
                self._test(operand)
                return "bool"
            case ast.UnaryOp(operator, operand):
                return self._arithmetic(node, operator, [operand])
            case ast.BinOp(left, operator, right):
                return self._arithmetic(node, operator, [left, right])
            case ast.BoolOp(_, values):
                return self._either(node, [self._test(value) for value in values])
            case ast.IfExp(test, then, otherwise):
                self._test(test)
                return self._either(node, [self.type_of(then), self.type_of(otherwise)])
            case ast.Compare(left, operators, others):
                kinds = [self.type_of(each) for each in (left, *others)]
                if all(isinstance(operator, ast.Is | ast.IsNot) for operator in operators):
                    self._require(all(map(self._is_reference, kinds)), node, "`is` compares objects")
                elif OBJECT in kinds:
                    self._python([left, *others])
                else:
                    is_search = any(isinstance(operator, ast.In | ast.NotIn) for operator in operators)
                    self._require(
                        set(kinds) <= {*NUMBERS} and not is_search, node, "only numbers are compared"
                    )
                return "bool"
            case ast.Call():
                return self._call(node)
        return self._python([child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)])

    def _top_level(self, node: ast.expr, name: str) -> str:
        if name in self._known.constants:
            return self.type_of(self._known.constants[name])
        if name in self._known.shared:
            return self._known.shared[name]
        self._require(name == "inf" or name in _FROM_PYTHON, node, f"there is no variable {name}")
        return "float" if name == "inf" else self._python([])

    def _field(self, node: ast.AST, owner: str, name: str) -> str:
        self._require(name in self._known.fields.get(owner, ()), node, f"a {owner} has no field {name}")
        return self._known.fields[owner][name]

    def _element(self, items: ast.expr, index: ast.expr) -> str:
        item = item_of(self.type_of(items))
        self._require(
            item, items, "only a list[T] takes a subscript: unpack a Python object, or loop over it"
        )
        self._whole(index)
        return item

    def _whole(self, node: ast.expr) -> str:
        kind = self.type_of(node)
        self._require(kind in _WHOLE, node, f"this must be an int, and is a {kind}")
        return kind

    def _test(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):  # only its truth is used, so its parts may differ in type
            kinds = {self._test(value) for value in node.values}
            return OBJECT if OBJECT in kinds else self._either(node, list(kinds))
        kind = self.type_of(node)
        self._require(kind in (*NUMBERS, OBJECT), node, f"a {kind} is neither true nor false")
        self.can_raise |= kind == OBJECT
        return kind

    def _arithmetic(self, node: ast.AST, operator: ast.AST, operands: list[ast.expr]) -> str:
        kinds = [self.type_of(operand) for operand in operands]
        if OBJECT in kinds:
            return self._python(operands)
        is_basic = isinstance(operator, ast.Add | ast.Sub | ast.Mult | ast.Div | ast.USub)
        if set(kinds) == {"Lanes"} and is_basic:
            return "Lanes"
        fitting = NUMBERS if is_basic else _WHOLE
        self._require(set(kinds) <= {*fitting}, node, f"this operator is not for {' and '.join(kinds)}")
        is_rounded = isinstance(operator, ast.Div) and "float" not in kinds
        self._require(not is_rounded, node, "C would round this down: write // or float()")
        if isinstance(operator, ast.BitAnd | ast.BitOr | ast.BitXor):
            return self._either(node, kinds)
        if isinstance(operator, ast.LShift | ast.RShift):
            kinds = kinds[:1]
        return self._either(node, ["int", *kinds])

    def _call(self, node: ast.Call) -> str:
        known = self._known
        match node.func, node.args:
            case ast.Subscript(ast.Name("list")), []:
                self.can_raise = True
                return known.type_of(node.func)
            case ast.Name("len"), [items]:
                self._require(item_of(self.type_of(items)), node, "len is for a list[T]")
                return "int"
            case ast.Name("int" | "Int64" | "float" | "bool" as name), [value]:
                self._test(value)
                return name
            case ast.Name("min" | "max"), [_, _, *_] if not node.keywords:
                return self._either(node, [self._arithmetic(node, ast.Add(), node.args)])
            case ast.Name("abs"), [value]:
                self._require(self.type_of(value) in NUMBERS, node, "abs is for a number")
                return self._either(node, ["int", self.type_of(value)])
            case ast.Name("load" | "dump" as name), [items, item_type, _, *data]:
                self._require(
                    item_of(self.type_of(items)) == ast.unparse(item_type),
                    node,
                    "the list holds another type",
                )
                self._python(data)
                return OBJECT if name == "dump" else NONE
            case ast.Name("reserve" | "resize" as name), [items, *_]:
                kind = self.type_of(items)
                self._require(item_of(kind), node, f"{name} is for a list[T]")
                return self._plain_call(
                    node, name, [kind, "Int64", item_of(kind)][: 2 + (name == "resize")], NONE
                )
            case ast.Name(name), _ if name in _PRELUDE:
                return self._plain_call(node, name, *_PRELUDE[name])
            case ast.Name(name), _ if name in known.structs:
                return self._plain_call(node, "", list(known.fields[name].values()), name)
            case ast.Name(name), _ if name in known.classes:
                self.can_raise = True
                start = known.functions.get(f"{name}.__init__")
                self.calls |= {f"{name}.__init__"} if start else set()
                return self._plain_call(node, "", list(start.arguments.values())[1:] if start else [], name)
            case ast.Name(name), _ if name in known.functions:
                return self._kernel_call(node, name)
            case ast.Attribute(owner, name), _ if item := item_of(kind := self.type_of(owner)):
                methods = {
                    "append": [item],
                    "insert": ["int", item],
                    "extend": [kind],
                    "clear": [],
                    "pop": [],
                }
                self._require(name in methods, node, f"a list[T] has no {name}")
                return self._plain_call(node, name, methods[name], item if name == "pop" else NONE)
            case ast.Attribute(owner, name), _ if (
                method := f"{self.type_of(owner)}.{name}"
            ) in known.functions:
                return self._kernel_call(node, method)
            case ast.Attribute(_, "_replace"), _:
                self._require(False, node, "_replace is the whole right side of an assignment")
        self._require(self.type_of(node.func) == OBJECT, node, "this cannot be called")
        return self._python([*node.args, *(keyword.value for keyword in node.keywords)])

    def _kernel_call(self, node: ast.Call, name: str) -> str:
        function = self._known.functions[name]
        self.calls.add(name)
        self.can_raise |= is_exported(function.node)  # it is called as Python would, and gives an object
        return self._plain_call(node, "", list(function.arguments.values())["." in name :], function.result)

    def _plain_call(self, node: ast.Call, name: str, wanted: list[str], result: str) -> str:
        self._require(
            len(node.args) == len(wanted) and not node.keywords, node, f"it takes {len(wanted)} arguments"
        )
        for argument, kind in zip(node.args, wanted, strict=True):
            self._pass(argument, kind)
        self.can_raise |= name in _RAISING
        return result

    # Conversions

    def _python(self, operands: Sequence[ast.expr]) -> str:
        """An operation of the interpreter's."""
        self.can_raise = True
        for operand in operands:
            self._pass(operand, OBJECT)
        return OBJECT

    def _pass(self, node: ast.expr, wanted: str) -> None:
        self._convert(node, self.type_of(node), wanted)

    def _convert(self, node: ast.AST, kind: str, wanted: str) -> None:
        if kind == wanted or (wanted == OBJECT and (kind == NONE or kind in self._known.classes)):
            return
        if OBJECT in (kind, wanted):
            self.can_raise = True
            is_fine = {kind, wanted} <= {OBJECT, *NUMBERS, *self._known.classes}
        else:
            is_fine = {kind, wanted} <= {*NUMBERS} and (kind != "float" and wanted != "bool")
        self._require(is_fine, node, f"a {kind} cannot stand for a {wanted}")

    def _either(self, node: ast.AST, kinds: list[str]) -> str:
        """The type that holds a value of any of these."""
        if set(kinds) <= {*NUMBERS}:
            return max(kinds, key=NUMBERS.index)
        common = OBJECT if OBJECT in kinds or NONE in kinds else kinds[0]
        for kind in kinds:
            self._convert(node, kind, common)
        return common

    def _is_reference(self, kind: str) -> bool:
        return kind in (OBJECT, NONE) or kind in self._known.classes or bool(item_of(kind))
