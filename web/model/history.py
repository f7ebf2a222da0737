"""A document as it was, and the steps that undo and redo go through."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from web.model.level import Level
from web.model.linkage import Entry
from web.model.parts import Part
from web.model.pictures import Picture

MOST_STEPS = 200
MOST_BYTES = 200_000_000
BYTES_A_BODY = 200  # in a snapshot


@dataclass(frozen=True)
class State:
    snapshot: Any  # from World.snapshot
    broad_phase: str  # which a snapshot leaves out
    title: str
    pictures: dict[int, Picture]
    parts: dict[int, tuple[Part, ...]]
    level: Level | None
    selection: tuple[int, ...]
    joint: Entry | None  # the selected one
    size: int  # roughly, in bytes


@dataclass(frozen=True)
class Step:
    """The arrangement and, if a run was under way, how far that had got."""

    arranged: State
    moment: State | None = None
    run: int = 0
    memory: Any = None  # the script's, at that moment

    @property
    def size(self) -> int:
        return self.arranged.size + (self.moment.size if self.moment else 0)


def push(steps: list[Step], step: Step) -> None:
    """Add a step, and forget the oldest ones if there are too many or they are too large."""
    steps.append(step)
    while len(steps) > MOST_STEPS or sum(each.size for each in steps[:-1]) > MOST_BYTES:
        del steps[0]
