"""Syntax errors in an app's Python, as the page's Python would find them."""

import ast
import sys
import warnings

from pycollide.cli.pins import PYTHON_VERSION
from pycollide.cli.publishing.selection import Publication
from pycollide.cli.runtime.bytecode import syntax_errors_in_page

_OWN_VERSION = "{}.{}".format(*sys.version_info)


def syntax_errors(published: Publication) -> list[str]:
    suspects: dict[str, tuple[bytes, int]] = {}
    errors = []
    for name, is_main in sorted(published.programs.items()):
        source, flags = published.files[name].read_bytes(), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT * is_main
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source, name, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            suspects[name] = source, flags
            errors.append(f"{name}, line {getattr(error, 'lineno', None) or 1}: {error.args[0]}")
    if not errors or _OWN_VERSION == PYTHON_VERSION:
        return errors
    if (confirmed := syntax_errors_in_page(suspects)) is not None:
        return confirmed
    doubt = (
        f"If that is syntax which Python {_OWN_VERSION} lacks, install Node, or use Python {PYTHON_VERSION}."
    )
    return [*errors, doubt]
