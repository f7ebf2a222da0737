"""Where in a level's file a body came from, as JSON values that cannot be changed and so can be shared."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn

from pycollide._json import MAX_NESTING

_DEEPEST = MAX_NESTING - 4  # leaves room for the scene around it


def _refuse(*arguments: Any, **options: Any) -> NoReturn:
    raise TypeError("a source is read-only; copy.deepcopy gives one that can be changed")


class ReadOnlyDict(dict[str, Any]):
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    @cached_property
    def key(self) -> str:
        """Of a body's source: the same for all that came from one object or one tile layer."""
        return repr([self.get(name) for name in ("level", "layer", "layer_id", "id", "repeat")])

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class ReadOnlyList(list[Any]):
    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


NO_SOURCE = ReadOnlyDict()


def checked_source(value: Any, name: str) -> ReadOnlyDict:
    if type(value) is ReadOnlyDict:
        return value
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict, not {value!r:.60}")
    source: ReadOnlyDict = _frozen(value, name, 1)
    return source


def _frozen(value: Any, name: str, depth: int) -> Any:
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if depth > _DEEPEST:
        raise ValueError(f"{name} is nested too deeply")
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return ReadOnlyDict({key: _frozen(item, name, depth + 1) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return ReadOnlyList([_frozen(item, name, depth + 1) for item in value])
    kind = ValueError if isinstance(value, float) else TypeError
    raise kind(f"{name} can hold only what JSON can, not {value!r:.60}")
