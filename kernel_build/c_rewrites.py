"""Changes to the C that Cython writes.

`_samples` in prelude.pxi gives each of them something to match, however small the kernel. So one that matches
nothing means that Cython now writes other C.
"""

import re

from kernel_build.errors import BuildError
from kernel_build.flattening import flattened_functions


def rewritten(code: str) -> str:
    for rewrite in (
        _with_lanes_unread,
        _with_cheap_error_checks,
        _with_plain_extremes,
        _with_narrow_integers,
        _without_method_tables,
        _with_short_tracebacks,
        _with_flat_arguments,
        _with_cold_functions,
    ):
        code = rewrite(code)
    return code


def _replaced(what: str, pattern: str, replacement: str, code: str) -> str:
    return _changed(what, code, re.sub(pattern, replacement, code, flags=re.MULTILINE))


def _changed(what: str, before: str, after: str) -> str:
    if after == before:
        raise BuildError(
            f"{__file__}: the rewrite of {what} matches nothing in the C that this Cython writes"
        )
    return after


def _with_lanes_unread(code: str) -> str:
    """Cython takes lanes for one float, and looks for an error by comparing them with -1, which C cannot."""
    return _replaced("checks of lanes", r"\w+ == \(\(Lanes\)-1\) && (PyErr_Occurred)", r"\1", code)


def _with_cheap_error_checks(code: str) -> str:
    """A function that returns a struct cannot say that it raised, so Cython asks Python after each call.

    In the browser that is a call into another module. This asks only once a line of the kernel has failed.
    """
    mark, check = (
        r"\{ (__PYX_MARK_ERR_POS\(f_index, lineno\) goto)",
        r"^(.*__pyx_f_.*\); if \(unlikely\()PyErr_Occurred\(\)",
    )
    code = _replaced("error marks", mark, r"{ _failed = 1; \1", code)
    code = _replaced("error checks", check, r"\1_failed && (_failed = PyErr_Occurred() != NULL)", code)
    return f"static int _failed;\n{code}"


def _with_plain_extremes(code: str) -> str:
    """Cython writes `min` and `max` as an `if`. This puts the prelude's macros in its place."""
    for name, test, macro in (("min", "<", "_LESSER"), ("max", ">", "_GREATER")):
        choice = rf"\b(\w+) = \((\w+) {test} (\w+)\);\s+"
        choice += r"if \(\1\) \{\s+(\w+) = \2;\s+\} else \{\s+\4 = \3;\s+\}"
        code = _replaced(name, choice, rf"\4 = {macro}(\2, \3);", code)
    return code


def _with_narrow_integers(code: str) -> str:
    """Cython keeps what it works out from a literal in a `long`, which has 64 bits on some platforms only."""
    return _replaced("long integers", r"^  long (__pyx_[tv]_\w+;)", r"  int \1", code)


def _without_method_tables(code: str) -> str:
    """No class has a subclass, so they go unused, and would only keep each inlined method alive."""
    return _replaced("method tables", r"^  __pyx_vtable_\w+\.\w+ = .*;$", "", code)


def _with_short_tracebacks(code: str) -> str:
    """Only a function that raises is named in one. Adding a line is much of a small function's code."""

    def shortened(function: re.Match[str]) -> str:
        raises = "__Pyx_Raise(" in function[0] or "PyErr_CheckSignals(" in function[0]
        return function[0] if raises else re.sub(r"__Pyx_AddTraceback\(.*\);", ";", function[0])

    functions = r"(?m)^static .*__pyx_f_.* \{\n(?:(?!\}).*\n)*"
    return _changed("tracebacks", code, re.sub(functions, shortened, code))


def _with_flat_arguments(code: str) -> str:
    return _changed("struct arguments", code, flattened_functions(code))


def _with_cold_functions(code: str) -> str:
    """Cython cannot give a function an attribute, so a call at its start stands for that."""
    marked = r"^(static .*\{\n(?:(?!\}|static ).*\n)*?) +_mark_cold\(\);"
    return _replaced("cold functions", marked, r"__attribute__((cold, noinline)) \1", code)
