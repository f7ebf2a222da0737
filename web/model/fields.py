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


def numbers_text(value: float | tuple[float, ...] | None) -> str:
    """For a field that may be left empty."""
    numbers = () if value is None else value if isinstance(value, tuple) else (value,)
    return ", ".join(repr(number).removesuffix(".0") for number in numbers)


def optional_numbers(text: str) -> Any:
    """The opposite of `numbers_text`."""
    try:
        numbers = tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise ValueError("enter a number, x and y for a point, or nothing.") from None
    return numbers[0] if len(numbers) == 1 else numbers or None
