"""The open scene: the arrangement, the run that Play makes of it, the selection and the undo history.

Both live in one `World`. During a run the world is the running copy and the arrangement is a snapshot,
so Play and Reset cost little at any size.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np

import pycollide as pc
from web.model import history, linkage
from web.model.bodies import Box
from web.model.history import State, Step
from web.model.level import Level
from web.model.parts import Part
from web.model.pictures import Picture

T = TypeVar("T")

# An edit. During a run it is called twice, on the running copy and on the arrangement, so it must
# fetch its bodies from the document when it is called.
Change: TypeAlias = Callable[[], object]

MOST_LIGHT_BODIES = 1000  # up to here, writing the whole world as text after an edit goes unnoticed
MOST_BRUTE_BODIES = 10_000


class Script:
    """What moves a document's world in a run."""

    new_settings: Mapping[str, Any] = {}  # options of `World.add` for the shapes that the user adds

    def attach(self, world: pc.World) -> None:
        """Get ready to run this arrangement from the start."""

    def remember(self) -> Any:
        """All that `recall` needs to go on from this moment of a run."""

    def recall(self, memory: Any) -> None: ...


class Document:
    def __init__(self, world: pc.World, title: str, *, example: str = "") -> None:
        self.world = world
        self.title = title
        self.example = example  # the scene whose script drives this world
        self.script = Script()
        self.view: Box | None = None
        self.pictures: dict[int, Picture] = {}
        self.parts: dict[int, tuple[Part, ...]] = {}  # what each compound was combined from
        self.level: Level | None = None
        self._selection: list[int] = []
        self._joint: int | None = None  # the id of the selected joint
        self.carries = True  # whether a body that is moved takes along those that are joined to it
        self._fitter = linkage.Fitter(world, carries=True)
        self.warnings: list[str] = []
        self.revision = 0  # rises whenever the world may have changed; outside an edit, call `touch`
        self.edition = 0  # rises with each edit, undo and reset, but not as a run goes on
        self.on_commit: Callable[[], None] = lambda: None
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []
        self._arrangement: State | None = None  # during a run
        self._runs = 0
        self._before: Step | None = None  # during an edit
        self._text_before: str | None = None
        self._text: str | None = None  # of the arranged world

    def body(self, id: int | None) -> pc.Body | None:
        try:
            return None if id is None else self.world[id]
        except KeyError:
            return None

    def bodies(self, ids: Iterable[int]) -> list[pc.Body]:
        return [body for id in ids if (body := self.body(id))]

    @property
    def selection(self) -> list[int]:
        """Ids of bodies. Either bodies or one joint are selected, never both."""
        return self._selection

    @selection.setter
    def selection(self, ids: list[int]) -> None:
        self._selection, self._joint = ids, None

    @property
    def joint(self) -> pc.Joint | None:
        """The selected joint, unless it has broken."""
        joints = () if self._joint is None else self.world.joints
        return next((joint for joint in joints if joint.id == self._joint), None)

    @joint.setter
    def joint(self, joint: pc.Joint | None) -> None:
        self._selection, self._joint = [], joint.id if joint else None

    @property
    def selected(self) -> list[pc.Body]:
        return self.bodies(self.selection)

    @property
    def batch(self) -> pc.Bodies:
        """The selection as arrays, in id order, for when it may be thousands."""
        bodies = self.world.select()
        return bodies[np.isin(bodies.ids, self.selection)]

    @property
    def carried(self) -> pc.Bodies:
        """The selection, and what moves with it."""
        taken, bodies = set(self.selection), self.world.select()
        for body in self.selected if self.carries and self.world.joints else ():
            linkage.followers(body, taken)
        return bodies[np.isin(bodies.ids, list(taken))]

    def select(self, bodies: Iterable[pc.Body]) -> None:
        self.selection = list(dict.fromkeys(body.id for body in bodies))

    def show(self, id: int, picture: Picture) -> None:
        """Give a body a picture, and with it its shape."""
        self.world[id].shape = shape = picture.shape()
        self.pictures[id] = picture
        if not picture.url and isinstance(shape, pc.Mask):  # a bare mask is its own picture
            del self.pictures[id]

    def ignores(self, a: pc.Body, b: pc.Body) -> bool:
        return not {(a, b), (b, a)}.isdisjoint(self.world.ignored)

    @property
    def is_light(self) -> bool:
        return len(self.world) <= MOST_LIGHT_BODIES

    @property
    def running(self) -> bool:
        """Whether the world has left the arrangement. A paused run is still one."""
        return self._arrangement is not None

    def run(self) -> None:
        """Call this before moving the world in any way that is not an edit."""
        if self._arrangement is None:
            self._arrangement = self._before.arranged if self._before else self._capture()
            self._runs += 1

    def reset(self) -> None:
        self.cancel()
        present = self._capture()
        self._go_to(Step(self._arrangement or present))
        self._select_as_in(present)
        if self.selection:
            self.select(self.selected)

    def keep_moment(self) -> None:
        """Make the present moment of a run the arrangement, as one undo step."""
        self.cancel()
        if self._arrangement:
            before = Step(self._arrangement)
            self._go_to(Step(self._capture()))
            self._record(before)

    @contextmanager
    def arranged(self) -> Iterator[None]:
        """Within this, the document shows its arrangement, without any edit that is under way."""
        arrangement = self._arrangement or (self._before.arranged if self._before else None)
        if arrangement is None:
            yield
            return
        present = self._capture()
        self._restore(arrangement)
        try:
            yield
        finally:
            self._restore(present)

    def arranged_world_text(self) -> str:
        """Written once for each edit: a large tile map makes it the main cost of one."""
        if self._text is None:
            with self.arranged():
                self._text = self.world.to_json()
        return self._text

    def touch(self) -> None:
        self.revision += 1
        if not (self._arrangement or self._before):
            self._text = None

    def edit(self, change: Change) -> None:
        """One undo step. If it raises, the scene is as it was."""
        self.begin()
        try:
            self.apply(change)
        except Exception:
            self.cancel()
            raise
        self.commit(change)

    def try_broad_phase(self, name: str) -> None:
        """Switch it in the run and in the arrangement, without making that an edit."""
        refuse_brute_force(name, len(self.world))
        self.world.broad_phase = name
        self._arrangement = self._arrangement and replace(self._arrangement, broad_phase=name)
        self._text = None
        self.touch()

    def begin(self) -> None:
        """Start an edit that is made bit by bit on the world, such as a drag."""
        if self._before is None:
            if self._arrangement and self.selection:
                self.select(self.selected)  # less any that the run has removed
            self._text_before = self.arranged_world_text() if self.is_light else None
            self._before = self._step()
            self._fitter = linkage.Fitter(self.world, carries=self.carries)

    def apply(self, change: Callable[[], T]) -> T:
        """Make a part of the edit that has begun, and fit the joints to what it did."""
        with self._fitter.watching():
            return change()

    def commit(self, change: Change) -> None:
        """End the edit as one undo step. `change` does the whole of it again, for the arrangement."""
        if (before := self._before) is None:
            return
        try:
            refuse_brute_force(self.world.broad_phase, len(self.world))
            after = self._repeat(change, before) if self._arrangement else self._capture()
        except Exception:
            self.cancel()
            raise
        self._before = self._text = None
        self._arrangement = self._arrangement and after
        self.edition += 1
        self.touch()
        if not self._arrangement:
            self.script.attach(self.world)
        if self._differs(before.arranged, after) or self._has_left(before.moment):
            self._record(before)
        else:  # even a write of the same value wakes a body
            self._arrangement = self._arrangement and before.arranged
            self.world.restore((before.moment or before.arranged).snapshot)
            self._text = None

    def cancel(self) -> None:
        if before := self._before:
            self._before = None
            self._go_to(before)

    def undo(self) -> None:
        self._travel(self.undoable, self.redoable)

    def redo(self) -> None:
        self._travel(self.redoable, self.undoable)

    def _repeat(self, change: Change, before: Step) -> State:
        with self.arranged():
            self._select_as_in(before.moment or before.arranged)
            with linkage.Fitter(self.world, carries=self.carries).watching():
                change()
            return self._capture()

    def _has_left(self, moment: State | None) -> bool:
        """Whether an edit has changed the run, as it may though the arrangement had that value already."""
        if moment is None:
            return False
        present, text = self._capture(), self.world.to_json()
        self._restore(moment)
        has_left = not _is_same_scene(self.world.to_json(), text) or moment.pictures != present.pictures
        self._restore(present)
        return has_left

    def _differs(self, before: State, after: State) -> bool:
        """A heavy scene's bodies are taken to have changed, as finding out would cost more than a step."""
        notes = ((state.title, state.pictures, state.parts, state.level) for state in (before, after))
        if self._text_before is None or not self.is_light or next(notes) != next(notes):
            return True
        return not _is_same_scene(self._text_before, self.arranged_world_text())

    def _record(self, before: Step) -> None:
        history.push(self.undoable, before)
        self.redoable.clear()
        self.on_commit()

    def _travel(self, source: list[Step], other: list[Step]) -> None:
        if source and self._before is None:
            other.append(self._step())
            self._go_to(source.pop())
            self.on_commit()

    def _step(self) -> Step:
        if self._arrangement is None:
            return Step(self._capture())
        return Step(self._arrangement, self._capture(), self._runs, self.script.remember())

    def _go_to(self, step: Step) -> None:
        """A step of the run that is under way returns to its moment. Any other ends the run."""
        if self._arrangement and step.moment and step.run == self._runs:
            self._arrangement = step.arranged
            self._restore(step.moment)
            self.script.recall(step.memory)
        else:
            self._arrangement = None
            self._restore(step.arranged)
            self._select_as_in(step.moment or step.arranged)
            self.script.attach(self.world)
        self._text = None
        self.edition += 1
        self.touch()

    def _capture(self) -> State:
        world = self.world
        # Each edit of a tile map or a mask makes a new one, which the steps then hold.
        size = history.BYTES_A_BODY * len(world) + 2 * len(self._text_before or "")
        notes = self.title, dict(self.pictures), dict(self.parts), self.level
        chosen = tuple(self.selection), linkage.entry_of(joint) if (joint := self.joint) else None
        return State(world.snapshot(), world.broad_phase, *notes, *chosen, size)

    def _restore(self, state: State) -> None:
        self.world.restore(state.snapshot)
        if self.world.broad_phase != state.broad_phase:
            self.world.broad_phase = state.broad_phase
        self.title, self.level = state.title, state.level
        self.pictures, self.parts = dict(state.pictures), dict(state.parts)
        self._select_as_in(state)

    def _select_as_in(self, state: State) -> None:
        self.selection = list(state.selection)
        if state.joint:
            self.joint = linkage.counterpart(self.world, state.joint)


def _is_same_scene(a: str, b: str) -> bool:
    """Leaving aside `replay`, which holds what no edit sets, such as how long a body has been still."""
    if a == b or not ('"replay"' in a or '"replay"' in b):
        return a == b
    return bool(json.loads(a) | {"replay": None} == json.loads(b) | {"replay": None})


def refuse_brute_force(broad_phase: str, bodies: int) -> None:
    if broad_phase == "brute" and bodies > MOST_BRUTE_BODIES:
        raise ValueError(
            f"Brute force would test {bodies * (bodies - 1) // 2:,} pairs a frame and freeze the page."
            f" It is for scenes of up to {MOST_BRUTE_BODIES:,} bodies."
        )
