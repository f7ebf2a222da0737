"""How the build fails."""

import ast
from pathlib import Path


class BuildError(Exception):
    """The kernel cannot be compiled. The message says where and why."""


def refusal(path: Path, node: ast.AST, cause: str) -> BuildError:
    code = ast.unparse(node).partition("\n")[0]
    return BuildError(f"{path}:{getattr(node, 'lineno', 1)}: {cause}, in `{code:.80}`")
