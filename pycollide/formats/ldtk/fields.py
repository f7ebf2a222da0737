"""The custom fields of an entity or a level."""

from typing import Any

from pycollide.formats.records import Record


def fields_of(owner: Record) -> dict[str, Any]:
    return {
        field.text("__identifier", None): _value(field, "__value", field.text("__type"))
        for field in owner.records("fieldInstances")
    }


def _value(holder: Record, key: str, kind: str) -> Any:
    """As in the file, with numbers of their declared type: JSON does not tell 2 from 2.0."""
    if key not in holder:
        return None
    if kind.startswith("Array<"):
        items = holder.child(key, {str(index): item for index, item in enumerate(holder.items(key))})
        return [_value(items, index, kind.removeprefix("Array<").partition(">")[0]) for index in items.fields]
    if kind in ("Point", "Tile"):
        members = holder.record(key)
        return {name: _value(members, name, "Int") for name in members.fields}
    if kind == "Int":
        return holder.whole(key, least=-(2**31))
    if kind == "Float":
        return holder.number(key)
    return holder.flag(key) if kind == "Bool" else holder.fields[key]
