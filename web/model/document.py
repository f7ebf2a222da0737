"""The open scene: a world, its pictures, the selection and the undo history."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

import pycollide as pc
from web.model.bodies import Box, ignored_pairs
from web.model.pictures import Picture, read_pictures, write_pictures

if TYPE_CHECKING:
    from web.model.importing import Level

# Each edit saves the whole world as text. With more bodies than this, that would stall the page.
MOST_BODIES_TRACKED = 5000
MOST_STEPS = 200
MOST_HISTORY_CHARACTERS = 40_000_000


@dataclass(frozen=True)
class Snapshot:
    text: str
    pictures: dict[int, Picture]
    level: "Level | None"
    title: str
    selection: tuple[int, ...] = field(compare=False)


class Document:
    def __init__(self, world: pc.World, title: str, *, example: str = "", generated: bool = False) -> None:
        self.world = world
        self.title = title
        self.example = example  # the scene whose script drives this world
        self.generated = generated  # made by a script and too big to track, however many bodies it has now
        self.view: Box | None = None
        self.pictures: dict[int, Picture] = {}
        self.level: Level | None = None
        self.selection: list[int] = []
        self.warnings: list[str] = []
        self.revision = 0  # rises whenever the world may have changed; outside an edit, call `touch`
        self.on_commit: Callable[[], None] = lambda: None
        self.undoable: list[Snapshot] = []
        self.redoable: list[Snapshot] = []
        self._before: Snapshot | None = None
        self._start: Snapshot | None = None
        self._running = False
        self._written = -1, ""
        self._ignored: tuple[pc.World | None, set[tuple[int, int]]] = None, set()

    @classmethod
    def from_text(cls, text: str, title: str) -> "Document":
        world = pc.World.from_json(text)
        view, pictures = world.extras.pop("view", None), world.extras.pop("pictures", None)
        document = cls(world, title)
        if isinstance(view, dict):
            document._read_view(view)
        if pictures:
            try:
                document.pictures = read_pictures(pictures)
            except ValueError as error:
                document.warnings.append(f"The scene's pictures were left out: {error}.")
        document._start = Snapshot(text, dict(document.pictures), None, document.title, ())
        return document

    def _read_view(self, view: dict[str, Any]) -> None:
        match view.get("title"):
            case str(title) if title:
                self.title = title
        match view.get("example"):
            case str(example):
                self.example = example
        match view.get("bounds"):
            case [xmin, ymin, xmax, ymax] as sides if all(
                isinstance(side, int | float) and abs(side) < 1e15 for side in sides
            ):
                self.view = (xmin, ymin, xmax, ymax) if xmin < xmax and ymin < ymax else None

    def to_text(self) -> str:
        view = {"title": self.title, "example": self.example, "bounds": self.view}
        extras = {"view": {key: value for key, value in view.items() if value}}
        if pictures := {id: picture for id, picture in self.pictures.items() if self.body(id)}:
            extras["pictures"] = write_pictures(pictures)
        # Joined as text, to the world's object less its closing brace, so the world is not written twice.
        return f"{self._world_text().rstrip()[:-1]},\n {json.dumps(extras)[1:]}\n"

    def _world_text(self) -> str:
        """Written once for each revision: a large tile map makes it the main cost of an edit."""
        if self._written[0] != self.revision:
            self._written = self.revision, self.world.to_json()
        return self._written[1]

    def body(self, id: int | None) -> pc.Body | None:
        try:
            body = None if id is None else self.world[id]
        except KeyError:
            return None
        return body if body is not None and body.alive else None

    @property
    def selected(self) -> list[pc.Body]:
        return [body for id in self.selection if (body := self.body(id))]

    @property
    def batch(self) -> pc.Bodies:
        """The selection as arrays, in id order, for when it may be thousands."""
        bodies = self.world.select()
        return bodies[np.isin(bodies.ids, self.selection)]

    def select(self, bodies: Iterable[pc.Body]) -> None:
        self.selection = list(dict.fromkeys(body.id for body in bodies))

    @property
    def ignored(self) -> set[tuple[int, int]]:
        """The ids of the ignored pairs, lower first. Read once for each world, as a run asks every frame."""
        if self._ignored[0] is not self.world:
            self._ignored = self.world, set() if self.generated else ignored_pairs(self._world_text())
        return self._ignored[1]

    def ignores(self, a: pc.Body, b: pc.Body) -> bool:
        return (min(a.id, b.id), max(a.id, b.id)) in self.ignored

    def ignore(self, a: pc.Body, b: pc.Body, ignored: bool = True) -> None:
        note = self.ignored.add if ignored else self.ignored.discard
        self.world.ignore(a, b, ignored)
        note((min(a.id, b.id), max(a.id, b.id)))

    def why_untested(self, a: pc.Body, b: pc.Body) -> str:
        """Why the world would skip this pair, or nothing if it would test it."""
        if not (a.enabled and b.enabled):
            return "one is disabled"
        if a.kind == b.kind == "static":
            return "both are static"
        for one, other in ((a, b), (b, a)):
            if one.collides_with is not None and other.group not in one.collides_with:
                return f"one does not collide with the group {other.group!r}"
        return "it is ignored" if self.ignores(a, b) else ""

    @property
    def tracked(self) -> bool:
        """Whether edits can be undone and are kept in storage."""
        return not self.generated and len(self.world) <= MOST_BODIES_TRACKED

    def touch(self) -> None:
        self.revision += 1

    def begin(self) -> None:
        """Start an edit, such as a drag, that `commit` turns into one undo step."""
        if self._before is None and self.tracked:
            self._before = self._snapshot()

    def commit(self) -> None:
        before, self._before = self._before, None
        self.touch()
        if before is None and self.tracked:
            self.undoable.clear()  # an edit went unrecorded, so older steps would silently drop it
        elif before is not None:
            if self.tracked and before == self._snapshot():
                return
            self._remember(before)
        self.redoable.clear()
        if not self._running:
            self._start = None
        self.on_commit()

    def cancel(self) -> None:
        before, self._before = self._before, None
        self.touch()
        if before is not None and before != self._snapshot():
            self._restore(before)

    @contextmanager
    def edit(self) -> Iterator[None]:
        """One undo step. If it raises, the scene is as it was."""
        self.begin()
        try:
            yield
        except Exception:
            self.cancel()
            raise
        self.commit()

    def undo(self) -> None:
        self._travel(self.undoable, self.redoable)

    def redo(self) -> None:
        self._travel(self.redoable, self.undoable)

    def set_running(self, running: bool) -> None:
        """Reset returns to the first run since the last edit that was made while paused."""
        self._running = running
        if running and self._start is None and not self.generated:
            self._start = self._snapshot()

    def reset(self) -> None:
        if start := self._start:
            if self.undoable and self.tracked:
                self._remember(self._snapshot())  # edits made while running can be had back
            self._restore(start)

    def _remember(self, snapshot: Snapshot) -> None:
        steps = self.undoable
        steps.append(snapshot)
        while len(steps) > MOST_STEPS or sum(len(s.text) for s in steps[:-1]) > MOST_HISTORY_CHARACTERS:
            del steps[0]

    def _travel(self, source: list[Snapshot], other: list[Snapshot]) -> None:
        if source and self._before is None:
            other.append(self._snapshot())
            self._restore(source.pop())
            self._start = self._start if self._running else None
            self.on_commit()

    def _snapshot(self) -> Snapshot:
        return Snapshot(self._world_text(), dict(self.pictures), self.level, self.title, (*self.selection,))

    def _restore(self, snapshot: Snapshot) -> None:
        self.world = pc.World.from_json(snapshot.text)
        self.world.extras.clear()
        self.pictures, self.level, self.title = dict(snapshot.pictures), snapshot.level, snapshot.title
        self.selection = list(snapshot.selection)
        self.touch()
