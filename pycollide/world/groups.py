"""The groups that a world has had, so that a misspelt one gets a warning."""

import re
import sys
import warnings
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

from pycollide._kernel import QueryFilter
from pycollide.world.settings import Settings, group_names

_MOST_FILTERS = 64
_MOST_GROUPS = 64  # past this, names are made by a program, and are neither kept nor compared
_LEAST_LIKENESS = 0.8  # "ball" and "wall" have 0.75


def _stem(name: str) -> str:
    return re.sub(r"s$", "", re.sub(r"ies$", "y", name.casefold()))


def _is_near_miss(name: str, group: str) -> bool:
    """The members of a series, such as "team1" and "team2" or "team_a" and "team_b", are not."""
    if _stem(name) == _stem(group):
        return True
    series = [re.sub(r"-?\d+|(?<=[\W_]).$|(?<=[a-z])[A-Z]$", "", each) for each in (name, group)]
    return series[0] != series[1] and SequenceMatcher(None, name, group).ratio() >= _LEAST_LIKENESS


def _warn_the_caller(message: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("pycollide."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


class _GroupFilters(dict[Any, QueryFilter]):
    """By a name or a tuple of names. Spelling is checked only when one is made, so that use costs nothing."""

    def __init__(self) -> None:
        self.had: set[str] = set()
        self.checked: set[str] = set()  # against all of `had`
        self.warned: set[str] = set()

    def __missing__(self, key: Any) -> QueryFilter:
        names = group_names(key, "groups")
        self.check(names)
        if len(self) >= _MOST_FILTERS:
            self.clear()
        made = self[key] = QueryFilter(names)
        return made

    def check(self, names: Iterable[str]) -> None:
        if len(self.checked) >= _MOST_FILTERS:
            self.checked.clear()
        for name in sorted(set(names) - self.checked):
            if name not in self.had and len(self.had) <= _MOST_GROUPS:
                self.warn_if_near(name, self.had)
            self.checked.add(name)

    def warn_if_near(self, name: str, groups: Iterable[str]) -> None:
        if name in self.warned or len(self.warned) > _MOST_GROUPS:
            return
        if near := [group for group in groups if _is_near_miss(name, group)]:
            self.warned.add(name)
            _warn_the_caller(f"this world has never had the group {name!r}; did you mean {min(near)!r}?")


class GroupRegister:
    """One world's groups, and the filters that choose among them."""

    def __init__(self) -> None:
        self.filters = _GroupFilters()
        self._expected: set[str] = set()  # named by a setting, which is not asked about again

    def note(self, settings: Settings) -> None:
        """For each body that is added or changed."""
        filters = self.filters
        if settings.group not in filters.had and len(filters.had) <= _MOST_GROUPS:
            filters.had.add(settings.group)
            filters.clear()
            filters.checked.clear()
            self._expected.discard(settings.group)
            for name in sorted(self._expected):
                filters.warn_if_near(name, [settings.group])
        if settings.collides_with:
            self.expect(settings.collides_with)

    def expect(self, names: Iterable[str]) -> None:
        """A setting may name a group before it has a body."""
        if unknown := set(names) - self.filters.had - self._expected:
            self.filters.check(unknown)
            if len(self._expected) <= _MOST_GROUPS:
                self._expected |= unknown

    def asked(self, names: frozenset[str]) -> frozenset[str]:
        if not names <= self.filters.checked:
            self.filters.check(names)
        return names

    def choice(self, value: Any, name: str) -> QueryFilter:
        """The bodies of one group or several. It is shared, so add no body to it."""
        if type(value) is str:
            return self.filters[value]
        if type(value) is list or type(value) is tuple:
            try:
                return self.filters[tuple(value)]
            except TypeError:
                pass  # the check below names the cause
        return self.filters[group_names(value, name)]
