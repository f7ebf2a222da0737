"""Passes each struct to a function of the C as its numbers, so that they travel in registers.

C copies a struct to memory in wide blocks, and the processor stalls on each block that was written in parts.
"""

import re
from collections.abc import Iterator

_STRUCT = re.compile(r"^struct (__pyx_t_\w+) \{\n(.*?)^\};", re.MULTILINE | re.DOTALL)
_FUNCTION = re.compile(r"^static (?:CYTHON_INLINE )?(.+?)(__pyx_f_\w+)\((.*)\) \{$", re.MULTILINE)


def flattened_functions(code: str) -> str:
    """Each function that takes a struct gets a twin that takes numbers, and itself only calls the twin."""
    structs = {name: re.findall(r"(\w+) (\w+);", fields) for name, fields in _STRUCT.findall(code)}

    def numbers_in(kind: str, path: str) -> Iterator[tuple[str, str]]:
        if kind not in structs:
            yield kind, path
        for field_kind, field in structs.get(kind, ()):
            yield from numbers_in(field_kind, f"{path}.{field}")

    def flattened(function: re.Match[str]) -> str:
        result, name, listed = function.groups()
        arguments = re.findall(r"(?:CYTHON_UNUSED )?([^,]+?) ?(\w+)(?:, |$)", listed)
        wholes = [f"{kind} {argument};" for kind, argument in arguments if kind in structs]
        if not wholes:
            return function[0]
        numbers = [number for argument in arguments for number in numbers_in(*argument)]
        flat = ", ".join(f"{kind} {path.replace('.', '__')}" for kind, path in numbers)
        gathering = [f"{path} = {path.replace('.', '__')};" for _, path in numbers if "." in path]
        twin = f"static {'inline ' * ('CYTHON_INLINE' in function[0])}{result}{name}_flat({flat})"
        call = f"{name}_flat({', '.join(path for _, path in numbers)})"
        inlined = f"__attribute__((always_inline)) static inline {result}{name}({listed})"
        return f"{twin};\n{inlined} {{ return {call}; }}\n{twin} {{\n{' '.join(wholes + gathering)}"

    return _FUNCTION.sub(flattened, code)
