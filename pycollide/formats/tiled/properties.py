"""Custom properties and classes."""

import re
from typing import Any

from pycollide.formats.records import Record

_WHOLE = re.compile(r"\s*[-+]?[0-9]{1,20}\s*", re.ASCII)
_EMPTY = {"int": 0, "object": 0, "float": 0.0, "bool": False}


def class_of(record: Record) -> str:
    """The class of an object or a tile, which only Tiled 1.9 saved as "class"."""
    return record.text("class") or record.text("type")


def properties_of(record: Record) -> dict[str, Any]:
    listed = record.fields.get("properties")
    if isinstance(listed, dict):  # JSON from before Tiled 1.2
        return listed
    return {entry.text("name", None): value_of(entry) for entry in record.records("properties")}


def overridden(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Inherited properties with an object's own on top. A class value holds only the members that differ."""
    merged = base | changes
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(name), dict):
            merged[name] = overridden(base[name], value)
    return merged


def _members(value: Record) -> dict[str, Any]:
    """JSON writes a class's members bare, but the items of a list among them with their types."""
    members = dict(value.fields)
    for name, member in members.items():
        if isinstance(member, dict):
            members[name] = _members(value.record(name))
        elif isinstance(member, list) and all(isinstance(item, dict) and "type" in item for item in member):
            members[name] = [value_of(item) for item in value.records(name)]
    return members


def value_of(entry: Record) -> Any:
    kind, value = entry.text("type", "string"), entry.fields.get("value")
    if kind == "list":
        return [value_of(item) for item in entry.records("value" if isinstance(value, list) else "items")]
    if kind == "class":
        return _members(entry.record("value")) if isinstance(value, dict) else properties_of(entry)
    if value in (None, "") and kind in _EMPTY:
        return _EMPTY[kind]
    if kind in ("int", "object"):
        return int(str(value)) if _WHOLE.fullmatch(str(value)) else entry.whole("value", least=-(2**31))
    if kind == "float":
        return entry.number("value")
    return entry.flag("value") if kind == "bool" else value
