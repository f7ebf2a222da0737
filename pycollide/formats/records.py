"""JSON objects whose fields are read by type, with errors that say where the field is."""

import re
from collections.abc import Iterator
from typing import Any

from pycollide._errors import broken
from pycollide._numbers import LARGEST, XY

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_NUMBER_TEXT = re.compile(rf"\s*+{NUMBER}\s*+", re.ASCII)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= LARGEST


class Record:
    """A JSON object, or an XML element in the same layout (its numbers are then text), and its place."""

    def __init__(self, fields: Any, file: str, path: str = "") -> None:
        self.place = f"{file}, {path}" if path else file
        if not isinstance(fields, dict):
            raise broken(self.place, f"expected an object with named fields, not {fields!r:.40}")
        self.fields: dict[str, Any] = fields
        self._file, self._path = file, path

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def _get(self, key: str, default: Any) -> Any:
        value = self.fields.get(key)
        if value is None and default is None:
            raise broken(self.place, f"{key!r} is missing")
        return default if value is None else value

    def text(self, key: str, default: str | None = "") -> str:
        value = self._get(key, default)
        if not isinstance(value, str):
            raise broken(self.place, f"{key!r} must be text, not {value!r:.40}")
        return value

    def number(self, key: str, default: float | None = None) -> float:
        given = value = self._get(key, default)
        if isinstance(value, str) and _NUMBER_TEXT.fullmatch(value):
            value = float(value)
        if not _is_number(value):
            raise broken(self.place, f"{key!r} must be a finite number such as 12.5, not {given!r:.40}")
        return float(value)

    def coordinate(self, key: str) -> float:
        """0 if it is left out. JavaScript writes null for a number that went wrong, so that is refused."""
        if self.fields.get(key, 0) is None:
            raise broken(self.place, f"{key!r} must be a finite number such as 12.5, not null")
        return self.number(key, 0)

    def whole(self, key: str, default: int | None = None, least: int = 0) -> int:
        value = self.number(key, default)
        if not value.is_integer() or not least <= value < 2**32:
            raise broken(self.place, f"{key!r} must be a whole number from {least:,} to 2^32, not {value:g}")
        return int(value)

    def share(self, key: str, default: float = 1.0) -> float:
        """An opacity, brought within 0 and 1."""
        return min(max(self.number(key, default), 0.0), 1.0)

    def choice(self, key: str, words: tuple[str, ...]) -> str:
        """One of `words`, the first of which is the default."""
        word = self.text(key) or words[0]
        if word not in words:
            raise broken(
                self.place, f"{key!r} must be {', '.join(words[:-1])} or {words[-1]}, not {word!r:.40}"
            )
        return word

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._get(key, default)
        word = str(value).strip().lower()
        if word not in ("true", "false", "1", "0"):
            raise broken(self.place, f"{key!r} must be true or false, not {value!r:.40}")
        return word in ("true", "1")

    def items(self, key: str) -> list[Any]:
        value = self._get(key, [])
        if not isinstance(value, list):
            raise broken(self.place, f"{key!r} must be a list, not {value!r:.40}")
        return value

    def numbers(self, key: str, count: int) -> list[float]:
        values = self._get(key, None)
        if not (isinstance(values, list) and len(values) == count and all(map(_is_number, values))):
            raise broken(self.place, f"{key!r} must be a list of {count} finite numbers, not {values!r:.40}")
        return [float(value) for value in values]

    def pair(self, key: str) -> XY:
        x, y = self.numbers(key, 2)
        return x, y

    def child(self, step: str, fields: Any) -> "Record":
        if isinstance(fields, Record):
            return fields
        return Record(fields, self._file, ".".join(filter(None, (self._path, step))))

    def record(self, key: str) -> "Record":
        """The object under `key`; an empty one if there is none."""
        return self.child(key, self._get(key, {}))

    def records(self, key: str) -> Iterator["Record"]:
        return (self.child(f"{key}[{index}]", item) for index, item in enumerate(self.items(key)))

    def points(self, key: str) -> list[XY]:
        return [(corner.number("x"), corner.number("y")) for corner in self.records(key)]
