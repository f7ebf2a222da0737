"""A scene's script: how its world is built and moved, and what it adds to the page."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np

import pycollide as pc
from web.model.bodies import Box, Vec
from web.model.document import Document, Script
from web.model.fields import Field
from web.model.pictures import Picture
from web.model.pointer import Drag, Pointer

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

T = TypeVar("T")

TUMBLING: Mapping[str, Any] = MappingProxyType({"rotates": True, "friction": 0.6})  # where things fall


class Host(Protocol):
    """What a script needs of the editor that runs it."""

    document: Document
    view: Box
    pointer: Vec | None
    draw_ms: float
    on_rebuild: Callable[[], None]
    playing: bool

    @property
    def world(self) -> pc.World: ...
    @property
    def keys(self) -> set[str]: ...
    def cached(self, name: str, key: object, work: Callable[[], T]) -> T: ...


class PadButton(NamedTuple):
    """A key, for a touch screen."""

    key: str
    face: str
    label: str
    starts_group: bool = False  # the groups are spread across the screen


class Scene(Script):
    """The plain script, which steps the world. A script must cope with any body being deleted.

    A control's value has its default on the class. All else that a script sets is its memory of the run.
    """

    sentence = ""  # what to try
    hint = ""
    bounds: Box | None = None  # the first view
    open_ended = False  # whether Fit shows all the bodies instead of `bounds`
    plays = False  # whether it opens running
    is_game = False  # takes the arrow keys while it runs
    pad: tuple[PadButton, ...] = ()
    shows_disabled = True
    shows_hits = True  # colours touching bodies while it runs
    most_pull: float | None = None  # the force with which the pointer can pull a body that has joints
    selects: tuple[str, ...] = ()
    overlays: tuple[str, ...] = ()
    axis = 0
    tints: tuple[tuple[str, str], ...] = ()  # a group, and its colour in the theme
    plain_groups: tuple[str, ...] = ()  # drawn without an outline
    editor: Host

    async def prepare(self) -> None:
        """Load what the scene needs."""

    def build(self) -> pc.World:
        return pc.World()

    def pictures(self, world: pc.World) -> dict[int, Picture]:
        return {}

    def remember(self) -> dict[str, Any]:
        return {
            name: value.copy() if isinstance(value, list | set | dict | np.ndarray) else value
            for name, value in vars(self).items()
            if not hasattr(type(self), name)
        }

    def recall(self, memory: dict[str, Any]) -> None:
        vars(self).update(memory)

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        return world.step(dt)

    def look(self, world: pc.World) -> pc.Contacts:
        """The contacts after an edit."""
        return world.detect(events=False)

    def fields(self) -> list[Field]:
        return []

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return []

    @property
    def takes_drags(self) -> bool:
        """Whether a drag anywhere is the scene's own just now, so that none moves a body."""
        return False

    def grab(self, pointer: Pointer) -> Drag | None:
        """The scene's own use for a press, if it has one; `let_go` ends it."""
        return (lambda pointer: None) if self.takes_drags else None

    def let_go(self) -> None: ...

    def draw_under(self, canvas: Canvas, theme: Theme) -> None: ...

    def draw_over(self, canvas: Canvas, theme: Theme) -> None: ...


def named(world: pc.World, name: str, kind: str | None = None) -> pc.Body | None:
    """None if the user has deleted it, or has changed a `kind` that the script needs."""
    return next((body for body in world.find(name=name) if kind in (None, body.kind)), None)
