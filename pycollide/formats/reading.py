"""What every reader shares: the bodies found so far, the warnings, and the use of the limits."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pycollide._errors import FormatError, broken, printable
from pycollide.formats import limits
from pycollide.formats.limits import Limit
from pycollide.shapes import Shape
from pycollide.world.sources import NO_SOURCE


class FormatWarning(UserWarning):
    """A file was loaded, but part of it was skipped or is probably not what its author meant."""


class FoundBody(NamedTuple):
    place: str
    shape: Shape
    options: dict[str, Any]


class Reading:
    """The state of reading one file. A place is a text such as "level.tmx, line 12"."""

    def __init__(self) -> None:
        self.bodies: list[FoundBody] = []
        self.source: Mapping[str, Any] = NO_SOURCE  # of the world
        self.files: list[Path] = []  # all that have been read, as absolute paths
        self._places_of_warning: dict[str, list[str]] = {}
        self._spent: Counter[Limit] = Counter()

    def add(self, place: str, shape: Shape, options: dict[str, Any]) -> None:
        self.spend(limits.BODIES, 1, place)
        self.bodies.append(FoundBody(place, shape, options))

    def own_copy(self, data: Any, place: str) -> Any:
        """`data` as plain JSON that shares nothing, so that it can be changed and saved."""
        try:
            text = json.dumps(data, allow_nan=False)
        except ValueError:
            raise broken(place, "a property is not a finite number") from None
        self.spend(limits.EXPANDED_BYTES, len(text), place)
        return json.loads(text)

    def spend(self, limit: Limit, amount: int, place: str) -> None:
        self._spent[limit] += amount
        check_limit(limit, self._spent[limit], place)

    def left(self, limit: Limit) -> int:
        return limit.most - self._spent[limit]

    def warn(self, place: str, message: str) -> None:
        self._places_of_warning.setdefault(message, []).append(place)

    def optional(self, read: Callable[..., Any], *arguments: Any) -> Any:
        """What `read` gives, or None and a warning if that is broken. For what no shape depends on."""
        try:
            return read(*arguments)
        except FormatError as error:
            place, _, cause = str(error).partition(": ")
            self.warn(place, f"{cause}; it is left out of `source`")
            return None

    def warnings(self) -> Iterator[FormatWarning]:
        """One warning for each message, at its first place."""
        for message, places in self._places_of_warning.items():
            others = len(set(places)) - 1
            more = f" (and {others:,} more like it)" if others else ""
            yield FormatWarning(printable(f"{places[0]}: {message}{more}"))


def check_limit(limit: Limit, amount: float, place: str) -> None:
    if amount > limit.most:
        raise broken(place, f"the file is past the limit of {limit.most:,} {limit.unit}")


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Report a value that a shape, the world or a parser refuses as a fault of the file at `place`."""
    try:
        yield
    except FormatError:
        raise
    except ValueError as error:
        raise broken(place, str(error)) from error
    except ArithmeticError as error:
        raise broken(place, "a number is too large or too small to work with") from error
