"""A description of one control, which web.ui.form turns into HTML."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["number", "text", "lines", "check", "choice", "slider", "button", "swatch", "heading"]


@dataclass(frozen=True)
class Field:
    label: str
    kind: Kind
    value: Any = None
    write: Callable[[Any], object] = lambda value: None
    options: Mapping[str, str] = field(default_factory=dict)  # of a choice: value -> label
    limits: tuple[float, float, float] = (0, 1, 1)  # of a slider: lowest, highest, step
    note: str = ""  # a slider's value in words, or what an empty text means
    wide: bool = False
    mixed: bool = False  # whether it stands for several things whose values differ
    live: bool = True  # whether a slider writes while it is dragged, or only when let go
    colour: int = 0  # of a swatch, in the theme's list for hitboxes


def attribute(owner: object, name: str, label: str, kind: Kind, **details: Any) -> Field:
    """A control that reads and writes `owner.name`."""
    return Field(label, kind, getattr(owner, name), lambda value: setattr(owner, name, value), **details)
