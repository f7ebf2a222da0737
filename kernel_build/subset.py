"""The statements and expressions that a kernel file may hold. expressions.py checks their types."""

import ast
from pathlib import Path

from kernel_build.errors import refusal

_STATEMENTS = "Assign AugAssign AnnAssign Delete Expr If For While Break Continue Pass Return Raise Try"
_EXPRESSIONS = "Name Constant Attribute Subscript Slice Call keyword BinOp UnaryOp BoolOp Compare IfExp"
_OPERATORS = "Add Sub Mult Div FloorDiv Mod LShift RShift BitAnd BitOr BitXor USub Invert Not And Or"
_COMPARISONS = "Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn"
_PYTHON_VALUES = "Tuple List Starred JoinedStr FormattedValue ExceptHandler Load Store Del"
_IN_FUNCTIONS = {
    getattr(ast, name)
    for names in (_STATEMENTS, _EXPRESSIONS, _OPERATORS, _COMPARISONS, _PYTHON_VALUES)
    for name in names.split()
}
_FROM_TYPING = {"Any", "NamedTuple"}


def check_subset(path: Path, module: ast.Module) -> None:
    for node in module.body:
        match node:
            case ast.ImportFrom():
                _check_import(path, node)
            case ast.ClassDef():
                _check_class(path, node)
            case ast.FunctionDef():
                _check_function(path, node, node.args.args)
            case ast.Assign(targets=[ast.Name()]) | ast.Expr(value=ast.Constant(str())):
                _check_code(path, node)
            case _:
                raise refusal(path, node, "a kernel file holds only classes, functions and constants")


def _check_import(path: Path, node: ast.ImportFrom) -> None:
    for alias in node.names:
        is_own = not node.level and (node.module or "").startswith("pycollide._kernel.")
        if not (is_own or (node.module == "typing" and alias.name in _FROM_TYPING)):
            raise refusal(path, node, "import only from the kernel, by its full name, and Any and NamedTuple")
        if alias.asname or alias.name == "*":
            raise refusal(path, node, "import each thing by its own name")


def _check_class(path: Path, node: ast.ClassDef) -> None:
    is_struct = list(map(ast.unparse, node.bases)) == ["NamedTuple"]
    if node.decorator_list or node.keywords or (node.bases and not is_struct):
        raise refusal(path, node, "a class has no decorator, and no base but NamedTuple")
    for member in node.body:
        match member:
            case ast.AnnAssign(target=ast.Name(), value=None) | ast.Expr(value=ast.Constant(str())):
                pass
            case ast.FunctionDef() if not is_struct:
                _check_function(path, member, member.args.args[1:])
            case _:
                holds = (
                    "a NamedTuple holds only fields" if is_struct else "a class holds only methods and fields"
                )
                raise refusal(path, member, f"{holds}, which have no defaults")


def _check_function(path: Path, node: ast.FunctionDef, typed: list[ast.arg]) -> None:
    arguments = node.args
    decorators = list(map(ast.unparse, node.decorator_list))
    if decorators not in ([], ["exported"], ["cold"]):
        raise refusal(path, node, "the only decorator is @exported or @cold")
    if node.name.startswith("__") and node.name not in ("__init__", "__len__"):
        raise refusal(path, node, "the only special methods are __init__ and __len__")
    if arguments.posonlyargs or arguments.kwonlyargs or arguments.vararg or arguments.kwarg:
        raise refusal(path, node, "a function takes only plain arguments, with no * or /")
    if not all("exported" in decorators and isinstance(each, ast.Constant) for each in arguments.defaults):
        raise refusal(path, node, "only an @exported function has defaults, and they are literals")
    if not (node.returns and all(argument.annotation for argument in typed)):
        raise refusal(path, node, "annotate every argument and the result")
    for statement in node.body:
        _check_code(path, statement)


def _check_code(path: Path, node: ast.AST) -> None:
    if type(node) not in _IN_FUNCTIONS:
        raise refusal(path, node, f"the dialect has no {type(node).__name__}")
    match node:
        case ast.BinOp(op=operator) | ast.UnaryOp(op=operator) | ast.AugAssign(op=operator):
            if type(operator) not in _IN_FUNCTIONS:
                raise refusal(path, node, f"the dialect has no {type(operator).__name__}")
        case ast.Constant(int(value)) if value >= 2**31:
            raise refusal(path, node, "an integer literal has 32 bits: make a larger one with Int64()")
        case ast.keyword(arg=None):
            raise refusal(path, node, "the dialect has no **")
        case ast.Delete(
            targets=[ast.Subscript(value=items, slice=ast.Slice(ast.expr() as first, None, None))]
        ):
            if isinstance(first, ast.UnaryOp):
                raise refusal(path, node, "the start of a slice does not count from the end")
            _check_code(path, items)
            _check_code(path, first)
            return
        case ast.Slice():
            raise refusal(path, node, "the only slice is that of `del items[i:]`")
        case ast.Delete(targets=targets) if len(targets) > 1 or not isinstance(targets[0], ast.Subscript):
            raise refusal(path, node, "del takes one `items[i]` or `items[i:]`")
        case ast.Subscript(slice=ast.UnaryOp(ast.USub(), index)):
            if not (isinstance(index, ast.Constant) and index.value):
                raise refusal(path, node, "only a literal index counts from the end")
    for child in ast.iter_child_nodes(node):
        _check_code(path, child)
