"""Small DOM helpers. Text only ever goes in as text, never as HTML."""

from functools import cache
from typing import Any

import js
from pyodide.ffi import to_js

from web.view.theme import HITBOX_COLOURS

DOWNLOAD_MS = 600_000  # for which a download's link goes on working

_shown: dict[tuple[str, str], object] = {}


@cache
def by_id(id: str) -> Any:
    return js.document.getElementById(id)


def make(tag: str, *children: Any, **attributes: object) -> Any:
    """An element. `class_` is its class, and `data_x` its data-x."""
    element = js.document.createElement(tag)
    for name, value in attributes.items():
        element.setAttribute(name.rstrip("_").replace("_", "-"), str(value))
    element.append(*children)
    return element


def changed(id: str, aspect: str, value: object) -> bool:
    """Whether `value` is new for this aspect of an element. Skipping the rest keeps a frame cheap."""
    if _shown.get((id, aspect), _shown) == value:
        return False
    _shown[id, aspect] = value
    return True


def set_text(id: str, text: str) -> None:
    if changed(id, "text", text):
        by_id(id).textContent = text


def set_attribute(id: str, name: str, value: str | bool) -> None:
    if changed(id, name, value):
        if isinstance(value, bool):
            by_id(id).toggleAttribute(name, value)
        else:
            by_id(id).setAttribute(name, value)


def show(id: str, visible: object) -> None:
    set_attribute(id, "hidden", not visible)


def set_facts(id: str, facts: list[tuple[str, str]]) -> None:
    """Fill a description list, writing only the values if the terms are the same."""
    if changed(id, "terms", [term for term, _ in facts]):
        by_id(id).replaceChildren(*(item for term, _ in facts for item in (make("dt", term), make("dd"))))
        _shown.pop((id, "values"), None)
    if changed(id, "values", facts):
        for item, (_, value) in zip(by_id(id).querySelectorAll("dd"), facts, strict=True):
            item.textContent = value


def plain_object(values: dict[str, Any]) -> Any:
    return to_js(values, dict_converter=js.Object.fromEntries)


def is_inside(place: tuple[float, float], element: Any) -> bool:
    box = element.getBoundingClientRect()
    return bool(box.left <= place[0] <= box.right and box.top <= place[1] <= box.bottom)


def swatch(colour: int) -> Any:
    """A dot in a hitbox's colour."""
    light, dark = HITBOX_COLOURS[colour % len(HITBOX_COLOURS)]
    return make("i", class_="dot", style=f"--light: {light}; --dark: {dark}")


def download(name: str, url: str) -> Any:
    """Returns the link that did it."""
    (link := make("a", name, href=url, download=name)).click()
    return link


def download_data(name: str, data: str | bytes) -> Any:
    kind = "application/json" if isinstance(data, str) else "application/octet-stream"
    url = js.URL.createObjectURL(js.Blob.new(to_js([data]), type=kind))
    js.setTimeout(js.URL.revokeObjectURL, DOWNLOAD_MS, url)
    return download(name, url)
